package history

import (
	"slices"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// dropRecoveredCopies takes out each recovered request that some transcript has, since that says
// more of it. Their ids differ, so they are known by their model, their usage and their time.
func dropRecoveredCopies(threads []*Thread) {
	const margin = record.Instant(10 * time.Second / time.Microsecond)
	isRecovered := func(e entry) bool { return e.isRequest() && e.Request().FirstPass().Role == sessions.Recovered }
	keyOf := func(e entry) sessions.Pass {
		return sessions.Pass{Model: e.Request().Model, Usage: e.Request().FirstPass().Usage}
	}
	logged := map[sessions.Pass][]record.Instant{}
	for _, t := range threads {
		for _, e := range t.entries {
			if isRecovered(e) {
				logged[keyOf(e)] = nil
			}
		}
	}
	if len(logged) == 0 {
		return
	}
	for _, t := range threads {
		for _, e := range t.entries {
			if !e.isRequest() || isRecovered(e) {
				continue
			}
			if times, isWanted := logged[keyOf(e)]; isWanted {
				logged[keyOf(e)] = append(times, e.At)
			}
		}
	}
	for _, t := range threads {
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool {
			isNear := func(at record.Instant) bool { return max(at-e.At, e.At-at) <= margin }
			return isRecovered(e) && slices.ContainsFunc(logged[keyOf(e)], isNear)
		})
	}
}
