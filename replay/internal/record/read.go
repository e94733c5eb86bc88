package record

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"session-replay/replay/compressor"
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
	// Made, if set, is given each record as soon as it is made, from several goroutines, and
	// may change it. It is not called once the context is done.
	Made func(*Encoded)
	// Workers is at least 1.
	Workers int
}

// Measuring returns that of the records that Read makes.
func (in *Input) Measuring() Measuring {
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
	// Latency has an entry for the router and then for each compressor, if identifiers
	// were tracked in any result.
	Latency []compressor.Latency
}

// Encoded is a record as bytes, with what one run knows of its source. Records wait in this
// form, which takes a fifth of the memory and gives the garbage collector nothing to do.
type Encoded struct {
	Bytes []byte
	// Digest is that of the first transcript, or zero. It only says in which order to decode.
	Digest uint64
	// Thread stands for the first thread that has entries, and mostly stays the same when its
	// transcript grows or moves. It is zero if there is none.
	Thread uint64
	Source *sessions.SourceInfo
	// Err is why reading stopped before the end, if it did.
	Err error
	// IsGone is set on a stored record whose source was deleted, or has lost requests since.
	IsGone bool
	Export ExportKind
}

// ExportKind says whether a record comes from an export. The earlier kinds say more of a session.
type ExportKind uint8

// The kinds of export.
const (
	NoExport ExportKind = iota
	ExportWithNames
	ExportWithoutNames
)

func newEncoded(r *Record, source *sessions.SourceInfo, readErr error) Encoded {
	encoded := Encoded{Source: source, Thread: firstThread(r)}
	if len(r.Transcripts) > 0 {
		encoded.Digest = r.Transcripts[0].Digest
	}
	data, err := Encode(r)
	encoded.Bytes = data
	encoded.Err = cmp.Or(readErr, err)
	return encoded
}

func firstThread(r *Record) uint64 {
	for _, t := range r.Transcripts {
		for _, thread := range t.Threads {
			if len(thread.Entries) > 0 {
				session := thread.Entries[len(thread.Entries)-1].Session.Value()
				return sessions.IDOf(session+"/"+thread.Name+"/"+t.Lineage.Thread).Short() | 1
			}
		}
	}
	return 0
}

// Read makes a record of each source. One that cannot be read is not an error: its Err says
// why. The compressors are closed in any case.
func Read(ctx context.Context, in Input) (Output, error) {
	shared, err := newSharedState(ctx, &in)
	if err != nil {
		return Output{}, err
	}
	files := shared.readAll()
	shared.closeCompressors(files)
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	return Output{Files: files, Latency: shared.latencies()}, nil
}

func (s *sharedState) readAll() []Encoded {
	ctx, in := s.ctx, s.in
	// The largest go first, so that the workers finish together.
	queue := slices.SortedStableFunc(slices.Values(in.Files), func(a, b sessions.Source) int {
		return cmp.Compare(b.Info().Size, a.Info().Size)
	})
	if len(queue) == 0 {
		return nil
	}
	files := make([]Encoded, len(queue))
	s.overflow.start(in.Workers)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range in.Workers {
		workers.Go(func() {
			worker := newBuilder(&measurer{sharedState: s})
			for i := taken.Add(1) - 1; i < int64(len(queue)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				made, err := worker.read(ctx, queue[i], in.Measuring(), in.Progress)
				files[i] = newEncoded(made, queue[i].Info(), err)
				if in.Made != nil && ctx.Err() == nil {
					in.Made(&files[i])
				}
			}
			if !in.UsageOnly {
				worker.measurer.helpOthers()
			}
		})
	}
	workers.Wait()
	return files
}

// InBytes makes a record in which each byte of a result counts as a token, and nothing is
// compressed or compared. That is quick, and loads no vocabulary. The record has as much of
// the source as could be read.
func InBytes(ctx context.Context, source sessions.Source) *Record {
	r, _ := newBuilder(nil).read(ctx, source, Measuring{Tokenizer: "bytes"}, nil)
	return r
}
