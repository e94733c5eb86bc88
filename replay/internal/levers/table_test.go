package levers

import (
	"testing"

	"session-replay/replay/summary"
)

func TestEveryKeyHasOneRowWithOneReplay(t *testing.T) {
	t.Parallel()
	replays := map[summary.Lever]int{summary.Combined: 1}
	for _, l := range table {
		for _, isSet := range []bool{l.replay != nil, l.replayIn != nil, l.measure != nil} {
			if isSet {
				replays[l.key]++
			}
		}
	}
	for _, key := range summary.ReplayedLevers() {
		if replays[key] != 1 {
			t.Errorf("%v has %d of replay, replayIn and measure in table.go, and needs one", key, replays[key])
		}
	}
}
