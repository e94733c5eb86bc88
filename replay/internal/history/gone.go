package history

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// markStoreOnly marks the billed entries that only the records of gone transcripts have, and
// reports whether there are any. It needs the lineages to be linked, since what a fork has
// inherited is not billed to it.
func markStoreOnly(threads []*Thread) (found bool) {
	duplicated := duplicatedIDs(threads)
	held := record.Holdings{}
	for _, t := range threads {
		for _, e := range t.entries {
			if !t.file.isGone && e.origin != sessions.Inherited && duplicated.has(e.ID.Short()) {
				held.Add(e.Entry)
			}
		}
	}
	for _, t := range threads {
		for i, e := range t.entries {
			if t.file.isGone && e.origin != sessions.Inherited && !held.Hold(e.Entry) {
				t.entries[i].isStoreOnly = true
				found = true
			}
		}
	}
	return found
}

// linkThreads returns the files that count, and their threads with the lineages linked.
//
// If the records of gone transcripts have no request of their own, they are left out. The
// history is then that of the transcripts alone, whatever files there once were.
func linkThreads(files []*file) ([]*file, []*Thread) {
	threads := newThreads(files)
	setSubagentTypes(files, threads)
	linkLineages(threads)
	isGone := func(f *file) bool { return f.isGone }
	if slices.ContainsFunc(files, isGone) && !markStoreOnly(threads) {
		return linkThreads(slices.DeleteFunc(files, isGone))
	}
	for _, f := range files {
		f.Threads = nil // A thread's memory is not to wait for the others of its file.
	}
	return files, threads
}

// IsStoreOnly reports whether no transcript has the request any more.
func (c Change) IsStoreOnly() bool { return c.entry.isStoreOnly }
