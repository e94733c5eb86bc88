package record

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/replay/compressor"
	"session-replay/sessions"
)

// Comparison is how one result fared with each compressor. In both lists, index 0 is
// the router, and the outside compressors follow in order.
type Comparison struct {
	Runs []CompressorRun
	// IdentifiersUsed counts the result's identifiers that the agent went on to use,
	// and IdentifiersKept those of them that each compressor left in.
	IdentifiersUsed int64
	IdentifiersKept []int64
}

// CompressorRun is what one compressor made of one text.
type CompressorRun struct {
	TokensAfter     int32
	Changed, Failed bool
}

// comparing is a Comparison whose identifiers are still being followed.
type comparing struct {
	Comparison
	// lost has, for each run, the identifiers that did not survive, sorted.
	lost [][]identifier
	// requestsBefore is how many requests its thread had made before the result.
	requestsBefore int
}

// runCache takes the place of the sizeCache where identifiers are tracked. It has each
// compressor run only once on each input.
type runCache struct {
	// busy has a lock for each outside compressor.
	busy []sync.Mutex

	mu    sync.Mutex
	known map[runKey]*cachedRun
}

// runKey names a run. Compressor is 0 for the router. The others are told the tool and the
// command, which then are part of the digest.
type runKey struct {
	compressor int
	taskKey
}

type cachedRun struct {
	once sync.Once
	CompressorRun
	// sizes is only set for the router.
	sizes Sizes
	took  time.Duration
	lost  []identifier
}

// get returns a run, which fill completes if it is new.
func (c *runCache) get(key runKey, fill func(*cachedRun)) *cachedRun {
	c.mu.Lock()
	run := c.known[key]
	if run == nil {
		run = new(cachedRun)
		c.known[key] = run
	}
	c.mu.Unlock()
	run.once.Do(func() { fill(run) })
	return run
}

// compare does a task at once, with every compressor.
func (m *measurer) compare(t *task, origin categories.Origin) *comparing {
	c := new(comparing)
	add := func(run *cachedRun) {
		c.Runs = append(c.Runs, run.CompressorRun)
		c.IdentifiersKept = append(c.IdentifiersKept, 0)
		c.lost = append(c.lost, run.lost)
	}
	own := m.runs.get(runKey{taskKey: t.taskKey}, func(run *cachedRun) {
		var compressed []byte
		run.sizes, compressed, run.took = m.compress(t)
		run.TokensAfter = run.sizes.TokensAfter
		run.Changed = run.TokensAfter < run.sizes.Tokens
		if run.Changed {
			run.lost = lostIdentifiers(t.text, compressed)
		}
	})
	*t.into = own.sizes
	add(own)
	input := taskKey{digest: t.digest.Within(sessions.IDOf(origin.Tool)).Within(sessions.IDOf(origin.Command))}
	for i := range m.in.Compressors {
		add(m.runs.get(runKey{1 + i, input}, func(run *cachedRun) {
			run.TokensAfter = own.sizes.Tokens
			m.runOutside(run, i, t.text, origin)
		}))
	}
	return c
}

// runOutside completes a run with the answer of outside compressor i.
func (m *measurer) runOutside(run *cachedRun, i int, text []byte, origin categories.Origin) {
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
		run.lost = lostIdentifiers(text, compressed)
	}
}

// closeCompressors takes the answers of any that turn out not to be sound out of the records.
func (s *sharedState) closeCompressors(files []Encoded) {
	for i, outside := range s.in.Compressors {
		if err := outside.Close(); err == nil {
			continue
		}
		maps.DeleteFunc(s.runs.known, func(key runKey, _ *cachedRun) bool { return key.compressor == 1+i })
		for j := range files {
			if err := files[j].withdraw(1 + i); err != nil {
				files[j].Err = err
			}
		}
	}
}

// withdraw marks one of the runs of each result as failed.
func (e *Encoded) withdraw(run int) error {
	r, err := Decode(e.Bytes)
	if err != nil {
		return err
	}
	for _, t := range r.Transcripts {
		for entry := range t.Entries {
			if result := entry.Result(); result != nil {
				result.Comparison.Runs[run] = CompressorRun{TokensAfter: result.Tokens, Failed: true}
			}
		}
	}
	e.Bytes, err = Encode(r)
	return err
}

// nanoseconds is a duration in half the memory, since one is kept for each distinct result.
type nanoseconds float32

// latencies returns the router's and then each compressor's, without the calls that failed.
func (s *sharedState) latencies() []compressor.Latency {
	times := make([][]nanoseconds, 1+len(s.in.Compressors))
	times[0] = s.sizes.times
	for key, run := range s.runs.known {
		if !run.Failed {
			times[key.compressor] = append(times[key.compressor], nanoseconds(run.took))
		}
	}
	if len(times[0]) == 0 {
		return nil
	}
	var all []compressor.Latency
	for _, own := range times {
		all = append(all, latencyOf(own))
	}
	return all
}

// latencyOf sorts the times.
func latencyOf(times []nanoseconds) compressor.Latency {
	if len(times) == 0 {
		return compressor.Latency{}
	}
	slices.Sort(times)
	percentile := func(p int) time.Duration { return time.Duration(times[(len(times)*p+99)/100-1]) }
	return compressor.Latency{P50: percentile(50), P95: percentile(95)}
}
