package history

import (
	"cmp"

	"github.com/zeebo/xxh3"

	"session-replay/replay/internal/record"
)

// Repeat says whether a result's session had had its text before.
type Repeat uint8

// The kinds of repeat.
const (
	NoRepeat Repeat = iota
	// PastRepeat is a text that is no longer in the context, or was in another thread.
	PastRepeat
	// LiveRepeat is a text of which the context still holds a copy.
	LiveRepeat
)

// markRepeats marks the results that are repeats, and returns how many different
// texts the counted ones have.
func markRepeats(threads []*Thread) (distinct int64) {
	distinct = int64(duplicatedKeys(threads, countedText).distinct)
	if distinct == 0 {
		return 0
	}
	markRepeatsInSessions(threads)
	for _, t := range threads {
		t.markRepeatsInContext()
	}
	return distinct
}

// countedText stands for a counted result's text. It is zero for any other entry.
func countedText(_ *Thread, e *entry) uint64 {
	if e.Result() == nil || e.scope != Counted {
		return 0
	}
	return cmp.Or(e.Result().Digest, 1)
}

// textInSession stands for an owned result's text and its session. It is zero for any other entry.
func textInSession(_ *Thread, e *entry) uint64 {
	if e.Result() == nil || !e.scope.Owned() {
		return 0
	}
	return e.Result().NormalizedDigest ^ xxh3.HashString(e.Session.Value())
}

// markRepeatsInSessions marks each result but the one with which its session first had its text.
func markRepeatsInSessions(threads []*Thread) {
	type occurrence struct {
		entry *entry
		at    record.Instant
	}
	duplicated := duplicatedKeys(threads, textInSession)
	firsts := make(map[uint64]occurrence, len(duplicated.keys))
	for _, t := range threads {
		var now record.Instant
		for i := range t.entries {
			e := &t.entries[i]
			now = max(now, e.At) // A clock can run backwards, and the thread's order is the truth.
			key := textInSession(t, e)
			if !duplicated.has(key) {
				continue
			}
			first, seen := firsts[key]
			switch {
			case !seen:
				firsts[key] = occurrence{e, now}
			case now < first.at:
				first.entry.repeat = PastRepeat
				firsts[key] = occurrence{e, now}
			default:
				e.repeat = PastRepeat
			}
		}
	}
}

// markRepeatsInContext marks the counted results that repeat an earlier one of their
// thread, which may be one that a fork has inherited.
func (t *Thread) markRepeatsInContext() {
	// copies has a key for each text that the thread has had, and counts those in the context.
	copies := make(map[uint64]int32, len(t.entries)/2)
	t.Changes(func(c Change) {
		switch c.Kind {
		case Leave:
			copies[c.Result().NormalizedDigest]--
		case Enter:
			text := c.Result().NormalizedDigest
			live, seen := copies[text]
			copies[text] = live + 1
			switch {
			case c.Scope != Counted:
			case live > 0:
				c.entry.repeat = LiveRepeat
			case seen:
				c.entry.repeat = PastRepeat
			}
		}
	})
}
