package replay

import (
	"bytes"
	"context"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/names"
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

// trial is how one result fared with each compressor, the router first.
type trial struct {
	outcomes []*outcome
	// used counts its later-used names, and kept those that each compressor left in.
	used int64
	kept []int64
	// entered is how many requests its thread had made before it.
	entered int
}

// outcome is what one compressor made of one text.
type outcome struct {
	once sync.Once
	sizes
	changed, failed bool
	took            time.Duration
	// lost is the names that did not survive.
	lost []names.Name
}

// trialMemo takes the place of the memo where names are measured.
type trialMemo struct {
	// turns has a lock for each of the Compressors.
	turns []sync.Mutex

	mu       sync.Mutex
	outcomes map[trialKey]*outcome
}

type trialKey struct {
	// compressor is 0 for the router, which goes by route. The others are told
	// the tool and the command, which then are part of the input.
	compressor int
	input      sessions.ID
	route      router.Route
}

func (m *trialMemo) get(key trialKey, work func(*outcome)) *outcome {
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
func (w *workshop) closeCompressors() {
	for i, compressor := range w.opts.Compressors {
		if compressor.Close() == nil {
			continue
		}
		for key, o := range w.trials.outcomes {
			if key.compressor == 1+i {
				o.after, o.changed, o.failed = o.tokens, false, true
			}
		}
	}
}

// latencies leaves out the calls that failed.
func (w *workshop) latencies() (all []Latency) {
	times := make([][]nanoseconds, 1+len(w.opts.Compressors))
	times[0] = w.memo.times
	for key, o := range w.trials.outcomes {
		if !o.failed {
			times[key.compressor] = append(times[key.compressor], nanoseconds(o.took))
		}
	}
	for i := 0; i < len(times) && len(times[0]) > 0; i++ {
		all = append(all, latencyOf(times[i]))
	}
	return all
}

// try does a task with every compressor.
func (m *meter) try(t *task, origin categories.Origin) *trial {
	own := m.trials.get(trialKey{input: t.digest, route: t.route}, func(o *outcome) {
		var out []byte
		o.sizes, out, o.took = m.compress(t)
		if o.changed = o.after < o.tokens; o.changed {
			o.lost = names.Lost(t.text, out)
		}
	})
	*t.into = own.sizes
	tried := &trial{outcomes: []*outcome{own}, kept: make([]int64, 1+len(m.opts.Compressors))}
	input := t.digest.Within(sessions.IDOf(origin.Tool)).Within(sessions.IDOf(origin.Command))
	for i, compressor := range m.opts.Compressors {
		tried.outcomes = append(tried.outcomes, m.trials.get(trialKey{compressor: 1 + i, input: input}, func(o *outcome) {
			m.trials.turns[i].Lock()
			start := time.Now()
			out, err := compressor.Compress(m.ctx, origin.Tool, origin.Command, t.text)
			o.took = time.Since(start)
			m.trials.turns[i].Unlock()
			o.tokens, o.after, o.failed = own.tokens, own.tokens, err != nil
			if o.changed = err == nil && !bytes.Equal(out, t.text); o.changed {
				o.after, o.lost = clamped(m.count(out)), names.Lost(t.text, out)
			}
		}))
	}
	return tried
}
