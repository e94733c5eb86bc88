package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Worth is the list price of the requests that one percent of a weekly limit paid for. It is an estimate.
type Worth struct {
	Dollars summary.Dollars `json:"mid_usd"`
	Low     summary.Dollars `json:"low_usd"`
	High    summary.Dollars `json:"high_usd"`
	// Percent is how much of a limit it was measured on.
	Percent float64 `json:"measured_percent" figure:"ratio"`
}

// WorthChange says that a week's range lies wholly outside that of the weeks before it.
type WorthChange struct {
	Before Worth `json:"before"`
	// Percent is how much more a percent paid for than before. It is negative if that was less.
	Percent float64 `json:"change_percent" figure:"ratio"`
	// Prices is by how many percent the list price of the earlier work has changed since. It is zero
	// unless that is enough to matter.
	Prices float64 `json:"price_change_percent,omitzero" figure:"ratio"`
	// Mix is nil unless the mix of models changed too.
	Mix *MixChange `json:"model_mix,omitzero"`
}

// MixChange has the model whose share of the cost grew most. The shares are in percent.
type MixChange struct {
	Model  string  `json:"model"`
	Before float64 `json:"before_percent" figure:"ratio"`
	After  float64 `json:"after_percent" figure:"ratio"`
}

// comparedWeeks is the most weeks that one is compared with.
const comparedWeeks = 4

// measureWeeks sets the worth of each weekly window that has one, and its change. It returns the
// samples that a next week would be compared with.
func (s *subscription) measureWeeks() []sample {
	weeks := slices.DeleteFunc(slices.Clone(s.windows), func(w *window) bool { return w.limitKind() != sessions.WeeklyLimit })
	slices.SortStableFunc(weeks, func(a, b *window) int { return cmp.Compare(a.start, b.start) })
	var earlier [][]sample
	for _, w := range weeks {
		samples := w.samples()
		worth, ok := measure(samples)
		if !ok {
			continue
		}
		w.worth = &worth
		compared := slices.Concat(earlier...)
		if before, ok := measure(compared); ok && (worth.High < before.Low || worth.Low > before.High) {
			percent := summary.Ratio(100 * float64(worth.Dollars/before.Dollars-1))
			w.change = &WorthChange{Before: before, Percent: percent, Mix: compareMix(compared, samples)}
			w.change.Prices = comparePrices(compared, w.lastUsed.Time())
			earlier = nil
		}
		earlier = append(earlier, samples)
		earlier = earlier[max(0, len(earlier)-comparedWeeks):]
	}
	return slices.Concat(earlier...)
}

// sample is a rise that is all ours, and the requests that were new in it.
type sample struct {
	percent  float64
	requests []*windowRequest
	// startsRun is set unless the rise before it is a sample too.
	startsRun bool
}

func (w *window) samples() (samples []sample) {
	inRun := false
	for _, r := range w.rises {
		hasUnpriced := slices.ContainsFunc(r.requests, func(q *windowRequest) bool { return q.Price == nil })
		switch {
		case !r.isWhole() || r.outside > 0 || r.isTooSteep || r.isPastLimit() || hasUnpriced:
			inRun = false
		case !r.isRepeat:
			samples = append(samples, sample{percent: r.size(), requests: r.requests, startsRun: !inRun})
			inRun = true
		case inRun:
			samples[len(samples)-1].percent += r.size()
		}
	}
	return samples
}

// measure returns the cost of a percent, and false if the samples are too few. The range adds up
// three doubts, as squares: how much the parts of the week differ, a percent of rounding and lag for
// each unbroken run of samples, and the limit's own weights, which differ from list prices.
func measure(samples []sample) (Worth, bool) {
	const fewestSamples, leastPercent, ownWeights = 3, 5, 0.1
	var dollars, percent, runs float64
	for _, s := range samples {
		dollars += float64(costOf(s.requests))
		percent += s.percent
		if s.startsRun {
			runs++
		}
	}
	if len(samples) < fewestSamples || percent < leastPercent || dollars == 0 {
		return Worth{}, false
	}
	mid := dollars / percent
	scatter := 2 * standardError(samples, mid) / percent
	ends := rounding * math.Sqrt(runs) / percent
	factor := math.Exp(math.Sqrt(scatter*scatter + ends*ends + ownWeights*ownWeights))
	return Worth{
		Dollars: summary.Dollars(mid),
		Low:     summary.Dollars(mid / factor),
		High:    summary.Dollars(mid * factor),
		Percent: summary.Ratio(percent),
	}, true
}

// standardError is that of the samples' sum in percent, given the dollars of one. It goes by parts
// of the week, since a late reading takes from one sample what it gives to the next.
func standardError(samples []sample, dollars float64) float64 {
	const mostParts = 12
	excess := make([]float64, min(mostParts, len(samples)))
	for i, s := range samples {
		excess[i*len(excess)/len(samples)] += s.percent - float64(costOf(s.requests))/dollars
	}
	squares := 0.0
	for _, e := range excess {
		squares += e * e
	}
	parts := float64(len(excess))
	return math.Sqrt(squares * parts / (parts - 1))
}

// comparePrices returns how many percent more some samples would cost at a later time, or zero if that is little.
func comparePrices(samples []sample, later time.Time) float64 {
	const least = 5
	var was, is summary.Dollars
	for _, s := range samples {
		for _, q := range s.requests {
			was += q.cost
			is += q.ListPriceAt(later)
		}
	}
	if percent := 100 * float64(is/was-1); math.Abs(percent) >= least {
		return summary.Ratio(percent)
	}
	return 0
}

// compareMix returns nil unless a fifth of the cost has moved to other models.
func compareMix(before, after []sample) *MixChange {
	const leastMoved = 20
	was, is := modelShares(before), modelShares(after)
	models := maps.Clone(was)
	maps.Copy(models, is)
	var most MixChange
	moved := 0.0
	for _, model := range slices.Sorted(maps.Keys(models)) {
		gain := is[model] - was[model]
		moved += max(0, gain)
		if gain > most.After-most.Before {
			most = MixChange{Model: model, Before: summary.Ratio(was[model]), After: summary.Ratio(is[model])}
		}
	}
	if moved < leastMoved {
		return nil
	}
	return &most
}

// modelShares returns each model's share of the cost, in percent.
func modelShares(samples []sample) map[string]float64 {
	var requests []*windowRequest
	for _, s := range samples {
		requests = append(requests, s.requests...)
	}
	total := costOf(requests)
	shares := map[string]float64{}
	for _, q := range requests {
		shares[q.Name.String()] += float64(100 * q.cost / total)
	}
	return shares
}
