package report

import (
	"maps"
	"slices"

	"session-replay/categories"
	"session-replay/replay/summary"
)

// CompressorEffect is what one compressor did to all tool results.
type CompressorEffect struct {
	// Number is zero for the router.
	Number summary.CompressorNumber
	summary.Effect
	RemovedTokens int64
	// RemovedOutsideViews is the part of RemovedTokens that was not in file views.
	RemovedOutsideViews int64
}

// Compressors returns the effect of the router, and then of each outside compressor.
// The summary has to have tool results and names.
func Compressors(s summary.Summary) []CompressorEffect {
	router := summary.Effect{TokensAfter: s.Total.TokensAfter, Saved: s.Total.Saved, NamesKept: s.Names.Kept}
	effects := []CompressorEffect{{Effect: router}}
	for _, number := range slices.Sorted(maps.Keys(s.Compressors)) {
		effects = append(effects, CompressorEffect{Number: number, Effect: s.Compressors[number].Effect})
	}
	for i := range effects {
		e := &effects[i]
		e.RemovedTokens = s.Total.Tokens - e.TokensAfter
		e.RemovedOutsideViews = e.RemovedTokens - e.ViewTokensRemoved
	}
	return effects
}

// CostliestCategories returns the categories of the tool results, the costliest first.
func CostliestCategories(s summary.Summary) []categories.Category {
	return largestFirst(s.ByCategory, func(t summary.Tally) summary.Dollars { return t.Cost })
}
