package record

import (
	"bytes"
	"context"
	"hash/maphash"
	"sync"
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

func newSharedState(ctx context.Context, in *Input) *sharedState {
	s := &sharedState{ctx: ctx, in: in}
	s.sizes.known = map[sizeKey]*Sizes{}
	s.runs.known = map[runKey]*CompressorRun{}
	s.runs.busy = make([]sync.Mutex, len(in.Compressors))
	return s
}

// task is a text to be measured.
type task struct {
	text   []byte
	digest sessions.ID
	route  router.Route
	isView bool
	// inHookReach is set if our hook would be given the text.
	inHookReach bool
	// into is where its sizes go.
	into *Sizes
}

// maxKnownSizes bounds the memory of a sizeCache, at about 3 MB. A full one starts again.
const maxKnownSizes = 100_000

// sizeCache remembers distinct texts and routes for all workers, so that one which
// occurs again is not compressed and counted again.
type sizeCache struct {
	mu sync.Mutex
	// known points into the first result that had each.
	known map[sizeKey]*Sizes
	// times has how long the router took over each.
	times []nanoseconds
}

// sizeKey is a hash of a text and its route, since a route can hold words of a command.
type sizeKey [2]uint64

var sizeKeySeed = maphash.MakeSeed()

func (t *task) key() sizeKey {
	return sizeKey{t.digest.Short(), maphash.Comparable(sizeKeySeed, t.runKey())}
}

func (t *task) runKey() runKey {
	return runKey{input: t.digest, route: t.route, inHookReach: t.inHookReach}
}

func (c *sizeCache) get(key sizeKey) *Sizes {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.known[key]
}

func (c *sizeCache) put(key sizeKey, sizes *Sizes, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.known) == maxKnownSizes {
		clear(c.known)
	}
	c.known[key] = sizes
	c.times = append(c.times, nanoseconds(took))
}

// measurer is one worker's means of measuring results.
type measurer struct {
	*sharedState
	// counter is made on first use, so that a run without results loads no vocabulary.
	counter tokens.Counter
	router  router.Router
	// filling is the batch that this worker will hand to the overflow pool next.
	filling *batch
}

func (m *measurer) loadVocabulary() {
	if m.counter == nil {
		m.counter = m.newCounter()
		m.counter.Count(nil)
		m.router = router.Router{Lossless: m.in.Lossless, Count: m.counter.Count}
	}
}

// measure fills in the sizes of a result, by the time that all workers have ended.
// If identifiers are tracked it does so at once, and adds the result's Comparison.
func (m *measurer) measure(r *Result, origin categories.Origin, logged *sessions.Result) {
	t := task{
		text:   logged.Text,
		digest: logged.Digest,
		route:  router.ForLabel(origin.Label),
		isView: origin.Label.ShowsFile(),
		into:   &r.Sizes,
	}
	t.inHookReach = router.HookTakes(origin.Tool, origin.Command) && !logged.Failed && logged.Cap == sessions.Uncapped
	if origin.Tool == "" && origin.Command == "" {
		t.route = router.For("", "")
	}
	switch {
	case m.in.TrackIdentifiers:
		r.Comparison = m.compare(&t, origin)
	case m.overflow.accepts(&t):
		m.handOver(t)
	default:
		m.run(&t)
	}
}

func (m *measurer) run(t *task) {
	key := t.key()
	if known := m.sizes.get(key); known != nil {
		*t.into = *known
		return
	}
	sizes, _, took := m.compress(t)
	*t.into = sizes
	m.sizes.put(key, t.into, took)
}

// compress runs the router. The compressed text is only valid if identifiers are
// tracked, and then until the next call.
func (m *measurer) compress(t *task) (sizes Sizes, compressed []byte, took time.Duration) {
	m.loadVocabulary() // This is no part of the router's latency.
	if m.in.CountOnly {
		count := clamp(m.counter.Count(t.text))
		return Sizes{Tokens: count, TokensAfter: count}, t.text, 0
	}
	start := time.Now()
	out := m.router.Compress(t.route, t.text)
	took = time.Since(start)
	before, after := out.Tokens()
	sizes = Sizes{Tokens: clamp(before), TokensAfter: clamp(after)}
	if t.isView && !m.in.OnlySteps {
		sizes.LineNumberTokens = clamp(NumberTokens(t.text, m.router.Count))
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
