package replay

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/names"
	"session-replay/replay/internal/overlap"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/sessions"
)

// Compressor is somebody else's compressor. It is called once for each distinct
// text, tool and command, and never twice at once. Tool is the agent's own name
// for the tool; command is the shell command, or empty. After an error the result
// counts as unchanged.
type Compressor interface {
	Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error)
	// Close is called once all is read. After an error every result counts as unchanged.
	Close() error
}

// Latency is how long one compressor took over a distinct result.
type Latency struct{ P50, P95 time.Duration }

// memo remembers each distinct text and route for all workers, so that it is
// compressed and counted once however often it occurs.
type memo struct {
	opts Options
	// turns has a lock for each of opts.Compressors.
	turns []sync.Mutex

	mu       sync.Mutex
	outcomes map[memoKey]*outcome
}

type memoKey struct {
	// compressor is 0 for the router, which goes by route. The others are told
	// the tool and the command, which then are part of the input.
	compressor int
	input      sessions.ID
	route      router.Route
}

// outcome is what one compressor made of one text.
type outcome struct {
	once            sync.Once
	before, after   int
	numbers         int
	changed, failed bool
	took            time.Duration
	// lost is the names that did not survive, if names are measured.
	lost []names.Name
}

func newMemo(opts Options) *memo {
	return &memo{opts: opts, turns: make([]sync.Mutex, len(opts.Compressors)), outcomes: map[memoKey]*outcome{}}
}

func (m *memo) get(key memoKey, work func(*outcome)) *outcome {
	m.mu.Lock()
	o := m.outcomes[key]
	if o == nil {
		o = new(outcome)
		m.outcomes[key] = o
	}
	m.mu.Unlock()
	o.once.Do(func() { work(o) })
	return o
}

// closeCompressors withdraws the answers of any that turn out not to be sound.
func (m *memo) closeCompressors() {
	for i, compressor := range m.opts.Compressors {
		if compressor.Close() == nil {
			continue
		}
		for key, o := range m.outcomes {
			if key.compressor == 1+i {
				o.after, o.changed, o.failed = o.before, false, true
			}
		}
	}
}

// latencies leaves out the calls that failed.
func (m *memo) latencies() []Latency {
	if len(m.outcomes) == 0 {
		return nil
	}
	times := make([][]time.Duration, 1+len(m.opts.Compressors))
	for key, o := range m.outcomes {
		if !o.failed {
			times[key.compressor] = append(times[key.compressor], o.took)
		}
	}
	latencies := make([]Latency, len(times))
	for i, t := range times {
		if slices.Sort(t); len(t) > 0 {
			latencies[i] = Latency{t[(len(t)-1)/2], t[(len(t)*95+99)/100-1]}
		}
	}
	return latencies
}

// meter is one worker's means of measuring results.
type meter struct {
	ctx        context.Context
	memo       *memo
	newCounter func() tokens.Counter
	// counter is made on first use, so that a run without results loads no vocabulary.
	counter tokens.Counter
	router  router.Router
}

// measure fills in the sizes of a result, and its trial if names are measured.
func (m *meter) measure(r *result, origin categories.Origin, logged sessions.Result) {
	opts, text := &m.memo.opts, logged.Text
	if m.counter == nil {
		m.counter = m.newCounter()
		m.router = router.Router{Lossless: opts.Lossless, Count: m.counter.Count}
	}
	route := router.ForLabel(origin.Label)
	if origin.Tool == "" && origin.Command == "" {
		route = router.For("", "")
	}
	own := m.memo.get(memoKey{input: logged.Digest, route: route}, func(o *outcome) {
		start := time.Now()
		out := m.router.Compress(route, text)
		o.took = time.Since(start)
		if o.before, o.after = out.Tokens(); origin.Label.ShowsFile() {
			o.numbers = overlap.NumberTokens(text, m.counter.Count)
		}
		if o.changed = o.after < o.before; o.changed && opts.Names {
			o.lost = names.Lost(text, out.Text)
		}
	})
	if r.tokens, r.after, r.numbers = own.before, own.after, own.numbers; !opts.Names {
		return
	}

	r.trial = &trial{outcomes: []*outcome{own}, kept: make([]int64, 1+len(opts.Compressors))}
	input := logged.Digest.Within(sessions.IDOf(origin.Tool)).Within(sessions.IDOf(origin.Command))
	for i, compressor := range opts.Compressors {
		r.trial.outcomes = append(r.trial.outcomes, m.memo.get(memoKey{compressor: 1 + i, input: input}, func(o *outcome) {
			m.memo.turns[i].Lock()
			start := time.Now()
			out, err := compressor.Compress(m.ctx, origin.Tool, origin.Command, text)
			o.took = time.Since(start)
			m.memo.turns[i].Unlock()
			o.before, o.after, o.failed = own.before, own.before, err != nil
			if o.changed = err == nil && !bytes.Equal(out, text); o.changed {
				o.after, o.lost = m.counter.Count(out), names.Lost(text, out)
			}
		}))
	}
}
