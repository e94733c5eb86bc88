package sessions

import "slices"

// A held result waits for at most this many later events or bytes of text.
const (
	maxHeldEvents = 1024
	maxHeldBytes  = 32 << 20
)

// sequencer puts events in the order in which the model was sent them. Both
// agents can log a result before the call or the request that it answers. Such a
// result is held, and everything after it queues up, so that it can either move
// behind what it waits for or, if that never comes, keep its place.
type sequencer struct {
	emit  func(Event)
	queue []queued
	bytes int
	// text is where a reader decodes a result, and copies has those in the queue.
	text, copies []byte
}

type queued struct {
	event Event
	held  bool
}

func (q *sequencer) send(e Event) {
	if len(q.queue) == 0 {
		q.emit(e)
		return
	}
	q.push(e, false)
}

// hold queues e, whose Body is a Result, until release or giveUp.
func (q *sequencer) hold(e Event) { q.push(e, true) }

func (q *sequencer) push(e Event, held bool) {
	if result, ok := e.Body.(Result); ok {
		if q.bytes == 0 {
			q.copies = q.copies[:0]
		} else if len(q.copies) > maxHeldBytes {
			q.copies = nil
		}
		q.copies = append(q.copies, result.Text...)
		result.Text = slices.Clip(q.copies[len(q.copies)-len(result.Text):])
		q.bytes += len(result.Text)
		e.Body = result
	}
	q.queue = append(q.queue, queued{e, held})
	for len(q.queue) > maxHeldEvents || len(q.queue) > 1 && q.bytes > maxHeldBytes {
		q.queue[0].held = false
		q.drain()
	}
}

// release moves the held results that ready accepts behind all that was sent.
// Ready may change the event.
func (q *sequencer) release(ready func(*Event) bool) {
	var moved []queued
	kept := q.queue[:0]
	for i := range q.queue {
		if entry := &q.queue[i]; entry.held && ready(&entry.event) {
			moved = append(moved, queued{event: entry.event})
		} else {
			kept = append(kept, *entry)
		}
	}
	q.queue = append(kept, moved...)
	q.drain()
}

// giveUp lets every held result go in the place where it was logged.
func (q *sequencer) giveUp() {
	for i := range q.queue {
		q.queue[i].held = false
	}
	q.drain()
}

func (q *sequencer) drain() {
	for len(q.queue) > 0 && !q.queue[0].held {
		e := q.queue[0].event
		q.queue[0] = queued{}
		q.queue = q.queue[1:]
		if result, ok := e.Body.(Result); ok {
			q.bytes -= len(result.Text)
		}
		q.emit(e)
	}
}

func (q *sequencer) holding() bool { return len(q.queue) > 0 }
