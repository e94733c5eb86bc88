package report

import (
	"strings"

	"session-replay/replay/summary"
)

const syntheticWarning = "Synthetic demo: these sessions were generated, and nobody paid this bill."

// headlineSection says how much was spent, and on how much work.
func headlineSection(in input) content {
	s := in.summary
	h := &headline{Counts: describeCounts(s), Basis: strings.TrimSpace(describeCoverage(s) + " " + describeBasis(s.Costs))}
	if s.Synthetic {
		h.Warning = syntheticWarning
	}
	// Where nothing had a price, the page says "unpriced" and text has only the counts.
	if in.inDollars() && (in.report == page || !isUnpriced(s)) {
		h.Amount = in.money(s.Bill.Total)
	}
	return content{headline: h}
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
	return "Recorded usage at list prices: a floor, not an invoice."
}

func hasKeyFacts(in input) bool {
	s := in.summary
	return hasBill(in) && (s.Total != nil || s.CacheMisses != nil || len(s.Levers) > 0)
}

// keyFactsSection gives the shares of the bill that matter most.
func keyFactsSection(in input) content {
	s := in.summary
	var c content
	add := func(amount summary.Dollars, label string) {
		c.facts = append(c.facts, fact{Figure: LayoutShare(amount, s.Bill.Total), Label: label})
	}
	if s.Total != nil {
		add(s.Total.Cost, "of the bill paid for tool results")
	}
	if s.CacheMisses != nil {
		add(Misses(s).Cost, "went on cache misses")
	}
	if plan := s.Plan; plan != nil && orZero(plan.Net) > 0 {
		c.facts = append(c.facts, fact{Figure: LayoutShare(*plan.Net, plan.Baseline), Label: "is what the plan would save, at today's prices"})
	}
	return c
}
