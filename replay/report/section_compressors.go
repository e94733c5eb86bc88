package report

import (
	"fmt"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

func hasNames(in input) bool { return in.summary.Names != nil }

// namesSection says how many of the identifiers that the agent went on to use each compressor kept.
func namesSection(in input) content {
	const maxCompressors = 4 // more columns would not fit
	s := in.summary
	numbers := slices.Sorted(maps.Keys(s.Compressors))
	numbers = numbers[:min(len(numbers), maxCompressors)]

	c := content{title: "Identifiers from a result that the next two requests used (file views aside)"}
	c.columns = []column{{heading: "Category"}, {heading: "Used"}, {heading: "Kept"}, {heading: compressorTitle(0)}}
	for _, number := range numbers {
		c.columns = append(c.columns, column{heading: compressorTitle(number)})
	}
	add := func(name string, names summary.NameCount, effectOf func(summary.Comparison) summary.Effect) {
		cells := []cell{textCell(name), countCell(names.Used), countCell(names.Kept), keptCell(names.Kept, names.Used)}
		for _, number := range numbers {
			cells = append(cells, keptCell(effectOf(s.Compressors[number]).NamesKept, names.Used))
		}
		c.addRow(cells...)
	}
	for _, category := range CostliestCategories(s) {
		if names, ok := s.Names.ByCategory[category]; ok {
			add(category.String(), names, func(all summary.Comparison) summary.Effect { return all.ByCategory[category] })
		}
	}
	add("Total", s.Names.NameCount, func(all summary.Comparison) summary.Effect { return all.Effect })
	return c
}

func hasCompressors(in input) bool { return len(in.summary.Compressors) > 0 }

// compressorsSection compares the built-in compression with the outside compressors.
func compressorsSection(in input) content {
	s := in.summary
	c := content{title: "Compressors (the same results, tokenizer and prices)"}
	c.columns = []column{
		{heading: "\n"},
		{heading: "Size\nremoved"},
		{heading: "Outside\nviews"},
		{heading: "Before\nrework"},
		{heading: "Identifiers\nkept"},
		{heading: "Views\nchanged"},
		{heading: "\nFailed"},
		{heading: "\np50"},
		{heading: "\np95"},
	}
	for _, e := range Compressors(s) {
		p50, p95 := latencyCells(in, e.Number)
		c.addRow(
			textCell(compressorTitle(e.Number)),
			shareCell(e.RemovedTokens, s.Total.Tokens),
			shareCell(e.RemovedOutsideViews, s.Total.Tokens),
			in.moneyCell(e.Saved),
			keptCell(e.NamesKept, s.Names.Used),
			countCell(e.ViewsChanged),
			countCell(e.Failures),
			p50,
			p95,
		)
	}
	c.addAside("Size removed is a share of all results, and Outside views is that share without what was cut from file views. " +
		"Before rework is the saving if nothing is fetched again. p50 and p95 are times for one result.")
	return c
}

func compressorTitle(number summary.CompressorNumber) string {
	if number == 0 {
		return "Built-in"
	}
	return fmt.Sprintf("No. %d", number)
}

func keptCell(kept, used int64) cell { return cell{text: KeptShare(kept, used)} }

func latencyCells(in input, number summary.CompressorNumber) (p50, p95 cell) {
	if int(number) >= len(in.latency) || in.latency[number].P95 <= 0 {
		return textCell("-"), textCell("-")
	}
	latency := in.latency[number]
	return textCell(Duration(latency.P50)), textCell(Duration(latency.P95))
}
