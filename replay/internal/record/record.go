// Package record makes one plain Record of each source, and turns it into bytes and back.
//
// It stands between the agents' readers and package history, and is the only stage that
// sees text. Each result is counted, compressed and compared with its context while its
// text is at hand. What goes on is numbers, times, digests and masked names. An event is
// kept only by code that is written for its kind, so a new kind leaves nothing behind until
// somebody decides what to keep.
//
// A record depends on its source and its Measuring alone: not on other sources, the number
// of workers or the report that was asked for. It has no prices, and whatever takes several
// sources to decide is left to package history.
package record

import (
	"time"
	"unique"

	"session-replay/sessions"
)

// Record is what is kept of one source.
type Record struct {
	Measuring
	// Transcripts has one, unless several were joined into the source, as by cat.
	Transcripts []Transcript
}

// Measuring says how a record was made. Only records that agree in it can be compared.
type Measuring struct {
	// UsageOnly marks a record of requests, markers and labels, which is several times quicker
	// to make. It has no results and no Content, and the other fields here are zero.
	UsageOnly bool
	// Tokenizer names the encoding that counted the tokens.
	Tokenizer string
	// Lossless is set if the router was kept to rewrites that drop no information.
	Lossless bool
	// Runs is how many runs each result's Comparison has: the router's, and one for each
	// outside compressor. It is zero if results have no Comparison.
	Runs int
}

// Transcript is what is kept of one transcript.
type Transcript struct {
	sessions.Transcript
	// Names has all that the numbers in its entries stand for.
	Names         Names
	Threads       []Thread
	SubagentTypes []SubagentType
}

// Entries yields those of all the threads.
func (t *Transcript) Entries(yield func(*Entry) bool) {
	for _, thread := range t.Threads {
		for i := range thread.Entries {
			if !yield(&thread.Entries[i]) {
				return
			}
		}
	}
}

// SubagentType is what a transcript says of the type of a subagent, its own or another's.
type SubagentType struct {
	Session SessionID
	Thread  string
	Type    NameID
}

// Thread is one transcript's account of one thread. Several can tell of the same request or result.
type Thread struct {
	// Name is empty for the main thread.
	Name    string
	Entries []Entry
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
type SessionID struct{ handle unique.Handle[string] }

// SessionNamed returns the session that has an id.
func SessionNamed(id string) SessionID { return SessionID{unique.Make(id)} }

// Value returns the id as the agent spells it.
func (s SessionID) Value() string { return s.handle.Value() }

// Instant is a time in microseconds since the zero time. Zero means unknown.
type Instant int64

var zeroTime = time.Time{}.UnixMicro()

// InstantOf returns a time as an Instant.
func InstantOf(t time.Time) Instant { return Instant(t.UnixMicro() - zeroTime) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i) + zeroTime).UTC() }

// Marker is an event that adds nothing to a context.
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
	Restoration
)

// Limit is what a transcript says of a subscription's limit: a reading, or a refusal.
type Limit struct {
	// ResetsAt is zero if it is not recorded.
	ResetsAt Instant

	// These belong to a reading. Which is zero for the main limit, and else the short id of another.
	Which       uint64
	Minutes     int64
	UsedPercent float64
	Unrelated   bool

	// These belong to a refusal. LocalReset is nil unless that of sessions.Refusal is set.
	Refused    sessions.LimitKind
	LocalReset *sessions.WallTime
}
