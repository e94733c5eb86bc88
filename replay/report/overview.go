package report

import (
	"fmt"
	"io"

	"session-replay/replay"
)

// screen is the most lines that the default report takes. What a flag has asked
// for comes on top.
const screen = 50

// Overview writes the default report: what was spent, on what, and what to change.
func (r Report) Overview(w io.Writer) error {
	const mostRows, fewestRows = 9, 4
	rows, terse := mostRows, false
	for r.overview(rows, terse, false).Lines() > screen && (rows > fewestRows || !terse) {
		if rows--; rows < fewestRows {
			rows, terse = mostRows, true
		}
	}
	return r.overview(rows, terse, true).Flush(w)
}

// overview keeps each ranking to some rows. Terse only counts the caveats.
func (r Report) overview(rows int, terse, extras bool) *document {
	d := r.document()
	d.headline()
	if d.s.Bill.Total > 0 && d.s.Attribution != nil {
		d.Say(d.billInShort())
		d.attribution(rows - 1)
		d.missesInShort()
	} else if d.s.Requests > 0 {
		d.bill()
	}
	if view, ok := d.s.View(replay.ByCategory); ok && len(view.Rows) > 0 {
		d.tallies(view, rows)
	} else if view, _ := d.s.View(replay.ByModel); len(view.Rows) > 0 {
		d.spending(view, 2*rows)
	}
	if r.View.Course != nil {
		d.courseInShort(r.View.Course)
	}
	if extras {
		d.extras(r.Latency)
	}
	if d.caveats(terse); d.advised() {
		d.bestLevers()
	}
	return d
}

// extras adds what was asked for by a flag.
func (d *document) extras(latency []replay.Latency) {
	if d.s.Names != nil {
		d.names()
	}
	if len(d.s.Compressors) > 0 {
		d.compressors(latency)
	}
	if len(d.s.WhatIf) > 0 {
		d.whatIfs()
	}
}

func (f figures) billInShort() string {
	b := f.s.Bill
	return fmt.Sprintf("Cache reads %s and writes %s, uncached input %s, output %s.", f.money(b.CacheRead), f.money(b.CacheWrite), f.money(b.Input), f.money(b.Output))
}
