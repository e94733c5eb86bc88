package report

import (
	"strings"

	"session-replay/replay/summary"
)

// DescribeUnknown says what became of the names that only a later release knows. It holds none of them.
func DescribeUnknown(unknown summary.UnknownNames) string {
	var parts []string
	add := func(count int64, noun, fate string) {
		if count > 0 {
			parts = append(parts, Plural(count, noun)+" "+fate)
		}
	}
	add(unknown.Levers, "lever", "left out")
	add(unknown.Agents, "agent", "left out")
	add(unknown.Models, "model", "counted as other, or left out as a what-if")
	add(unknown.Categories, "category", "counted as other")
	add(unknown.Sources, "source", "of cost counted as unexplained")
	add(unknown.Causes, "cause", "of cache misses counted as unknown")
	add(unknown.Threads, "kind", "of thread counted as subagents")
	return "Only a later release knows some names: " + strings.Join(parts, "; ") + ". The totals include them."
}

func hasUnknownNames(in input) bool { return in.summary.Unknown != (summary.UnknownNames{}) }

// unknownNamesSection says that a summary is from a later release.
func unknownNamesSection(in input) content {
	var c content
	c.addNote(DescribeUnknown(in.summary.Unknown))
	return c
}

// mergeCaveats says what a sum lacks because one of its inputs does.
func mergeCaveats(s summary.Summary) []string {
	switch {
	case s.Merged < 2:
		return nil
	case s.Total == nil:
		return []string{"Tool results and levers are left out: not every summary has them."}
	case s.Costs == summary.LeftOut:
		return nil
	}
	var list []string
	if s.Plan == nil {
		list = append(list, "Savings are before rework, and the newer levers are left out: a summary is from an older release.")
	}
	if LostLeverSettings(s) {
		list = append(list, "Levers whose settings differ between the summaries are left out.")
	} else if s.Plan != nil && len(s.Levers) < len(summary.Levers()) {
		list = append(list, "Levers that not every summary has are left out.")
	}
	return list
}
