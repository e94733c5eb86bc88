package profile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"session-replay/replay/internal/record"
)

// rows returns a row for each group. Spans of time are in their order, and anything else
// has the most expensive first. The rows of one span of time stay together.
func (g *grouper) rows() []Row {
	rowOf := map[*group]Row{}
	// spanTimes has a time within each span, by the span's name.
	spanTimes := map[string]record.Instant{}
	for _, sum := range g.groups {
		rowOf[sum] = g.row(sum)
		span := g.spanOf(sum)
		spanTimes[span] = max(spanTimes[span], sum.last.at)
	}
	sorted := slices.SortedFunc(maps.Values(g.groups), func(a, b *group) int {
		return cmp.Or(
			cmp.Compare(a.blockOrder(), b.blockOrder()),
			compareTimes(spanTimes[g.spanOf(a)], spanTimes[g.spanOf(b)]),
			cmp.Compare(a.otherResults(), b.otherResults()),
			compareAmounts(rowOf[a], rowOf[b]),
		)
	})
	rows := make([]Row, len(sorted))
	for i, sum := range sorted {
		rows[i] = rowOf[sum]
	}
	return rows
}

// blockOrder puts the groups that are in no block last.
func (sum *group) blockOrder() int {
	if sum.id.block == nil {
		return math.MaxInt
	}
	return sum.id.block.Order
}

// spanOf returns a group's span of time, or nothing if no key is one.
func (g *grouper) spanOf(sum *group) string {
	if i := slices.IndexFunc(g.keys, Key.IsDate); i >= 0 {
		return sum.id.names[i]
	}
	return ""
}

// compareTimes puts an unknown time last.
func compareTimes(a, b record.Instant) int {
	if a == 0 || b == 0 {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

// otherResults is 1 for a group of the results that the view is not about, which goes last.
func (sum *group) otherResults() int {
	if slices.Contains(sum.id.names[:], OtherResults) {
		return 1
	}
	return 0
}

func (g *grouper) row(sum *group) Row {
	row := Row{Key: strings.Join(sum.id.names[:len(g.keys)], ", "), Project: sum.id.project}
	if len(g.keys) == 2 {
		row.Keys = &RowKeys{By: [2]Key(g.keys), Groups: sum.id.names}
	}
	if !g.resultsOnly {
		row.Spend = new(sum.requests.Spend())
	}
	row.Models = sum.models.names()
	if !g.Ledger.BillOnly {
		row.Tally = new(sum.results)
	}
	for _, key := range g.keys {
		if describe := key.grouping().describe; describe != nil {
			describe(&row, sum)
		}
	}
	return row
}
