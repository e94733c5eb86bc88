package report

import (
	"slices"

	"session-replay/replay/summary"
)

// The headings that the terminal and the explorer share.
const (
	inputHeading    = "Input"
	billHeading     = "Cost"
	sessionsHeading = "Sessions"
	hitRateHeading  = "Cache hit rate"
	planHeading     = "Plan would save"
)

// unknownCell says so to people, and gives programs nothing.
var unknownCell = cell{text: "unknown"}

// inputsTable has a row for each input, and no total.
func inputsTable(team InputTable) table {
	t := table{wholeNames: true, columns: []column{
		{heading: inputHeading, key: "input"},
		{heading: billHeading, key: moneyKey("bill", team.Costs)},
		{heading: sessionsHeading, key: "sessions"},
		{key: "requests"},
		{key: "unpriced_requests"},
		{heading: hitRateHeading, key: "cache_hit_rate"},
		{heading: planHeading, key: moneyKey("plan_net", team.Costs)},
	}}
	for _, r := range team.Rows {
		t.addBarRow(float64(orZero(r.Bill)), inputCells(r.Name, r, team.Costs)...)
	}
	return t
}

func inputCells(name string, r InputRow, costs summary.Costs) []cell {
	amountCell := func(amount *summary.Dollars) cell {
		if amount == nil {
			return unknownCell
		}
		return input{summary: summary.Summary{Costs: costs}}.moneyCell(*amount)
	}
	bill := amountCell(r.Bill)
	if r.IsUnpriced {
		bill.text = "unpriced"
	}
	hitRate := unknownCell
	if r.HitRate != nil {
		hitRate = cell{text: LayoutShare(*r.HitRate, 1), kind: floatValue, number: summary.Ratio(*r.HitRate)}
	} else if r.Requests == 0 {
		hitRate.text = "-"
	}
	return []cell{
		textCell(name), bill, countCell(r.Sessions), countCell(r.Requests), countCell(r.UnpricedRequests), hitRate, amountCell(r.PlanSaving),
	}
}

// inputsSection shows who spends what.
func inputsSection(in input) content {
	c := content{table: inputsTable(in.team)}
	c.addRow(inputCells("Total", in.team.Total, in.team.Costs)...)
	for _, text := range inputsNotes(in) {
		c.addAside(text)
	}
	return c
}

func inputsNotes(in input) []string {
	notes := []string{"Cache hit rate is the share of the prompts' tokens that was read from the cache. " +
		"Each input's plan is modelled, after rework, at today's prices."}
	if in.team.Costs == summary.InShares {
		notes = append(notes, "Costs and savings are shares of the total bill.")
	}
	if in.summary.Costs == summary.LeftOut || slices.ContainsFunc(in.team.Rows, lacksBill) {
		notes = append(notes, "A summary that was made with --no-cost has no bill, hit rate or saving to add to the others.")
	}
	if slices.ContainsFunc(in.team.Rows, func(r InputRow) bool { return r.PlanSaving == nil && !lacksBill(r) }) {
		notes = append(notes, "A summary has no plan if it is from an older release, or was made with --bill-only.")
	}
	return notes
}

func lacksBill(r InputRow) bool { return r.Bill == nil && !r.IsUnpriced }

// inputRowsSection has the inputs for a spreadsheet.
func inputRowsSection(in input) content { return content{table: inputsTable(in.team)} }

// inputFieldsSection has the inputs as a view's JSON has its groups, each under its "key".
func inputFieldsSection(in input) content {
	t := inputsTable(in.team)
	t.columns[0].key = "key"
	t.addRow(inputCells("total", in.team.Total, in.team.Costs)...)
	rows := jsonRows(t.forPrograms())
	last := len(rows) - 1
	return content{fields: summary.Object{{Key: "by", Value: "input"}, {Key: "rows", Value: rows[:last]}, {Key: "total", Value: rows[last]}}}
}
