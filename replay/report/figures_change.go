package report

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/summary"
)

// BillChange is how the bill changed from one summary to another.
type BillChange struct {
	// Bill is in dollars, and Requests counts the priced ones.
	Bill, Requests Pair
	// Work is what the change in requests cost at the earlier cost per request, and Price is
	// the rest of the change. They are set if IsSplit is, for which both need priced requests.
	Work, Price summary.Dollars
	IsSplit     bool
}

// CompareBills reports false unless both bills are known in dollars.
func CompareBills(before, after summary.Summary) (BillChange, bool) {
	if !hasBillInDollars(before) || !hasBillInDollars(after) {
		return BillChange{}, false
	}
	c := BillChange{
		Bill:     Pair{Before: float64(before.Bill.Total), After: float64(after.Bill.Total)},
		Requests: Pair{Before: float64(before.Requests - before.UnpricedRequests), After: float64(after.Requests - after.UnpricedRequests)},
	}
	if c.Requests.Before > 0 && c.Requests.After > 0 {
		c.IsSplit = true
		c.Work = summary.Dollars(sixDecimals(c.Requests.Difference() * c.Bill.Before / c.Requests.Before))
		c.Price = summary.Dollars(sixDecimals(c.Bill.Difference() - float64(c.Work)))
	}
	return c, true
}

func hasBillInDollars(s summary.Summary) bool { return s.Costs == summary.InDollars && !IsUnpriced(s) }

// IsUnpriced reports whether nothing at all had a price, which is not the same as free.
func IsUnpriced(s summary.Summary) bool {
	hasUnknownCost := s.Caveats.ResultsWithoutUsage > 0 || s.Caveats.ResponsesWithoutUsage > 0
	return s.UnpricedRequests == s.Requests && (s.Requests > 0 || hasUnknownCost)
}

// CompareAmounts returns an amount of both summaries as it is.
func CompareAmounts(before, after summary.Summary, amount func(summary.Summary) summary.Dollars) Pair {
	return Pair{Before: float64(amount(before)), After: float64(amount(after))}
}

// CompareAfterRework returns a lever's savings after rework, in percent of each bill. It
// reports whether both summaries have them.
func CompareAfterRework(before, after summary.Summary, lever summary.Lever) (Pair, bool) {
	if before.Levers[lever].Net == nil || after.Levers[lever].Net == nil {
		return Pair{}, false
	}
	both := summaries{before: before, after: after}
	return both.ofBill(func(s summary.Summary) summary.Dollars { return *s.Levers[lever].Net }), true
}

// Growth returns how much the figure rose, in percent of what it was. From zero that is infinite.
func (p Pair) Growth() float64 {
	if p.Difference() == 0 {
		return 0
	}
	return 100 * p.Difference() / p.Before
}

// Moves is the figures that moved most, and the sum of RestCount others that moved.
type Moves struct {
	Largest   []KeyedPair[string]
	Rest      Pair
	RestCount int
}

// RankMoves leaves out the figures whose move is below least, and fits the others into limit
// lines, the largest move first.
func RankMoves(pairs []KeyedPair[string], move func(Pair) float64, least float64, limit int) Moves {
	size := func(p KeyedPair[string]) float64 { return math.Abs(move(p.Pair)) }
	moved := slices.DeleteFunc(slices.Clone(pairs), func(p KeyedPair[string]) bool { return size(p) < least })
	slices.SortStableFunc(moved, func(a, b KeyedPair[string]) int { return cmp.Compare(size(b), size(a)) })
	if len(moved) <= limit {
		return Moves{Largest: moved}
	}
	moves := Moves{Largest: moved[:limit-1]}
	for _, p := range moved[limit-1:] {
		moves.Rest.Before += p.Before
		moves.Rest.After += p.After
		moves.RestCount++
	}
	return moves
}
