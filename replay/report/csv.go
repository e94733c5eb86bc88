package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// record is a line of CSV with the names of its columns.
type record struct {
	costs        replay.Costs
	names, cells []string
}

func (r *record) add(name, cell string) {
	r.names, r.cells = append(r.names, name), append(r.cells, cell)
}

// text keeps a spreadsheet from taking a name for a formula.
func (r *record) text(name, value string) {
	value = layout.Printable(value)
	if start := strings.TrimLeft(value, " "); start != "" && strings.ContainsAny(start[:1], "=+-@") {
		value = "'" + value
	}
	r.add(name, value)
}

func (r *record) count(name string, n int64) { r.add(name, strconv.FormatInt(n, 10)) }

func (r *record) number(name string, f float64) {
	text, _ := replay.Dollars(f).MarshalJSON()
	r.add(name, string(text))
}

func (r *record) unlessZero(name string, f float64) {
	if r.number(name, f); f == 0 {
		r.cells[len(r.cells)-1] = ""
	}
}

func (r *record) amount(stem string, d replay.Dollars) {
	if r.costs != replay.LeftOut {
		r.number(stem+map[replay.Costs]string{replay.InDollars: "_usd", replay.InShares: "_pct"}[r.costs], float64(d))
	}
}

// writeCSV takes the heading from a record that is not written.
func writeCSV(w io.Writer, heading record, records []record) error {
	lines := [][]string{heading.names}
	for _, r := range records {
		lines = append(lines, r.cells)
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// CSV writes the view's rows. It has no total, so that a column can be summed.
func (r Report) CSV(w io.Writer) error {
	var records []record
	for _, row := range r.View.Rows {
		records = append(records, rowRecord(r.View, row))
	}
	return writeCSV(w, rowRecord(r.View, r.View.Total), records)
}

func rowRecord(view replay.View, row replay.Row) record {
	r := record{costs: view.Costs}
	if r.text(view.By.String(), row.Key); view.By == replay.BySession {
		r.text("project", row.Project)
		r.add("first_day", row.FirstDay)
		r.add("last_day", row.LastDay)
	}
	if row.Spend != nil {
		r.count("requests", row.Requests)
		if r.count("unpriced_requests", row.UnpricedRequests); view.Costs == replay.InDollars {
			r.count("input", row.Usage.Input)
			r.count("cache_write_5m", row.Usage.CacheWrite5m)
			r.count("cache_write_1h", row.Usage.CacheWrite1h)
			r.count("cache_read", row.Usage.CacheRead)
			r.count("output", row.Usage.Output)
		}
		r.amount("bill", row.Bill.Total)
	}
	if row.Tally != nil {
		r.count("results", row.Results)
		r.count("tokens", row.Tokens)
		r.count("tokens_after", row.TokensAfter)
		r.count("repeat_tokens", row.RepeatTokens)
		r.count("live_repeat_tokens", row.LiveRepeatTokens)
		r.amount("cost", row.Cost)
		r.amount("saved", row.Saved)
	}
	return r
}

// WhatIfCSV writes the what-ifs, the cheapest first.
func (r Report) WhatIfCSV(w io.Writer) error {
	recordOf := func(name cost.Name) record {
		out, whatIf := record{costs: r.Summary.Costs}, r.Summary.WhatIf[name]
		out.add("model", name.String())
		out.amount("bill", whatIf.Bill.Total)
		if out.amount("rescaled", whatIf.Rescaled); r.Summary.Total != nil {
			out.amount("saved", *cmp.Or(whatIf.Saved, new(replay.Dollars)))
		}
		return out
	}
	var records []record
	for _, name := range (figures{r.Summary}).cheapestFirst() {
		records = append(records, recordOf(name))
	}
	return writeCSV(w, recordOf(cost.Name{}), records)
}

// LeversCSV writes the ranking that Levers shows.
func (r Report) LeversCSV(w io.Writer) error {
	heading, records := r.leverRecords()
	return writeCSV(w, heading, records)
}

func (r Report) leverRecords() (heading record, records []record) {
	recordOf := func(a advice) record {
		out := record{costs: r.Summary.Costs}
		out.add("lever", a.name)
		out.amount("saved", a.Saved)
		out.amount("main", a.Main)
		out.amount("subagents", a.Subagents)
		out.unlessZero("break_even_share", a.BreakEvenShare)
		out.unlessZero("break_even_turns", a.BreakEvenTurns)
		return out
	}
	for _, a := range (figures{r.Summary}).allAdvice() {
		records = append(records, recordOf(a))
	}
	return recordOf(advice{}), records
}
