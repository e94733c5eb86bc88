package report

import (
	"math"
	"strconv"

	"session-replay/replay/summary"
)

// SourceCost is the part of the bill that paid for one source.
type SourceCost struct {
	Source summary.Source
	Cost   summary.Dollars
}

// Attribution is the bill in parts that add up to it.
type Attribution struct {
	// Largest has the sources that are shown by name, the costliest first.
	Largest []SourceCost
	// Smaller is the sum of the other sources, or zero if there are none.
	Smaller     summary.Dollars
	Unexplained summary.Dollars
}

// Attribute divides the bill into at most limit parts, which has to be two or more.
// What is unexplained always counts as one. A source that cost nothing is left out.
func Attribute(s summary.Summary, limit int) Attribution {
	a := Attribution{Unexplained: s.Attribution[summary.Unexplained]}
	for _, source := range largestFirst(s.Attribution, func(d summary.Dollars) summary.Dollars { return d }) {
		if s.Attribution[source] > 0 && source != summary.Unexplained {
			a.Largest = append(a.Largest, SourceCost{Source: source, Cost: s.Attribution[source]})
		}
	}
	if len(a.Largest) < limit {
		return a
	}
	named := limit - 2
	for _, part := range a.Largest[named:] {
		a.Smaller += part.Cost
	}
	a.Largest = a.Largest[:named]
	return a
}

// RoundParts rounds the parts of a total to some decimals, so that as printed they add up to
// the total as printed. If they are only some of its parts, they add up to their own sum.
func RoundParts(parts []float64, total float64, decimals int) []float64 {
	sum := 0.0
	for _, part := range parts {
		sum += part
	}
	scale := math.Pow10(decimals)
	if math.Abs(sum-total)*scale > 1 {
		total = sum
	}
	rounded := roundToTotal(parts, asPrinted(total, decimals), scale, false)[:len(parts)]
	for i := range rounded {
		rounded[i] = rounded[i]/scale + 0 // Adding zero drops its sign.
	}
	return rounded
}

// asPrinted rounds as printing does, which differs from math.Round at a half.
func asPrinted(amount float64, decimals int) float64 {
	printed, _ := strconv.ParseFloat(strconv.FormatFloat(amount, 'f', decimals, 64), 64) // It is a number.
	return printed
}
