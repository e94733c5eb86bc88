package record

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync"
	"sync/atomic"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/sessions"
)

// sharedState is what the workers share.
type sharedState struct {
	ctx        context.Context
	in         *Input
	newCounter func() tokens.Counter
	sizes      sizeCache
	runs       runCache
	overflow   overflowPool
}

// newSharedState closes the compressors if it fails.
func newSharedState(ctx context.Context, in *Input) (*sharedState, error) {
	s := &sharedState{ctx: ctx, in: in}
	s.sizes.known = map[sizeKey]Sizes{}
	s.sizes.isTimed = in.TrackIdentifiers
	s.runs.known = map[runKey]*cachedRun{}
	s.runs.busy = make([]sync.Mutex, len(in.Compressors))
	var err error
	if s.newCounter, err = tokens.Open(in.Tokenizer.String()); err != nil {
		s.closeCompressors(nil)
	}
	return s, err
}

// task is a text to be measured.
type task struct {
	taskKey
	text []byte
	// into is where its sizes go.
	into *Sizes
}

// taskKey is all that a text's sizes depend on, so no cache can change a record.
type taskKey struct {
	digest sessions.ID
	route  router.Route
	isView bool
	// inHookReach is set if our hook would be given the text.
	inHookReach bool
}

func newTask(logged *sessions.Result, origin categories.Origin, into *Sizes) task {
	t := task{text: logged.Text, into: into}
	t.digest = logged.Digest
	t.route = router.ForLabel(origin.Label)
	t.isView = origin.Label.ShowsFile()
	t.inHookReach = router.HookTakesFrom(origin.Agent, origin.Tool, origin.Command) && !logged.Failed && logged.Cap == sessions.Uncapped
	if origin.Tool == "" && origin.Command == "" {
		t.route = router.For("", "")
	}
	return t
}

// maxKnownSizes bounds the memory of a sizeCache, at about 2 MB. A full one starts again.
const maxKnownSizes = 50_000

// sizeCache remembers distinct texts and routes for all workers, so that one which
// occurs again is not compressed and counted again.
type sizeCache struct {
	mu    sync.Mutex
	known map[sizeKey]Sizes
	// times has how long the router took over each. It is only kept where compressors are
	// compared, since any other report has to be the same from run to run.
	isTimed bool
	times   []nanoseconds
}

// sizeKey is a hash of a taskKey, since a route can hold words of a command.
type sizeKey [2]uint64

var sizeKeySeed = maphash.MakeSeed()

func (c *sizeCache) get(key sizeKey) (Sizes, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	sizes, isKnown := c.known[key]
	return sizes, isKnown
}

func (c *sizeCache) put(key sizeKey, sizes Sizes, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.known) == maxKnownSizes {
		clear(c.known)
	}
	c.known[key] = sizes
	if c.isTimed {
		c.times = append(c.times, nanoseconds(took))
	}
}

// measurer is one worker's means of measuring results.
type measurer struct {
	*sharedState
	// counter is made on first use, so that a run without results loads no vocabulary.
	counter tokens.Counter
	router  router.Router
	// filling is the batch that this worker will hand to the overflow pool next.
	filling *batch
	// handedOver counts its batches that are not done yet.
	handedOver sync.WaitGroup
}

func (m *measurer) loadVocabulary() {
	if m.counter == nil {
		m.counter = m.newCounter()
		m.counter.Count(nil)
		m.router = router.Router{Lossless: m.in.Lossless, Count: m.counter.Count}
	}
}

// measure does a task, by the time that wait returns.
func (m *measurer) measure(t task) {
	if m.overflow.accepts(&t) {
		m.handOver(t)
	} else {
		m.run(&t)
	}
}

func (m *measurer) run(t *task) {
	key := sizeKey{t.digest.Short(), maphash.Comparable(sizeKeySeed, t.taskKey)}
	sizes, isKnown := m.sizes.get(key)
	if !isKnown {
		var took time.Duration
		sizes, _, took = m.compress(t)
		m.sizes.put(key, sizes, took)
	}
	*t.into = sizes
}

// compress runs the router. The compressed text is only valid if identifiers are
// tracked, and then until the next call.
func (m *measurer) compress(t *task) (sizes Sizes, compressed []byte, took time.Duration) {
	m.loadVocabulary() // This is no part of the router's latency.
	start := time.Now()
	out := m.router.Compress(t.route, t.text)
	took = time.Since(start)
	before, after := out.Tokens()
	sizes = Sizes{Tokens: clamp(before), TokensAfter: clamp(after)}
	if t.isView {
		sizes.LineNumberTokens = clamp(lineNumberTokens(t.text, m.router.Count))
	}
	compressed = out.Text
	hook := router.HookSizes{Lossless: before, Cut: before}
	if t.inHookReach {
		if m.in.TrackIdentifiers {
			compressed = bytes.Clone(compressed) // The router is about to reuse its buffer.
		}
		hook = m.router.HookTokens(t.route, t.text, before, after)
	}
	sizes.HookTokens = clamp(hook.Lossless)
	sizes.HookCutTokens = clamp(hook.Cut)
	return sizes, compressed, took
}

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
	// owner is the worker that waits for it.
	owner *measurer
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
		m.filling.owner = m
		m.handedOver.Add(1)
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
	b.owner.handedOver.Done()
	b.owner = nil
	spareBatches.Put(b)
}

// wait returns once all that this worker has been given is measured.
func (m *measurer) wait() {
	if m.filling != nil {
		m.runBatch(m.filling)
		m.filling = nil
	}
	m.handedOver.Wait()
}

// helpOthers is what a worker does after its last source.
func (m *measurer) helpOthers() {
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
	if pool.readers.Load() > 0 {
		m.loadVocabulary() // There is time for that while the first batch fills.
	}
	for b := range pool.batches {
		m.runBatch(b)
	}
}
