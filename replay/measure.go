package replay

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/overlap"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/sessions"
)

// Latency is how long one compressor took over a distinct result.
type Latency struct{ P50, P95 time.Duration }

type nanoseconds float32

func latencyOf(times []nanoseconds) Latency {
	if slices.Sort(times); len(times) == 0 {
		return Latency{}
	}
	return Latency{time.Duration(times[(len(times)-1)/2]), time.Duration(times[(len(times)*95+99)/100-1])}
}

// sizes are a result's tokens: all, after the router, and those of nine in ten line
// numbers if it is a file view.
type sizes struct{ tokens, after, numbers int32 }

// memo remembers each distinct text and route for all workers, so that it is
// compressed and counted once however often it occurs.
type memo struct {
	mu sync.Mutex
	// known points into the first result that had each.
	known map[memoKey]*sizes
	times []nanoseconds
}

func (m *memo) get(t *task) *sizes {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known[t.key()]
}

func (m *memo) put(t *task, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known[t.key()], m.times = t.into, append(m.times, nanoseconds(took))
}

// task is a text to be measured.
type task struct {
	text   []byte
	digest sessions.ID
	route  router.Route
	isView bool
	into   *sizes
}

// memoKey is a hash of a text and its route, since a route can hold words of a command.
type memoKey [2]uint64

var memoSeed = maphash.MakeSeed()

func (t *task) key() memoKey {
	return memoKey{t.digest.Short(), maphash.Comparable(memoSeed, trialKey{input: t.digest, route: t.route})}
}

// workshop is what the workers share.
type workshop struct {
	ctx        context.Context
	opts       *Options
	newCounter func() tokens.Counter
	memo       memo
	crew       crew
	trials     trialMemo
}

// meter is one worker's means of measuring results.
type meter struct {
	*workshop
	// counter is made on first use, so that a run without results loads no vocabulary.
	counter tokens.Counter
	router  router.Router
	waiting *batch
}

func (m *meter) count(text []byte) int {
	if m.counter == nil {
		m.counter = m.newCounter()
	}
	return m.counter.Count(text)
}

// measure fills in the sizes of a result, by the time that all workers have ended.
// If names are measured it does so at once, and adds the result's trial.
func (m *meter) measure(r *result, origin categories.Origin, logged *sessions.Result) {
	t := task{logged.Text, logged.Digest, router.ForLabel(origin.Label), origin.Label.ShowsFile(), &r.sizes}
	if origin.Tool == "" && origin.Command == "" {
		t.route = router.For("", "")
	}
	if m.opts.Names {
		r.trial = m.try(&t, origin)
	} else if !m.share(&t) {
		m.do(&t)
	}
}

func (m *meter) do(t *task) {
	if known := m.memo.get(t); known != nil {
		*t.into = *known
		return
	}
	var took time.Duration
	*t.into, _, took = m.compress(t)
	m.memo.put(t, took)
}

func (m *meter) compress(t *task) (s sizes, text []byte, took time.Duration) {
	if m.router.Count == nil {
		m.count(nil) // loading the vocabulary is no latency of the router's
		m.router = router.Router{Lossless: m.opts.Lossless, Count: m.counter.Count}
	}
	start := time.Now()
	out := m.router.Compress(t.route, t.text)
	took = time.Since(start)
	before, after := out.Tokens()
	if s = (sizes{tokens: clamped(before), after: clamped(after)}); t.isView {
		s.numbers = clamped(overlap.NumberTokens(t.text, m.router.Count))
	}
	return s, out.Text, took
}
