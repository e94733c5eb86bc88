// Package replay is the engine: transcripts in, a Summary out.
//
// It works in two stages. Files are read in parallel, and each distinct tool
// result is compressed and counted while its text is at hand. What goes on is a
// few numbers per request and result. Ownership is then settled across files,
// the token scales are fitted, and everything is priced in an order that depends
// on the content alone, so the same transcripts always give the same Summary.
package replay

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
)

// Options adjust a replay. The zero value replays everything at built-in prices.
type Options struct {
	// Prices is the built-in table if nil.
	Prices *cost.Table
	// WhatIf lists the models to price the same requests at.
	WhatIf []*cost.Model

	// Since and Until keep what happened at or after the one and before the
	// other. A zero time is no limit.
	Since, Until time.Time
	// Projects keeps the sessions whose folder holds one of these, in any case.
	Projects []string
	// Sessions keeps those with one of these ids, or else with an id that starts so.
	Sessions []string
	// Limit, if above zero, keeps that many sessions: the last to be active.
	Limit int

	Tokenizer Tokenizer
	// Unscaled takes a counted token for a billed one.
	Unscaled bool
	// BillOnly leaves tool results untouched.
	BillOnly bool
	// Lossless keeps the router to rewrites that drop no information.
	Lossless bool
	// Names measures how many of the names that the agent went on to use survive
	// compression. Compressors implies it.
	Names bool
	// Compressors are replayed beside the router. They receive transcript text.
	Compressors []Compressor
	// Levers and Windows, the prompt sizes at which compacting is tried, default
	// to those of DefaultLevers.
	Levers  LeverSettings
	Windows []int

	// By is what Notes.View is grouped by, with days in Zone, or in UTC if that is nil.
	By   Key
	Zone *time.Location
	// Progress, if set, is told of stored bytes as they are read, from several goroutines.
	Progress func(bytes int)
	// Jobs is how many files are read at once; zero means one per processor.
	Jobs int
}

// Notes is what a user may want to know of a replay and must not publish: it
// holds paths and model ids.
type Notes struct {
	// View is by model where BillOnly leaves no categories.
	View View
	// Newest is the time of the last request.
	Newest time.Time
	// Transcripts counts the files that either agent wrote. OtherFiles lists the
	// readable rest.
	Transcripts int
	OtherFiles  []string
	// Matched counts the sessions that Options.Projects and Options.Sessions left.
	Matched int
	// Undated counts the requests and results that a date filter had to leave out.
	Undated int
	// Faults lists the files that were not read whole, by path.
	Faults []Fault
	// Unpriced counts requests by model id, for the models that have no price.
	Unpriced map[string]int64
	// Latency has an entry for the router and then for each compressor, unless no
	// result was touched.
	Latency []Latency
}

// Fault is what went wrong in one file.
type Fault struct {
	Path string
	// Err is why reading stopped, if it did. It holds nothing of the content.
	Err error
	// Lines counts the skipped lines, and FirstLine is the number of the first.
	Lines, FirstLine int
}

// Run replays files. A file that cannot be read is counted, not an error.
func Run(ctx context.Context, files []sessions.File, opts Options) (Summary, Notes, error) {
	opts.Names = opts.Names || len(opts.Compressors) > 0
	opts.Jobs = min(cmp.Or(max(opts.Jobs, 0), runtime.GOMAXPROCS(0)), maxJobs)
	memo := newMemo(opts)
	read, err := readAll(ctx, files, opts, memo)
	if memo.closeCompressors(); err != nil {
		return Summary{}, Notes{}, err
	}
	read = withoutCopies(read)
	var traces []*trace
	for _, f := range read {
		traces = append(traces, f.traces...)
	}
	linkRollouts(read)
	settleOwners(traces)
	attachCompactionCalls(traces)
	chosen := choose(traces, opts)

	models := newModels(cmp.Or(opts.Prices, cost.Builtin()), opts.Unscaled)
	models.fit(traces, chosen)
	ledger := newLedger(models, opts, chosen)
	for _, t := range traces {
		ledger.addRequests(t)
	}
	if !opts.BillOnly {
		ledger.addResults(traces)
	}
	summary := ledger.summary()
	if !opts.BillOnly {
		advise(&summary, ledger.threads, ledger.sideCalls, opts)
	}
	notes := Notes{Matched: chosen.matched, Undated: chosen.undated, Unpriced: ledger.unpriced, Latency: memo.latencies()}
	if notes.View, notes.Newest = ledger.groups.view(summary), ledger.newest; summary.Sessions == 1 {
		notes.View.Course = ledger.course.course(ledger.threads)
	}
	noteFiles(read, chosen, &summary, &notes)
	return summary, notes, nil
}

// readAll reads the largest files first, so that the workers finish together.
func readAll(ctx context.Context, files []sessions.File, opts Options, memo *memo) ([]*file, error) {
	newCounter, err := tokens.Open(opts.Tokenizer.String())
	if err != nil {
		return nil, err
	}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b sessions.File) int { return cmp.Compare(b.Size, a.Size) })
	read := make([]*file, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(opts.Jobs, len(files)) {
		workers.Go(func() {
			var reader sessions.Reader
			if opts.BillOnly {
				reader.Detail = sessions.UsageOnly
			} else if opts.Names {
				reader.Detail = sessions.AllText
			}
			meter := meter{ctx: ctx, memo: memo, newCounter: newCounter}
			for i := next.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				read[i] = readFile(&reader, &meter, watched(ctx, files[i], opts.Progress))
			}
		})
	}
	workers.Wait()
	return read, ctx.Err()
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

// maxJobs bounds the open files and the buffers.
const maxJobs = 64

// withoutCopies sorts files by their content, and keeps one of each.
func withoutCopies(files []*file) []*file {
	// Of equal files, a whole one goes first, then one that a revert has named.
	rank := func(f *file) int { return 2*toInt(f.err != nil) + toInt(f.Lineage.Rollout == f.Lineage.Thread) }
	slices.SortFunc(files, func(a, b *file) int {
		return cmp.Or(cmp.Compare(a.Digest, b.Digest), cmp.Compare(rank(a), rank(b)), cmp.Compare(a.path, b.path))
	})
	return slices.CompactFunc(files, func(a, b *file) bool { return a.Digest == b.Digest && a.Digest != 0 })
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

func noteFiles(files []*file, chosen selection, summary *Summary, notes *Notes) {
	for _, f := range files {
		if f.Agent != 0 {
			notes.Transcripts++
		} else if f.err == nil {
			notes.OtherFiles = append(notes.OtherFiles, f.path)
		}
		if f.err == nil && f.SkippedLines == 0 || !chosen.touches(f) {
			continue
		}
		summary.Skipped.Lines += int64(f.SkippedLines)
		summary.Skipped.Files += int64(toInt(f.err != nil))
		notes.Faults = append(notes.Faults, Fault{f.path, f.err, f.SkippedLines, f.FirstSkipped})
	}
	slices.Sort(notes.OtherFiles)
	slices.SortFunc(notes.Faults, func(a, b Fault) int { return cmp.Compare(a.Path, b.Path) })
}
