package jsonl

import (
	"slices"

	"session-replay/sessions"
)

// A held result waits for at most this many later events or bytes of text.
const (
	maxHeldEvents = 1024
	maxHeldBytes  = 32 << 20
)

// Sequencer puts events in the order in which the model was sent them. An agent
// can log a result before the call or the request that it answers. Such a result
// is held, and everything after it queues up, so that it can either move behind
// what it waits for or, if that never comes, keep its place.
type Sequencer struct {
	// Emit receives the events in their final order.
	Emit func(sessions.Event)

	queue []queuedEvent
	// texts holds a copy of the text of each queued result, since a reader reuses
	// its own buffer. queuedBytes is how much of it is still in use.
	texts       []byte
	queuedBytes int
}

type queuedEvent struct {
	event sessions.Event
	held  bool
}

// Send emits e, or queues it if a result is being held.
func (q *Sequencer) Send(e sessions.Event) {
	if len(q.queue) == 0 {
		q.Emit(e)
		return
	}
	q.push(e, false)
}

// Hold queues e, whose Body is a Result, until Release or Flush.
func (q *Sequencer) Hold(e sessions.Event) { q.push(e, true) }

// Holding reports whether any result is being held.
func (q *Sequencer) Holding() bool { return len(q.queue) > 0 }

// Release moves the held results that ready accepts behind all that was sent.
// Ready may change the event.
func (q *Sequencer) Release(ready func(*sessions.Event) bool) {
	var moved []queuedEvent
	kept := q.queue[:0]
	for i := range q.queue {
		entry := &q.queue[i]
		released := entry.held && ready(&entry.event)
		if released {
			moved = append(moved, queuedEvent{event: entry.event})
		} else {
			kept = append(kept, *entry)
		}
	}
	q.queue = append(kept, moved...)
	q.drain()
}

// Flush stops waiting, and emits every held result in the place where it was logged.
func (q *Sequencer) Flush() {
	for i := range q.queue {
		q.queue[i].held = false
	}
	q.drain()
}

func (q *Sequencer) push(e sessions.Event, held bool) {
	if result, ok := e.Body.(sessions.Result); ok {
		result.Text = q.copyText(result.Text)
		e.Body = result
	}
	q.queue = append(q.queue, queuedEvent{event: e, held: held})
	for len(q.queue) > maxHeldEvents || len(q.queue) > 1 && q.queuedBytes > maxHeldBytes {
		q.queue[0].held = false
		q.drain()
	}
}

// copyText returns a copy of text that is valid for as long as its result is queued.
func (q *Sequencer) copyText(text []byte) []byte {
	if q.queuedBytes == 0 {
		q.texts = q.texts[:0]
	} else if len(q.texts) > maxHeldBytes {
		q.texts = nil // The queued results keep the old buffer alive until they leave.
	}
	start := len(q.texts)
	q.texts = append(q.texts, text...)
	q.queuedBytes += len(text)
	return slices.Clip(q.texts[start:])
}

// drain emits the events that precede the first held result.
func (q *Sequencer) drain() {
	for len(q.queue) > 0 && !q.queue[0].held {
		e := q.queue[0].event
		q.queue[0] = queuedEvent{}
		q.queue = q.queue[1:]
		if result, ok := e.Body.(sessions.Result); ok {
			q.queuedBytes -= len(result.Text)
		}
		q.Emit(e)
	}
}
