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
	"runtime"
	"slices"
	"sync"
	"time"

	"session-replay/cost"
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
	// Jobs is how many workers read files and measure results; zero means one per
	// processor, up to 16.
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
	opts.Jobs = min(cmp.Or(max(opts.Jobs, 0), min(runtime.GOMAXPROCS(0), usualJobs)), maxJobs)
	read, latency, err := readAll(ctx, files, &opts)
	if err != nil {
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

	counted := sync.OnceValue(func() *counts { return countResults(traces) })
	if !opts.BillOnly && opts.Jobs > 1 {
		go counted()
	}
	models := newModels(cmp.Or(opts.Prices, cost.Builtin()), opts.Unscaled)
	if len(opts.Sessions) > 0 { // its figures are then those of its row among all
		models.fit(traces, selection{})
	} else {
		models.fit(traces, chosen)
	}
	ledger := newLedger(models, opts, chosen)
	notes := Notes{Matched: chosen.matched, Undated: chosen.undated, Unpriced: ledger.unpriced, Latency: latency}
	noteFiles(read, chosen, &ledger.out, &notes)
	for _, t := range traces {
		ledger.addRequests(t)
	}
	if !opts.BillOnly {
		ledger.addResults(traces, counted())
	}
	summary := ledger.summary()
	if !opts.BillOnly {
		ledger.advise(&summary, opts)
	}
	if notes.View, notes.Newest = ledger.groups.view(summary), ledger.newest.time(); summary.Sessions == 1 {
		notes.View.Course = ledger.course.course(ledger.threads)
	}
	return summary, notes, nil
}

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
