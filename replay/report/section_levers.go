package report

import (
	"fmt"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

const replayAssumption = "A replay assumes that the agent would have acted the same, apart from its rework."

// hasAdvice reports whether there is a bill, and levers that might have lowered it.
func hasAdvice(in input) bool {
	return hasBill(in) && (len(in.summary.Levers) > 0 || in.summary.Plan != nil)
}

// hasLeversAlone reports whether the levers are all the advice that a summary has, as in the first release.
func hasLeversAlone(in input) bool { return hasAdvice(in) && in.summary.Plan == nil }

// hasRework reports whether the levers have figures after rework.
func (in input) hasRework() bool {
	for _, result := range in.summary.Levers {
		if result.Net == nil {
			return false
		}
	}
	return true
}

func (in input) hasRanges() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(in.summary.Levers)), summary.LeverResult.HasRange)
}

// leversSection ranks every lever. In text, how to apply each stands in a list under the
// table, and a lever that is only a price is in that list alone.
func leversSection(in input) content {
	costs := in.summary.Costs
	c := content{
		title:     in.textOrPage("Levers (modelled, each alone at the recorded prices; do not add them)", "Levers, each alone"),
		certainty: modelled,
		lead:      in.describeRework(),
	}
	c.wide = true
	c.barsOnPageOnly = true
	nameKey := "lever"
	if in.report == leversJSON {
		// JSON has the shape of a view, whose rows each have a "key".
		c.fields.Add("by", "lever")
		nameKey = "key"
	}
	c.columns = []column{
		{heading: "Lever"},
		{key: nameKey},
		{heading: "Would save", hidden: !in.hasRework()},
		{heading: "90% range", hidden: !in.hasRanges()},
		{heading: "Before rework", key: moneyKey("saved", costs)},
		{key: moneyKey("main", costs)},
		{key: moneyKey("subagents", costs)},
		{key: "break_even_share"},
		{key: "break_even_turns"},
		{key: moneyKey("net", costs)},
		{key: moneyKey("low", costs)},
		{key: moneyKey("high", costs)},
	}
	c.addAside(in.describeRework())
	for i, a := range rankLevers(in.summary, in.money) {
		c.notes = append(c.notes, note{prefix: "- ", text: a.Title + ": " + a.How, newParagraph: i == 0})
		if a.IsPrice && in.report&(leversText|page) != 0 {
			continue
		}
		c.addBarRow(float64(a.Best()),
			textCell(a.Title),
			textCell(a.Name),
			in.savingCell(a.Best()),
			in.rangeCell(a.Estimate),
			in.moneyCell(a.Saved),
			in.moneyCell(a.Main),
			in.moneyCell(a.Subagents),
			optionalCell(a.BreakEvenShare),
			optionalCell(a.BreakEvenTurns),
			in.optionalMoneyCell(a.Net),
			in.optionalMoneyCell(a.Low),
			in.optionalMoneyCell(a.High),
		)
	}
	return c
}

// describeRework explains the columns of the levers, and why one is missing.
func (in input) describeRework() string {
	const rework = "Rework is what the agent fetches again after a lever has removed it. "
	switch {
	case !in.hasRework():
		return rework + "It is not counted here, because a summary of the first release has no figure for it."
	case in.hasRanges():
		return rework + "The range allows for how much sessions vary."
	case in.summary.Merged > 1:
		return rework + "There is no range, because one of the summaries has fewer than five sessions."
	}
	return rework + "With fewer than five sessions there is no range, and no lever with rework is recommended."
}

// assumptionsSection says what the levers' savings rest on.
func assumptionsSection(input) content {
	var c content
	c.addNote(replayAssumption)
	return c
}

// nothingToRankSection says why there is no advice.
func nothingToRankSection(in input) content {
	c := content{continues: true}
	switch {
	case in.summary.Requests == 0:
		c.addNote("There is no request, so there is nothing to rank.")
	case in.summary.Levers == nil:
		c.addNote("Not every summary has levers, so there is nothing to rank.")
	default:
		c.addNote("No request has a price, so there is nothing to rank.")
	}
	return c
}

// breakEvenCell says how much rework would undo a saving.
func breakEvenCell(s summary.Saving) cell {
	switch {
	case s.BreakEvenShare > 0:
		return textCell(fmt.Sprintf("%.0f%% re-fetched", min(100*s.BreakEvenShare, 100)))
	case s.BreakEvenTurns >= 9.95:
		return textCell(Short(s.BreakEvenTurns) + " more turns")
	case s.BreakEvenTurns > 0:
		return textCell(fmt.Sprintf("%.1f more turns", max(s.BreakEvenTurns, 0.1)))
	}
	return textCell("-")
}
