package report

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/levers"
)

// Levers writes every lever, ranked by what it saves, with what they rest on.
func (r Report) Levers(w io.Writer) error {
	d := r.document()
	switch d.headline(); {
	case d.advised():
		d.attribution(len(sourceTitles))
		d.misses()
		d.allLevers()
		d.sweep()
		d.input()
		d.extras(r.Latency)
		d.Gap()
		d.Say(assumption + " " + d.backtest())
	case d.s.Requests == 0:
		d.Say("There is no request, so there is nothing to rank.")
	case d.s.Levers == nil:
		d.Say("Not every summary has levers, so there is nothing to rank.")
	default:
		d.Say("No request has a price, so there is nothing to rank.")
	}
	d.caveats(false)
	return d.Flush(w)
}

// saving colours a gain or a loss.
func (d *document) saving(amount replay.Dollars) []string {
	cells := d.withShare(amount)
	if amount > 0 {
		cells[0] = d.Paint(layout.Green, cells[0])
	} else if amount < 0 {
		cells[0] = d.Paint(layout.Red, cells[0])
	}
	return cells
}

// bestLevers ends the default report.
func (d *document) bestLevers() {
	d.Gap()
	best := d.bestAdvice()
	if len(best) == 0 {
		d.Say("No lever would have saved anything. " + assumption + " " + d.backtest())
		return
	}
	g := layout.NewGrid(cells("What to change (modelled; `levers` has all)", d.ifDollars("Saving", "Share"), some("Gone at"))...)
	for _, a := range best {
		g.Add(cells(a.name, d.saving(a.Saved), some(breakEven(a.Saving)))...)
		g.Note(a.how)
	}
	d.Table(g)
	d.Aside(assumption + " Savings overlap; rework can undo them (Gone at). " + d.backtest())
}

func (d *document) allLevers() {
	d.Section("Levers (modelled; savings overlap: do not add them)")
	g := layout.NewGrid(cells("Lever", d.ifDollars("Saving", "Share"), some("Main", "Subagents", "Gone at"))...)
	for _, a := range d.allAdvice() {
		g.Add(cells(a.name, d.saving(a.Saved), some(d.money(a.Main), d.money(a.Subagents), breakEven(a.Saving)))...)
	}
	d.Table(g)
	d.Aside(breakEvenNote + " Flags such as --pings set the parameters, and can turn a loss into a gain.")
	d.Gap()
	for _, a := range d.allAdvice() {
		d.Hang("- ", a.name+": "+a.how)
	}
}

func (d *document) sweep() {
	sweep := d.s.Levers[levers.CompactEarlier].Sweep
	if len(sweep) == 0 || d.s.LeverSettings == nil {
		return
	}
	d.Section("Compacting earlier, with a summary of " + layout.Count(d.s.LeverSettings.SummaryTokens) + " tokens")
	g := layout.NewGrid(cells("At", some("Compactions"), d.ifDollars("Saving", "Share"), some("Gone at"))...)
	for _, window := range slices.Sorted(maps.Keys(sweep)) {
		v := sweep[window]
		g.AddBar(float64(v.Saved), cells(layout.Count(window), some(layout.Count(v.Affected)), d.saving(v.Saved), some(breakEven(v)))...)
	}
	d.Table(g)
}

func (d *document) input() {
	in := d.s.Levers[levers.Compress].Input
	if in == nil {
		return
	}
	d.Section("Effective input (each token weighted by its rate against uncached input)")
	g := layout.NewGrid(cells("", some("Hit rate"), d.ifDollars("Change", "Effective", "Prompt tokens"))...)
	add := func(name string, v replay.Input) {
		g.Add(cells(name, some(layout.Share(v.HitRate, 1)), d.ifDollars(layout.Change(v.OfRaw, in.Raw.OfRaw), layout.Short(v.Effective), layout.Short(v.Prompt)))...)
	}
	add("As recorded", in.Raw)
	add("compress", in.Compress)
	add("compress and dedupe", in.CompressDedupe)
	for _, n := range slices.Sorted(maps.Keys(in.Compressors)) {
		add(fmt.Sprintf("compressor %d", n), in.Compressors[n])
	}
	d.Table(g)
}
