package report

import (
	"slices"
	"testing"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestALongSessionHasFewerBarsThatAddUp(t *testing.T) {
	t.Parallel()
	requests := slices.Repeat([]profile.Request{{Prompt: 10, Cost: 1}}, 5000)
	requests[1234] = profile.Request{Prompt: 99, Cost: 1}
	requests[1235] = profile.Request{Prompt: 5, Cost: 1, Compacted: true, Miss: summary.Compaction, MissCost: 0.5}
	s := chartOf(profile.Session{Threads: []profile.Thread{{Requests: requests}}})
	var cost summary.Dollars
	var marked []int64
	for _, bar := range s.Bars {
		cost += bar.Cost
		if bar.Compacted && bar.Miss != nil {
			marked = append(marked, bar.Prompt)
		}
	}
	if len(s.Bars) > 600 || cost != 5000 || !slices.Equal(marked, []int64{99}) {
		t.Errorf("%d bars cost %v, and those with a compaction and a miss have prompts of %v", len(s.Bars), cost, marked)
	}
}

func TestASessionsMissesAddUp(t *testing.T) {
	t.Parallel()
	missed := func(cost summary.Dollars) profile.Request {
		return profile.Request{Prompt: 10, Cost: 100, Miss: summary.Idle, MissCost: cost}
	}
	// There are more misses than are listed, and the first two share a bar.
	main := slices.Repeat([]profile.Request{{Prompt: 10, Cost: 1}}, 1000)
	main[0], main[1], main[500] = missed(2), missed(16), missed(1)
	threads := []profile.Thread{{Requests: main}, {Kind: summary.Subagent, Requests: []profile.Request{missed(4), missed(8)}}}
	s := chartOf(profile.Session{Threads: threads})
	if s.Misses != 5 || s.MissCost != 31 {
		t.Errorf("%d misses cost %v, want 5 that cost 31", s.Misses, s.MissCost)
	}
	var listed []summary.Dollars
	for _, miss := range s.TopMisses {
		listed = append(listed, miss.Cost)
	}
	if want := []summary.Dollars{16, 8, 4}; !slices.Equal(listed, want) {
		t.Errorf("the listed misses cost %v, want %v", listed, want)
	}
}
