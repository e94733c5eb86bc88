package profile_test

import (
	"testing"

	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestPartsLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sums := func(l *ledger.Ledger) summary.Summary {
				s, _ := profile.Parts(l, plan.Savings(l, SmallLevers()), nil)
				return s
			}
			parts := LeavesUnchanged(t, sums, FilteredLedger(t, Tangled(), filter))
			var sources summary.Dollars
			for _, part := range parts.Attribution {
				sources += part
			}
			Equal(t, "there is a bill", parts.Bill.Total > 0, true)
			Costs(t, "the sources", sources, float64(parts.Bill.Total))
		})
	}
}
