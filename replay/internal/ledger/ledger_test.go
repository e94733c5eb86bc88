package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"session-replay/replay/demo"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestPriceLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			itemsAddUp(t, LeavesUnchanged(t, ledger.Price, LedgerInput(t, Tangled(), filter)))
		})
	}
}

func TestItemsAddUpToTheBill(t *testing.T) {
	t.Parallel()
	// These dates begin within the first session and end within the fourth.
	dates := history.Filter{Since: time.Date(2026, 12, 1, 9, 5, 0, 0, time.UTC), Until: time.Date(2026, 12, 4, 9, 5, 0, 0, time.UTC)}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			files := demo.Files(seed)
			itemsAddUp(t, ledger.Price(LedgerInput(t, files, history.Filter{})))

			filtered := ledger.Price(LedgerInput(t, files, dates))
			itemsAddUp(t, filtered)
			cutInTwo := 0
			for _, thread := range filtered.Threads {
				if r := thread.Requests; len(r) > 0 && r[0].Counted() != r[len(r)-1].Counted() {
					cutInTwo++
				}
			}
			Equal(t, "the dates cut a thread in two", cutInTwo > 0, true)
		})
	}
}

// itemsAddUp checks, for each thread, that its items and its requests tell of the same dollars.
func itemsAddUp(t *testing.T, l *ledger.Ledger) {
	t.Helper()
	var allResults summary.Dollars
	for i, thread := range l.Threads {
		var bill, paidForResults float64
		for r := range thread.CountedRequests {
			charge := r.Charge()
			bill += charge.Input + charge.CacheWrite + charge.CacheRead + charge.Output
			paidForResults += float64(r.ResultsCost)
		}
		var items, results summary.Dollars
		for item := range thread.Items {
			items += item.Cost()
			Equal(t, "an item has a result if it is one", item.Result != nil, item.Source == summary.ToolResults)
			if item.Result != nil {
				results += item.Cost()
			}
		}
		Costs(t, fmt.Sprint("the items of thread ", i), items, bill)
		Costs(t, fmt.Sprint("the results of thread ", i), results, paidForResults)
		allResults += results
	}
	Equal(t, "results cost something", allResults > 0, true)
}

// Each of the two ledgers counts requests that the other leaves out.
func TestCountOnlyGivesTheItemsThatAFilterWould(t *testing.T) {
	t.Parallel()
	files := demo.Files(1)
	middle := time.Date(2026, 12, 1, 9, 5, 0, 0, time.UTC)
	before := ledger.Price(LedgerInput(t, files, history.Filter{Until: middle}))
	after := ledger.Price(LedgerInput(t, files, history.Filter{Since: middle}))
	got, want := map[summary.Source]summary.Dollars{}, map[summary.Source]summary.Dollars{}
	for _, thread := range before.Threads {
		for item := range thread.CountOnly(func(r *ledger.Billing) bool { return !r.At.Time().Before(middle) }).Items {
			got[item.Source] += item.Cost()
		}
	}
	for _, thread := range after.Threads {
		for item := range thread.Items {
			want[item.Source] += item.Cost()
		}
	}
	Equal(t, "results cost something", want[summary.ToolResults] > 0, true)
	for _, source := range summary.Sources() {
		Costs(t, source.String(), got[source], float64(want[source]))
	}
}
