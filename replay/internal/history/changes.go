package history

import (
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
