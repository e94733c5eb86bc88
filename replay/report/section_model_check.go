package report

import (
	"maps"
	"slices"
)

const modelCheckNote = "Savings rest on a model of the cache. Run on the sessions as they were, " +
	"it should predict their cache reads and their bill."

func hasModelCheck(in input) bool { return hasAdvice(in) && len(in.summary.Backtest) > 0 }

func wantsModelCheck(in input) bool { return in.allCaveats && hasModelCheck(in) }

// modelCheckSection says how well the model of the cache matches what was recorded.
func modelCheckSection(in input) content {
	c := content{title: in.textOrPage("", "Model check"), certainty: modelled, lead: modelCheckNote}
	c.columns = []column{
		{heading: in.textOrPage("Model check", "Agent")},
		{heading: "Requests"},
		{heading: "Cache reads matched"},
		{heading: "Bill off by"},
	}
	for _, agent := range slices.Sorted(maps.Keys(in.summary.Backtest)) {
		b := in.summary.Backtest[agent]
		c.addRow(
			textCell(agent.Info().Title),
			countCell(b.Requests),
			shareCell(b.ReadsMatched, b.Requests),
			changeCell(b.Emulated, b.Recorded),
		)
	}
	c.addAside(modelCheckNote)
	return c
}
