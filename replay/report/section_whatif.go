package report

import "session-replay/cost"

const whatIfNote = "Models count the same text differently. Difference is the cost with its tokenizer, less the bill."

func hasWhatIfs(in input) bool { return len(in.summary.WhatIf) > 0 }

// whatIfSection prices the same requests at other models, the cheapest first.
func whatIfSection(in input) content {
	s := in.summary
	c := content{
		title:     in.textOrPage("What if (modelled: the priced requests at another model's current prices)", "What if"),
		certainty: modelled,
		lead:      "The same requests at another model's current prices. " + whatIfNote,
	}
	savedKey := ""
	if s.Total != nil {
		savedKey = moneyKey("saved", s.Costs)
	}
	c.wide = true
	c.columns = []column{
		{heading: "Model", key: "model"},
		{heading: "Same tokens", key: moneyKey("bill", s.Costs), textOnly: true},
		{heading: "With its tokenizer", key: moneyKey("rescaled", s.Costs)},
		{heading: "Difference"},
		{heading: "Change", hidden: !in.inDollars()},
		{key: savedKey},
		{key: "requests_over_window"},
	}
	if in.report == page {
		c.addBarRow(float64(s.Bill.Total), textCell("As it was"), cell{}, in.moneyCell(s.Bill.Total), cell{}, cell{}, cell{}, cell{})
	}
	for _, model := range CheapestModels(s) {
		whatIf := s.WhatIf[model]
		var overWindow cell
		if whatIf.OverWindow != nil {
			overWindow = countCell(*whatIf.OverWindow)
		}
		c.addBarRow(float64(whatIf.Rescaled),
			textCell(model.String()),
			in.moneyCell(whatIf.Bill.Total),
			in.moneyCell(whatIf.Rescaled),
			in.differenceCell(WhatIfDifference(s, whatIf)),
			changeCell(whatIf.Rescaled, s.Bill.Total),
			in.moneyCell(orZero(whatIf.Saved)),
			overWindow,
		)
		if count := orZero(whatIf.OverWindow); count > 0 {
			c.rows[len(c.rows)-1].note = Plural(count, "request") + " would not fit its context window."
		}
	}
	c.addAside(whatIfNote)
	if _, hasUnlistedModel := s.WhatIf[cost.Name{}]; hasUnlistedModel {
		c.addAside("Models outside the built-in table are other, other_2 and so on, in the order given.")
	}
	return c
}
