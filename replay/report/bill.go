package report

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// part is a named amount.
type part struct {
	name   string
	amount replay.Dollars
	tokens int64
}

func (f figures) billParts() []part {
	b, u := f.s.Bill, f.s.Usage
	return []part{
		{"Cache reads", b.CacheRead, u.CacheRead}, {"Cache writes", b.CacheWrite, u.CacheWrite5m + u.CacheWrite1h},
		{"Uncached input", b.Input, u.Input}, {"Output", b.Output, u.Output},
	}
}

func (d *document) bill() {
	if d.s.Costs == replay.LeftOut {
		return
	}
	d.Gap()
	g := layout.NewGrid(cells("The bill (recorded)", d.ifDollars("Cost", "Share", "Tokens"))...)
	add := func(bar replay.Dollars, p part) {
		g.AddBar(float64(bar), cells(p.name, d.ifDollars(d.money(p.amount), layout.Share(p.amount, d.s.Bill.Total), layout.Short(p.tokens)))...)
	}
	for _, p := range d.billParts() {
		add(p.amount, p)
	}
	add(0, part{"Total", d.s.Bill.Total, d.s.Usage.Prompt() + d.s.Usage.Output})
	d.Table(g)
}

func (f figures) cheapestFirst() []cost.Name {
	return dearestFirst(f.s.WhatIf, func(w replay.WhatIf) replay.Dollars { return -w.Rescaled })
}

func (d *document) whatIfs() {
	d.Section("What if (modelled: the priced requests at another model's current rates)")
	g := layout.NewGrid("Model", "Same tokens", "Its tokens", "Change", "Saving")
	for _, name := range d.cheapestFirst() {
		w, saved := d.s.WhatIf[name], "-"
		if w.Saved != nil {
			saved = d.money(*w.Saved)
		}
		g.AddBar(float64(w.Rescaled), name.String(), d.money(w.Bill.Total), d.money(w.Rescaled), layout.Change(w.Rescaled, d.s.Bill.Total), saved)
	}
	d.Table(g)
	d.Aside("Change and the saving from compression are in the model's own tokens.")
	if slices.Contains(d.cheapestFirst(), cost.Name{}) {
		d.Aside("Models outside the built-in table are other, other_2 and so on, in the order given.")
	}
}
