package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/summary"
)

// Pair is one figure of two summaries, to six decimals. It is zero where there is
// nothing to compare: one summary lacks the figure, or it is zero in both.
type Pair struct{ Before, After float64 }

// IsZero reports whether there is nothing to compare.
func (p Pair) IsZero() bool { return p == Pair{} }

// Difference returns how much the figure rose.
func (p Pair) Difference() float64 { return p.After - p.Before }

// KeyedPair is a Pair for one model, source, category or lever.
type KeyedPair[K any] struct {
	Key K
	Pair
}

// FiguresDiff compares two summaries in figures that do not depend on the amount of work.
type FiguresDiff struct {
	// Cost is in dollars per priced request.
	Cost Pair
	// These are in tokens per request. FreshTokens were not read from the cache.
	PromptTokens, FreshTokens, OutputTokens, ResultTokens Pair
	// These are in percent of the bill.
	CacheRead, CacheWrite, Input, Output, Misses Pair
	Models                                       []KeyedPair[cost.Name]
	Sources                                      []KeyedPair[summary.Source]
	Levers                                       []KeyedPair[summary.Lever]
	// Categories are in percent of the tokens of tool results.
	Categories []KeyedPair[categories.Category]
}

// Compare returns the figures that both summaries have, apart from their Mismatches.
// Models and categories are in the order of their names, and sources and levers in the
// order of their lists.
func Compare(before, after summary.Summary) FiguresDiff {
	both := summaries{before: before, after: after}
	var d FiguresDiff
	d.addUsage(both)
	d.addBill(both)
	d.addAttribution(both)
	d.addResults(both)
	d.addLevers(both)
	for _, mismatch := range Mismatches(before, after) {
		d.leaveOut(mismatch)
	}
	return d
}

func (d *FiguresDiff) addUsage(both summaries) {
	if both.before.Costs != summary.InDollars || both.after.Costs != summary.InDollars {
		return
	}
	d.Cost = both.ratio(func(s summary.Summary) (part, whole float64) {
		return float64(s.Bill.Total), float64(s.Requests - s.UnpricedRequests)
	})
	d.PromptTokens = both.perRequest(func(s summary.Summary) int64 { return s.Usage.Prompt() })
	d.FreshTokens = both.perRequest(func(s summary.Summary) int64 { return s.Usage.Fresh() })
	d.OutputTokens = both.perRequest(func(s summary.Summary) int64 { return s.Usage.Output })
}

func (d *FiguresDiff) addBill(both summaries) {
	d.CacheRead = both.ofBill(func(s summary.Summary) summary.Dollars { return s.Bill.CacheRead })
	d.CacheWrite = both.ofBill(func(s summary.Summary) summary.Dollars { return s.Bill.CacheWrite })
	d.Input = both.ofBill(func(s summary.Summary) summary.Dollars { return s.Bill.Input })
	d.Output = both.ofBill(func(s summary.Summary) summary.Dollars { return s.Bill.Output })
	for _, model := range keysOfBoth(both.before.ByModel, both.after.ByModel, byName) {
		pair := both.ofBill(func(s summary.Summary) summary.Dollars { return s.ByModel[model].Bill.Total })
		d.Models = append(d.Models, KeyedPair[cost.Name]{Key: model, Pair: pair})
	}
}

func (d *FiguresDiff) addAttribution(both summaries) {
	if both.before.Attribution != nil && both.after.Attribution != nil {
		for _, source := range keysOfBoth(both.before.Attribution, both.after.Attribution, cmp.Compare) {
			if DiffersInSources(both.before, both.after) && !isSizedAsBefore(source) {
				continue
			}
			pair := both.ofBill(func(s summary.Summary) summary.Dollars { return s.Attribution[source] })
			d.Sources = append(d.Sources, KeyedPair[summary.Source]{Key: source, Pair: pair})
		}
	}
	if both.before.CacheMisses != nil && both.after.CacheMisses != nil {
		d.Misses = both.ofBill(func(s summary.Summary) summary.Dollars { return Misses(s).Cost })
	}
}

func (d *FiguresDiff) addResults(both summaries) {
	if both.before.Total == nil || both.after.Total == nil {
		return
	}
	d.ResultTokens = both.perRequest(func(s summary.Summary) int64 { return s.Total.Tokens })
	for _, category := range keysOfBoth(both.before.ByCategory, both.after.ByCategory, byName) {
		pair := both.ratio(func(s summary.Summary) (part, whole float64) {
			return 100 * float64(s.ByCategory[category].Tokens), float64(s.Total.Tokens)
		})
		d.Categories = append(d.Categories, KeyedPair[categories.Category]{Key: category, Pair: pair})
	}
}

func (d *FiguresDiff) addLevers(both summaries) {
	for _, lever := range slices.Sorted(maps.Keys(both.before.Levers)) {
		if _, shared := both.after.Levers[lever]; shared {
			pair := both.ofBill(func(s summary.Summary) summary.Dollars { return savedBeforeRework(s.Levers[lever]) })
			d.Levers = append(d.Levers, KeyedPair[summary.Lever]{Key: lever, Pair: pair})
		}
	}
}

// savedBeforeRework takes from a sweep the window that is best before rework, as the first
// release did. The lever's own figure is that of the best window after rework.
func savedBeforeRework(r summary.LeverResult) summary.Dollars {
	if len(r.Sweep) == 0 {
		return r.Saved
	}
	sweep := maps.Clone(r.Sweep)
	for window, saving := range sweep {
		saving.Estimate = summary.Estimate{}
		sweep[window] = saving
	}
	return sweep[summary.BestWindow(sweep)].Saved
}

// summaries is the two sides of a comparison.
type summaries struct{ before, after summary.Summary }

// ratio divides a part by a whole on each side, unless one of the wholes is zero.
func (both summaries) ratio(terms func(summary.Summary) (part, whole float64)) Pair {
	partBefore, wholeBefore := terms(both.before)
	partAfter, wholeAfter := terms(both.after)
	if wholeBefore == 0 || wholeAfter == 0 {
		return Pair{}
	}
	return Pair{Before: sixDecimals(partBefore / wholeBefore), After: sixDecimals(partAfter / wholeAfter)}
}

func (both summaries) ofBill(amount func(summary.Summary) summary.Dollars) Pair {
	return both.ratio(func(s summary.Summary) (part, whole float64) { return 100 * float64(amount(s)), float64(s.Bill.Total) })
}

func (both summaries) perRequest(tokens func(summary.Summary) int64) Pair {
	return both.ratio(func(s summary.Summary) (part, whole float64) { return float64(tokens(s)), float64(s.Requests) })
}

func sixDecimals(f float64) float64 {
	// Adding zero turns a negative zero into a plain one.
	return math.Round(f*1e6)/1e6 + 0
}

// keysOfBoth returns the keys that are in either map, sorted.
func keysOfBoth[K comparable, V any](a, b map[K]V, compare func(K, K) int) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, compare)
	return slices.Compact(keys)
}

func byName[K namedKey](a, b K) int { return cmp.Compare(a.String(), b.String()) }
