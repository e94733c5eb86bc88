package levers

import (
	"math"

	"session-replay/replay/summary"
)

// Rate is how much of something one session had, in some requests.
type Rate struct{ Amount, Requests float64 }

// SumOfRates adds up those of some sessions.
func SumOfRates(sessions []Rate) (all Rate) {
	for _, s := range sessions {
		all.Amount += s.Amount
		all.Requests += s.Requests
	}
	return all
}

// log has half a unit more, so that an amount of zero has a logarithm.
func (r Rate) log() float64 { return math.Log((r.Amount + 0.5) / r.Requests) }

// RangeOfChange returns the 90% range of the share by which a rate has changed, or false if
// either side has too few sessions. Each session has to have a request.
//
// It is a jackknife of the log ratio on each side, with Student's t and Welch's degrees of freedom.
func RangeOfChange(before, after []Rate) (low, high float64, ok bool) {
	if min(len(before), len(after)) < summary.MinSessionsForRange {
		return 0, 0, false
	}
	var variance, inFreedom float64
	for _, side := range [][]Rate{before, after} {
		own, freedom := varianceOfLog(side)
		variance += own
		inFreedom += own * own / freedom
	}
	effect := SumOfRates(after).log() - SumOfRates(before).log()
	margin := studentsT90(variance*variance/inFreedom) * math.Sqrt(variance)
	low, high = math.Expm1(effect-margin), math.Expm1(effect+margin)
	if SumOfRates(after).Amount == 0 {
		low = -1
	}
	return low, high, true
}

// varianceOfLog also returns its degrees of freedom, which go by how many sessions really
// carry the requests.
func varianceOfLog(sessions []Rate) (variance, freedom float64) {
	all := SumOfRates(sessions)
	var without []float64
	var squares float64
	for _, s := range sessions {
		squares += s.Requests * s.Requests
		without = append(without, Rate{all.Amount - s.Amount, all.Requests - s.Requests}.log())
	}
	spread := jackknifeError(without)
	// Sessions that all have none agree, and yet a count is never surer than chance allows.
	return max(spread*spread, 1/(all.Amount+0.5)), max(1, all.Requests*all.Requests/squares-1)
}
