package levers_test

import (
	"testing"

	"session-replay/replay/demo"
	"session-replay/replay/internal/levers"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

func replayAll(in levers.Input) map[summary.Lever]summary.LeverResult {
	plan.New(plan.Input{Input: in}).Steps()
	return levers.NewRunner(in).Levers()
}

func TestReplayLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			results := LeavesUnchanged(t, replayAll, LeversInput(t, Tangled(), filter))
			Equal(t, "some levers pay", results[summary.Combined].Saved > 0, true)
		})
	}
}

func TestASummaryHasEveryLever(t *testing.T) {
	t.Parallel()
	s := Run(t, demo.Files(1), Defaults)
	for _, key := range summary.Levers() {
		if _, ok := s.Levers[key]; !ok {
			t.Errorf("the summary lacks the lever %v", key)
		}
	}
}
