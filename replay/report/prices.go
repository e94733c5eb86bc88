package report

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"session-replay/cost"
)

// Prices writes a price table with its dates.
func Prices(w io.Writer, t *cost.Table) error {
	var d document
	d.say("List prices in US dollars per million tokens, compiled on " + t.Date.Format(time.DateOnly) + ".")
	d.WriteString("\n")
	g := newGrid("Model", "Input", "Write", "1 hour", "Read", "Output", "Fast", "As of")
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
			g.add(append([]string{name, number(r.Input), number(r.CacheWrite5m), hour, number(r.CacheRead), number(r.Output)}, rest...)...)
		}
		for _, p := range slices.Backward(m.Periods) {
			indent := "  "
			if p.Before.IsZero() {
				add(printable(m.ID, 23), p.Rates, fast, printable(m.AsOf, 10))
			} else {
				add("  before "+p.Before.Format(time.DateOnly), p.Rates)
				indent += "  "
			}
			if p.LongAbove > 0 {
				add(indent+"over "+count(p.LongAbove), p.Long)
			}
		}
	}
	d.table(g)
	d.WriteString("\n")
	d.say(`A "before" row prices earlier days (UTC). An "over" row prices the whole of a request whose prompt ` +
		`is larger than that. Write is a cache write with the shortest lifetime. Fast multiplies every rate.`)
	_, err := io.WriteString(w, d.String())
	return err
}

func number(f float64) string { return strconv.FormatFloat(f, 'g', 6, 64) }

// printable keeps a name from a user's file as text, and within a column.
func printable(name string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, name))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '~')
	}
	return string(runes)
}
