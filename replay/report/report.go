// Package report shows a summary or a price table to people and programs. It
// computes nothing but shares and averages. The page is made from the summary
// alone, and so is all else but a view, so it is as safe to publish as that is.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// Report is a replay or a merge, ready to be written.
type Report struct {
	Summary replay.Summary
	// View is what Table, JSON and CSV show. Its Costs are the summary's.
	View replay.View
	// Latency is shown where compressors are compared, and may be nil.
	Latency []replay.Latency
	Style
}

// Style is what a terminal can show. The zero value is plain ASCII, for a pipe.
type Style struct{ Blocks, Colour bool }

// document is text in the making.
type document struct {
	layout.Document
	figures
}

func (r Report) document() *document {
	return &document{layout.Document{Blocks: r.Blocks, Colour: r.Colour}, figures{r.Summary}}
}

// figures words a summary's amounts, in whatever form it has them.
type figures struct{ s replay.Summary }

// unpriced reports whether nothing at all had a price: that is not free.
func (f figures) unpriced() bool {
	return f.s.UnpricedRequests == f.s.Requests && (f.s.Requests > 0 || f.s.Caveats.ResultsWithoutUsage > 0)
}

func (f figures) money(amount replay.Dollars) string {
	switch {
	case f.s.Costs == replay.LeftOut:
		return "-"
	case f.unpriced():
		return "unpriced"
	case f.s.Costs == replay.InShares:
		return layout.Share(amount, 100)
	}
	return layout.Dollars(amount)
}

func (f figures) inDollars() bool { return f.s.Costs == replay.InDollars }

// withShare returns the cells of an amount: it and, in dollars, its share of the bill.
func (f figures) withShare(amount replay.Dollars) []string {
	return f.ifDollars(f.money(amount), layout.Share(amount, f.s.Bill.Total))
}

// ifDollars returns a cell, and more that only make sense beside dollars.
func (f figures) ifDollars(always string, more ...string) []string {
	if !f.inDollars() {
		more = nil
	}
	return append([]string{always}, more...)
}

// cells makes one row of several parts.
func cells(name string, parts ...[]string) []string {
	return append([]string{name}, slices.Concat(parts...)...)
}

func some(cells ...string) []string { return cells }

// advised reports whether there is a bill to explain.
func (f figures) advised() bool { return f.s.Bill.Total > 0 && len(f.s.Levers) > 0 }

func (f figures) counts() string {
	text := layout.Plural(f.s.Sessions, "session") + ", " + layout.Plural(f.s.Requests, "request")
	if f.s.Total != nil {
		text += ", " + layout.Plural(f.s.Total.Results, "tool result")
	}
	if f.s.Merged > 1 {
		text += ", from " + layout.Plural(f.s.Merged, "summary")
	}
	return text
}

const (
	syntheticNote = "Synthetic demo: these sessions were generated, and nobody paid this bill."
	assumption    = "A replay assumes that the agent would have acted the same."
)

// basis says what the amounts are.
func (f figures) basis() string {
	return [...]string{
		replay.InDollars: "Recorded usage at list prices: a floor, not an invoice.",
		replay.InShares:  "Costs are shares of the bill, which is recorded usage at list prices.",
		replay.LeftOut:   "Counts only: at least one of the summaries was made with --no-cost.",
	}[f.s.Costs]
}

func (d *document) headline() {
	if d.s.Synthetic {
		d.Say(syntheticNote)
	}
	if d.inDollars() && !d.unpriced() {
		d.Say(d.Paint(layout.Bold, d.money(d.s.Bill.Total)) + " for " + d.counts())
	} else {
		d.Say(d.counts())
	}
	d.Aside(d.basis())
}

// dearestFirst returns a map's keys by falling amount, then by name.
func dearestFirst[K interface {
	comparable
	fmt.Stringer
}, V replay.ModelUse | replay.WhatIf | replay.Dollars | replay.Tally](m map[K]V, amount func(V) replay.Dollars) []K {
	return slices.SortedFunc(maps.Keys(m), func(a, b K) int {
		return cmp.Or(cmp.Compare(amount(m[b]), amount(m[a])), cmp.Compare(a.String(), b.String()))
	})
}

// largest returns at most n rows, the last of which may stand for all the rest.
func largest(rows []replay.Row, n int) []replay.Row {
	if len(rows) <= n {
		return rows
	}
	return append(rows[:n-1:n-1], replay.SumOf(layout.Count(len(rows)-n+1)+" more", rows[n-1:]))
}
