package report

import (
	"cmp"
	"io"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most rows of earlier windows, and of refusals, that a terminal lists.
const maxEarlierWindows, maxRefusals = 20, 5

// LimitsText writes the recent windows with what used them, and then lists the earlier ones.
// The report needs Limits.
func (r Report) LimitsText(w io.Writer) error {
	contents := build(sections, r.input(limitsOpening))
	in := r.input(windowText)
	for _, window := range r.Limits.Windows {
		if window.Recent {
			in.window = &window
			contents = append(contents, build(sections, in)...)
		}
	}
	return writeText(w, r.Style, append(contents, build(sections, r.input(limitsText))...))
}

// LimitsJSON writes all the windows and refusals. The report needs Limits.
func (r Report) LimitsJSON(w io.Writer) error {
	return writeJSON(w, build(sections, r.input(limitsJSON)))
}

func hasLimits(in input) bool { return in.limits != nil }

// limitsFieldsSection has the limits as they write themselves in JSON.
func limitsFieldsSection(in input) content {
	return content{fields: summary.JSONObject(*in.limits, in.limits.Costs)}
}

func isEarlier(w profile.Window) bool { return !w.Recent }

func hasEarlierWindows(in input) bool {
	return hasLimits(in) && slices.ContainsFunc(in.limits.Windows, isEarlier)
}

// earlierWindowsSection has a line for each window that is not described in full.
func earlierWindowsSection(in input) content {
	c := content{title: "Earlier windows"}
	earlier := slices.DeleteFunc(slices.Clone(in.limits.Windows), func(w profile.Window) bool { return w.Recent })
	listed := earlier[:min(len(earlier), maxEarlierWindows)]
	anyRecorded := slices.ContainsFunc(listed, func(w profile.Window) bool { return w.Percentages != nil })
	anyRefused := slices.ContainsFunc(listed, func(w profile.Window) bool { return w.RefusedAt != "" })
	c.nameColumns = 3
	c.columns = []column{
		{heading: "Until"},
		{heading: "Agent"},
		{heading: "Length"},
		{heading: "Used", hidden: !anyRecorded},
		{heading: "Cost"},
		{heading: "Refused", hidden: !anyRefused},
	}
	for _, w := range listed {
		var used cell
		if w.Percentages != nil {
			used = textCell(percentRange(*w.Percentages))
		}
		refused := textCell(reformat(w.RefusedAt, "15:04"))
		c.addRow(textCell(windowEnd(w)), textCell(in.short.account(w.Agent, w.Account)), textCell(windowName(w)), used, windowCost(in, w), refused)
	}
	text := "--at WHEN shows what used one of them."
	if more := len(earlier) - len(listed); more > 0 {
		text += " --json also lists the " + LayoutCount(more) + " before them."
	}
	c.addAside(text)
	return c
}

func hasRefusals(in input) bool { return hasLimits(in) && len(in.limits.Refusals) > 0 }

// refusalsSection lists the latest refusals.
func refusalsSection(in input) content {
	refusals := in.limits.Refusals
	c := content{title: "Refusals"}
	c.nameColumns = 4
	c.columns = []column{{heading: "At"}, {heading: "Agent"}, {heading: "Limit"}, {heading: "Reset"}}
	for _, r := range refusals[:min(len(refusals), maxRefusals)] {
		c.addRow(textCell(toTheMinute(r.At)), textCell(in.short.account(r.Agent, r.Account)),
			textCell(cmp.Or(r.Limit, "not named")), textCell(cmp.Or(toTheMinute(r.ResetsAt), "-")))
	}
	if more := len(refusals) - maxRefusals; more > 0 {
		c.addAside("--json also lists the " + LayoutCount(more) + " before them.")
	}
	for _, blocks := range in.limits.RefusedBlocks {
		isCompared := func(w profile.Window) bool { return isOfAccount(w, blocks) && w.MinutesLeft > 0 }
		if !slices.ContainsFunc(in.limits.Windows, isCompared) {
			c.addNote(in.short.account(blocks.Agent, blocks.Account) + ": " + describeRefusedBlocks(in, blocks))
		}
	}
	return c
}

// limitsNotesSection says what was not recorded, and how the figures are known.
func limitsNotesSection(in input) content {
	limits := in.limits
	var c content
	for _, agent := range limits.Unrecorded {
		c.addNote(agent.Info().Title + ": no windows recorded. Its transcripts hold no percentages.")
	}
	switch {
	case len(limits.Windows) > 0:
	case len(limits.Refusals) > 0 && limits.Refusals[0].ResetsAt != "":
		latest := limits.Refusals[0]
		c.addNote(in.short.account(latest.Agent, latest.Account) + ": Refused until " + toTheMinute(latest.ResetsAt) + ".")
	case len(limits.Unrecorded) == 0:
		c.addNote("No window was in use at that time.")
	}
	if limits.ThirdParty > 0 {
		c.addNote("In no subscription: " + Plural(limits.ThirdParty, "request") + " through a cloud, a gateway or another vendor.")
	}
	if limits.Unplaced > 0 {
		c.addNote("Requests, percentages and refusals left out because they have no time: " + LayoutCount(limits.Unplaced) + ".")
	}
	if i := slices.IndexFunc(limits.Windows, func(w profile.Window) bool { return w.Percentages == nil }); i >= 0 {
		c.addAside(limits.Windows[i].Agent.Info().Title + " records no percentages. Its blocks matter only on a subscription, " +
			"which transcripts do not tell from an API key.")
	}
	if slices.ContainsFunc(limits.Windows, func(w profile.Window) bool { return w.Guessed }) {
		c.addAside(guessExplained)
	}
	if slices.ContainsFunc(limits.Windows, func(w profile.Window) bool { return w.Percentages != nil }) {
		c.addAside("A window's percentages are recorded; their split among sessions is estimated. " +
			"Elsewhere is what was used before the first request, or during a long pause.")
	}
	if len(limits.Windows) > 0 {
		c.addAside("Costs are list prices. An item's share is an estimated share of the list-price cost, not of the limit.")
	}
	if !in.inDollars() {
		c.addAside(describeBasis(in.summary.Costs))
	}
	return c
}
