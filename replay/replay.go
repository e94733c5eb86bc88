// Package replay is the engine: transcripts in, a ledger out.
//
// Run takes the transcripts through three stages, each a package of its own: record, history
// and ledger. Only the first sees text. The others work on a few numbers per request and
// result, in an order that depends on the content alone, so the same transcripts always give
// the same ledger. Run knows no report: its caller asks packages profile and plan for the
// figures that it wants. docs/development.md has the picture.
package replay

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/internal/store"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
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
	// Agent, if set, leaves out the other agents' transcripts, as if they were not there.
	Agent agents.ID
	// Projects keeps the sessions whose folder holds one of these, in any case.
	Projects []string
	// Sessions keeps those with one of these ids, or else with an id that starts so.
	Sessions []string
	// Limit, if above zero, keeps that many sessions: the last to be active.
	Limit int

	Tokenizer summary.Tokenizer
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
	Compressors []compressor.Compressor

	// Store, if set, spares reading what has not changed, and adds what is gone. See OpenStore.
	Store      *store.Store
	StoreScope store.Scope
	// Readings, if set, adds what status lines have kept of the sources' accounts. See OpenReadings.
	Readings *store.Readings
	// Describe, if set, is given the sources of all the records before those are settled, and
	// may set what only their paths tell, such as the Account.
	Describe func([]*sessions.SourceInfo)
	// Progress, if set, is told of stored bytes as they are read, from several goroutines.
	Progress func(bytes int)
	// Jobs is how many workers read files and replay levers; zero means one per
	// processor, up to 16.
	Jobs int
}

// The limits on workers, by default and on request, bound the open files and the buffers.
const defaultMaxJobs, maxJobs = 16, 64

func (o Options) withDefaults() Options {
	if o.Jobs <= 0 {
		o.Jobs = min(runtime.GOMAXPROCS(0), defaultMaxJobs)
	}
	o.Jobs = min(o.Jobs, maxJobs)
	o.Names = o.Names || len(o.Compressors) > 0
	o.Prices = cmp.Or(o.Prices, cost.Builtin())
	return o
}

// reading returns how the sources are to be read.
func (o Options) reading() record.Input {
	return record.Input{
		Tokenizer:        o.Tokenizer,
		UsageOnly:        o.BillOnly,
		Lossless:         o.Lossless,
		TrackIdentifiers: o.Names,
		Compressors:      o.Compressors,
		Progress:         o.Progress,
		Workers:          o.Jobs,
	}
}

func (o Options) filter() history.Filter {
	return history.Filter{Since: o.Since, Until: o.Until, Projects: o.Projects, Sessions: o.Sessions, Limit: o.Limit}
}

// Run replays files. A transcript that cannot be read is counted, and such an export is an error.
func Run(ctx context.Context, files []sessions.Source, opts Options) (*ledger.Ledger, error) {
	opts = opts.withDefaults()
	records, err := read(ctx, files, opts)
	if err != nil {
		return nil, err
	}
	withoutText := leaveOutGone(&records, opts)
	// Each stage's value is used for the last time by the next stage, which frees its memory.
	origin := ledger.Origin{
		Prices:      opts.Prices,
		Tokenizer:   opts.Tokenizer,
		Lossless:    opts.Lossless,
		Identifiers: opts.Names,
		Compressors: len(opts.Compressors),
		Latency:     records.Latency,
		Workers:     opts.Jobs,
		Filters: summary.Filters{
			Date:    !opts.Since.IsZero() || !opts.Until.IsZero(),
			Agent:   opts.Agent != 0,
			Project: len(opts.Projects) > 0,
			Session: len(opts.Sessions) > 0,
			Limit:   opts.Limit > 0,
		},
	}
	filter := opts.filter()
	kept := keptReadings(records.Files, opts)
	settled := history.Settle(history.Input{Files: records.Files, Agent: opts.Agent, Filter: filter})
	settled.Add(kept, filter)
	origin.Names = settled.Names
	origin.Fingerprints = settled.Fingerprints()
	origin.Omitted = priceUnplaced(settled.Unplaced(filter), opts.Prices)
	origin.Omitted.RequestsWithoutText = withoutText.Requests
	origin.Omitted.WithoutText = withoutText.Cost

	l := ledger.Price(ledger.Input{
		History:  settled,
		Prices:   opts.Prices,
		WhatIf:   opts.WhatIf,
		Unscaled: opts.Unscaled,
		BillOnly: opts.BillOnly,
	})
	l.Origin = origin
	return l, nil
}

// read returns the records of the files, and the stored ones that belong with them.
func read(ctx context.Context, files []sessions.Source, opts Options) (record.Output, error) {
	exported, files, err := readExports(ctx, files, opts)
	if err != nil {
		return record.Output{}, err
	}
	in := opts.reading()
	in.Files = files
	var records record.Output
	if opts.Store == nil {
		records, err = record.Read(ctx, in)
	} else {
		records, err = opts.Store.Read(ctx, in, opts.StoreScope)
	}
	records.Files = append(records.Files, exported...)
	describe(records.Files, opts)
	return records, err
}

// priceUnplaced sizes what the filters had to leave out.
func priceUnplaced(unplaced history.Unplaced, prices *cost.Table) summary.Omitted {
	spend := func(h history.History) summary.Spend {
		return profile.Spend(ledger.Price(ledger.Input{History: h, Prices: prices, BillOnly: true}))
	}
	undated, withoutProject := spend(unplaced.Undated), spend(unplaced.WithoutProject)
	return summary.Omitted{
		UndatedRequests:        undated.Requests,
		Undated:                undated.Bill.Total,
		UndatedResults:         unplaced.UndatedResults,
		RequestsWithoutProject: withoutProject.Requests,
		WithoutProject:         withoutProject.Bill.Total,
	}
}

// Result holds a ledger. It lets a command, which may not import the ledger's package, hand
// one from function to function.
type Result struct{ Ledger *ledger.Ledger }
