// Package figures works out what the reports show beyond the fields of a summary
// or a view: sums, rankings, remainders and comparisons.
//
// Every function takes plain values, changes none of them, and returns numbers and
// keys. Wording and formatting belong to package report.

package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// namedKey is a map key that has a name to be sorted by.
type namedKey interface {
	comparable
	fmt.Stringer
}

// largestFirst returns a map's keys by falling amount, and equal amounts by name.
func largestFirst[K namedKey, V any](m map[K]V, amount func(V) summary.Dollars) []K {
	return slices.SortedFunc(maps.Keys(m), func(a, b K) int {
		return cmp.Or(cmp.Compare(amount(m[b]), amount(m[a])), cmp.Compare(a.String(), b.String()))
	})
}

// TotalTokens returns the tokens of the prompts and of the output together.
func TotalTokens(u cost.Usage) int64 { return u.Prompt() + u.Output }

// CacheWriteTokens returns the tokens that were written to the cache, for either lifetime.
func CacheWriteTokens(u cost.Usage) int64 { return u.CacheWrite5m + u.CacheWrite1h }

// RemovedTokens returns the tokens that the router took out of some results.
func RemovedTokens(t summary.Tally) int64 { return t.Tokens - t.TokensAfter }

// CheapestModels returns the models of the what-ifs, the cheapest first.
func CheapestModels(s summary.Summary) []cost.Name {
	return largestFirst(s.WhatIf, func(w summary.WhatIf) summary.Dollars { return -w.Rescaled })
}
