package report

import (
	"fmt"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// pageCategories is the most rows that a table of categories has on the page.
const pageCategories = 12

// compressibleNote explains the last two columns of a table of results.
const compressibleNote = "Compressible is the share that compression would remove; Before rework, its saving if nothing is refetched."

// topRows returns at most limit rows, the last of which may stand for all the rest.
func topRows(rows []profile.Row, limit int) []profile.Row {
	top := FiguresTop(rows, limit)
	if top.RestCount == 0 {
		return top.Rows
	}
	top.Rest.Key = LayoutCount(top.RestCount) + " more"
	return append(top.Rows, top.Rest)
}

// categoryView has no rows if the summary has no tool results.
func categoryView(in input) profile.View {
	view, _ := profile.ViewOfSummary(in.summary, profile.ByCategory)
	return view
}

func hasCategories(in input) bool { return len(categoryView(in).Rows) > 0 }

// topResultsSection lists the costliest categories of tool results.
func topResultsSection(in input) content {
	c := content{table: resultsTable(in, categoryView(in), in.maxRows)}
	c.addAside("Costs are estimated. Size is in tokens. " + compressibleNote)
	return c
}

// isResultsView reports whether the view groups only tool results, and no requests.
func isResultsView(in input) bool { return in.view.Total.Spend == nil }

func isResultsViewWithCosts(in input) bool {
	return isResultsView(in) && in.summary.Costs != summary.LeftOut
}

// resultsSection lists the rows of a view of tool results.
func resultsSection(in input) content {
	if in.view.ThenBy != nil || isNamedView(in) {
		return resultsOnlyContent(in, in.view)
	}
	s := in.summary
	c := content{table: resultsTable(in, in.view, len(in.view.Rows))}
	if s.DistinctResults != nil {
		distinct := LayoutCount(*s.DistinctResults)
		if s.Merged > 1 {
			distinct = "at most " + distinct
		}
		c.addAside(fmt.Sprintf("Size is in %s tokens. %s Repeated is the share that its session had seen before. Distinct texts: %s.",
			s.Tokenizer, compressibleNote, distinct))
	}
	return c
}

// resultsOnlyContent leaves out the router's figures, to make room for names.
func resultsOnlyContent(in input, view profile.View) content {
	c := content{title: "Results only: what it cost to carry tool results (estimated)"}
	c.table = groupTable(view, column{heading: "Count"}, column{heading: "Size"}, column{heading: "Cost"}, in.billShareColumn())
	describeBlock := blockDescriber(in, view)
	add := func(r profile.Row) {
		share := in.billShareCell(r.Cost)
		if r.IsUnpriced() {
			share = textCell("-")
		}
		c.addRow(in.groupCells(view, r, countCell(r.Results), tokensCell(r.Tokens), in.costCell(r.Cost, r.IsUnpriced()), share)...)
		c.rows[len(c.rows)-1].note = describeBlock(r)
	}
	for _, r := range topRows(view.Rows, rowLimit(view)) {
		add(r)
	}
	add(totalRow(view))
	explainBlocks(&c, view)
	c.addAside("Size is in tokens. Share is of the whole bill. The command top also counts the calls. --csv and --json list every row.")
	return c
}

// resultsTable has at most limit rows of a view, and then the total.
func resultsTable(in input, view profile.View, limit int) table {
	heading := "Tool results"
	if in.summary.Lossless {
		heading = "Results, lossless"
	}
	t := table{columns: []column{
		{heading: heading},
		{heading: "Count"},
		{heading: "Size"},
		{heading: "Cost"},
		{heading: "Repeated", hidden: in.report == overview},
		{heading: "Compressible"},
		{heading: "Before rework"},
	}}
	add := func(bar float64, name string, tally summary.Tally) {
		t.addBarRow(bar,
			textCell(name),
			countCell(tally.Results),
			tokensCell(tally.Tokens),
			in.costCell(tally.Cost, tally.IsUnpriced()),
			shareCell(tally.RepeatTokens, tally.Tokens),
			shareCell(RemovedTokens(tally), tally.Tokens),
			in.costCell(tally.Saved, tally.IsUnpriced()),
		)
	}
	for _, r := range topRows(view.Rows, limit) {
		bar := float64(r.Cost)
		if view.Total.Cost == 0 {
			bar = float64(r.Tokens)
		}
		add(bar, r.Key, *r.Tally)
	}
	add(0, "Total", *view.Total.Tally)
	return t
}

// resultsByCostSection ranks the categories by what they cost.
func resultsByCostSection(in input) content {
	c := content{title: "Tool results by cost", certainty: estimated, lead: "Before rework is what compression would save if nothing is fetched again."}
	c.columns = []column{{heading: "Category"}, {heading: "Cost"}, {heading: "Before rework"}}
	for _, r := range topRows(categoryView(in).Rows, pageCategories) {
		c.addBarRow(float64(r.Cost), textCell(r.Key), in.costCell(r.Cost, r.IsUnpriced()), in.costCell(r.Saved, r.IsUnpriced()))
	}
	return c
}

// resultsByTokensSection ranks the categories by their size.
func resultsByTokensSection(in input) content {
	c := content{
		title:     "Tool results by size",
		certainty: recorded,
		lead: "Size is in " + in.summary.Tokenizer.String() + " tokens. Repeated is the share that its session had seen before, " +
			"and Compressible the share that compression would remove. File views are never compressed.",
	}
	c.columns = []column{{heading: "Category"}, {heading: "Size"}, {heading: "Repeated"}, {heading: "Compressible"}}
	for _, r := range topRows(ByTokens(categoryView(in).Rows), pageCategories) {
		c.addBarRow(float64(r.Tokens),
			textCell(r.Key),
			tokensCell(r.Tokens),
			shareCell(r.RepeatTokens, r.Tokens),
			shareCell(RemovedTokens(*r.Tally), r.Tokens),
		)
	}
	return c
}
