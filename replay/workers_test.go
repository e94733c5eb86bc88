package replay_test

import (
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
)

// CI runs this test under the race detector, so it has each kind of replay that starts workers.
func TestWorkersChangeNoFigure(t *testing.T) {
	t.Parallel()
	files := demo.Tour()
	kinds := map[string]replay.Options{
		"everything":  {Names: true, WhatIf: Models(t, "gpt-5.5")},
		"some days":   {Since: demo.TourChanged()},
		"only a bill": {BillOnly: true},
	}
	for name, opts := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			figuresWith := func(jobs int) string {
				opts.Jobs = jobs
				l := Ledger(t, files, opts)
				Equal(t, "there are requests", profile.Spend(l).Requests > 0, true)
				return figuresOf(t, l, demo.TourChanged())
			}
			Equal(t, "with eight workers", figuresWith(8), figuresWith(1))
		})
	}
}
