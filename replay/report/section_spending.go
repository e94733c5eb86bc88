package report

import (
	"fmt"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func modelView(in input) profile.View {
	view, _ := profile.ViewOfSummary(in.summary, profile.ByModel) // every summary has this view
	return view
}

// hasOnlyModels reports whether the summary has models, and no tool results to show instead.
func hasOnlyModels(in input) bool { return !hasCategories(in) && len(in.summary.ByModel) > 0 }

// topModelsSection lists the costliest models. It takes the room of two rankings.
func topModelsSection(in input) content { return spendingContent(in, modelView(in), 2*in.maxRows) }

func isSpendingView(in input) bool {
	return !isResultsView(in) && !isSessionsView(in) && !isTurnsView(in)
}

// spendingSection lists the rows of a view of requests.
func spendingSection(in input) content { return spendingContent(in, in.view, rowLimit(in.view)) }

// spendingContent has at most limit rows of a view of requests, and then the total.
func spendingContent(in input, view profile.View, limit int) content {
	withResults := view.Total.Tally != nil
	withScales := view.By == profile.ByModel && view.ThenBy == nil && in.summary.Total != nil
	scales := tokenScales(in.summary)

	var c content
	c.table = groupTable(view,
		column{heading: "Requests"},
		column{heading: "Billed tokens", hidden: !in.inDollars() || needsRoomForNames(in, view)},
		column{heading: "Cost"},
		in.billShareColumn(),
		column{heading: "Results' cost", hidden: !withResults},
		column{heading: "Scale ", hidden: !withScales},
	)
	describeBlock := blockDescriber(in, view)
	add := func(bar summary.Dollars, r profile.Row) {
		bill, share := billCells(in, r)
		c.addBarRow(float64(bar), in.groupCells(view, r,
			countCell(r.Requests),
			tokensCell(TotalTokens(r.Usage)),
			bill,
			share,
			resultsCostCell(in, r),
			textCell(scales[r.Key]),
		)...)
		c.rows[len(c.rows)-1].note = describeBlock(r)
	}
	for _, r := range topRows(view.Rows, limit) {
		add(r.Bill.Total, r)
	}
	add(0, totalRow(view))
	explainBlocks(&c, view)
	if withResults {
		c.addAside("Results' cost is the estimated part of the cost that paid for tool results.")
	}
	if withScales {
		c.addAside("Scale is the billed tokens for each token of a text's size; * marks a default.")
	}
	return c
}

// tokenScales writes each model's scale, by the model's name. A star marks a default.
func tokenScales(s summary.Summary) map[string]string {
	scales := map[string]string{}
	for name, use := range s.ByModel {
		mark := " "
		if use.ScaleSamples == 0 {
			mark = "*"
		}
		scales[name.String()] = fmt.Sprintf("%.2f%s", use.TokenScale, mark)
	}
	return scales
}

// billCells returns a row's bill, and its share of the whole bill.
func billCells(in input, r profile.Row) (bill, share cell) {
	if r.IsUnpriced() {
		return unpricedCell, textCell("-")
	}
	return in.moneyCell(r.Bill.Total), in.billShareCell(r.Bill.Total)
}

// resultsCostCell returns what the results of a row of requests cost. A row may have none
// only because none were recorded, as in the totals of claude -p, so that is no amount.
func resultsCostCell(in input, r profile.Row) cell {
	tally := orZero(r.Tally)
	if tally == (summary.Tally{}) && !r.IsUnpriced() {
		return textCell("-")
	}
	return in.costCell(tally.Cost, r.IsUnpriced() || tally.IsUnpriced())
}

// modelsSection lists every model that was used.
func modelsSection(in input) content {
	c := content{title: "Models used", certainty: recorded}
	c.columns = []column{{heading: "Model"}, {heading: "Requests"}, {heading: "Cost"}, in.billShareColumn()}
	for _, r := range modelView(in).Rows {
		bill, share := billCells(in, r)
		c.addBarRow(float64(r.Bill.Total), textCell(r.Key), countCell(r.Requests), bill, share)
	}
	return c
}

// needsRoomForNames reports whether two columns of names would be cut short beside all the figures.
func needsRoomForNames(in input, view profile.View) bool {
	const wideEnough = 100
	return view.ThenBy != nil && in.width < wideEnough
}
