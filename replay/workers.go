package replay

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
)

// readAll reads the largest files first, so that the workers finish together.
func readAll(ctx context.Context, files []sessions.File, opts *Options) ([]*file, []Latency, error) {
	w := &workshop{
		ctx: ctx, opts: opts, memo: memo{known: map[memoKey]*sizes{}},
		trials: trialMemo{turns: make([]sync.Mutex, len(opts.Compressors)), outcomes: map[trialKey]*outcome{}},
	}
	var err error
	if w.newCounter, err = tokens.Open(opts.Tokenizer.String()); err != nil {
		w.closeCompressors()
		return nil, nil, err
	}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b sessions.File) int { return cmp.Compare(b.Size, a.Size) })
	read := make([]*file, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	w.crew.start(opts.Jobs)
	for range opts.Jobs {
		workers.Go(func() {
			t := tracer{meter: meter{workshop: w}, calls: newCallLog(), usual: usual{}}
			if opts.BillOnly {
				t.reader.Detail = sessions.UsageOnly
			} else if opts.Names {
				t.reader.Detail = sessions.AllText
			}
			for i := next.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				read[i] = t.read(watched(ctx, files[i], opts.Progress))
			}
			t.meter.help()
		})
	}
	workers.Wait()
	w.closeCompressors()
	return read, w.latencies(), ctx.Err()
}

// watched makes a file end early once ctx is done, and reports its first reading.
func watched(ctx context.Context, f sessions.File, progress func(int)) sessions.File {
	open := f.Open
	f.Open = func() (io.ReadCloser, error) {
		file, err := open()
		reader := watchedReader{ctx, file, progress}
		progress = nil
		return reader, err
	}
	return f
}

type watchedReader struct {
	ctx context.Context
	io.ReadCloser
	progress func(int)
}

func (r watchedReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.ReadCloser.Read(p)
	if r.progress != nil {
		r.progress(n)
	}
	return n, err
}

// The limits on workers, by default and on request, bound the open files and the buffers.
const usualJobs, maxJobs = 16, 64
