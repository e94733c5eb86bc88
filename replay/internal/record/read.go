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

// Input is the sources to read, and how to measure their tool results.
type Input struct {
	Files []sessions.Source
	// UsageOnly and Lossless are as in Measuring.
	UsageOnly, Lossless bool
	Tokenizer           summary.Tokenizer
	// TrackIdentifiers gives each result a Comparison. Compressors need it.
	TrackIdentifiers bool
	Compressors      []compressor.Compressor
	// Progress, if set, is told of stored bytes as they are read, from several goroutines.
	Progress func(bytes int)
	// Workers is at least 1.
	Workers int
}

func (in *Input) measuring() Measuring {
	if in.UsageOnly {
		return Measuring{UsageOnly: true}
	}
	m := Measuring{Tokenizer: in.Tokenizer.String(), Lossless: in.Lossless}
	if in.TrackIdentifiers {
		m.Runs = 1 + len(in.Compressors)
	}
	return m
}

// Output is the records of the sources, in no particular order.
type Output struct {
	Files []Encoded
	// Latency has an entry for the router and then for each compressor, unless no
	// result was touched.
	Latency []compressor.Latency
}

// Encoded is a record as bytes, with what one run knows of its source. Records wait in this
// form, which takes a fifth of the memory and gives the garbage collector nothing to do.
type Encoded struct {
	Bytes []byte
	// Digest is that of the first transcript, or zero. It only says in which order to decode.
	Digest uint64
	// Path and Account are as in sessions.SourceInfo.
	Path, Account string
	// Err is why reading stopped before the end, if it did.
	Err error
	// IsBackground is set if nothing of the source is to be counted. It is only there for
	// what it says of the others.
	IsBackground bool
}

func newEncoded(r *Record, source *sessions.SourceInfo, readErr error) Encoded {
	data, err := Encode(r)
	encoded := Encoded{Bytes: data, Path: source.Path, Account: source.Account, Err: cmp.Or(readErr, err)}
	if len(r.Transcripts) > 0 {
		encoded.Digest = r.Transcripts[0].Digest
	}
	return encoded
}

// Read makes a record of each source. One that cannot be read is not an error: its Err says
// why. The compressors are closed in any case.
func Read(ctx context.Context, in Input) (Output, error) {
	r, err := NewReader(ctx, in)
	if err != nil {
		return Output{}, err
	}
	return r.Finish(r.Read(Round{Files: in.Files, Progress: in.Progress}))
}

// InBytes makes a record in which each byte of a result counts as a token, and nothing is
// compressed or compared. That is quick, and loads no vocabulary. The record has as much of
// the source as could be read.
func InBytes(ctx context.Context, source sessions.Source) *Record {
	r, _ := newBuilder(nil).read(ctx, source, Measuring{Tokenizer: "bytes"}, nil)
	return r
}

// Reader reads sources in several rounds, so that one round can decide what the next needs.
type Reader struct {
	shared  *sharedState
	workers []*builder
}

// NewReader returns a reader that has read nothing. Unless it fails, Finish must be called.
func NewReader(ctx context.Context, in Input) (*Reader, error) {
	r := &Reader{shared: newSharedState(ctx, &in)}
	newCounter, err := tokens.Open(in.Tokenizer.String())
	if err != nil {
		r.shared.closeCompressors(nil)
		return nil, err
	}
	r.shared.newCounter = newCounter
	for range in.Workers {
		r.workers = append(r.workers, newBuilder(&measurer{sharedState: r.shared}))
	}
	return r, nil
}

// Round is some sources that are read together.
type Round struct {
	Files []sessions.Source
	// UsageOnly asks for records of usage alone, even if the Input does not.
	UsageOnly bool
	// Skip, if set, is asked of each source, from several goroutines, whether to leave it out.
	Skip func(sessions.Source) bool
	// Progress is as in Input.
	Progress func(bytes int)
}

// Read returns the records of one round.
func (r *Reader) Read(round Round) []Encoded {
	ctx, in := r.shared.ctx, *r.shared.in
	in.UsageOnly = in.UsageOnly || round.UsageOnly
	// The largest go first, so that the workers finish together.
	queue := slices.SortedStableFunc(slices.Values(round.Files), func(a, b sessions.Source) int {
		return cmp.Compare(b.Info().Size, a.Info().Size)
	})
	files := make([][]Encoded, len(r.workers))
	r.shared.overflow.start(len(r.workers))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for w, worker := range r.workers {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(queue)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				if source := queue[i]; round.Skip == nil || !round.Skip(source) {
					made, err := worker.read(ctx, source, in.measuring(), round.Progress)
					files[w] = append(files[w], newEncoded(made, source.Info(), err))
				}
			}
			if !in.UsageOnly && len(queue) > 0 {
				worker.measurer.helpOthers()
			}
		})
	}
	workers.Wait()
	return slices.Concat(files...)
}

// Finish closes the compressors, and returns the records of all rounds as the output.
func (r *Reader) Finish(files []Encoded) (Output, error) {
	r.shared.closeCompressors(files)
	if err := r.shared.ctx.Err(); err != nil {
		return Output{}, err
	}
	return Output{Files: files, Latency: r.shared.latencies()}, nil
}
