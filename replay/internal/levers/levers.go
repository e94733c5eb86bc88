// Package levers is the fourth stage of a replay. It replays the ledger's threads
// with one habit or setting changed, request by request.
//
// The baseline is what was recorded, misses and all. A change moves a request's
// prompt and its cache read only by what the change itself does to them, so one
// that does nothing saves exactly nothing.
//
// A lever that removes text is replayed twice: as if the agent needed none of it, and with
// the rework of fetching some of it again. The plan rests on the second.
//
// A lever is one file, with its key, its wording, its parameters and its replay, and
// one row of the table. Flags and reports follow from that table.
//
// A lever acts through the hooks in hooks.go. This one would halve each file view:
//
//	var halveReads = lever{
//		key:      summary.HalveReads,
//		title:    "Read less",
//		describe: func(wording) string { return "Read half as much of each file." },
//		replay: func(*replayer) hooks {
//			return hooks{cutResult: func(result *ledger.Result, size float64) float64 {
//				if result.IsFileView() {
//					return size / 2
//				}
//				return size
//			}}
//		},
//	}
//
// A lever that removes text passes the new size through fetchAgain, and sets causesRework.
// One that changes whole contexts is also named in the summary's AffectsContexts. To be a
// step of the plan it needs a field in setup, and a key for each client in package clients.
//
// A parameter is an entry in the lever's parameters, as in output_cap.go. Summaries store
// it, so it is also a field of summary.LeverSettings, with omitzero since older ones lack it.
package levers

import (
	"sync"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Input is a ledger and the levers' parameters.
type Input struct {
	Ledger *ledger.Ledger
	// Prices has the newest model of each line.
	Prices *cost.Table
	// Lossless is set if the router drops no information.
	Lossless bool
	// ByProject is set if a filter has chosen projects.
	ByProject bool
	// NoHook keeps the hook out of the plan.
	NoHook bool
	// OnlySteps asks for the plan alone, without Output.Results and Output.Backtest.
	OnlySteps bool
	// Advice, if set, asks for Output.Advice.
	Advice *AdviceInput
	// Settings and Windows have their defaults where they are zero or empty.
	Settings summary.LeverSettings
	Windows  []int
	// Compressors is how many outside compressors the results were given to.
	Compressors int
	// Workers is how many replays may run at once. It is at least 1.
	Workers int
}

// Output is what each lever would have saved, without the ratios that package summary
// derives. It is empty for a ledger that is BillOnly.
type Output struct {
	Results  map[summary.Lever]summary.LeverResult
	Settings summary.LeverSettings
	// Backtest says how well the cache, on which some levers rest, is understood.
	Backtest map[agents.ID]summary.Backtest
	// Plan has the steps. Advice has them too, with the options and the habits.
	Plan   *summary.Plan
	Advice *plan.Plan
}

// Replay tries every lever, and makes the plan.
func Replay(in Input) Output {
	if in.Ledger.BillOnly {
		return Output{}
	}
	r := newRunner(in, table)
	if in.OnlySteps {
		plan, advice := makePlan(r, in)
		return Output{Settings: r.settings.LeverSettings, Plan: plan, Advice: advice}
	}
	out := Output{Settings: r.settings.LeverSettings, Results: map[summary.Lever]summary.LeverResult{}}

	var work sync.WaitGroup
	work.Go(func() {
		r.withWorker(func() { out.Backtest = ledger.Backtest(r.ledger.Threads) })
	})
	work.Go(func() { out.Plan, out.Advice = makePlan(r, in) })
	measurements := make([]measurement, len(table))
	for i, l := range table {
		work.Go(func() { measurements[i] = l.measureAlone(r) })
	}
	work.Wait()

	var candidates []candidate
	for i, l := range table {
		out.Results[l.key] = measurements[i].result
		candidates = append(candidates, measurements[i].candidates...)
	}
	out.Results[summary.Combined] = combine(r, candidates)
	return out
}
