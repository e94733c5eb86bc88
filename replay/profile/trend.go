package profile

import (
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// trend divides the bill into days, weeks or periods of 30 days: the shortest that cover the history.
// It is nil for less than two whole days, and where only the newest sessions were kept, since
// the earlier periods would then lack the others.
func trend(l *ledger.Ledger) *summary.Trend {
	const day = 24 * time.Hour
	requests := factsOf(l.Threads, countedRequests, unrecordedRequests)
	var first, last time.Time
	for f := range where(requests, func(f *fact) bool { return f.at != 0 }) {
		at := f.at.Time()
		if first.IsZero() || at.Before(first) {
			first = at
		}
		if last.IsZero() || at.After(last) {
			last = at
		}
	}
	days := int64(last.Sub(first) / day)
	if days < 2 || l.Filters.Limit {
		return nil
	}
	t := new(summary.Trend)
	for _, t.Days = range []int64{1, 7, 30} {
		if days/t.Days <= summary.MaxPeriods {
			break
		}
	}
	count := min(days/t.Days, summary.MaxPeriods)
	periodsBack := func(f *fact) int64 {
		if f.at == 0 {
			return count
		}
		return min(int64(last.Sub(f.at.Time())/day)/t.Days, count)
	}
	t.Periods = make([]summary.Period, count)
	for _, g := range groupBy[spendSum](requests, periodsBack) {
		spend := g.sum.spend()
		if g.key == count {
			t.Rest = spend.Bill.Total
		} else {
			t.Periods[count-1-g.key] = summary.Period{Cost: spend.Bill.Total, Unpriced: spend.UnpricedRequests + spend.ResponsesWithoutUsage}
		}
	}
	return t
}
