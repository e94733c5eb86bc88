package summary

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions/agents"
)

// Results is the tool results of a replay, by agent and category.
type Results map[agents.ID]map[categories.Category]Tally

// Build completes a summary in which the sums of a replay have been filled in. Results is nil if
// tool results were not read, and the sections that depend on them then have to be nil too.
//
// It derives all that follows from those sums: the totals of requests, agents, results, names
// and compressors, an attribution that adds up as it is written, and the levers' ratios. It adds
// in a fixed order, so the same sums always give the same bytes. The summary may share memory
// with them, and they are not changed.
func Build(s Summary, results Results) Summary {
	s.Schema = Schema
	all := sumOfModels(s.ByModel)
	s.Requests = all.Requests
	s.UnpricedRequests = all.UnpricedRequests
	s.Usage = all.Usage
	s.SpendByAgent = mapValues(s.SpendByAgent, func(agent AgentSpend) AgentSpend {
		agent.Total = agent.Bill.Total
		return agent
	})
	if results == nil {
		return s
	}
	s.ByCategory, s.ByAgent = results.tallies()
	s.Total = new(sumOf(s.ByCategory, Tally.Plus))
	s.Attribution = attributionOf(s.Attribution, s.Bill, s.Total.Cost)
	if s.Names != nil {
		s.Names = &Names{NameCount: sumOf(s.Names.ByCategory, NameCount.plus), ByCategory: s.Names.ByCategory}
	}
	s.Compressors = mapValues(s.Compressors, func(c Comparison) Comparison {
		c.Effect = sumOf(c.ByCategory, Effect.plus)
		return c
	})
	s.Levers = withRatios(s.Levers)
	return s
}

// sumOf adds up a map's values in the order of its keys.
func sumOf[K cmp.Ordered, V any](m map[K]V, plus func(V, V) V) (sum V) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		sum = plus(sum, m[key])
	}
	return sum
}

// sumOfModels adds in any order, so its bill is only good for comparing.
func sumOfModels(byModel map[cost.Name]ModelUse) Spend {
	var sum Spend
	for _, use := range byModel {
		sum = sum.Plus(use.Spend)
	}
	return sum
}

// tallies adds up the results both ways, and leaves out the empty ones.
func (results Results) tallies() (map[categories.Category]Tally, map[agents.ID]Tally) {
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
	if total(shares) <= 0 {
		shares[Unexplained] = 1
	}
	factor := rest / total(shares)
	for source, share := range shares {
		// The thousandth keeps a whole number from being rounded down by a floating-point error.
		shares[source] = math.Floor(max(0, share*factor) + 1e-3)
	}
	largest := slices.Index(shares, slices.Max(shares))
	shares[largest] += rest - total(shares)

	attribution := map[Source]Dollars{}
	for source, share := range shares {
		attribution[Source(source)] = Dollars(share / 1e6)
	}
	attribution[ToolResults] = results
	attribution[Output] = bill.Output
	return attribution
}

func total(numbers []float64) (sum float64) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}
