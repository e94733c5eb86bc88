package report

import (
	"io"
	"slices"
	"strconv"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/layout"
)

// Prices writes a price table with its dates.
func Prices(w io.Writer, t *cost.Table) error {
	var d layout.Document
	d.Say("List prices in US dollars per million tokens, compiled on " + t.Date.Format(time.DateOnly) + ".")
	d.Gap()
	g := layout.NewGrid("Model", "Input", "Write", "1 hour", "Read", "Output", "Fast", "As of")
	g.Whole = true
	for _, m := range t.Models() {
		fast := "-"
		if factor, ok := m.Multiplier(cost.Fast); ok {
			fast = strconv.FormatFloat(factor, 'g', 3, 64) + "x"
		}
		add := func(name string, r cost.Rates, rest ...string) {
			hour := number(r.CacheWrite1h)
			if r.CacheWrite1h == r.CacheWrite5m {
				hour = "-"
			}
			g.Add(append([]string{name, number(r.Input), number(r.CacheWrite5m), hour, number(r.CacheRead), number(r.Output)}, rest...)...)
		}
		for _, p := range slices.Backward(m.Periods) {
			indent := "  "
			if p.Before.IsZero() {
				add(layout.Printable(m.ID), p.Rates, fast, layout.Cut(layout.Printable(m.AsOf), 10))
			} else {
				add("  before "+p.Before.Format(time.DateOnly), p.Rates)
				indent += "  "
			}
			if p.LongAbove > 0 {
				add(indent+"over "+layout.Count(p.LongAbove), p.Long)
			}
		}
	}
	d.Table(g)
	d.Gap()
	d.Say(`A "before" row prices earlier days (UTC). An "over" row prices the whole of a request whose prompt ` +
		`is larger than that. Write is a cache write with the shortest lifetime. Fast multiplies every rate.`)
	return d.Flush(w)
}

func number(f float64) string { return strconv.FormatFloat(f, 'g', 6, 64) }
