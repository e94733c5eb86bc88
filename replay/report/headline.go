package report

import (
	"strings"

	"session-replay/replay/summary"
)

const syntheticWarning = "Synthetic demo: these sessions were generated, and nobody paid this bill."

// headline opens a report with how much was spent, and on how much work. The warning and the
// amount may be empty.
type headline struct{ Warning, Amount, Counts, Basis string }

func headlineOf(s summary.Summary) *headline {
	h := &headline{Counts: describeCounts(s), Basis: strings.TrimSpace(describeCoverage(s) + " " + describeBasis(s.Costs))}
	if s.Synthetic {
		h.Warning = syntheticWarning
	}
	if m := moneyOf(s); m.inDollars() {
		h.Amount = strings.Replace(m.asTotal(m.cell(s.Bill.Total)).text, plusUnknown, plusUnknownInWords, 1)
	}
	return h
}

// opening is the headline of text, which has only the counts where nothing had a price.
func opening(s summary.Summary) Section {
	h := headlineOf(s)
	switch {
	case h.Amount == unknownCell.text:
		h.Amount = "An unknown cost"
	case moneyOf(s).unpriced:
		h.Amount = ""
	}
	return Section{headline: h}
}

func describeCounts(s summary.Summary) string {
	text := describeSessions(s) + ", " + Plural(s.Requests, "request")
	if s.Total != nil {
		text += ", " + Plural(s.Total.Results, "tool result")
	}
	if s.Merged > 1 {
		text += ", from " + Plural(s.Merged, "summary")
	}
	return text
}

// describeBasis says what the amounts are.
func describeBasis(costs summary.Costs) string {
	switch costs {
	case summary.InShares:
		return "Costs are shares of the bill, which is recorded usage at list prices."
	case summary.LeftOut:
		return "Counts only: at least one of the summaries was made with --no-cost."
	}
	return "Recorded usage only, at list prices: not an invoice."
}

// describeSessions counts the sessions, and says so if they were chosen for being the newest.
func describeSessions(s summary.Summary) string {
	count := Plural(s.Sessions, "session")
	switch {
	case !s.Coverage.Filters.Limit || s.Merged > 1 || s.Sessions == 0:
		return count
	case s.Sessions == 1:
		return "the newest session"
	}
	return "the newest " + count
}

// describeCoverage says how many days a summary covers, and which kinds of filter were
// set. It is empty if the summary has neither.
func describeCoverage(s summary.Summary) string {
	var sentences []string
	days := Plural(s.Coverage.ActiveDays, "active day")
	switch {
	case s.Coverage.ActiveDays == 0:
	case s.Merged > 1:
		sentences = append(sentences, "Covers at least "+days+".")
	default:
		sentences = append(sentences, "Covers "+days+".")
	}
	filters := strings.Join(filterNames(s), ", ")
	switch {
	case filters == "":
	case s.Merged > 1:
		sentences = append(sentences, "One or more were filtered by "+filters+".")
	default:
		sentences = append(sentences, "Filtered by "+filters+".")
	}
	return strings.Join(sentences, " ")
}

func filterNames(s summary.Summary) phrases {
	var names phrases
	filters := s.Coverage.Filters
	names.addIf(filters.Date, "date")
	names.addIf(filters.Agent, "agent")
	names.addIf(filters.Project, "project")
	names.addIf(filters.Session, "session")
	names.addIf(filters.Exclude, "path")
	names.addIf(filters.Limit, "recency")
	return names
}
