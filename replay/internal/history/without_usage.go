package history

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

func (e entry) lacksUsage() bool { return e.isMarker(record.ResponseWithoutUsage) }

// isActivity reports whether the entry is a response or a result, which a filter can ask for.
func (e entry) isActivity() bool { return e.Marker() == nil || e.lacksUsage() }

// dropResponsesWithUsage removes the mark of a response without usage wherever another
// line or copy of that response has usage.
func dropResponsesWithUsage(drafts []draft) {
	unknown := map[sessions.ID]bool{}
	for _, d := range drafts {
		for _, e := range d.entries {
			if e.lacksUsage() {
				unknown[e.ID] = true
			}
		}
	}
	if len(unknown) == 0 {
		return
	}
	for _, d := range drafts {
		for _, e := range d.entries {
			if e.isRequest() {
				delete(unknown, e.ID)
			}
		}
	}
	longest := longestCopies(drafts)
	for _, d := range drafts {
		// A copy that was cut off may end between a response and its usage.
		whole, hasLineage := longest[rolloutOf(d)]
		isCutOff := hasLineage && d.isStartOf(whole)
		d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return e.lacksUsage() && (isCutOff || !unknown[e.ID]) })
	}
}

type rolloutKey struct{ thread, rollout string }

func rolloutOf(d draft) rolloutKey {
	return rolloutKey{thread: d.file.Lineage.Thread, rollout: d.file.Lineage.Rollout}
}

// requestIDs are those of a thread's requests, in order.
type requestIDs []sessions.ID

func (d draft) requestIDs() (ids requestIDs) {
	for _, e := range d.entries {
		if e.isRequest() {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// longestCopies returns, for each rollout, the requests of the copy that has the most.
func longestCopies(drafts []draft) map[rolloutKey]requestIDs {
	longest := map[rolloutKey]requestIDs{}
	for _, d := range drafts {
		if d.file.Lineage.Thread == "" {
			continue
		}
		if ids := d.requestIDs(); len(ids) > len(longest[rolloutOf(d)]) {
			longest[rolloutOf(d)] = ids
		}
	}
	return longest
}

// isStartOf reports whether the thread's requests are the first of more.
func (d draft) isStartOf(whole requestIDs) bool {
	ids := d.requestIDs()
	return len(ids) < len(whole) && slices.Equal(ids, whole[:len(ids)])
}

// responsesWithoutUsage counts those that belong in the thread's totals.
func (t *Thread) responsesWithoutUsage() int64 {
	var count int64
	for _, e := range t.entries {
		if e.lacksUsage() && e.scope == Counted {
			count++
		}
	}
	return count
}
