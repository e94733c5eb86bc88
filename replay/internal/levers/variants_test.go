package levers_test

import (
	"testing"
	"time"

	"session-replay/replay/demo"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func TestVariantsTogetherCostWhatEachDoesAlone(t *testing.T) {
	t.Parallel()
	l := Ledger(t, append(demo.Tour(), Tangled()...), Defaults)
	r := levers.NewRunner(levers.Input{Ledger: l, Prices: l.Prices, Settings: SmallLevers().Levers, Workers: 1})
	newest := func(_ *ledger.Thread, s ledger.Substitute) ledger.Substitute {
		s.Price = r.Lines.Newest(s.Price)
		return s
	}
	var variants []levers.Variant
	for _, window := range []int{100_000, 0, 2000, 30_000, 2000, 5_000_000} {
		for _, lifetimes := range []levers.Lifetimes{{}, {time.Hour, 5 * time.Minute}} {
			variants = append(variants, levers.Variant{Lifetimes: lifetimes, Window: window})
			variants = append(variants, levers.Variant{Lifetimes: lifetimes, Window: window, Capped: true})
		}
	}
	totals := map[float64]bool{}
	for _, s := range []levers.Setup{{}, {Terms: []levers.Terms{newest}, Hook: levers.CuttingHook}} {
		together := r.SpendingOfEach(l.Threads, s, variants)
		for _, v := range variants {
			s.Lifetimes, s.Window, s.Capped = v.Lifetimes, v.Window, v.Capped
			alone := r.Spending(l.Threads, s)
			totals[alone.Total()] = true
			// Plus keeps nothing but the dollars.
			if Dump(levers.Outcome{}.Plus(together[v])) != Dump(levers.Outcome{}.Plus(alone)) {
				t.Errorf("%+v costs %v together, and %v alone", v, together[v].Total(), alone.Total())
			}
		}
	}
	Equal(t, "the variants differ", len(totals) > len(variants), true)
}
