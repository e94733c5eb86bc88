package report

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/summary"
)

// RoundedAmount is a cost, and its share of the bill to a tenth of a percent. Both are
// rounded so that their column adds up as it is shown.
type RoundedAmount struct {
	Cost summary.Dollars
	// Decimals is how many the cost has: two, or four where cents would hide most of its column.
	Decimals int
	Percent  float64
}

// RoundedParts returns some parts of a total, then the rest if hasRest is set, and last the
// total, rounded so that they add up as they are shown.
func RoundedParts(parts []float64, total summary.Dollars, hasRest bool) []RoundedAmount {
	return roundColumn(parts, total, 100, hasRest)
}

// roundColumn returns an amount for each cost, then one for the rest if hasRest is set, and last the total.
func roundColumn(costs []float64, total, bill summary.Dollars, hasRest bool) []RoundedAmount {
	decimals := 2
	if total > 0 && (total < 0.1 || bill < 1) {
		decimals = 4
	}
	unitsPerDollar := math.Pow10(decimals)
	tenthsPerDollar := 0.0
	if bill > 0 {
		tenthsPerDollar = 1000 / float64(bill)
	}
	units := roundToTotal(costs, asPrinted(float64(total), decimals), unitsPerDollar, hasRest)
	if hasRest {
		// Shares are too coarse for the rest to take up all their rounding, so it is rounded as a row.
		rest := float64(total)
		for _, cost := range costs {
			rest -= cost
		}
		costs = append(slices.Clone(costs), rest)
	}
	tenths := roundToTotal(costs, float64(total), tenthsPerDollar, false)
	amounts := make([]RoundedAmount, len(units))
	for i := range units {
		amounts[i] = RoundedAmount{Cost: summary.Dollars(units[i] / unitsPerDollar), Decimals: decimals, Percent: tenths[i] / 10}
	}
	return amounts
}

// roundToTotal scales some parts and rounds them to whole numbers. It returns them, then what
// they leave of the total if hasRest is set, and then the total, to which the others add up.
// Where no rest can take up the difference, the parts nearest to a half are rounded the other way.
func roundToTotal(parts []float64, total, scale float64, hasRest bool) []float64 {
	whole := math.Round(total * scale)
	rest := whole
	rounded := make([]float64, len(parts))
	order := make([]int, len(parts))
	for i, part := range parts {
		rounded[i] = math.Round(part * scale)
		rest -= rounded[i]
		order[i] = i
	}
	if !hasRest || rest < 0 {
		// Those that were rounded down most come first.
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(parts[b]*scale-rounded[b], parts[a]*scale-rounded[a]) })
		step := math.Copysign(1, rest)
		if rest < 0 {
			slices.Reverse(order)
		}
		for _, i := range order[:min(len(order), int(math.Abs(rest)))] {
			rounded[i] += step
			rest -= step
		}
	}
	if hasRest {
		rounded = append(rounded, rest)
	}
	return append(rounded, whole)
}
