package levers

import (
	"cmp"
	"slices"

	"session-replay/replay/summary"
)

// candidate is a lever that the combination may take, in some kinds of thread.
type candidate struct {
	choice
	in         summary.Threads
	savedAlone float64
	// afterRework, if set, takes the place of the change in the replay with rework.
	afterRework change
}

// combine replays together the levers that pay before rework. It takes only those that come
// before it in package summary: the later ones change the model, or are ceilings.
//
// It goes through the candidates that pay on their own, the best first, and keeps
// each that still adds to the saving. Two can cure the same miss, and the second is
// then only a cost.
func combine(r *Runner, all []candidate) summary.LeverResult {
	waiting := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.savedAlone <= 0 || c.key > summary.Combined })
	slices.SortStableFunc(waiting, func(a, b candidate) int { return cmp.Compare(b.savedAlone, a.savedAlone) })

	var kept, keptAfterRework []choice
	var best Outcome
	includes := map[summary.Lever]summary.Threads{}
	for len(waiting) > 0 {
		for _, o := range tryInTurn(r, kept, waiting) {
			c := waiting[0]
			waiting = waiting[1:]
			if o.Total() <= best.Total() {
				break // The later outcomes have this candidate in them.
			}
			kept = append(kept, c.choice)
			if c.afterRework != nil {
				c.change = c.afterRework
			}
			if !c.key.IsPrice() {
				keptAfterRework = append(keptAfterRework, c.choice)
			}
			best = o
			includes[c.key] = summary.Threads{
				Main:      includes[c.key].Main || c.in.Main,
				Subagents: includes[c.key].Subagents || c.in.Subagents,
			}
		}
	}
	figures := r.figures(saving{
		before: func() Outcome { return best },
		after:  r.startTrial(trial{threads: r.Ledger.Threads, choices: keptAfterRework, withRework: true}),
	})
	figures.Affected = 0 // Results and contexts cannot be added.
	figures.Redo = 0
	return summary.LeverResult{Saving: figures, Includes: includes}
}

// tryInTurn adds the next candidates to those that are kept, each on top of the one
// before. Most are kept, so it tries as many at once as there are workers.
func tryInTurn(r *Runner, kept []choice, waiting []candidate) []Outcome {
	choices := slices.Clone(kept)
	var started []func() Outcome
	for _, c := range waiting[:min(len(waiting), cap(r.workers))] {
		choices = append(choices, c.choice)
		started = append(started, r.start(choices...))
	}
	var outcomes []Outcome
	for _, wait := range started {
		outcomes = append(outcomes, wait())
	}
	return outcomes
}
