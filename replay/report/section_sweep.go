package report

import (
	"maps"
	"slices"

	"session-replay/replay/summary"
)

func hasSweep(in input) bool {
	return hasAdvice(in) && len(in.summary.Levers[summary.CompactEarlier].Sweep) > 0
}

// sweepSection shows what compacting at each prompt size would have saved.
func sweepSection(in input) content {
	c := content{title: "Compacting earlier"}
	c.columns = []column{
		{heading: "At"},
		{heading: "Compactions"},
		{heading: "Would save", hidden: !in.hasRework()},
		{heading: "90% range", hidden: !in.hasRanges()},
		{heading: "Before rework"},
		{heading: "Stops paying at", hidden: in.hasRework()},
	}
	result := in.summary.Levers[summary.CompactEarlier]
	for _, window := range slices.Sorted(maps.Keys(result.Sweep)) {
		saving := result.Sweep[window]
		c.addRow(
			textCell(LayoutCount(window)),
			countCell(saving.Affected),
			in.savingCell(saving.Best()),
			in.rangeCell(saving.Estimate),
			in.moneyCell(saving.Saved),
			breakEvenCell(saving),
		)
	}
	if in.hasRework() {
		c.addAside("Compactions are counted in the replay before rework, which can have fewer.")
	}
	if in.summary.Merged <= 1 {
		for _, agent := range slices.Sorted(maps.Keys(result.MeasuredOn)) {
			c.addAside(reworkSource(agent, result.MeasuredOn[agent].Compactions))
		}
	}
	return c
}
