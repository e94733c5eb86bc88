package replay

import (
	"sync"
	"sync/atomic"
)

const (
	// batchBytes is how much text is handed over at once. A longer text is not copied.
	batchBytes = 128 << 10
	// helpersEach is as many as one file can keep busy.
	helpersEach = 3
)

// crew lets the workers that have run out of files measure results for those that
// have not, so that one large file is not left to one processor.
type crew struct {
	readers, helpers atomic.Int32
	batches          chan *batch
}

// batch is some tasks, with a copy of their texts.
type batch struct {
	tasks []task
	text  []byte
}

var spareBatches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, 2*batchBytes)} }}

func (c *crew) start(workers int) {
	c.readers.Store(int32(workers))
	c.batches = make(chan *batch, 2*helpersEach)
}

// share puts a task aside if there is anybody to help, and reports whether it has.
func (m *meter) share(t *task) bool {
	if m.crew.helpers.Load() == 0 || len(t.text) > batchBytes {
		return false
	}
	if m.waiting == nil {
		m.waiting, _ = spareBatches.Get().(*batch)
	}
	b, start := m.waiting, len(m.waiting.text)
	b.text = append(b.text, t.text...)
	t.text = b.text[start:]
	if b.tasks = append(b.tasks, *t); len(b.text) >= batchBytes || len(b.tasks) == 1024 {
		select {
		case m.crew.batches <- b:
		default:
			m.doAll(b)
		}
		m.waiting = nil
	}
	return true
}

func (m *meter) doAll(b *batch) {
	for i := range b.tasks {
		m.do(&b.tasks[i])
	}
	clear(b.tasks)
	b.tasks, b.text = b.tasks[:0], b.text[:0]
	spareBatches.Put(b)
}

// help is what a worker does after its last file.
func (m *meter) help() {
	if m.waiting != nil {
		m.doAll(m.waiting)
	}
	c := &m.crew
	if readers := c.readers.Add(-1); readers == 0 {
		close(c.batches)
	} else if c.helpers.Add(1) > helpersEach*readers {
		c.helpers.Add(-1)
		return
	}
	if !m.opts.BillOnly && c.readers.Load() > 0 {
		m.count(nil) // loads the vocabulary while the first batch fills
	}
	for b := range c.batches {
		m.doAll(b)
	}
}
