package profile

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// subscriber makes up weeks of work, in sittings of several turns. The limit weighs each request,
// each sitting and each week a little differently from its price. Its readings are whole percents.
type subscriber struct {
	*rand.Rand
	subscription
	// worth is the true cost of a percent.
	worth float64
	// oncePerTurn has the client repeat a turn's first reading. Otherwise readings lag by up to three requests.
	oncePerTurn bool
	// sharesAccount has another machine use as much again during one sitting in twenty, which no reading can tell.
	sharesAccount bool
}

func newSubscriber(seed uint64) *subscriber {
	s := &subscriber{Rand: rand.New(rand.NewPCG(seed, 22)), oncePerTurn: seed%2 == 0}
	s.worth = 0.5 * math.Pow(8, s.Float64())
	return s
}

// noise returns a factor whose mean is 1.
func (s *subscriber) noise(spread float64) float64 {
	return math.Exp(spread*s.NormFloat64() - spread*spread/2)
}

// work adds a week that uses 30% to 90% of the limit. A fifth of its pauses have up to 6% of use from
// outside.
func (s *subscriber) work(week int) {
	const length = 7 * 24 * time.Hour
	at := record.InstantOf(time.Date(2026, 1, 5+7*week, 0, 0, 0, 0, time.UTC))
	reset := at + span(length)
	attrs := &ledger.Attrs{Model: &ledger.Model{Price: cost.Builtin().Models()[0]}}
	w := &window{series: series{minutes: int64(length.Minutes())}, start: at, reset: reset}
	levels := []float64{0}
	add := func(percent float64) { levels = append(levels, levels[len(levels)-1]+percent) }
	goal, ofWeek := 30+60*s.Float64(), s.noise(0.04)
	for levels[len(levels)-1] < goal && at < reset-span(12*time.Hour) {
		at += span(time.Duration(40+s.IntN(300)) * time.Minute)
		if s.IntN(5) == 0 {
			add(6 * s.Float64())
		}
		perDollar := ofWeek * s.noise(0.2) / s.worth
		if s.IntN(20) == 0 && s.sharesAccount {
			perDollar *= 2
		}
		for range 1 + s.IntN(6) {
			at += span(time.Duration(s.IntN(600)) * time.Second)
			turnStart := len(levels) - 1
			for range 1 + s.IntN(25) {
				at += span(15 * time.Second)
				dollars := 0.12 * s.noise(0.9)
				add(dollars * perDollar * s.noise(0.3))
				seen := max(0, len(levels)-1-s.IntN(4))
				if s.oncePerTurn {
					seen = turnStart
				}
				limit := &record.Limit{UsedPercent: min(full, math.Floor(levels[seen]))}
				w.requests = append(w.requests, &windowRequest{Billing: &ledger.Billing{At: at, Attrs: attrs}, cost: summary.Dollars(dollars)})
				w.readings = append(w.readings, history.LimitEvent{At: at, Limit: limit})
			}
		}
	}
	s.requests = append(s.requests, w.requests...)
	s.windows = append(s.windows, w)
}

// weeksOf returns six weeks. From the fifth on, the limit is some factor of what it was.
func weeksOf(seed uint64, sharesAccount bool, factor float64) (weeks []*window, worth float64) {
	s := newSubscriber(seed)
	s.sharesAccount = sharesAccount
	for week := range 6 {
		if week == 4 {
			s.worth *= factor
		}
		s.work(week)
	}
	s.findRises()
	s.measureWeeks()
	return s.windows, s.worth
}

func TestALimitCutByAThirdIsFoundAndAnUnchangedOneRarelyAlarms(t *testing.T) {
	t.Parallel()
	checkAlarms(t, false, 90)
}

func TestUseAtTheSameTimeOnAnotherMachineHidesFewCuts(t *testing.T) {
	t.Parallel()
	checkAlarms(t, true, 80)
}

// checkAlarms wants some percentage of the cuts found, and of the ranges to hold the truth.
func checkAlarms(t *testing.T, sharesAccount bool, percent int) {
	t.Helper()
	const runs = 100
	hasChanged := func(w *window) bool { return w.change != nil }
	hasShrunk := func(w *window) bool { return w.change != nil && w.worth.Dollars < w.change.Before.Dollars }
	var found, foundAtOnce, alarms, measured, covered int
	for seed := range uint64(runs) {
		cut, _ := weeksOf(seed, sharesAccount, 2.0/3)
		if slices.ContainsFunc(cut[4:], hasShrunk) {
			found++
		}
		if hasShrunk(cut[4]) {
			foundAtOnce++
		}
		same, worth := weeksOf(seed, sharesAccount, 1)
		if slices.ContainsFunc(same, hasChanged) {
			alarms++
		}
		for _, w := range same {
			if w.worth == nil {
				continue
			}
			measured++
			if float64(w.worth.Low) <= worth && worth <= float64(w.worth.High) {
				covered++
			}
		}
	}
	t.Logf("of %d runs: found %d, in the first week %d, false alarms %d; %d of %d ranges hold the truth", runs, found, foundAtOnce, alarms, covered, measured)
	if found < runs*percent/100 || alarms > runs/10 || measured < 5*runs || covered < measured*percent/100 {
		t.Errorf("want an alarm in at most one run in ten, and %d%% of the cuts and of the ranges right", percent)
	}
}
