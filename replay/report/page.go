package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/levers"
)

//go:embed page.html
var pageTemplate string

// page is what the template shows.
type page struct {
	Bill, Counts, Basis, Synthetic string
	Facts                          []fact
	Panels                         []*panel
	Notes                          []string
}

type fact struct{ Figure, Label string }

// panel is a table with a bar in each row. Certainty is recorded, estimated or modelled.
type panel struct {
	Title, Certainty, Lead string
	Wide                   bool
	Headings               []string
	Rows                   []panelRow
}

type panelRow struct {
	Name, Note string
	Cells      []string
	size       float64
}

// Loss reports whether the row's bar stands for less than nothing.
func (r panelRow) Loss() bool { return r.size < 0 }

// Width returns the length of a row's bar in percent.
func (p *panel) Width(row panelRow) string {
	longest := math.SmallestNonzeroFloat64
	for _, r := range p.Rows {
		longest = max(longest, math.Abs(r.size))
	}
	return fmt.Sprintf("%.1f", 100*(math.Abs(row.size)/longest))
}

func (p *page) panel(title, certainty, lead string, headings []string) *panel {
	p.Panels = append(p.Panels, &panel{Title: title, Certainty: certainty, Lead: lead, Headings: headings})
	return p.Panels[len(p.Panels)-1]
}

func (p *panel) add(size replay.Dollars, name string, cells ...[]string) {
	p.Rows = append(p.Rows, panelRow{Name: name, Cells: slices.Concat(cells...), size: float64(size)})
}

// HTML writes one self-contained page, which has no script and makes no request.
func HTML(w io.Writer, s replay.Summary) error {
	f := figures{s}
	p := &page{Counts: f.counts(), Basis: f.basis(), Notes: append([]string{f.skipped()}, f.caveatList()...)}
	if f.inDollars() {
		p.Bill = f.money(s.Bill.Total)
	}
	if s.Synthetic {
		p.Synthetic = syntheticNote
	}
	if s.Bill.Total > 0 {
		f.billPanels(p)
	}
	f.categoryPanels(p)
	if f.advised() {
		f.leverPanels(p)
	}
	f.modelPanels(p)
	p.Panels = slices.DeleteFunc(p.Panels, func(p *panel) bool { return len(p.Rows) == 0 })

	t, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func (f figures) billPanels(p *page) {
	if f.s.Total != nil {
		p.Facts = append(p.Facts, fact{layout.Share(f.s.Total.Cost, f.s.Bill.Total), "of the bill carried tool results"})
	}
	if f.s.CacheMisses != nil {
		p.Facts = append(p.Facts, fact{layout.Share(f.costOfMisses(), f.s.Bill.Total), "went on cache misses"})
	}
	if best := f.bestAdvice(); len(best) > 0 {
		p.Facts = append(p.Facts, fact{layout.Share(best[0].Saved, f.s.Bill.Total), "saved by the best lever, " + best[0].name + ", before any rework"})
	}
	if f.s.Attribution != nil {
		sources := p.panel("Where the bill went", "estimated", "Every request sends the whole context again, so each part is paid for until its context ends.",
			cells("Part", f.ifDollars("Cost", "Share")))
		for _, part := range f.sources(len(sourceTitles)) {
			sources.add(part.amount, part.name, f.withShare(part.amount))
		}
		sources.Wide = true
	}
	bill := p.panel("How it was billed", "recorded", "", cells("Tokens", f.ifDollars("Cost", "Share")))
	for _, part := range f.billParts() {
		bill.add(part.amount, part.name, f.withShare(part.amount))
	}
	misses := p.panel("Cache misses", "estimated", "What they cost beyond a read. It is part of the bill above.", some("Cause", "Misses", "Cost"))
	for _, m := range f.missesByCause() {
		misses.add(m.cost(), m.cause, some(layout.Count(m.main.Count+m.subagents.Count), f.money(m.cost())))
	}
}

func (f figures) categoryPanels(p *page) {
	const rows = 12
	view, _ := f.s.View(replay.ByCategory)
	if f.s.Bill.Total > 0 {
		byCost := p.panel("Tool results by cost", "estimated", "Saving is what compression would have taken off.", some("Category", "Cost", "Saving"))
		for _, row := range largest(view.Rows, rows) {
			byCost.add(row.Cost, row.Key, some(f.money(row.Cost), f.money(row.Saved)))
		}
	}
	slices.SortStableFunc(view.Rows, func(a, b replay.Row) int { return cmp.Compare(b.Tokens, a.Tokens) })
	byTokens := p.panel("Tool results by tokens", "recorded", "Counted in "+f.s.Tokenizer.String()+". File views are never compressed.", some("Category", "Tokens", "Repeats", "Saved"))
	for _, row := range largest(view.Rows, rows) {
		byTokens.add(replay.Dollars(row.Tokens), row.Key, some(layout.Short(row.Tokens), layout.Share(row.RepeatTokens, row.Tokens), layout.Share(row.Tokens-row.TokensAfter, row.Tokens)))
	}
}

func (f figures) leverPanels(p *page) {
	all := p.panel("What would have saved it", "modelled", assumption+" Savings overlap: do not add them. "+breakEvenNote,
		cells("Lever", f.ifDollars("Saving", "Share"), some("Gone at")))
	for i, a := range f.allAdvice() {
		all.add(a.Saved, a.name, f.withShare(a.Saved), some(breakEven(a.Saving)))
		all.Rows[i].Note, all.Wide = strings.ReplaceAll(a.how, "`", ""), true
	}
	windows := f.s.Levers[levers.CompactEarlier].Sweep
	sweep := p.panel("Compacting earlier", "modelled", "A summary loses detail, so the smallest window looks best until the rework is counted.", some("At", "Saving", "Gone at"))
	for i, window := range slices.Sorted(maps.Keys(windows)) {
		v := windows[window]
		sweep.add(v.Saved, layout.Count(window)+" tokens", some(f.money(v.Saved), breakEven(v)))
		sweep.Rows[i].Note = layout.Plural(v.Affected, "compaction")
	}
	backtest := p.panel("Backtest", "modelled", "The cache emulator replays each session unchanged, without seeing a request's own cache reads.",
		some("Agent", "Requests", "Reads matched", "Bill"))
	for _, agent := range slices.Sorted(maps.Keys(f.s.Backtest)) {
		b := f.s.Backtest[agent]
		backtest.add(0, agent.String(), some(layout.Count(b.Requests), layout.Share(b.ReadsMatched, b.Requests), layout.Change(b.Emulated, b.Recorded)))
	}
}

func (f figures) modelPanels(p *page) {
	view, _ := f.s.View(replay.ByModel)
	used := p.panel("Models used", "recorded", "", cells("Model", some("Requests"), f.ifDollars("Cost", "Share")))
	for _, row := range view.Rows {
		used.add(row.Bill.Total, row.Key, some(layout.Count(row.Requests)), f.billCells(row))
	}
	if len(f.s.WhatIf) == 0 {
		return
	}
	others := p.panel("On another model", "modelled", "The same requests at its current rates, in its own tokens.", some("Model", "Cost", "Change"))
	others.add(f.s.Bill.Total, "As it was", some(f.money(f.s.Bill.Total), ""))
	for _, name := range f.cheapestFirst() {
		amount := f.s.WhatIf[name].Rescaled
		others.add(amount, name.String(), some(f.money(amount), layout.Change(amount, f.s.Bill.Total)))
	}
}
