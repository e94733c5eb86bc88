package report

import (
	"fmt"
	"strings"

	"session-replay/replay/summary"
)

// caveatsSection says what the figures leave out. Text has one line for that, unless
// all the caveats were asked for. What can make the bill wrong by any amount is always in full.
func caveatsSection(in input) content {
	var c content
	all := append([]string{describeSkipped(in.summary)}, listCaveats(in)...)
	switch {
	case in.report == page:
		for _, caveat := range all {
			c.addNote(caveat)
		}
	case in.allCaveats:
		c.title = "Caveats"
		for _, caveat := range append(all, planCaveats(in)...) {
			c.notes = append(c.notes, note{prefix: "- ", text: caveat})
		}
	default:
		c.continues = showsPlan(in)
		c.addNote(caveatLine(in))
		for _, warning := range billWarnings(in.summary) {
			c.addNote(warning)
		}
	}
	return c
}

func showsPlan(in input) bool { return in.report == planText && hasPlan(in) }

// planCaveats returns the limits of the plan, if the report is one.
func planCaveats(in input) []string {
	if !showsPlan(in) {
		return nil
	}
	return planLimits(in.plan)
}

func countCaveats(in input) int {
	s := in.summary
	total := len(listCaveats(in)) + len(planCaveats(in))
	for _, count := range []int64{s.UnpricedRequests, s.Skipped.Lines, s.Skipped.Files, s.Caveats.ResponsesWithoutUsage} {
		if count > 0 {
			total++
		}
	}
	return total
}

// caveatLine counts the caveats, and sizes as many as fit one line. There is always room
// for the unpriced requests and the skipped lines.
func caveatLine(in input) string {
	count := countCaveats(in)
	if count == 0 {
		return "No caveats: nothing was skipped, and every request has a price."
	}
	line := func(sizes []string) string {
		text := Plural(count, "caveat")
		if len(sizes) > 0 {
			text += ": " + strings.Join(sizes, ", ")
		}
		return text + ". See --caveats."
	}
	if full := line(caveatSizes(in, "about %s missing from the bill")); len(full) <= Width {
		return full
	}
	sizes := caveatSizes(in, "%s missing")
	for len(line(sizes)) > Width {
		sizes = sizes[:len(sizes)-1]
	}
	return line(sizes)
}

// caveatSizes has a few words for each caveat that matters most, in that order. The format
// words the amount that the bill lacks.
func caveatSizes(in input, missingFormat string) []string {
	var sizes []string
	add := func(count int64, noun string) {
		if count > 0 {
			sizes = append(sizes, Plural(count, noun))
		}
	}
	s := in.summary
	add(s.UnpricedRequests, "unpriced request")
	add(s.Skipped.Lines, "skipped line")
	add(s.Skipped.Files, "skipped file")
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		sizes = append(sizes, Plural(count, "response")+" of unknown cost")
	}
	if s.Caveats.MissingOutput > 0 {
		sizes = append(sizes, fmt.Sprintf(missingFormat, in.money(s.Caveats.MissingOutput)))
	}
	if s.Caveats.Declined > 0 {
		sizes = append(sizes, in.money(s.Caveats.Declined)+" perhaps credited")
	}
	return sizes
}

// describeSkipped says what could not be read, what could not be priced, and what has no usage.
func describeSkipped(s summary.Summary) string {
	text := fmt.Sprintf("Skipped: %s, %s. Unpriced: %s",
		Plural(s.Skipped.Lines, "line"), Plural(s.Skipped.Files, "file"), Plural(s.UnpricedRequests, "request"))
	if s.UnpricedRequests > 0 {
		if s.Costs == summary.InDollars {
			text += " (" + LayoutShare(s.Caveats.UnpricedTokens, TotalTokens(s.Usage)) + " of tokens)"
		}
		text += ", not in the bill"
	}
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		text += ". Cost unknown: " + Plural(count, "response") + " with no usage, not in the bill"
	}
	return text + "."
}

// DescribeOmitted has a phrase for each kind of thing that a run or a merge has left out of the bill.
func DescribeOmitted(s summary.Summary) []string {
	var list []string
	add := func(count int64, noun string, amount summary.Dollars, why string) {
		size := Plural(count, noun)
		switch {
		case count == 0 && amount == 0:
			return
		case amount > 0 && s.Costs == summary.InDollars:
			size += " (" + Dollars(amount) + ")"
		}
		list = append(list, size+" "+why)
	}
	o := s.Omitted
	add(o.UndatedRequests, "undated request", o.Undated, "that --since, --until or --limit cannot place")
	add(o.UndatedResults, "tool result", 0, "with no time")
	add(o.RequestsWithoutProject, "request", o.WithoutProject, "with no folder, which --project cannot place")
	add(o.EmptyFiles, "named file", 0, "with no conversation")
	add(o.UnreadSummaries, "unread file", 0, "that may hold summaries")
	return list
}

// billWarnings says what the bill leaves out, and whether it may count something twice.
func billWarnings(s summary.Summary) []string {
	var warnings []string
	if omitted := DescribeOmitted(s); len(omitted) > 0 {
		warnings = append(warnings, "Left out: "+strings.Join(omitted, "; ")+".")
	}
	if count := s.Caveats.OverlapUnchecked; count > 0 {
		warnings = append(warnings, "Overlap could not be checked for "+Plural(count, "summary")+
			" without fingerprints, so the sum may count some requests twice.")
	}
	return warnings
}

func hasBillWarnings(in input) bool { return len(billWarnings(in.summary)) > 0 }

// billWarningsSection has the warnings for programs, with the figures of what is left out.
func billWarningsSection(in input) content {
	var c content
	c.fields.Add("warnings", billWarnings(in.summary))
	if s := in.summary; s.Omitted != (summary.Omitted{}) {
		c.fields.Add("left_out", summary.JSONObject(s.Omitted, s.Costs))
	}
	return c
}

func describeMissingOutput(in input) string {
	missing := in.summary.Caveats.MissingOutput
	if missing == 0 {
		return "output is a lower bound."
	}
	return "by their text, an estimated " + in.money(missing) + " of output is missing from the bill."
}

// listCaveats has a sentence for each caveat that describeSkipped leaves out.
func listCaveats(in input) []string {
	list := billWarnings(in.summary)
	add := func(count int64, noun, text string) {
		if count > 0 {
			list = append(list, Plural(count, noun)+" "+text)
		}
	}
	s := in.summary
	c := s.Caveats
	add(c.UnfinishedRequests, "request", "without a final output count: "+describeMissingOutput(in))
	add(c.UnloggedCalls, "compaction or recap call", "left no usage to bill.")
	add(c.DeclinedRequests, "declined attempt", "in the bill for "+in.money(c.Declined)+", which may have been credited.")
	add(c.SurchargedRequests, "request", "went to a regional endpoint, whose surcharge is in the bill.")
	add(c.RegionalRequests-c.SurchargedRequests, "request", "went to a regional endpoint, whose surcharge is not in the bill.")
	list = append(list, priceCaveats(s)...)
	add(c.UnknownTierRequests, "request", "in a tier with no known price, priced as standard.")
	add(c.WebSearches, "web search fee", "left out of the bill.")
	add(c.Media, "image or document part", "in results, not counted as tokens.")
	add(c.ResultsWithoutUsage, "result", "from transcripts with no usage: cost unknown.")
	add(c.RunTotals, "total", "from claude -p output, in the bill at base rates: a total shows no single requests, "+
		"times, tool results or cache misses, so the number of requests is a lower bound.")
	return append(list, mergeCaveats(s)...)
}
