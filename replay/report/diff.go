package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// Diff is two summaries side by side, per request and in shares, so that the
// amount of work in each does not matter. It shows what both of them have.
type Diff struct {
	Before, After replay.Summary
	Style
}

type unit string

const (
	dollarsEach unit = "usd_per_request"
	tokensEach  unit = "tokens_per_request"
	percent     unit = "pct"
)

// comparison is one figure of both summaries.
type comparison struct {
	Section string  `json:"section"`
	Name    string  `json:"name"`
	Unit    unit    `json:"unit"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
}

// comparer collects the comparisons of one section after another.
type comparer struct {
	Diff
	section string
	rows    []comparison
}

func (c *comparer) both(has func(replay.Summary) bool) bool { return has(c.Before) && has(c.After) }

// add compares a ratio, unless its whole is zero on either side.
func (c *comparer) add(name string, u unit, ratio func(replay.Summary) (part, whole float64)) {
	var values []float64
	for _, s := range []replay.Summary{c.Before, c.After} {
		part, whole := ratio(s)
		if whole == 0 {
			return
		}
		if u == percent {
			part *= 100
		}
		values = append(values, math.Round(part/whole*1e6)/1e6+0)
	}
	if values[0] != 0 || values[1] != 0 {
		c.rows = append(c.rows, comparison{c.section, name, u, values[0], values[1]})
	}
}

func (c *comparer) ofBill(name string, amount func(replay.Summary) replay.Dollars) {
	c.add(name, percent, func(s replay.Summary) (float64, float64) { return float64(amount(s)), float64(s.Bill.Total) })
}

func (c *comparer) tokens(name string, count func(replay.Summary) int64) {
	c.add(name, tokensEach, func(s replay.Summary) (float64, float64) { return float64(count(s)), float64(s.Requests) })
}

func (diff Diff) compare() []comparison {
	c := &comparer{Diff: diff, section: "Per request"}
	hasResults := c.both(func(s replay.Summary) bool { return s.Total != nil })
	if c.both(func(s replay.Summary) bool { return s.Costs == replay.InDollars }) {
		c.add("Cost", dollarsEach, func(s replay.Summary) (float64, float64) {
			return float64(s.Bill.Total), float64(s.Requests - s.UnpricedRequests)
		})
		c.tokens("Prompt tokens", func(s replay.Summary) int64 { return s.Usage.Prompt() })
		c.tokens("Of them not read from the cache", func(s replay.Summary) int64 { return s.Usage.Fresh() })
		c.tokens("Output tokens", func(s replay.Summary) int64 { return s.Usage.Output })
	}
	if hasResults {
		c.tokens("New tokens of tool results", func(s replay.Summary) int64 { return s.Total.Tokens })
	}
	c.section = "Share of the bill (recorded)"
	for i, p := range (figures{}).billParts() {
		c.ofBill(p.name, func(s replay.Summary) replay.Dollars { return figures{s}.billParts()[i].amount })
	}
	c.section = "Models' share"
	for _, name := range union(diff.Before.ByModel, diff.After.ByModel) {
		c.ofBill(name.String(), func(s replay.Summary) replay.Dollars { return s.ByModel[name].Bill.Total })
	}
	if c.section = "What it paid for (estimated)"; c.both(func(s replay.Summary) bool { return s.Attribution != nil }) {
		for _, source := range slices.Sorted(maps.Keys(sourceTitles)) {
			c.ofBill(sourceTitles[source], func(s replay.Summary) replay.Dollars { return s.Attribution[source] })
		}
	}
	if c.both(func(s replay.Summary) bool { return s.CacheMisses != nil }) {
		c.ofBill("Cache misses, within all these", func(s replay.Summary) replay.Dollars { return figures{s}.costOfMisses() })
	}
	if c.section = "Share of result tokens"; hasResults {
		for _, category := range union(diff.Before.ByCategory, diff.After.ByCategory) {
			c.add(category.String(), percent, func(s replay.Summary) (float64, float64) {
				return float64(s.ByCategory[category].Tokens), float64(s.Total.Tokens)
			})
		}
	}
	c.section = "Left to save (modelled)"
	for _, lever := range slices.Sorted(maps.Keys(diff.Before.Levers)) {
		if _, ok := diff.After.Levers[lever]; ok {
			c.ofBill(lever.String(), func(s replay.Summary) replay.Dollars { return s.Levers[lever].Saved })
		}
	}
	return c.rows
}

// union returns the keys of two maps, by name.
func union[K interface {
	comparable
	fmt.Stringer
}, V replay.ModelUse | replay.Tally](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, func(x, y K) int { return cmp.Compare(x.String(), y.String()) })
	return slices.Compact(keys)
}

func (c comparison) cells() []string {
	switch c.Unit {
	case dollarsEach:
		return some(c.Name, fmt.Sprintf("$%.4f", c.Before), fmt.Sprintf("$%.4f", c.After), layout.Change(c.After, c.Before))
	case tokensEach:
		return some(c.Name, layout.Short(c.Before), layout.Short(c.After), layout.Change(c.After, c.Before))
	}
	return some(c.Name, layout.Share(c.Before, 100), layout.Share(c.After, 100), fmt.Sprintf("%+.1f pt", math.Round(10*(c.After-c.Before))/10+0))
}

// Text writes the comparison for a terminal.
func (diff Diff) Text(w io.Writer) error {
	d := layout.Document{Blocks: diff.Blocks, Colour: diff.Colour}
	if diff.Before.Synthetic || diff.After.Synthetic {
		d.Say(syntheticNote)
	}
	for i, f := range []figures{{diff.Before}, {diff.After}} {
		text := f.counts()
		if f.inDollars() {
			text = f.money(f.s.Bill.Total) + " for " + text
		}
		d.Hang([]string{"Before: ", "After:  "}[i], text+". "+f.skipped())
	}
	g, section := new(layout.Grid), ""
	for _, c := range diff.compare() {
		if c.Section != section {
			g.Head(c.Section, "Before", "After", "Change")
		}
		g.Add(c.cells()...)
		section = c.Section
	}
	if d.Gap(); section == "" {
		d.Say("One of them has nothing to compare.")
		return d.Flush(w)
	}
	d.Table(g)
	d.Gap()
	d.Aside("pt is percentage points. The work differs too, so a change is no proof of its cause.")
	return d.Flush(w)
}

// JSON writes the comparison for programs.
func (diff Diff) JSON(w io.Writer) error {
	return layout.WriteJSON(w, map[string][]comparison{"rows": append([]comparison{}, diff.compare()...)})
}

// CSV writes the comparison for spreadsheets.
func (diff Diff) CSV(w io.Writer) error {
	var records []record
	for _, c := range diff.compare() {
		r := record{cells: some(c.Section, c.Name, string(c.Unit))}
		r.number("before", c.Before)
		r.number("after", c.After)
		records = append(records, r)
	}
	return writeCSV(w, record{names: some("section", "name", "unit", "before", "after")}, records)
}
