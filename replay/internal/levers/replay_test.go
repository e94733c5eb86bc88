package levers_test

import (
	"testing"

	"session-replay/replay/demo"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

func replayAll(l *ledger.Ledger) map[summary.Lever]summary.LeverResult {
	return plan.Savings(l, SmallLevers()).Levers
}

func TestReplayLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			results := LeavesUnchanged(t, replayAll, FilteredLedger(t, Tangled(), filter))
			Equal(t, "some levers pay", results[summary.Combined].Saved > 0, true)
		})
	}
}

func TestASummaryHasEveryLever(t *testing.T) {
	t.Parallel()
	s := Run(t, demo.Files(1), Defaults)
	for _, key := range summary.ReplayedLevers() {
		if _, ok := s.Levers[key]; !ok {
			t.Errorf("the summary lacks the lever %v", key)
		}
	}
}
