package levers

import (
	"math"
	"math/rand/v2"
	"testing"
)

// simulatedRates has sessions of very different lengths, each with a rate of its own around a mean.
func simulatedRates(random *rand.Rand, sessions int, mean float64) (rates []Rate) {
	for range sessions {
		rate := Rate{Requests: math.Ceil(40 * math.Exp(random.NormFloat64()))}
		own := mean * math.Exp(0.6*random.NormFloat64())
		for range int(rate.Requests) {
			if random.Float64() < own {
				rate.Amount++
			}
		}
		rates = append(rates, rate)
	}
	return rates
}

func TestTheRangeOfAChangeHoldsTheTruthNineTimesInTen(t *testing.T) {
	t.Parallel()
	const trials = 500
	for _, sessions := range []int{5, 10, 40} {
		for _, truth := range []float64{0, -0.5} {
			random := rand.New(rand.NewPCG(uint64(sessions), 1))
			var held, fell int
			for range trials {
				low, high, _ := RangeOfChange(simulatedRates(random, sessions, 0.1), simulatedRates(random, sessions, 0.1*(1+truth)))
				if low <= truth && truth <= high {
					held++
				}
				if high < 0 {
					fell++
				}
			}
			t.Logf("%d sessions a side, a change of %v: held in %d of %d, and showed a fall in %d", sessions, truth, held, trials, fell)
			if held < 0.87*trials || held > 0.98*trials || sessions == 40 && truth < 0 && fell < 0.8*trials {
				t.Errorf("%d sessions, a change of %v: held in %d, and showed a fall in %d", sessions, truth, held, fell)
			}
		}
	}
}

func TestAFewRareTimesThatStopProveNothing(t *testing.T) {
	t.Parallel()
	side := func(sessions int, amounts ...float64) []Rate {
		rates := make([]Rate, sessions)
		for i := range rates {
			rates[i] = Rate{Amount: amounts[i%len(amounts)], Requests: 50}
		}
		return rates
	}
	if _, high, _ := RangeOfChange(side(6, 1, 0, 0), side(6, 0)); high < 0 {
		t.Errorf("two times and then none is a sure fall, of at least %v", high)
	}
	if low, high, _ := RangeOfChange(side(6, 20), side(6, 0)); low != -1 || high > -0.5 {
		t.Errorf("120 times and then none has the range %v to %v", low, high)
	}
	if _, _, ok := RangeOfChange(side(40, 20), side(4, 0)); ok {
		t.Error("four sessions have a range")
	}
}
