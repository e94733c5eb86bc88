package profile_test

import (
	"testing"

	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestItemsAddUpUnderEveryFilter(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := FilteredLedger(t, Tangled(), filter)
			s := Summarize(l, plan.Parameters{})
			p := LeavesUnchanged(t, func(l *ledger.Ledger) *profile.Profile { return profile.Itemize(l, nil) }, l)
			for _, items := range [][]profile.Item{p.Items, p.ByProject} {
				var cost, resultCost summary.Dollars
				for _, item := range items {
					cost += item.Cost
					resultCost += item.ResultCost
				}
				Costs(t, "the items", cost, float64(s.Bill.Total))
				Costs(t, "their results", resultCost, float64(s.Total.Cost))
			}
		})
	}
}
