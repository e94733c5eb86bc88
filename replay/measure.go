package replay

import (
	"sync"

	"session-replay/categories"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/sessions"
)

// measurement is the size of a result before and after the router.
type measurement struct{ tokens, after int }

// memo remembers each distinct text and route for all workers, so that it is
// compressed and counted once however often it occurs.
type memo struct {
	mu      sync.Mutex
	entries map[memoKey]*memoEntry
}

type memoKey struct {
	digest sessions.ID
	route  router.Route
}

type memoEntry struct {
	once sync.Once
	measurement
}

func newMemo() *memo { return &memo{entries: map[memoKey]*memoEntry{}} }

func (m *memo) entry(key memoKey) *memoEntry {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := m.entries[key]
	if entry == nil {
		entry = new(memoEntry)
		m.entries[key] = entry
	}
	return entry
}

// meter is one worker's means of measuring results.
type meter struct {
	memo       *memo
	newCounter func() tokens.Counter
	// router is made on first use, so that a run without results loads no vocabulary.
	router  *router.Router
	counter tokens.Counter
}

func (m *meter) measure(label categories.Label, r sessions.Result) measurement {
	route := router.RouteFor(label)
	entry := m.memo.entry(memoKey{r.Digest, route})
	entry.once.Do(func() {
		if m.router == nil {
			m.counter = m.newCounter()
			m.router = &router.Router{Count: m.counter.Count}
		}
		out := m.router.Compress(route, r.Text)
		if !out.Counted {
			out.Before = m.counter.Count(r.Text)
			out.After = out.Before
		}
		entry.measurement = measurement{out.Before, out.After}
	})
	return entry.measurement
}
