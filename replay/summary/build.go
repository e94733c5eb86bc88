package summary

import (
	"maps"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions/agents"
)

// Parts is what a Summary is built from: the sums of a replay, unrounded and
// without their totals and ratios. A field that Summary also has means the same.
type Parts struct {
	Tokenizer Tokenizer
	Lossless  bool

	Coverage Coverage
	Sessions int64
	Skipped  Skipped
	Bill     Bill
	ByModel  map[cost.Name]ModelUse
	WhatIf   map[cost.Name]WhatIf
	Caveats  Caveats

	SpendByAgent map[agents.ID]Spend

	// Results is nil if tool results were not read, and all below is then ignored.
	Results         map[agents.ID]map[categories.Category]Tally
	DistinctResults int64
	BySource        map[Source]Dollars
	CacheMisses     map[ThreadKind]map[MissCause]Misses
	Hook            HookSaving
	// Names is nil unless they were measured. Compressors has an entry for each
	// outside compressor, in order.
	Names       map[categories.Category]NameCount
	Compressors []map[categories.Category]Effect

	Backtest      map[agents.ID]Backtest
	Levers        map[Lever]LeverResult
	LeverSettings LeverSettings
	Plan          *Plan
}

// Build makes the summary of a replay. It adds in a fixed order, so the same parts
// always give the same bytes. The summary may share memory with the parts.
func Build(p Parts) Summary {
	s := Summary{
		Schema:    Schema,
		Tokenizer: p.Tokenizer,
		Coverage:  p.Coverage,
		Sessions:  p.Sessions,
		Skipped:   p.Skipped,
		Bill:      p.Bill,
		ByModel:   p.ByModel,
		WhatIf:    p.WhatIf,
		Caveats:   p.Caveats,
	}
	s.SpendByAgent = agentSpendsOf(p.SpendByAgent)
	all := sumOfModels(p.ByModel)
	s.Requests = all.Requests
	s.UnpricedRequests = all.UnpricedRequests
	s.Usage = all.Usage
	if p.Results == nil {
		return s
	}

	s.Lossless = p.Lossless
	s.DistinctResults = &p.DistinctResults
	s.ByCategory, s.ByAgent = talliesOf(p.Results)
	s.Total = new(sumOfCategories(s.ByCategory))
	s.Attribution = attributionOf(p.BySource, s.Bill, s.Total.Cost)
	s.CacheMisses = p.CacheMisses
	s.Hook = p.Hook
	s.Names = namesOf(p.Names)
	s.Compressors = comparisonsOf(p.Compressors)
	s.Backtest = p.Backtest
	s.Levers = withRatios(p.Levers)
	s.LeverSettings = &p.LeverSettings
	s.Plan = p.Plan
	return s
}

func sumOfModels(byModel map[cost.Name]ModelUse) Spend {
	var sum Spend
	for _, use := range byModel {
		sum = sum.Plus(use.Spend)
	}
	return sum
}

func sumOfCategories(byCategory map[categories.Category]Tally) Tally {
	var sum Tally
	for _, category := range slices.Sorted(maps.Keys(byCategory)) {
		sum = sum.Plus(byCategory[category])
	}
	return sum
}

func talliesOf(results map[agents.ID]map[categories.Category]Tally) (map[categories.Category]Tally, map[agents.ID]Tally) {
	byCategory := map[categories.Category]Tally{}
	byAgent := map[agents.ID]Tally{}
	for _, agent := range slices.Sorted(maps.Keys(results)) {
		for _, category := range slices.Sorted(maps.Keys(results[agent])) {
			tally := results[agent][category]
			if tally != (Tally{}) {
				byCategory[category] = byCategory[category].Plus(tally)
				byAgent[agent] = byAgent[agent].Plus(tally)
			}
		}
	}
	return byCategory, byAgent
}

// attributionOf rounds the sources so that they add up to the bill as written.
// Output and tool results keep the figures that the summary has elsewhere, and the
// other sources share the rest. So where an unscaled replay charges results beyond
// their room in the prompt, the difference is taken from those others.
func attributionOf(bySource map[Source]Dollars, bill Bill, results Dollars) map[Source]Dollars {
	millionths := func(d Dollars) float64 { return math.Round(float64(d) * 1e6) }
	rest := max(0, millionths(bill.Total)-millionths(bill.Output)-millionths(results))

	shares := make([]float64, sourceCount)
	for source, dollars := range bySource {
		if source != Output && source != ToolResults {
			shares[source] = float64(dollars)
		}
	}
	if sumOf(shares) <= 0 {
		shares[Unexplained] = 1
	}
	factor := rest / sumOf(shares)
	for source, share := range shares {
		// The thousandth keeps a whole number from being rounded down by a floating-point error.
		shares[source] = math.Floor(max(0, share*factor) + 1e-3)
	}
	largest := slices.Index(shares, slices.Max(shares))
	shares[largest] += rest - sumOf(shares)

	attribution := map[Source]Dollars{}
	for source, share := range shares {
		attribution[Source(source)] = Dollars(share / 1e6)
	}
	attribution[ToolResults] = results
	attribution[Output] = bill.Output
	return attribution
}

func sumOf(numbers []float64) float64 {
	sum := 0.0
	for _, n := range numbers {
		sum += n
	}
	return sum
}

func namesOf(byCategory map[categories.Category]NameCount) *Names {
	if byCategory == nil {
		return nil
	}
	names := &Names{ByCategory: byCategory}
	for _, count := range byCategory {
		names.Used += count.Used
		names.Kept += count.Kept
	}
	return names
}

func comparisonsOf(compressors []map[categories.Category]Effect) map[CompressorNumber]Comparison {
	if len(compressors) == 0 {
		return nil
	}
	comparisons := map[CompressorNumber]Comparison{}
	for i, byCategory := range compressors {
		comparison := Comparison{ByCategory: byCategory}
		for _, category := range slices.Sorted(maps.Keys(byCategory)) {
			comparison.Effect = comparison.plus(byCategory[category])
		}
		comparisons[CompressorNumber(i+1)] = comparison
	}
	return comparisons
}
