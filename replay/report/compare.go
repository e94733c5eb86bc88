package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// keptShare has two decimals, and is 100% only if nothing at all was lost.
func keptShare(kept, used int64) string {
	if used == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", math.Floor(10_000*float64(kept)/float64(used))/100)
}

func numbers(s replay.Summary) []replay.CompressorNumber {
	return slices.Sorted(maps.Keys(s.Compressors))
}

func (d *document) names() {
	s := d.s
	d.Section("Names that a result brought and the next two requests used (file views aside)")
	// Columns for more compressors than this would not fit.
	shown := numbers(s)[:min(len(s.Compressors), 4)]
	headings := []string{"Category", "Used", "Kept", "Router"}
	for _, n := range shown {
		headings = append(headings, "No. "+strconv.Itoa(int(n)))
	}
	g := layout.NewGrid(headings...)
	add := func(name string, n replay.NameCount, effect func(replay.Comparison) replay.Effect) {
		cells := []string{name, layout.Count(n.Used), layout.Count(n.Kept), keptShare(n.Kept, n.Used)}
		for _, number := range shown {
			cells = append(cells, keptShare(effect(s.Compressors[number]).NamesKept, n.Used))
		}
		g.Add(cells...)
	}
	for _, category := range dearestFirst(s.ByCategory, func(t replay.Tally) replay.Dollars { return t.Cost }) {
		if n, ok := s.Names.ByCategory[category]; ok {
			add(category.String(), n, func(c replay.Comparison) replay.Effect { return c.ByCategory[category] })
		}
	}
	add("Total", s.Names.NameCount, func(c replay.Comparison) replay.Effect { return c.Effect })
	d.Table(g)
}

func (d *document) compressors(latency []replay.Latency) {
	s := d.s
	d.Section("Compressors (the same results, tokenizer and prices)")
	g := layout.NewGrid("\n", "\nSaved", "Outside\nviews", "\nSaving", "Names\nkept", "Views\nchanged", "\nFailed", "\np50", "\np95")
	add := func(name string, number replay.CompressorNumber, e replay.Effect) {
		removed, p50, p95 := s.Total.Tokens-e.TokensAfter, "-", "-"
		if int(number) < len(latency) && latency[number].P95 > 0 {
			p50, p95 = layout.Duration(latency[number].P50), layout.Duration(latency[number].P95)
		}
		g.Add(name, layout.Share(removed, s.Total.Tokens), layout.Share(removed-e.ViewTokensRemoved, s.Total.Tokens), d.money(e.Saved),
			keptShare(e.NamesKept, s.Names.Used), layout.Count(e.ViewsChanged), layout.Count(e.Failures), p50, p95)
	}
	add("Router", 0, replay.Effect{TokensAfter: s.Total.TokensAfter, Saved: s.Total.Saved, NamesKept: s.Names.Kept})
	for _, n := range numbers(s) {
		add("No. "+strconv.Itoa(int(n)), n, s.Compressors[n].Effect)
	}
	d.Table(g)
}
