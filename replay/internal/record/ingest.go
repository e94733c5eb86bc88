// Package ingest is the first stage of a replay. It reads transcripts in parallel
// and turns their events into one log per thread.
//
// It is the only stage that sees text. Each distinct tool result is counted and
// compressed while its text is at hand, and what goes on is a few numbers per
// request and result. An event is logged only by code that is written for its kind,
// so a new kind of event leaves nothing behind until somebody decides what to keep.
package record

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"session-replay/replay/compressor"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Input is the files to read, and how to measure their tool results.
type Input struct {
	Files     []sessions.Source
	Tokenizer summary.Tokenizer
	// BillOnly leaves tool results untouched.
	BillOnly bool
	// CountOnly counts their tokens, and looks for nothing that could be saved.
	CountOnly bool
	// OnlySteps leaves out what no step of a plan can save: line numbers, and runs of known lines.
	OnlySteps bool
	// Limits also logs what the transcripts say of a subscription's limits.
	Limits bool
	// Lossless keeps the router to rewrites that drop no information.
	Lossless bool
	// TrackIdentifiers gives each result a Comparison. Compressors need it.
	TrackIdentifiers bool
	Compressors      []compressor.Compressor
	// Names is nil unless the run shows names.
	Names *NameWriter
	// Progress, if set, is told of stored bytes as they are read, from several goroutines.
	Progress func(bytes int)
	// Workers is at least 1.
	Workers int
}

// Output is the logs of the files, in no particular order.
type Output struct {
	Files []*Record
	// Latency has an entry for the router and then for each compressor, unless no
	// result was touched.
	Latency []compressor.Latency
}

// Read reads the files. One that cannot be read is not an error: its File says why.
// The compressors are closed in any case.
func Read(ctx context.Context, in Input) (Output, error) {
	r, err := NewReader(ctx, in)
	if err != nil {
		return Output{}, err
	}
	r.readEach(in.Files, InFull, func(g *fileIngester, f sessions.Source) []*Record {
		return g.read(f, in.Progress)
	})
	return r.Finish()
}

// Reader reads files in several rounds, so that one round can decide what the next needs.
type Reader struct {
	shared  *sharedState
	workers []*fileIngester
	files   []*Record
}

// NewReader returns a reader that has read nothing. Unless it fails, Finish must be called.
func NewReader(ctx context.Context, in Input) (*Reader, error) {
	r := &Reader{shared: newSharedState(ctx, &in)}
	newCounter, err := tokens.Open(in.Tokenizer.String())
	if err != nil {
		r.shared.closeCompressors()
		return nil, err
	}
	r.shared.newCounter = newCounter
	for range in.Workers {
		r.workers = append(r.workers, newFileIngester(r.shared))
	}
	return r, nil
}

// readEach is one round. It has the workers call read for each file, and returns the logs.
func (r *Reader) readEach(sources []sessions.Source, depth Depth, read func(*fileIngester, sessions.Source) []*Record) []*Record {
	// The largest files go first, so that the workers finish together.
	queue := slices.SortedStableFunc(slices.Values(sources), func(a, b sessions.Source) int { return cmp.Compare(b.Info().Size, a.Info().Size) })
	files := make([][]*Record, len(queue))
	r.shared.overflow.start(len(r.workers))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for _, ingester := range r.workers {
		ingester.depth = depth
		workers.Go(func() {
			for r.shared.ctx.Err() == nil {
				i := taken.Add(1) - 1
				if i >= int64(len(queue)) {
					break
				}
				files[i] = read(ingester, queue[i])
			}
			if depth == InFull {
				ingester.measurer.helpOthers()
			}
		})
	}
	workers.Wait()
	logs := slices.Concat(files...)
	r.files = append(r.files, logs...)
	return logs
}

// Finish closes the compressors, and returns the logs of all rounds.
func (r *Reader) Finish() (Output, error) {
	r.shared.closeCompressors()
	if err := r.shared.ctx.Err(); err != nil {
		return Output{}, err
	}
	completeOriginals(r.files)
	return Output{Files: r.files, Latency: r.shared.latencies()}, nil
}
