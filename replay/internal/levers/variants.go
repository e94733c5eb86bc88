package levers

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/internal/ledger"
)

// A Variant is the fields of a Setup of which a plan tries every combination.
type Variant struct {
	Lifetimes Lifetimes
	Window    int
	Capped    bool
}

// limit returns the largest prompt that is not compacted.
func (v Variant) limit() int { return cmp.Or(v.Window, math.MaxInt) }

// SpendingOfEach returns the dollars that Spending gives for each variant of a setup, to the
// last bit, and in much less time. The setup must have no Habits.
//
// It reprices each thread once for all the variants. And if a thread's prompts fit one window, it
// costs the same with every larger one, so those only repeat its charges.
func (r *Runner) SpendingOfEach(threads []*ledger.Thread, s Setup, variants []Variant) map[Variant]Outcome {
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	repricer := newReplayer(r, r.trialOf(threads, s)).newRepricer()
	defer repricer.Release()

	var charges []charge
	replayers := map[Variant]*replayer{}
	for _, v := range variants {
		s.Lifetimes, s.Window, s.Capped = v.Lifetimes, v.Window, v.Capped
		replayers[v] = newReplayer(r, r.trialOf(threads, s))
		replayers[v].charges = &charges
	}
	series := seriesOfWindows(variants)
	for _, t := range threads {
		repriced := repricer.Reprice(t)
		for _, byWindow := range series {
			fits := false
			for _, v := range byWindow {
				p := replayers[v]
				if fits {
					for _, c := range charges {
						p.spent.add(t.Kind, c)
					}
					continue
				}
				charges = charges[:0]
				p.replayThread(t, repriced)
				fits = p.largestPrompt <= float64(v.limit())
			}
		}
	}

	outcomes := map[Variant]Outcome{}
	for v, p := range replayers {
		outcomes[v] = Outcome{dollars: p.spent.dollars, bySession: p.spent.bySession}
	}
	return outcomes
}

// seriesOfWindows groups the variants that differ only in their window, the smallest first.
func seriesOfWindows(variants []Variant) map[Variant][]Variant {
	series := map[Variant][]Variant{}
	for _, v := range slices.SortedFunc(slices.Values(variants), func(a, b Variant) int { return cmp.Compare(a.limit(), b.limit()) }) {
		others := Variant{Lifetimes: v.Lifetimes, Capped: v.Capped}
		if !slices.Contains(series[others], v) {
			series[others] = append(series[others], v)
		}
	}
	return series
}
