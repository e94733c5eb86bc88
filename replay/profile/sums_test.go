package profile_test

import (
	"testing"

	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestPartsLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sums := func(in profile.SumsInput) summary.Summary {
				s, _ := profile.Parts(in)
				return s
			}
			parts := LeavesUnchanged(t, sums, SumsInput(t, Tangled(), filter))
			var sources summary.Dollars
			for _, part := range parts.Attribution {
				sources += part
			}
			Equal(t, "there is a bill", parts.Bill.Total > 0, true)
			Costs(t, "the sources", sources, float64(parts.Bill.Total))
		})
	}
}
