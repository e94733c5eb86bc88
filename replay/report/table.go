package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// sessionRows is how many sessions a terminal lists. JSON and CSV have all.
const sessionRows = 25

// Table writes the view.
func (r Report) Table(w io.Writer) error {
	d, view := r.document(), r.View
	switch d.headline(); {
	case view.Total.Spend == nil:
		d.tallies(view, len(view.Rows))
		if d.s.DistinctResults != nil {
			d.Aside(fmt.Sprintf("Repeats and Saved are shares of the %s tokens. Distinct texts: %s%s.", d.s.Tokenizer,
				map[bool]string{true: "at most "}[d.s.Merged > 1], layout.Count(*d.s.DistinctResults)))
		}
		d.bill()
	case view.By == replay.BySession:
		d.sessions(view)
	default:
		d.spending(view, len(view.Rows))
	}
	d.extras(r.Latency)
	d.caveats(false)
	return d.Flush(w)
}

// tallies is a table of results, of at most some rows and the total.
func (d *document) tallies(view replay.View, rows int) {
	title := "Tool results"
	if d.s.Lossless {
		title = "Results, lossless"
	}
	d.Gap()
	g := layout.NewGrid(title, "Count", "Tokens", "Repeats", "Saved", "Est. cost", "Saving")
	add := func(bar float64, name string, t *replay.Tally) {
		g.AddBar(bar, name, layout.Count(t.Results), layout.Short(t.Tokens), layout.Share(t.RepeatTokens, t.Tokens),
			layout.Share(t.Tokens-t.TokensAfter, t.Tokens), d.money(t.Cost), d.money(t.Saved))
	}
	for _, row := range largest(view.Rows, rows) {
		bar := float64(row.Cost)
		if view.Total.Cost == 0 {
			bar = float64(row.Tokens)
		}
		add(bar, row.Key, row.Tally)
	}
	add(0, "Total", view.Total.Tally)
	d.Table(g)
}

func (f figures) billCells(row replay.Row) []string {
	if row.Requests > 0 && row.UnpricedRequests == row.Requests {
		return f.ifDollars("unpriced", "-")
	}
	return f.withShare(row.Bill.Total)
}

func title(key replay.Key) string { return strings.ToUpper(key.String()[:1]) + key.String()[1:] }

// spending is a table of requests, of at most some rows and the total.
func (d *document) spending(view replay.View, rows int) {
	scales := map[string]string{}
	for name, m := range d.s.ByModel {
		scales[name.String()] = fmt.Sprintf("%.2f%s", m.TokenScale, map[bool]string{true: "*", false: " "}[m.ScaleSamples == 0])
	}
	// line leaves out the columns that this view does not have.
	line := func(name, requests, tokens string, bill []string, results, scale string) []string {
		out := cells(name, d.ifDollars(requests, tokens), bill)
		if view.Total.Tally != nil {
			out = append(out, results)
		}
		if view.By == replay.ByModel && d.s.Total != nil {
			out = append(out, scale)
		}
		return out
	}
	d.Gap()
	g := layout.NewGrid(line(title(view.By), "Requests", "Tokens", d.ifDollars("Bill", "Share"), "Results", "Scale ")...)
	add := func(bar replay.Dollars, name string, row replay.Row) {
		g.AddBar(float64(bar), line(layout.Printable(name), layout.Count(row.Requests), layout.Short(row.Usage.Prompt()+row.Usage.Output),
			d.billCells(row), d.money(cmp.Or(row.Tally, new(replay.Tally)).Cost), scales[name])...)
	}
	for _, row := range largest(view.Rows, rows) {
		add(row.Bill.Total, row.Key, row)
	}
	add(0, "Total", view.Total)
	d.Table(g)
	if view.Total.Tally != nil {
		d.Aside("Results: the estimated part of the bill that carried tool results.")
	}
	if view.By == replay.ByModel && d.s.Total != nil {
		d.Aside("Scale: billed tokens per counted token; * a default, not fitted here.")
	}
}

func (d *document) sessions(view replay.View) {
	d.Gap()
	g := layout.NewGrid(cells("Session", some("Project", "Last day", "Requests"), d.ifDollars("Bill", "Share"))...)
	g.Names = 2
	add := func(name string, row replay.Row) {
		folder := strings.TrimRight(row.Project, `/\`)
		folder = folder[strings.LastIndexAny(folder, `/\`)+1:]
		g.Add(cells(layout.Cut(layout.Printable(name), 24), some(layout.Printable(folder), row.LastDay, layout.Count(row.Requests)), d.billCells(row))...)
	}
	for i, row := range largest(view.Rows, sessionRows) {
		if row.Key == view.Rows[i].Key {
			row.Key = shortID(row.Key, view.Rows)
		}
		add(row.Key, row)
	}
	if len(view.Rows) != 1 {
		add("Total", view.Total)
	}
	if d.Table(g); view.Course != nil {
		d.course(view.Course)
	} else if len(view.Rows) > 1 {
		d.Aside("--session ID shows the course of one. --csv and --json list them all.")
	}
}

// shortID returns a start of an id that no other row has.
func shortID(id string, rows []replay.Row) string {
	runes := []rune(id)
	for n := 8; n < len(runes) && len(runes) > 20; n += 5 { // the groups of a UUID
		start := string(runes[:n])
		if !slices.ContainsFunc(rows, func(r replay.Row) bool { return r.Key != id && strings.HasPrefix(r.Key, start) }) {
			return start
		}
	}
	return id
}
