package history

import (
	"cmp"
	"slices"
	"sort"

	"session-replay/replay/internal/record"
)

// threadKey names a thread across files.
type threadKey struct {
	session record.SessionID
	name    string
}

// attachCompactionCalls moves each summary call that was logged in a file of its own
// to the end of the context that it read, so that it pays for those results.
func attachCompactionCalls(threads []*Thread) {
	calls, holders := detachedCalls(threads)
	if len(calls) == 0 {
		return
	}
	moved := map[*record.Entry]bool{}
	for _, t := range threads {
		t.attach(calls, moved)
	}
	for t := range holders {
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool { return moved[e.Entry] })
	}
}

// detachedCalls returns those calls by the thread that they summarise, in order of time, and
// the threads that hold them.
func detachedCalls(threads []*Thread) (calls map[threadKey][]entry, holders map[*Thread]bool) {
	calls = map[threadKey][]entry{}
	holders = map[*Thread]bool{}
	for _, t := range threads {
		for _, e := range t.entries {
			if e.scope.Owned() && e.isRequest() && e.Request().Detached {
				key := threadKey{e.Session, e.Request().Subject}
				calls[key] = append(calls[key], e)
				holders[t] = true
			}
		}
	}
	for _, list := range calls {
		slices.SortStableFunc(list, func(a, b entry) int { return cmp.Compare(a.At, b.At) })
	}
	return calls, holders
}

// attach puts before each of the thread's compactions the last call that was made
// during the context which it ends. It attaches copies, and adds the originals to moved.
func (t *Thread) attach(calls map[threadKey][]entry, moved map[*record.Entry]bool) {
	if !slices.ContainsFunc(t.entries, func(e entry) bool { return e.isMarker(record.Compaction) }) {
		return
	}
	entries := make([]entry, 0, len(t.entries))
	var contextStart record.Instant
	for _, e := range t.entries {
		if e.isMarker(record.Compaction) {
			list := calls[threadKey{e.Session, t.Name}]
			i := sort.Search(len(list), func(i int) bool { return list[i].At > e.At }) - 1
			if e.scope.Owned() && i >= 0 && list[i].At > contextStart && !moved[list[i].Entry] {
				call := list[i]
				moved[call.Entry] = true
				call.Entry = new(*call.Entry)
				entries = slices.Insert(entries, endOfSummarised(entries, e.Marker()), call)
			}
			contextStart = e.At
		}
		entries = append(entries, e)
	}
	t.entries = entries
}

// endOfSummarised returns how many of the entries a compaction's call was sent. The
// results since the last request that go on into the next context were not.
func endOfSummarised(entries []entry, compaction *record.Marker) int {
	kept := resultsNamedBy(compaction)
	end := len(entries)
	for i := end - 1; i >= 0; i-- {
		if r := entries[i].Request(); r != nil && !r.Detached {
			break
		}
		if entries[i].Result() != nil && kept[entries[i].ID.Short()] {
			end = i
		}
	}
	return end
}
