// Package history is the second stage of a replay. It settles all that takes several
// files to decide: which files are copies, what a fork inherits, who owns a request
// or a result that several files hold, which results are repeats, and what the
// filters keep. No later stage asks any of that again.
//
// The outcome depends on the content of the files alone, never on their paths or
// their order. The logs are not changed: where an entry has to differ, the history
// has a copy of it.
//
// A worktree in .claude/worktrees belongs to the project above that folder. One in
// .codex/worktrees belongs to the folder of that name in which another session had the same
// git remote. If there is none, the worktrees of a remote are one project.
package history

import (
	"cmp"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Input is the logs of all files, and which of their sessions to count.
type Input struct {
	Files []*record.Record
	// Agent, if set, leaves out the files that another agent wrote.
	Agent  agents.ID
	Filter Filter
}

// History is every thread that was read. It is read-only.
type History struct {
	// Threads are in an order that depends on their content alone.
	Threads []*Thread
	Facts
}

// Facts is what is known of the history as a whole.
type Facts struct {
	// Projects has the folder of each session that owns a request or a result.
	Projects map[record.SessionID]string
	// Readings and Refusals are empty unless limits were read.
	Readings, Refusals []LimitEvent
	// Matched counts the sessions that Filter.Projects and Filter.Sessions left.
	Matched int
	// Undated counts the requests and results that a date filter had to leave out.
	Undated int
	// DistinctResults counts the different texts of the counted results.
	DistinctResults int64
	// UnloggedCalls counts the compactions and recaps that left no usage.
	UnloggedCalls int64
	// ResponsesWithoutUsage counts the responses of which no line or copy has usage.
	ResponsesWithoutUsage int64
	Files                 FileReport
}

// Thread is one file's account of a main thread or a subagent. Changes tells what
// happened in it.
type Thread struct {
	Agent   agents.ID
	Project string
	Kind    summary.ThreadKind
	// Account is as in sessions.File.
	Account string
	// Name is empty for a main thread. Type is zero unless a subagent's is known.
	Name string
	Type record.NameID
	// IsBackground is set if nothing of the thread is counted, and its results have no size.
	IsBackground bool
	// IsScripted is as in sessions.Transcript.
	IsScripted bool
	// LacksStart is set if the thread goes on from a file that was not read.
	LacksStart bool

	entries []entry
	// base holds the history before this thread's, up to the ordinal baseEnd.
	base    *Thread
	baseEnd int64
	// inheritance says how much of that history is replayed.
	inheritance inheritance
	// ids is shared by all threads.
	ids variantIDs
}

// entry is a log's entry with what has been settled about it.
type entry struct {
	*record.Entry
	// serial is unique within a run.
	serial uint32
	// origin takes the place of the log's, which only one file had a say in.
	origin sessions.Origin
	scope  Scope
	repeat Repeat
	// attached is set on a compaction's call that was moved to where it belongs.
	attached bool
}

// Scope says how far a request or a result belongs in a thread's totals.
type Scope uint8

// The scopes.
const (
	// ContextOnly is for what the thread carries but another owns.
	ContextOnly Scope = iota
	// OtherSession is for what the thread owns, in a session that the filter leaves out.
	OtherSession
	// OtherDate is for what the thread owns, in a session that is kept, outside the dates.
	OtherDate
	// Counted is for what belongs in the totals.
	Counted
)

// Owned reports whether the thread is the one that has the original.
func (s Scope) Owned() bool { return s != ContextOnly }

// InKeptSession reports whether the thread owns it, in a session that the filter keeps.
func (s Scope) InKeptSession() bool { return s == OtherDate || s == Counted }

// draft is a thread that is still being settled.
type draft struct {
	*Thread
	file *record.Record
}

// Settle makes one history of the logs.
func Settle(in Input) History {
	files := withoutCopies(withoutOtherAgents(in.Files, in.Agent))
	drafts := newDrafts(files)
	setSubagentTypes(files, drafts)
	linkLineages(drafts)
	dropResponsesWithUsage(drafts)
	settleOwners(drafts)
	settleTotals(drafts)
	attachCompactionCalls(drafts)
	planInheritances(drafts)
	selected := applyFilter(drafts, in.Filter)
	distinct := markRepeats(drafts)

	h := History{Facts: Facts{
		Projects:        selected.projects,
		Readings:        limitEvents(drafts, record.LimitReading),
		Refusals:        limitEvents(drafts, record.Refusal),
		Matched:         selected.matched,
		Undated:         selected.undated,
		DistinctResults: distinct,
		Files:           reportFiles(files, drafts, selected),
	}}
	for _, d := range drafts {
		h.Threads = append(h.Threads, d.Thread)
		h.UnloggedCalls += d.unloggedCalls()
		h.ResponsesWithoutUsage += d.responsesWithoutUsage()
	}
	return h
}

func withoutOtherAgents(files []*record.Record, agent agents.ID) []*record.Record {
	if agent == 0 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(f *record.Record) bool { return f.Agent != 0 && f.Agent != agent })
}

