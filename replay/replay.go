// Package replay is the engine: transcripts in, a Summary out.
//
// Run takes the files through five stages, each a package of its own. Only the first
// sees text. The others work on a few numbers per request and result, in an order
// that depends on the content alone, so the same transcripts always give the same
// Summary. docs/architecture.md has the picture.
package replay

import (
	"context"
	"sync"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/needed"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Run replays files. A file that cannot be read is counted, not an error.
func Run(ctx context.Context, files []sessions.Source, opts Options) (summary.Summary, Notes, error) {
	if err := opts.Check(); err != nil {
		return summary.Summary{}, Notes{}, err
	}
	opts = opts.withDefaults()

	addNames, readNames := opts.nameTable()
	logs, err := needed.Read(ctx, opts.forNeeded(files, addNames))
	if err != nil {
		return summary.Summary{}, Notes{}, err
	}
	latency := logs.Latency // Nothing else of a stage is kept once the next has run.
	toSettle := opts.forHistory(logs)
	filter := toSettle.Filter
	settled := history.Settle(toSettle)
	fingerprints := settled.Fingerprints()
	omitted := opts.priceUnplaced(settled.Unplaced(filter))
	priced := ledger.Price(opts.forLedger(settled))
	var savings profile.Savings
	var advice *plan.Plan
	if !opts.NoSavings && !opts.BillOnly && opts.Changed.IsZero() {
		replays := plan.New(opts.forPlan(priced))
		savings.Settings = replays.Settings()
		var work sync.WaitGroup
		if !opts.OnlySteps {
			work.Go(func() { savings.Backtest = ledger.Backtest(priced.WithoutBackground().Threads) })
			work.Go(func() { savings.Levers = replays.Levers() })
		}
		if opts.Plan {
			advice, savings.Plan = replays.Plan(profile.UnusedSchemas(priced, readNames), opts.Zone)
		} else {
			savings.Plan = replays.Steps()
		}
		work.Wait()
	}
	s := summary.Build(profile.Parts(opts.forSums(priced, savings)))
	s.Fingerprints = fingerprints
	s.Omitted = omitted

	notes := notesOf(priced, latency)
	notes.Plan = advice
	notes.View = profile.ViewOfLedger(opts.forViews(priced, s, readNames))
	if opts.Profile {
		notes.Profile = profile.Itemize(profile.ItemsInput{Ledger: priced, Names: readNames, Bill: s.Bill.Total, Zone: opts.Zone})
	}
	if opts.Subscription {
		notes.Limits = profile.FindLimits(opts.forLimits(priced, readNames))
	}
	if !opts.Changed.IsZero() {
		notes.Verification = plan.New(opts.forPlan(priced)).Verify(opts.Changed, opts.Zone)
	}
	return s, notes, nil
}

// priceUnplaced sizes what the filters had to leave out.
func (o *Options) priceUnplaced(unplaced history.Unplaced) summary.Omitted {
	spend := func(h history.History) summary.Spend {
		return profile.Spend(ledger.Price(ledger.Input{History: h, Prices: o.Prices, BillOnly: true}))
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
