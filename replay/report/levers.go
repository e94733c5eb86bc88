package report

import (
	"fmt"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

// Levers returns every lever, ranked by what it saves, as text, CSV or JSON. Text also has what they rest on.
func Levers(s summary.Summary, o Options) Document {
	s = o.Shown(s)
	body := []Section{nothingToRank(s)}
	if hasAdvice(s) {
		body = slices.Concat([]Section{
			attribution(s, len(sourceTitles)),
			missesByThread(s),
			hookSaving(s),
			leverRanking(s),
			sweep(s),
			effectiveInput(s),
		}, comparisons(s, o), []Section{
			Paragraphs("A replay assumes that the agent would have acted the same, apart from fetching some things again."),
		})
	}
	return Document{
		Sections: framed(s, o, body),
		csv:      func() table { return leverRecords(s, "lever") },
		json: func() summary.Object {
			// It has the shape of a view, whose rows each have a "key".
			rows := member("rows", leverRecords(s, "key").objects())
			return slices.Concat(member("by", "lever"), rows, caveatFields(s, o), latencyFields(o.Latency), member("summary", s))
		},
	}
}

// hasAdvice reports whether there is a bill, and levers that might have lowered it.
func hasAdvice(s summary.Summary) bool { return hasBill(s) && (len(s.Levers) > 0 || s.Plan != nil) }

// hasRework reports whether the levers have figures after rework.
func hasRework(s summary.Summary) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(s.Levers)), func(r summary.LeverResult) bool { return r.Net == nil })
}

func hasRanges(s summary.Summary) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Levers)), summary.LeverResult.HasRange)
}

// nothingToRank says why there is no advice.
func nothingToRank(s summary.Summary) Section {
	why := "No request has a price"
	switch {
	case s.Requests == 0:
		why = "There is no request"
	case s.Levers == nil:
		why = "Not every summary has levers"
	}
	c := Section{Continues: true}
	c.AddNote(why + ", so there is nothing to rank.")
	return c
}

// savingHeadings are those of savingCells.
func savingHeadings(s summary.Summary, others ...string) []string {
	return append(others, only(hasRework(s), "Would save"), only(hasRanges(s), rangeHeading), "If no rereads")
}

func savingCells(m money, saving summary.Saving, others ...cell) []cell {
	return append(others, m.savingCell(saving.Best()), m.rangeCell(saving.Estimate), m.cell(saving.Saved))
}

// leverRanking ranks the levers, and lists under them how to apply each. Those that no agent can
// switch on come last in both. A lever that is only a price is in that list alone.
func leverRanking(s summary.Summary) Section {
	const unavailable = "No agent can switch these on"
	m := moneyOf(s)
	c := NewTable(savingHeadings(s, "Lever")...)
	c.Title = "Levers (modelled, each alone at the recorded prices; do not add them)"
	c.barsOnPageOnly = true
	c.addAside(describeRework(s))
	ranked := rankLevers(s, m.text)
	for _, group := range []string{"", unavailable} {
		levers := slices.DeleteFunc(slices.Clone(ranked), func(a rankedLever) bool { return a.HasNoSwitch != (group == unavailable) })
		if group != "" && len(levers) > 0 {
			c.notes = append(c.notes, note{text: group + ":", ink: bold, unwrapped: true, newParagraph: true})
		}
		for i, a := range levers {
			c.notes = append(c.notes, note{prefix: "- ", text: a.Title + ": " + a.How, newParagraph: i == 0 && group == ""})
			if !a.IsPrice {
				c.addBarRow(a.Best(), savingCells(m, a.Saving, textCell(a.Title))...).group = group
			}
		}
	}
	return c
}

