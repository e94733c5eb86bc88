// Package levers replays a ledger's threads with a habit or a setting changed, request by
// request. It comes after the ledger, and package plan chooses among its replays. It holds
// no prose: the levers' words are in package report.
//
// The baseline is what was recorded, misses and all. A change moves a request's
// prompt and its cache read only by what the change itself does to them, so one
// that does nothing saves exactly nothing.
//
// A lever that removes text is replayed twice: as if the agent needed none of it, and with
// the rework of fetching some of it again. The plan rests on the second.
//
// A lever is a row of the table in table.go, and acts through the hooks that are listed
// there. One that removes text passes the new size through fetchAgain, and sets
// causesRework. One that changes whole contexts is also named in the summary's
// AffectsContexts. To be a step of the plan it needs a field in Setup, and a key in each
// agent's settings.
//
// A parameter is a field of summary.LeverSettings, with omitzero since older summaries lack it.
package levers

import (
	"cmp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// Input is a ledger, and the levers' parameters.
type Input struct {
	Ledger *ledger.Ledger
	// Prices has the newest model of each line.
	Prices *cost.Table
	// Lossless is set if the router drops no information.
	Lossless bool
	// Settings and Windows have their defaults where they are zero or empty.
	Settings summary.LeverSettings
	Windows  []int
	// Compressors is how many outside compressors the results were given to.
	Compressors int
	// Workers is how many replays may run at once. It is at least 1.
	Workers int
}

// Defaults returns the levers' default parameters, and the sizes at which compacting is tried.
func Defaults() (settings summary.LeverSettings, windows []int) {
	settings = summary.LeverSettings{OutputCap: 4000, StaleAfter: 20, ClearBatch: 40_000, SummaryTokens: 10_000, Pings: 4}
	return settings, []int{100_000, 150_000, 200_000, 300_000, 500_000}
}

// Parameters are the values with which the levers are replayed.
type Parameters struct {
	summary.LeverSettings
	// Windows are sorted, and each is there once.
	Windows []int
}

func parametersOf(in Input) Parameters {
	usual, windows := Defaults()
	if len(in.Windows) > 0 {
		windows = slices.Compact(slices.Sorted(slices.Values(in.Windows)))
	}
	return Parameters{Windows: windows, LeverSettings: summary.LeverSettings{
		OutputCap:     cmp.Or(in.Settings.OutputCap, usual.OutputCap),
		StaleAfter:    cmp.Or(in.Settings.StaleAfter, usual.StaleAfter),
		ClearBatch:    cmp.Or(in.Settings.ClearBatch, usual.ClearBatch),
		SummaryTokens: cmp.Or(in.Settings.SummaryTokens, usual.SummaryTokens),
		Pings:         cmp.Or(in.Settings.Pings, usual.Pings),
	}}
}

// A Setup is several changes at once. It is replayed as the client would really behave, and
// with rework. The zero value leaves everything as it was recorded.
type Setup struct {
	// Terms each give a request's model and tier, from what those before them have made of it.
	Terms []Terms
	// Lifetimes are the cache's.
	Lifetimes Lifetimes
	// Window is the size at which a context is compacted.
	Window int
	// WindowOf, if set, is given Window and returns the size that holds for one request of a
	// recorded thread, or zero for none.
	WindowOf func(t *ledger.Thread, r *ledger.Request, window int) int
	// Capped caps shell output at Parameters.OutputCap.
	Capped bool
	Hook   Hook
	// Trims each return something to take off a context's start-up prompt.
	Trims []func(first *ledger.Request) Trim
	// Habits are levers that are replayed as they are on their own.
	Habits []summary.Lever
}

// Terms returns those on which a thread's request is billed, given what they would be.
type Terms func(*ledger.Thread, ledger.Substitute) ledger.Substitute

// Lifetimes has a cache lifetime for each kind of thread. Zero leaves the recorded one.
type Lifetimes [summary.Subagent + 1]time.Duration

// Hook is how our hook is set up.
type Hook uint8

// The hook is absent, loses nothing, or also cuts.
const (
	NoHook Hook = iota
	LosslessHook
	CuttingHook
)

// Spending returns what some threads would have cost with a setup.
func (r *Runner) Spending(threads []*ledger.Thread, s Setup) Outcome {
	return r.spending(r.trialOf(threads, s))
}

func (r *Runner) trialOf(threads []*ledger.Thread, s Setup) trial {
	var choices []choice
	if s.WindowOf != nil {
		choices = append(choices, compactEachAt(s.Window, s.WindowOf))
	} else if s.Window > 0 {
		choices = append(choices, compactAt(s.Window))
	}
	if s.Capped {
		choices = append(choices, choice{summary.OutputCap, capShellOutput})
	}
	switch s.Hook {
	case LosslessHook:
		choices = append(choices, choice{summary.Compress, useLosslessHook})
	case CuttingHook:
		choices = append(choices, choice{summary.Compress, useCuttingHook})
	}
	for _, trim := range s.Trims {
		choices = append(choices, trimBy(trim))
	}
	for _, habit := range s.Habits {
		choices = append(choices, choice{habit, r.levers[r.placeOf(habit)].replay})
	}
	return trial{threads: threads, terms: s.Terms, lifetimes: s.Lifetimes, choices: choices, withRework: true}
}
