package report

import (
	"fmt"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

func hasEffectiveInput(in input) bool { return in.summary.Levers[summary.Compress].Input != nil }

// effectiveInputSection compares the prompts before and after compression.
func effectiveInputSection(in input) content {
	prompts := in.summary.Levers[summary.Compress].Input
	c := content{title: "Effective input (the prompts' cost, expressed in tokens of uncached input)"}
	c.columns = []column{
		{},
		{heading: "Cache hit rate"},
		{heading: "Change"},
		{heading: "Effective", hidden: !in.inDollars()},
		{heading: "Billed tokens", hidden: !in.inDollars()},
	}
	add := func(name string, p summary.Input) {
		change := changeCell(p.OfRaw, prompts.Raw.OfRaw)
		c.addRow(textCell(name), shareCell(p.HitRate, 1), change, tokensCell(p.Effective), tokensCell(p.Prompt))
	}
	add("As recorded", prompts.Raw)
	add("Compressed", prompts.Compress)
	add("Compressed, and no repeats", prompts.CompressDedupe)
	for _, number := range slices.Sorted(maps.Keys(prompts.Compressors)) {
		add(fmt.Sprintf("Compressor %d", number), prompts.Compressors[number])
	}
	return c
}