func leverRecords(s summary.Summary, nameKey string) table {
	m := moneyOf(s)
	unlessZero := func(number float64) cell {
		if number == 0 {
			return cell{}
		}
		return cell{kind: fixedValue, number: number}
	}
	return records(rankLevers(s, m.text), func(r *record, a rankedLever) {
		r.add(nameKey, textCell(a.Name))
		r.add(m.key("saved"), m.cell(a.Saved))
		r.add(m.key("main"), m.cell(a.Main))
		r.add(m.key("subagents"), m.cell(a.Subagents))
		r.add("break_even_share", unlessZero(a.BreakEvenShare))
		r.add("break_even_turns", unlessZero(a.BreakEvenTurns))
		r.add(m.key("net"), m.optionalCell(a.Net))
		r.add(m.key("low"), m.optionalCell(a.Low))
		r.add(m.key("high"), m.optionalCell(a.High))
	})
}

// describeRework explains the columns of the levers, and why one is missing.
func describeRework(s summary.Summary) string {
	const rework = "The agent may read again what a lever has removed. "
	switch {
	case !hasRework(s):
		return rework + "A summary of the first release has no figure that allows for that."
	case hasRanges(s):
		return rework + "Would save allows for that, and its range for how much sessions vary."
	case s.Merged > 1:
		return rework + "Would save allows for that. There is no range, because one of the summaries has fewer than five sessions."
	}
	return rework + "Would save allows for that. With fewer than five sessions there is no range, and no lever that removes text is recommended."
}

// sweep shows what compacting at each prompt size would have saved.
func sweep(s summary.Summary) Section {
	result := s.Levers[summary.CompactEarlier]
	c := NewTable(append(savingHeadings(s, "At tokens", "Compactions"), only(!hasRework(s), "Stops paying at"))...)
	c.Title = "Compacting earlier"
	for _, window := range sortedKeys(result.Sweep) {
		saving := result.Sweep[window]
		c.addRow(append(savingCells(moneyOf(s), saving, countCell(window), countCell(saving.Affected)), breakEvenCell(saving))...)
	}
	if hasRework(s) {
		c.addAside("Compactions are counted without rereads, which can add more.")
	}
	if s.Merged <= 1 {
		for _, agent := range sortedKeys(result.MeasuredOn) {
			c.addAside(reworkSource(agent, result.MeasuredOn[agent].Compactions))
		}
	}
	return when(len(result.Sweep) > 0, c)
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
	return dashCell
}

// effectiveInput compares the prompts before and after compression.
func effectiveInput(s summary.Summary) Section {
	prompts := s.Levers[summary.Compress].Input
	if prompts == nil {
		return Section{}
	}
	inDollars := moneyOf(s).inDollars()
	c := NewTable("", "Cache hit rate", "Change", only(inDollars, "Effective"), only(inDollars, tokensHeading))
	c.Title = "Effective input (the prompts' cost, expressed in tokens of uncached input)"
	add := func(name string, p summary.Input) {
		c.addRow(textCell(name), shareCell(p.HitRate, 1), changeCell(p.OfRaw, prompts.Raw.OfRaw), tokensCell(p.Effective), tokensCell(p.Prompt))
	}
	add("As recorded", prompts.Raw)
	add("Compressed", prompts.Compress)
	add("Compressed, and no repeats", prompts.CompressDedupe)
	for _, number := range sortedKeys(prompts.Compressors) {
		add(fmt.Sprintf("Compressor %d", number), prompts.Compressors[number])
	}
	return c
}

const modelCheckNote = "A model of the cache predicts each read. It cannot foresee a miss of unknown cause, " +
	"so its bill runs low. Savings keep such misses as they were recorded."

// modelCheck says how well the model of the cache matches what was recorded.
func modelCheck(s summary.Summary) Section {
	c := NewTable("Check of the replay", "Requests", "Cache reads matched", "Bill off by")
	for _, agent := range sortedKeys(s.Backtest) {
		b := s.Backtest[agent]
		c.addRow(textCell(agent.Info().Title), countCell(b.Requests), shareCell(b.ReadsMatched, b.Requests), changeCell(b.Emulated, b.Recorded))
	}
	c.addAside(modelCheckNote)
	return when(hasAdvice(s) && len(s.Backtest) > 0, c)
}
