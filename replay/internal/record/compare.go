package record

import (
	"bytes"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/replay/router"
	"session-replay/sessions"
)

// Comparison is how one result fared with each compressor. In both lists, index 0 is
// the router, and the outside compressors follow in order.
type Comparison struct {
	Runs []*CompressorRun
	// IdentifiersUsed counts the result's identifiers that the agent went on to use,
	// and IdentifiersKept those of them that each compressor left in.
	IdentifiersUsed int64
	IdentifiersKept []int64

	// requestsBefore is how many requests its thread had made before the result.
	requestsBefore int
}

// CompressorRun is what one compressor made of one text.
type CompressorRun struct {
	Sizes
	Changed, Failed bool

	once sync.Once
	took time.Duration
	// lost has the identifiers that did not survive, sorted.
	lost []Name
}

// runCache takes the place of the sizeCache where identifiers are tracked.
type runCache struct {
	// busy has a lock for each outside compressor.
	busy []sync.Mutex

	mu    sync.Mutex
	known map[runKey]*CompressorRun
}

type runKey struct {
	// compressor is 0 for the router, which goes by route. The others are told the
	// tool and the command, which then are part of the input.
	compressor  int
	input       sessions.ID
	route       router.Route
	inHookReach bool
}

// get returns a run, which fill completes if it is new.
func (c *runCache) get(key runKey, fill func(*CompressorRun)) *CompressorRun {
	c.mu.Lock()
	run := c.known[key]
	if run == nil {
		run = new(CompressorRun)
		c.known[key] = run
	}
	c.mu.Unlock()
	run.once.Do(func() { fill(run) })
	return run
}

// compare does a task with every compressor.
func (m *measurer) compare(t *task, origin categories.Origin) *Comparison {
	own := m.runs.get(t.runKey(), func(run *CompressorRun) {
		var compressed []byte
		run.Sizes, compressed, run.took = m.compress(t)
		run.Changed = run.TokensAfter < run.Tokens
		if run.Changed {
			run.lost = Lost(t.text, compressed)
		}
	})
	*t.into = own.Sizes

	c := &Comparison{Runs: []*CompressorRun{own}, IdentifiersKept: make([]int64, 1+len(m.in.Compressors))}
	input := t.digest.Within(sessions.IDOf(origin.Tool)).Within(sessions.IDOf(origin.Command))
	for i := range m.in.Compressors {
		run := m.runs.get(runKey{compressor: 1 + i, input: input}, func(run *CompressorRun) {
			run.Sizes = Sizes{Tokens: own.Tokens, TokensAfter: own.Tokens}
			m.runOutside(run, i, t.text, origin)
		})
		c.Runs = append(c.Runs, run)
	}
	return c
}

// runOutside completes a run with the answer of outside compressor i.
func (m *measurer) runOutside(run *CompressorRun, i int, text []byte, origin categories.Origin) {
	m.runs.busy[i].Lock()
	start := time.Now()
	compressed, err := m.in.Compressors[i].Compress(m.ctx, origin.Tool, origin.Command, text)
	run.took = time.Since(start)
	m.runs.busy[i].Unlock()

	run.Failed = err != nil
	run.Changed = err == nil && !bytes.Equal(compressed, text)
	if run.Changed {
		m.loadVocabulary()
		run.TokensAfter = clamp(m.counter.Count(compressed))
		run.lost = Lost(text, compressed)
	}
}

// closeCompressors withdraws the answers of any that turn out not to be sound.
func (s *sharedState) closeCompressors() {
	for i, compressor := range s.in.Compressors {
		if err := compressor.Close(); err == nil {
			continue
		}
		for key, run := range s.runs.known {
			if key.compressor == 1+i {
				run.TokensAfter = run.Tokens
				run.Changed = false
				run.Failed = true
			}
		}
	}
}
