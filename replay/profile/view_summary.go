package profile

import (
	"slices"

	"session-replay/replay/summary"
)

// ViewOfSummary returns what a summary alone can group by. It reports whether it can.
func ViewOfSummary(s summary.Summary, by Key) (View, bool) {
	v, ok := emptyView(s), false
	if by.InSummary() {
		v, ok = by.grouping().fromSummary(s)
	}
	v.By = by
	slices.SortFunc(v.Rows, compareAmounts)
	return v, ok
}

func emptyView(s summary.Summary) View {
	return View{Costs: s.Costs, Rows: []Row{}, Total: Row{Key: totalKey, Tally: s.Total}}
}

func spendOf(s summary.Summary) *summary.Spend {
	return &summary.Spend{Requests: s.Requests, UnpricedRequests: s.UnpricedRequests, Usage: s.Usage, Bill: s.Bill}
}

func resultsByCategory(s summary.Summary) (View, bool) {
	v := emptyView(s)
	for category, tally := range s.ByCategory {
		v.Rows = append(v.Rows, Row{Key: category.String(), Tally: &tally})
	}
	return v, s.Total != nil
}

func resultsByAgent(s summary.Summary) (View, bool) {
	v := emptyView(s)
	for agent, tally := range s.ByAgent {
		v.Rows = append(v.Rows, Row{Key: agent.String(), Tally: &tally})
	}
	return v, s.ByAgent != nil
}

func requestsByModel(s summary.Summary) (View, bool) {
	v := emptyView(s)
	v.Total = Row{Key: totalKey, Spend: spendOf(s)}
	for name, use := range s.ByModel {
		v.Rows = append(v.Rows, Row{Key: name.String(), Spend: &use.Spend})
	}
	return v, true
}
