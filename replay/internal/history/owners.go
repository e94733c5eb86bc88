package history

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// settleOwners gives one copy of every request, result and compaction to its owner,
// with the narrowest scope that an owned entry can have. The filter widens it later.
// The threads come in a fixed order, which settles the last ties.
func settleOwners(threads []*Thread) {
	duplicated := duplicatedIDs(threads)
	replaceEstimates(threads, duplicated)
	assignVariantIDs(threads, duplicated)
	if len(threads) > 0 && len(threads[0].ids) > 0 {
		duplicated = duplicatedIDs(threads)
	}

	owners := make(map[entryKey]claim, len(duplicated.keys))
	for _, t := range threads {
		t.dropOwnDuplicates(duplicated)
		printed := t.isPrinted()
		refusedAt := t.finalRefusal()
		for j := range t.entries {
			e := &t.entries[j]
			key := t.keyOf(e)
			switch {
			case key.id == (sessions.ID{}) || e.origin == sessions.Inherited:
			case !duplicated.has(key.id.Short()):
				e.scope = OtherSession
			default:
				owners[key] = contest(owners[key], claim{entry: e, thread: t, printed: printed, refusedAt: refusedAt})
			}
		}
	}
	for _, owner := range owners {
		owner.entry.scope = OtherSession
	}
}

// entryKey keeps the kinds of entry apart, whatever ids a file gives them.
type entryKey struct {
	id                  sessions.ID
	isRequest, isResult bool
}

func (t *Thread) keyOf(e *entry) entryKey {
	return entryKey{id: t.ids.of(e), isRequest: e.isRequest(), isResult: e.Result() != nil}
}

// claim is one thread's copy of an entry.
type claim struct {
	entry  *entry
	thread *Thread
	// printed is set if the thread is the output of a run, which says less than its transcript.
	printed bool
	// refusedAt is the thread's finalRefusal.
	refusedAt record.Instant
}

// finalRefusal returns the time of a refusal that no request follows, or else the latest time
// that there is. Users copy a refused session to another account and go on there, so the copy
// that was refused first is the one whose account made the requests.
func (t *Thread) finalRefusal() record.Instant {
	for _, e := range slices.Backward(t.entries) {
		if e.isRequest() {
			break
		}
		if e.isMarker(record.Refusal) {
			return e.At
		}
	}
	return math.MaxInt64
}

// isPrinted reports whether the thread's first request was printed by a run without a terminal.
func (t *Thread) isPrinted() bool {
	first := slices.IndexFunc(t.entries, entry.isRequest)
	return first >= 0 && t.entries[first].Request().Run != sessions.ID{}
}

// contest returns the stronger of two claims, with what the other adds to a request.
// The holder is the zero value if there is none yet.
func contest(holder, challenger claim) claim {
	if holder.entry == nil {
		return challenger
	}
	winner, loser := holder, challenger
	if compareClaims(challenger, holder) < 0 {
		winner, loser = challenger, holder
	}
	winner.entry.mergeDuplicate(loser.entry)
	return winner
}

// compareClaims puts the stronger claim first.
func compareClaims(a, b claim) int {
	if a.printed != b.printed && a.entry.Session == b.entry.Session {
		return falseFirst(a.printed, b.printed)
	}
	return cmp.Or(
		falseFirst(a.entry.At == 0, b.entry.At == 0),
		cmp.Compare(a.entry.At, b.entry.At),
		cmp.Compare(a.entry.origin, b.entry.origin),
		cmp.Compare(a.entry.Session.Value(), b.entry.Session.Value()),
		cmp.Compare(a.thread.Name, b.thread.Name), // The main thread has no name.
		cmp.Compare(a.refusedAt, b.refusedAt),
		cmp.Compare(len(b.thread.entries), len(a.thread.entries)),
		cmp.Compare(a.thread.file.export, b.thread.file.export),
	)
}

// mergeDuplicate takes in another account of an entry. Only a request has figures to merge.
func (e *entry) mergeDuplicate(other *entry) {
	e.isStoreOnly = e.isStoreOnly || other.isStoreOnly
	if request := e.Request(); request != nil {
		request.MergeDuplicate(other.Request())
	}
}

// dropOwnDuplicates keeps the first of the entries that a thread has twice.
func (t *Thread) dropOwnDuplicates(duplicated *duplicates) {
	firstAt := map[entryKey]int{}
	kept := t.entries[:0]
	for _, e := range t.entries {
		if key := t.keyOf(&e); duplicated.has(key.id.Short()) {
			if i, seen := firstAt[key]; seen {
				kept[i].mergeDuplicate(&e)
				continue
			}
			firstAt[key] = len(kept)
		}
		kept = append(kept, e)
	}
	t.entries = kept
}
