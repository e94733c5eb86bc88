package levers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestStudentsT(t *testing.T) {
	t.Parallel()
	for degrees, want := range map[float64]float64{1: 6.3138, 4: 2.1318, 39: 1.6849} {
		if got := studentsT90(degrees); math.Abs(got-want) > 1e-3 {
			t.Errorf("%v degrees of freedom give %v, want %v", degrees, got, want)
		}
	}
}

// The truth is the share that a change saves in a population of sessions whose costs are
// log-normal. At a spread of 1.5, the most expensive tenth of them holds 59% of the bill.
func TestARangeHoldsTheTruthAboutNineTimesInTen(t *testing.T) {
	t.Parallel()
	const population, samples = 50_000, 2000
	shapes := map[string]func(spent float64, random *rand.Rand) float64{
		"a share of every session": func(spent float64, random *rand.Rand) float64 { return spent * 0.5 * random.Float64() },
		"only long sessions":       func(spent float64, random *rand.Rand) float64 { return max(0, spent-1) * (0.2 + 0.4*random.Float64()) },
		"gains and losses":         func(spent float64, random *rand.Rand) float64 { return spent * (0.1 + 0.12*random.NormFloat64()) },
		"a loss":                   func(spent float64, random *rand.Rand) float64 { return -spent * 0.6 * random.Float64() },
	}
	for name, saving := range shapes {
		for _, spread := range []float64{1, 1.5} {
			random := rand.New(rand.NewPCG(1, 1))
			sessions := make([]sessionSaving, population)
			for i := range sessions {
				spent := math.Exp(spread * random.NormFloat64())
				sessions[i] = sessionSaving{spent: spent, saved: saving(spent, random)}
			}
			truth := sumOf(sessions).saved / sumOf(sessions).spent
			for _, size := range []int{5, 10, 40} {
				t.Run(fmt.Sprint(name, ", spread ", spread, ", ", size, " sessions"), func(t *testing.T) {
					var held, overstated float64
					for range samples {
						drawn := make([]sessionSaving, size)
						for i := range drawn {
							drawn[i] = sessions[random.IntN(population)]
						}
						low, high := savingRange(drawn)
						switch want := truth * sumOf(drawn).spent; {
						case want < low:
							overstated += 1.0 / samples
						case want <= high:
							held += 1.0 / samples
						}
					}
					t.Logf("held in %.1f%%, and lay below in %.1f%%", 100*held, 100*overstated)
					if held < 0.83 || held > 0.96 || overstated > 0.07 {
						t.Error("want about 90% held, and 5% below")
					}
				})
			}
		}
	}
}
