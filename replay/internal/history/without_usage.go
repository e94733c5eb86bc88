package history

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

func (e entry) lacksUsage() bool { return e.isMarker(record.ResponseWithoutUsage) }

// hasUsage reports whether the entry is a request, and not an unrecorded one.
func (e entry) hasUsage() bool { return e.isRequest() && !e.Request().IsUnrecorded() }

// isActivity reports whether the entry is a response or a result, which a filter can ask for.
func (e entry) isActivity() bool { return e.Marker() == nil || e.lacksUsage() }

// dropResponsesWithUsage removes the mark of a response without usage wherever another
// line or copy of that response has usage.
func dropResponsesWithUsage(threads []*Thread) {
	unknown := map[sessions.ID]bool{}
	for _, t := range threads {
		for _, e := range t.entries {
			if e.lacksUsage() {
				unknown[e.ID] = true
			}
		}
	}
	if len(unknown) == 0 {
		return
	}
	for _, t := range threads {
		for _, e := range t.entries {
			if e.isRequest() {
				delete(unknown, e.ID)
			}
		}
	}
	longest := longestCopies(threads)
	for _, t := range threads {
		// A copy that was cut off may end between a response and its usage.
		whole, hasLineage := longest[rolloutOf(t)]
		isCutOff := hasLineage && t.isStartOf(whole)
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool { return e.lacksUsage() && (isCutOff || !unknown[e.ID]) })
	}
}

type rolloutKey struct{ thread, rollout string }

func rolloutOf(t *Thread) rolloutKey {
	return rolloutKey{thread: t.file.Lineage.Thread, rollout: t.file.Lineage.Rollout}
}

// requestIDs are those of a thread's requests, in order.
type requestIDs []sessions.ID

func (t *Thread) requestIDs() (ids requestIDs) {
	for _, e := range t.entries {
		if e.isRequest() {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// longestCopies returns, for each rollout, the requests of the copy that has the most.
func longestCopies(threads []*Thread) map[rolloutKey]requestIDs {
	longest := map[rolloutKey]requestIDs{}
	for _, t := range threads {
		if t.file.Lineage.Thread == "" {
			continue
		}
		if ids := t.requestIDs(); len(ids) > len(longest[rolloutOf(t)]) {
			longest[rolloutOf(t)] = ids
		}
	}
	return longest
}

// isStartOf reports whether the thread's requests are the first of more.
func (t *Thread) isStartOf(whole requestIDs) bool {
	ids := t.requestIDs()
	return len(ids) < len(whole) && slices.Equal(ids, whole[:len(ids)])
}

// responsesWithoutUsage counts those that belong in the thread's totals.
func (t *Thread) responsesWithoutUsage() int64 {
	var count int64
	for _, e := range t.entries {
		if e.scope == Counted && (e.lacksUsage() || e.isRequest() && !e.hasUsage()) {
			count++
		}
	}
	return count
}
