// Package history makes one history of all records, which package ledger then prices. It
// settles all that takes several sources to decide: which files are copies, what a fork
// inherits, who owns a request or a result that several files hold, which results are repeats,
// and what the filters keep. No later stage asks any of that again.
//
// The outcome depends on the content of the records alone, never on their paths or their
// order. They come as bytes, so the history decodes a copy of its own to work on.
//
// A worktree in .claude/worktrees belongs to the project above that folder. One in
// .codex/worktrees belongs to the folder of that name in which another session had the same
// git remote. If there is none, the worktrees of a remote are one project.
package history

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Input is the records of all sources, and which of their sessions to count.
type Input struct {
	Files []record.Encoded
	// Agent, if set, leaves out the files that another agent wrote.
	Agent  agents.ID
	Filter Filter
}

// History is every thread that was read. It is read-only.
type History struct {
	// Threads are in an order that depends on their content alone.
	Threads []*Thread
	// Names has those of all records.
	Names *record.Names
	Facts
}

// Facts is what is known of the history as a whole.
type Facts struct {
	// Projects has the folder of each session that owns a request or a result.
	Projects map[record.SessionID]string
	// folders has the real one of each session whose project is masked.
	folders map[record.SessionID]string
	// Readings and Refusals are what transcripts and status lines say of a subscription's limits.
	Readings, Refusals []LimitEvent
	// OnAPIKey and DamagedReadings are as in Kept.
	OnAPIKey        map[record.SessionID]bool
	DamagedReadings int64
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
	// Account, Input and InApp are as in sessions.SourceInfo.
	Account, Input string
	InApp          bool
	// Name is empty for a main thread. Type is zero unless a subagent's is known.
	Name string
	Type record.NameID
	// IsBackground is set if the dates leave out all of the thread's sessions.
	IsBackground bool
	// IsScripted is as in sessions.Transcript.
	IsScripted bool
	// LacksStart is set if the thread goes on from a file that was not read.
	LacksStart bool

	file    *file
	entries []entry
	// base holds the history before this thread's, up to the ordinal baseEnd.
	base    *Thread
	baseEnd int64
	// inheritance says how much of that history is replayed.
	inheritance inheritance
	// borrowed has the totals of other sessions that its runs go on from.
	borrowed []borrowedTotals
	// ids is shared by all threads.
	ids variantIDs
}

// entry is a record's entry with what has been settled about it. It takes 16 bytes, and one
// more field would make that 24.
type entry struct {
	*record.Entry
	// serial is unique within a run.
	serial uint32
	// origin takes the place of the record's, which only one file had a say in.
	origin sessions.Origin
	scope  Scope
	repeat Repeat
	// isStoreOnly is set on a billed entry that no transcript has any more.
	isStoreOnly bool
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

// Settle makes one history of the records.
func Settle(in Input) History {
	filter := in.Filter // While any field of the Input is in use, all its records stay in memory.
	files, names := decodeAll(slices.Clone(in.Files), in.Agent)
	files, threads := linkThreads(withIDs(withoutCopies(files), filter.Sessions))
	dropResponsesWithUsage(threads)
	dropRecoveredCopies(threads)
	dropSharesOfRecovered(threads)
	settleOwners(threads)
	markRepeatedFirstLines(threads)
	settleTotals(threads)
	attachCompactionCalls(threads)
	planInheritances(threads)
	selected := applyFilter(threads, filter)
	markBackground(threads, filter)
	distinct := markRepeats(threads)

	h := History{Threads: threads, Names: names, Facts: Facts{
		Projects:        selected.projects,
		folders:         selected.folders,
		Readings:        limitEvents(threads, record.LimitReading),
		Refusals:        limitEvents(threads, record.Refusal),
		Matched:         selected.matched,
		Undated:         selected.undated,
		DistinctResults: distinct,
		Files:           reportFiles(files, threads, selected),
	}}
	for _, t := range threads {
		h.UnloggedCalls += t.unloggedCalls()
		h.ResponsesWithoutUsage += t.responsesWithoutUsage()
	}
	return h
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

func newThreads(files []*file) []*Thread {
	var threads []*Thread
	var serial uint32
	ids := variantIDs{}
	for _, f := range files {
		for _, logged := range f.Threads {
			t := &Thread{
				Agent:      f.agent,
				Project:    f.Project,
				Account:    f.account,
				InApp:      f.inApp,
				Input:      f.input,
				Name:       logged.Name,
				IsScripted: f.IsScripted,
				file:       f,
				entries:    make([]entry, len(logged.Entries)),
				baseEnd:    f.Lineage.BaseEnd,
				ids:        ids,
			}
			if logged.Name != "" {
				t.Kind = summary.Subagent
			}
			for i := range logged.Entries {
				serial++
				t.entries[i] = entry{Entry: &logged.Entries[i], serial: serial, origin: logged.Entries[i].Origin}
			}
			threads = append(threads, t)
		}
	}
	return threads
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
	return t.base != nil || slices.ContainsFunc(t.entries, entry.hasUsage)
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

// setSubagentTypes gives each subagent the type that the first file to say so gives it.
func setSubagentTypes(files []*file, threads []*Thread) {
	types := map[threadKey]record.NameID{}
	for _, f := range files {
		for _, known := range f.SubagentTypes {
			if key := (threadKey{known.Session, known.Thread}); types[key] == 0 {
				types[key] = known.Type
			}
		}
	}
	for _, t := range threads {
		if len(t.entries) > 0 {
			t.Type = types[threadKey{t.entries[len(t.entries)-1].Session, t.Name}]
		}
	}
}