// withoutCopies returns one of each set of equal files, sorted by their content.
func withoutCopies(files []*record.Record) []*record.Record {
	// Of equal files, one that was read in full goes first, then a whole one, then one that a revert has named.
	sorted := slices.SortedStableFunc(slices.Values(files), func(a, b *record.Record) int {
		return cmp.Or(
			cmp.Compare(a.Digest, b.Digest),
			cmp.Compare(a.Depth, b.Depth),
			falseFirst(a.Err != nil, b.Err != nil),
			falseFirst(a.Lineage.Rollout == a.Lineage.Thread, b.Lineage.Rollout == b.Lineage.Thread),
			cmp.Compare(a.Account, b.Account),
			cmp.Compare(a.Path, b.Path),
		)
	})
	return slices.CompactFunc(sorted, func(a, b *record.Record) bool { return a.Digest == b.Digest && a.Digest != 0 })
}

// falseFirst compares two conditions, for sorting.
func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func newDrafts(files []*record.Record) []draft {
	var drafts []draft
	var serial uint32
	ids := variantIDs{}
	for _, f := range files {
		for _, log := range f.Threads {
			t := &Thread{Agent: f.Agent, Account: f.Account, Project: f.Project, Name: log.Name, baseEnd: f.Lineage.BaseEnd, ids: ids}
			t.IsScripted = f.IsScripted
			t.IsBackground = f.Depth == record.AsBackground
			if log.Name != "" {
				t.Kind = summary.Subagent
			}
			t.entries = make([]entry, len(log.Entries))
			for i, logged := range log.Entries {
				serial++
				t.entries[i] = entry{Entry: logged, serial: serial, origin: logged.Origin}
			}
			drafts = append(drafts, draft{Thread: t, file: f})
		}
	}
	return drafts
}

// Count returns how many requests and results the thread's own file has.
func (t *Thread) Count() (requests, results int) {
	for _, e := range t.entries {
		switch e.Body.(type) {
		case *record.Request:
			requests++
		case *record.Result:
			results++
		}
	}
	return requests, results
}

// FirstPayer returns the session of the first request that the thread owns, if there is one.
func (t *Thread) FirstPayer() record.SessionID {
	for _, e := range t.entries {
		if e.isRequest() && e.scope.Owned() {
			return e.Session
		}
	}
	return record.SessionID{}
}

// HasUsage reports whether the thread records any request, or goes on from another file.
func (t *Thread) HasUsage() bool {
	return t.base != nil || slices.ContainsFunc(t.entries, entry.isRequest)
}

func (e entry) isRequest() bool { return e.Request() != nil }

func (e entry) isMarker(kind record.MarkerKind) bool {
	m := e.Marker()
	return m != nil && m.Kind == kind
}

// unloggedCalls counts the recaps, and the compactions that no summary call precedes.
func (t *Thread) unloggedCalls() int64 {
	var count int64
	summaryLogged := false
	for _, e := range t.entries {
		unlogged := e.isMarker(record.UnloggedCall) || e.isMarker(record.Compaction) && !summaryLogged
		if unlogged && e.scope == Counted {
			count++
		}
		if e.isRequest() {
			summaryLogged = e.Request().Compacts
		} else if e.isMarker(record.Compaction) {
			summaryLogged = false
		}
	}
	return count
}
