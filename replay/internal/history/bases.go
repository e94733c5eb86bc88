package history

import (
	"cmp"
	"slices"
	"sort"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// baseFinder finds the file that holds the history before a fork's or a revert's.
type baseFinder struct {
	// byRollout and byThread have the files of each name, by where they start and then by length.
	byRollout, byThread map[string][]*Thread
	// withTotals has the requests of a base that record running totals.
	withTotals map[*Thread][]entry
}

func newBaseFinder(threads []*Thread) baseFinder {
	f := baseFinder{byRollout: map[string][]*Thread{}, byThread: map[string][]*Thread{}, withTotals: map[*Thread][]entry{}}
	sorted := slices.Clone(threads)
	slices.Reverse(sorted) // Of equal files the first is meant, and the last of a list is taken.
	slices.SortStableFunc(sorted, func(a, b *Thread) int {
		return cmp.Or(cmp.Compare(a.baseEnd, b.baseEnd), cmp.Compare(len(a.entries), len(b.entries)))
	})
	for _, t := range sorted {
		lineage := t.file.Lineage
		f.byRollout[lineage.Rollout] = append(f.byRollout[lineage.Rollout], t)
		f.byThread[lineage.Thread] = append(f.byThread[lineage.Thread], t)
	}
	return f
}

// link sets a thread's base. After a revert, several files share a thread. The one with
// that very name is meant, or else the latest to start before the cut.
func (f baseFinder) link(t *Thread) {
	name := t.file.Lineage.Base
	t.base = cmp.Or(lastBefore(f.byRollout[name], t.baseEnd), lastBefore(f.byThread[name], t.baseEnd))
	if t.base == nil {
		t.LacksStart = true
		return
	}
	// A turn can open by repeating the last running totals, which are in the base.
	earlier := before(f.requestsWithTotals(t.base), t.baseEnd)
	first := slices.IndexFunc(t.entries, entry.isRequest)
	if first >= 0 && len(earlier) > 0 && t.entries[first].Request().Totals == earlier[len(earlier)-1].Request().Totals {
		t.entries[first].origin = sessions.Inherited
	}
}

// lastBefore returns the last of some files to start before an ordinal, or nil. Since a
// base starts earlier than what goes on from it, no chain of them can loop.
func lastBefore(candidates []*Thread, end int64) *Thread {
	n := sort.Search(len(candidates), func(i int) bool { return candidates[i].baseEnd >= end })
	if n == 0 {
		return nil
	}
	return candidates[n-1]
}

func (f baseFinder) requestsWithTotals(t *Thread) []entry {
	requests, known := f.withTotals[t]
	if !known {
		requests = slices.DeleteFunc(slices.Clone(t.entries), func(e entry) bool { return !e.isRequest() || e.Request().Totals == 0 })
		f.withTotals[t] = requests
	}
	return requests
}

// before returns the entries before an ordinal.
func before(entries []entry, end int64) []entry {
	return entries[:sort.Search(len(entries), func(i int) bool { return int64(entries[i].Ordinal) >= end })]
}

// inheritance is the part of its bases' history that a thread replays before its own:
// the context that it takes over. Earlier contexts cannot matter to it, apart from the
// very first request, which shows the size of the start-up prompt.
type inheritance struct {
	// length counts the newest entries that are replayed, and one more for each file that they are in.
	length int
	// opening has the first request of the whole history, if there is one.
	opening []entry
}

// The forks that go back to one thread may replay so many entries in all, and so many more
// for each entry of theirs and of that thread. Beyond that, those with the longest contexts
// replay only the newest part of them, so that many forks of one enormous context cannot
// take quadratic time. Each such family has its own budget, which no other session uses up.
const (
	inheritedEntries         = 250_000
	inheritedEntriesPerEntry = 8
)

func planInheritances(threads []*Thread) {
	var forks []*Thread
	for _, d := range threads {
		if d.base != nil {
			forks = append(forks, d)
		}
	}
	// A base starts earlier than its forks, so it is planned before them.
	slices.SortStableFunc(forks, func(a, b *Thread) int { return cmp.Compare(a.baseEnd, b.baseEnd) })
	indexes := map[*Thread]*contextIndex{}
	roots := map[*Thread]*Thread{}
	families := map[*Thread][]*Thread{}
	for _, t := range forks {
		if indexes[t.base] == nil {
			indexes[t.base] = newContextIndex(t.base.entries)
		}
		t.inheritance = indexes[t.base].inheritanceOf(t)
		t.LacksStart = t.base.LacksStart
		root := cmp.Or(roots[t.base], t.base)
		roots[t] = root
		families[root] = append(families[root], t)
	}
	for root, family := range families {
		limitInheritances(root, family)
	}
}

// limitInheritances shares a family's budget among its forks.
func limitInheritances(root *Thread, forks []*Thread) {
	budget := inheritedEntries + inheritedEntriesPerEntry*len(root.entries)
	for _, t := range forks {
		budget += inheritedEntriesPerEntry * len(t.entries)
	}
	slices.SortStableFunc(forks, func(a, b *Thread) int { return cmp.Compare(a.inheritance.length, b.inheritance.length) })
	for i, t := range forks {
		t.inheritance.length = min(t.inheritance.length, budget/(len(forks)-i))
		budget -= t.inheritance.length
	}
}

// contextIndex says where the contexts of a base start.
type contextIndex struct {
	// firstRequest is the index of its first request, or -1.
	firstRequest int
	starts       []contextStart
}

// contextStart is the index of a compaction that keeps nothing, and that of the first request after it.
type contextStart struct{ compaction, request int }

func newContextIndex(entries []entry) *contextIndex {
	index := &contextIndex{firstRequest: slices.IndexFunc(entries, entry.isRequest)}
	compaction := -1
	for i, e := range entries {
		if e.isMarker(record.Compaction) && len(e.Marker().Results) == 0 {
			compaction = i
		} else if e.isRequest() && compaction >= 0 {
			index.starts = append(index.starts, contextStart{compaction, i})
			compaction = -1
		}
	}
	return index
}

// inheritanceOf goes back to the last compaction that a request follows, so that the
// fork's own first request has the one before it to be compared with.
func (index *contextIndex) inheritanceOf(fork *Thread) inheritance {
	end := len(before(fork.base.entries, fork.baseEnd))
	older := fork.base.inheritance
	own := inheritance{length: 1 + end + older.length, opening: older.opening}
	if own.opening == nil && index.firstRequest >= 0 && index.firstRequest < end {
		own.opening = fork.base.entries[index.firstRequest : index.firstRequest+1]
	}
	if n := sort.Search(len(index.starts), func(i int) bool { return index.starts[i].request >= end }); n > 0 {
		own.length = 1 + end - index.starts[n-1].compaction
	}
	return own
}

// inherited returns the entries that a thread replays from its bases, the oldest first.
func (t *Thread) inherited() [][]entry {
	var parts [][]entry
	opening := t.inheritance.opening
	left := t.inheritance.length
	for ; t.base != nil && left > 0; t = t.base {
		left--
		entries := before(t.base.entries, t.baseEnd)
		entries = entries[max(0, len(entries)-left):]
		left -= len(entries)
		parts = append(parts, entries)
		if opening != nil && slices.ContainsFunc(entries, func(e entry) bool { return e.serial == opening[0].serial }) {
			opening = nil
		}
	}
	parts = append(parts, opening)
	slices.Reverse(parts)
	return parts
}
