package history

import (
	"math"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// Change is one thing that happens to a thread's context. Results enter at its end
// and leave from its end, so whoever follows the changes needs only a stack.
type Change struct {
	Kind ChangeKind
	// Scope is ContextOnly for what the thread only carries, and for a result that
	// leaves or enters again.
	Scope Scope

	// entry is nil for EndContext.
	entry  *entry
	thread *Thread
}

// ChangeKind says what a Change is.
type ChangeKind uint8

// The kinds of change.
const (
	// Enter adds a result to the context, and Leave takes the newest one out.
	Enter ChangeKind = iota
	Leave
	// Send is a request, which carries all that is in the context.
	Send
	// EndContext follows the last Leave of a context.
	EndContext
	// NoUsage is a response of which no more is known than its session and its time.
	NoUsage
)

// Request returns what a Send sends.
func (c Change) Request() *record.Request { return c.entry.Request() }

// Result returns what enters or leaves.
func (c Change) Result() *record.Result { return c.entry.Result() }

// Session returns the session of the request or result.
func (c Change) Session() record.SessionID { return c.entry.Session }

// At returns the time of the request or result.
func (c Change) At() record.Instant { return c.entry.At }

// ID is the same in every thread that has the request or result.
func (c Change) ID() sessions.ID { return c.thread.ids.of(c.entry) }

// Serial is the same each time that one file's result enters a context.
func (c Change) Serial() uint32 { return c.entry.serial }

// Repeat says whether a counted result is a repeat.
func (c Change) Repeat() Repeat { return c.entry.repeat }

// MayBeCached reports whether a result may have been in the cache before it entered
// this thread, because a fork's parent has sent it.
func (c Change) MayBeCached() bool { return c.entry.origin == sessions.Inherited }

// Changes calls visit with each change to the thread, from the history that it
// inherits to a last EndContext.
func (t *Thread) Changes(visit func(Change)) {
	c := contextTracker{thread: t, visit: visit, allowance: initialAllowance}
	c.results = make([]*entry, 0, min(len(t.entries)/2, 1024))
	for _, part := range t.inherited() {
		for i := range part {
			c.apply(&part[i], ContextOnly)
		}
	}
	for i := range t.entries {
		c.apply(&t.entries[i], t.entries[i].scope)
	}
	c.removeFrom(0)
	visit(Change{Kind: EndContext})
}

// A result that outlives a cut leaves the context and enters it again. So that this
// cannot take quadratic time, a thread may move only so many results for each of its
// entries. A cut that would move more waits until the thread has earned that, and is
// then made together with those that have followed it. Real sessions stay far below this.
const (
	initialAllowance  = 4096
	allowancePerEntry = 16
)

// contextTracker turns a thread's entries into changes.
type contextTracker struct {
	thread *Thread
	visit  func(Change)
	// results are those in the context, in order.
	results []*entry
	// turnStarts has how many results there were as each turn of the context began.
	turnStarts []int

	// allowance is how many results cuts may still move, and waiting has the cuts that
	// it has not been enough for.
	allowance int
	waiting   []waitingCut
	// byID has each of the thread's results by its short id. It is filled when it is first needed.
	byID map[uint64]*entry
}

// waitingCut is a compaction or an eviction. It applies to the results that were in the
// context when it happened, which are the first ones.
type waitingCut struct {
	*record.Marker
	results int
}

func (c *contextTracker) apply(e *entry, scope Scope) {
	c.allowance += allowancePerEntry
	switch body := e.Body.(type) {
	case *record.Request:
		c.cutIfAllowed(false)
		c.visit(Change{Kind: Send, Scope: scope, entry: e, thread: c.thread})
	case *record.Result:
		c.enter(e, scope)
	case *record.Marker:
		if e.lacksUsage() {
			c.visit(Change{Kind: NoUsage, Scope: scope, entry: e, thread: c.thread})
		}
		c.applyMarker(body)
	}
}

func (c *contextTracker) applyMarker(m *record.Marker) {
	switch m.Kind {
	case record.TurnStart:
		c.turnStarts = append(c.turnStarts, len(c.results))
	case record.Rollback:
		c.rollBack(m.Turns)
	case record.Eviction:
		c.waiting = append(c.waiting, waitingCut{m, len(c.results)})
		c.cutIfAllowed(false)
	case record.Restoration:
		c.restore(m.Results)
	case record.Compaction:
		c.turnStarts = nil
		c.waiting = append(c.waiting, waitingCut{m, len(c.results)})
		if m.RunStart != 0 {
			c.cutIfAllowed(true)
		} else {
			c.cut(true) // It moves no more results than its own list has.
		}
	}
}

func (c *contextTracker) enter(e *entry, scope Scope) {
	c.results = append(c.results, e)
	c.visit(Change{Kind: Enter, Scope: scope, entry: e, thread: c.thread})
}

// removeFrom takes out the results from an index on, and returns them in order. They
// share memory with c.results, so each has to be read before another enters in its place.
func (c *contextTracker) removeFrom(index int) []*entry {
	index = min(index, len(c.results))
	removed := c.results[index:]
	for _, e := range slices.Backward(removed) {
		c.visit(Change{Kind: Leave, entry: e, thread: c.thread})
	}
	c.results = c.results[:index]
	return removed
}

func (c *contextTracker) rollBack(turns int) {
	switch kept := len(c.turnStarts) - turns; {
	case turns <= 0:
	case kept < 0:
		c.removeFrom(0)
		c.turnStarts = nil
	default:
		c.removeFrom(c.turnStarts[kept])
		c.turnStarts = c.turnStarts[:kept]
	}
}

func (c *contextTracker) cutIfAllowed(endsContext bool) {
	if len(c.waiting) > 0 && c.allowance >= len(c.results) {
		c.allowance -= len(c.results)
		c.cut(endsContext)
	}
}

// cut makes the cuts that are waiting. All results from the first one that goes leave,
// or all of them if the context ends, and those that outlive the cuts enter again.
func (c *contextTracker) cut(endsContext bool) {
	goes := c.resultsThatGo()
	c.waiting = c.waiting[:0]
	first := slices.Index(goes, true)
	if endsContext {
		first = 0
	}
	if first < 0 {
		return
	}
	removed := c.removeFrom(first)
	if endsContext {
		c.visit(Change{Kind: EndContext})
	}
	for i, e := range removed {
		if !goes[first+i] {
			c.enter(e, ContextOnly)
		}
	}
}

// resultsThatGo reports for each result whether a waiting cut takes it out. A cut
// applies to the results before it, so both lists are read from their ends.
func (c *contextTracker) resultsThatGo() []bool {
	goes := make([]bool, len(c.results))
	evicted := map[uint64]bool{}
	// listed is nil unless a compaction lists what it keeps. Only the last cut can be one.
	var listed map[uint64]bool
	firstKept, lastKept := uint32(0), uint32(math.MaxUint32)
	next := len(c.waiting) - 1
	for i, e := range slices.Backward(c.results) {
		for ; next >= 0 && c.waiting[next].results > i; next-- {
			switch m := c.waiting[next].Marker; {
			case m.Kind == record.Eviction:
				for _, id := range m.Results {
					evicted[id] = true
				}
			case m.RunStart == 0:
				listed = resultsNamedBy(m)
			default:
				first, last := c.runOf(m)
				firstKept = max(firstKept, first)
				lastKept = min(lastKept, last)
			}
		}
		id := e.ID.Short()
		goes[i] = evicted[id] || listed != nil && !listed[id] || e.serial < firstKept || e.serial > lastKept
	}
	return goes
}

func resultsNamedBy(m *record.Marker) map[uint64]bool {
	named := make(map[uint64]bool, len(m.Results))
	for _, id := range m.Results {
		named[id] = true
	}
	return named
}

// runOf returns the serials of the first and the last result that a compaction keeps.
// An end that the thread lacks is left open.
func (c *contextTracker) runOf(m *record.Marker) (first, last uint32) {
	last = math.MaxUint32
	if e := c.resultWithID(m.RunStart); e != nil {
		first = e.serial
	}
	if e := c.resultWithID(m.Results[len(m.Results)-1]); e != nil {
		last = e.serial
	}
	return first, last
}

// restore lets results enter again.
func (c *contextTracker) restore(ids []uint64) {
	for _, id := range ids {
		if e := c.resultWithID(id); e != nil {
			c.enter(e, ContextOnly)
		}
	}
}

// resultWithID returns nil if the thread has none.
func (c *contextTracker) resultWithID(id uint64) *entry {
	if c.byID == nil {
		c.byID = map[uint64]*entry{}
		for i := range c.thread.entries {
			if e := &c.thread.entries[i]; e.Result() != nil {
				c.byID[e.ID.Short()] = e
			}
		}
	}
	return c.byID[id]
}
