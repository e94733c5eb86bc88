package record

import (
	"time"
	"unique"

	"session-replay/categories"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Record is what is kept of one transcript. Those that were joined into one file share its Path.
type Record struct {
	sessions.Transcript
	// Agent is zero if nothing was recognised.
	Agent agents.ID
	// Path and Account are as in sessions.SourceInfo.
	Path, Account string
	Depth         Depth
	// Err is why reading stopped before the end, if it did.
	Err     error
	Threads []*ThreadLog
	// SubagentTypes is empty in a run without names.
	SubagentTypes []SubagentType
}

// Entries yields those of all the file's threads.
func (f *Record) Entries(yield func(*Entry) bool) {
	for _, thread := range f.Threads {
		for _, e := range thread.Entries {
			if !yield(e) {
				return
			}
		}
	}
}

// ThreadLog is one file's account of one thread. Several logs can tell of the same
// request or result.
type ThreadLog struct {
	// Name is empty for the main thread.
	Name    string
	Entries []*Entry

	// hooked has what our hook recorded, by the short id of the call, until all is measured.
	hooked map[uint64]sessions.HookRecord
}

// Entry is a request, a result or a marker. A run holds all its entries at once, so
// their size is what bounds its memory.
type Entry struct {
	// ID is the same in every copy. It is zero for a marker that nobody has to own.
	ID      sessions.ID
	Session SessionID
	At      Instant
	// Ordinal and Origin are as in sessions.Event.
	Ordinal uint32
	Origin  sessions.Origin
	Body    Body
}

// Body is a *Request, a *Result or a *Marker. None of them can hold a transcript's text.
type Body interface{ isBody() }

func (*Request) isBody() {}
func (*Result) isBody()  {}
func (*Marker) isBody()  {}

// Request returns the entry's body if that is a request, and otherwise nil.
func (e *Entry) Request() *Request {
	r, _ := e.Body.(*Request)
	return r
}

// Result returns the entry's body if that is a result, and otherwise nil.
func (e *Entry) Result() *Result {
	r, _ := e.Body.(*Result)
	return r
}

// Marker returns the entry's body if that is a marker, and otherwise nil.
func (e *Entry) Marker() *Marker {
	m, _ := e.Body.(*Marker)
	return m
}

// SessionID is a session's id, stored once for all its entries.
type SessionID = unique.Handle[string]

// Instant is a time in microseconds since the zero time. Zero means unknown.
type Instant int64

var zeroTime = time.Time{}.UnixMicro()

// InstantOf returns a time as an Instant.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMicro() - zeroTime) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i) + zeroTime).UTC() }

// Marker is an event that changes a context without adding to it.
type Marker struct {
	Kind MarkerKind
	// Results has the short ids of what a compaction keeps, or an eviction takes out.
	Results []uint64
	// RunStart is set if a compaction keeps a long run of results. It is the short id of
	// the first, and Results then has only the last few.
	RunStart uint64
	// Turns is how many turns a rollback takes out.
	Turns int
	// Totals is nil unless the kind is RunTotals.
	Totals *sessions.RunTotals
	// Limit is nil unless the kind is LimitReading or Refusal.
	Limit *Limit
}

// MarkerKind tells which event of package sessions a Marker stands for.
type MarkerKind uint8

// The kinds of marker.
const (
	TurnStart MarkerKind = iota
	Compaction
	Eviction
	Rollback
	UnloggedCall
	ResponseWithoutUsage
	RunTotals
	LimitReading
	Refusal
)

// Result is a tool result without its text.
type Result struct {
	Measures
	// Call, Digest and NormalizedDigest are the short forms of Call, Digest and Gist in
	// sessions.Result. They are only compared within a session, or counted.
	Call, Digest, NormalizedDigest uint64
	// Issuer is nil except behind a gateway that may reuse ids.
	Issuer *Issuer
	*ResultExtras
}

// Issuer is the request that made a result's call: the short forms of its id and its VariantID.
type Issuer struct{ ID, Variant uint64 }

// Measures is what was measured of a result's text.
type Measures struct {
	Sizes
	Overlap Overlap
	// Media counts its images and documents.
	Media    uint16
	Category categories.Category
	call     callTraits
	// Shortened says what made it shorter before the model saw it. ResultExtras has how long it was.
	Shortened Shortening
	Reread    Reread
	// Chars is its length as the client counts for its cap: characters for Claude Code, bytes for Codex.
	Chars int32
}

// callTraits is a set of facts about a result's call.
type callTraits uint8

const (
	onlyWaits callTraits = 1 << iota
	inScript
	failed
	readsSavedOutput
	bypassesHook
)

func callTraitsOf(origin categories.Origin, logged *sessions.Result) callTraits {
	var traits callTraits
	if origin.OnlyWaits {
		traits |= onlyWaits
	}
	if origin.InScript {
		traits |= inScript
	}
	if logged.Failed {
		traits |= failed
	}
	return traits
}

// Failed reports whether the client said that the result's call had failed.
func (m *Measures) Failed() bool { return m.call&failed != 0 }

// OnlyWaits reports whether the result's call did nothing but wait or poll.
func (m *Measures) OnlyWaits() bool { return m.call&onlyWaits != 0 }

// InScript reports whether the result came through a script.
func (m *Measures) InScript() bool { return m.call&inScript != 0 }

// IsFileView reports whether the result shows nothing but files.
func (m *Measures) IsFileView() bool {
	return m.Category == categories.Read || m.Category == categories.ShellFileView
}

// Sizes is a text's size in counted tokens.
type Sizes struct {
	Tokens int32
	// TokensAfter is what the router leaves of them.
	TokensAfter int32
	// LineNumberTokens is what nine in ten line numbers take, if it is a file view.
	LineNumberTokens int32
	// HookTokens is what "hook" would leave of them, and HookCutTokens what
	// "hook --cut" would. Both equal Tokens where the hook cannot reach, or has been already.
	// The hook goes by bytes, so either can be a little above Tokens.
	HookTokens, HookCutTokens int32
}

// ResultExtras is what few runs or few results have. Results share a value where they can.
type ResultExtras struct {
	// Subject is zero in a run without names.
	Subject SubjectID
	// Comparison is nil unless identifiers are tracked.
	Comparison *Comparison
	// Original is nil unless the result was Shortened.
	Original *Original
}
