package record

import (
	"sync"
	"sync/atomic"
)

const (
	// batchBytes is how much text is handed over at once. A longer text is not copied.
	batchBytes = 128 << 10
	batchTasks = 1024
	// helpersPerReader is as many as one file can keep busy.
	helpersPerReader = 3
)

// overflowPool lets the workers that have run out of files (helpers) measure results
// for those that have not (readers), so that one large file is not left to one processor.
type overflowPool struct {
	readers, helpers atomic.Int32
	batches          chan *batch
}

// batch is some tasks, with a copy of their texts.
type batch struct {
	tasks []task
	text  []byte
}

var spareBatches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, 2*batchBytes)} }}

func (p *overflowPool) start(workers int) {
	p.readers.Store(int32(workers))
	p.helpers.Store(0)
	p.batches = make(chan *batch, 2*helpersPerReader)
}

// accepts reports whether there is a helper, and the task is small enough to copy.
func (p *overflowPool) accepts(t *task) bool {
	return p.helpers.Load() > 0 && len(t.text) <= batchBytes
}

// handOver adds a task to this worker's batch. A full batch goes to the helpers or,
// if they are all busy, is run here.
func (m *measurer) handOver(t task) {
	if m.filling == nil {
		m.filling, _ = spareBatches.Get().(*batch)
	}
	b := m.filling
	start := len(b.text)
	b.text = append(b.text, t.text...)
	t.text = b.text[start:]
	b.tasks = append(b.tasks, t)
	if len(b.text) < batchBytes && len(b.tasks) < batchTasks {
		return
	}
	m.filling = nil
	select {
	case m.overflow.batches <- b:
	default:
		m.runBatch(b)
	}
}

func (m *measurer) runBatch(b *batch) {
	for i := range b.tasks {
		m.run(&b.tasks[i])
	}
	clear(b.tasks)
	b.tasks = b.tasks[:0]
	b.text = b.text[:0]
	spareBatches.Put(b)
}

// helpOthers is what a worker does after its last file.
func (m *measurer) helpOthers() {
	if m.filling != nil {
		m.runBatch(m.filling)
		m.filling = nil
	}
	pool := &m.overflow
	readers := pool.readers.Add(-1)
	if readers == 0 {
		close(pool.batches)
	} else {
		helpers := pool.helpers.Add(1)
		if helpers > helpersPerReader*readers {
			pool.helpers.Add(-1)
			return
		}
	}
	if !m.in.BillOnly && pool.readers.Load() > 0 {
		m.loadVocabulary() // There is time for that while the first batch fills.
	}
	for b := range pool.batches {
		m.runBatch(b)
	}
}
