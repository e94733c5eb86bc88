package changes

import (
	"math"

	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

const (
	// WindowSlack is how far the last prompt before a compaction may be below the window that
	// caused it. The prompt that crosses the window is never sent.
	WindowSlack = 1.15
	// fewSessions is how many each side needs for that slack to tell two windows apart. With
	// fewer they have to differ by clearlyLarger: single compactions at one window differ by a quarter.
	fewSessions   = 3
	clearlyLarger = 1.4
)

// windowChange compares the sizes at which main threads compact unasked.
func (p *Project) windowChange() []Change {
	earlier, later := boundsOf(p.before, windowBounds), boundsOf(p.after, windowBounds)
	before, after, _, found := findLimitChange(earlier, later, WindowSlack)
	if !found || min(before.having, after.having) < fewSessions {
		before, after, _, found = findLimitChange(earlier, later, clearlyLarger)
	}
	if !found {
		return nil
	}
	return []Change{newChange(summary.CompactEarlier, windowOf(before), windowOf(after))}
}

func windowOf(side limitSide) plan.Setting {
	if len(side.stopped) == 0 {
		return side.of(plan.Setting{Tokens: int(side.largestPassed()), AtLeast: true})
	}
	return side.of(plan.Setting{Tokens: int(median(side.stopped))})
}

// windowBounds takes the session's largest prompt for its window if the client compacted
// near that size. Where the client does not say who asked, it takes a compaction in the
// middle of a turn, or two at the same size.
func windowBounds(s *session) bounds {
	b := bounds{stopped: math.Inf(1)}
	for _, r := range s.requests {
		// A summary's call is sent the prompt that crossed the window.
		if r.thread.Kind == summary.MainThread && !r.Summarises {
			b.passed = max(b.passed, float64(r.Prompt()))
		}
	}
	unsure := 0
	for _, r := range s.requests {
		if r.thread.Kind != summary.MainThread || r.index == 0 || !r.StartsContext {
			continue
		}
		if float64(r.thread.Requests[r.index-1].Prompt())*WindowSlack < b.passed {
			continue
		}
		if r.Compacted == record.CompactedByEither {
			unsure++
		}
		if r.Compacted == record.CompactedByClient || r.Compacted == record.CompactedByEither && (!r.NewTurn || unsure > 1) {
			b.stopped = b.passed
		}
	}
	return b
}
