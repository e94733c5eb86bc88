package report

import (
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/summary"
)

func sampleSummaries() (before, after summary.Summary) {
	before = summary.Summary{
		Requests:         5,
		UnpricedRequests: 1,
		Usage:            cost.Usage{Input: 10, CacheRead: 90, Output: 5},
		Bill:             summary.Bill{CacheRead: 4, CacheWrite: 3, Input: 2, Output: 1, Total: 10},
		ByModel:          map[cost.Name]summary.ModelUse{{}: {Spend: summary.Spend{Bill: summary.Bill{Total: 10}}}},
		Total:            &summary.Tally{Tokens: 50},
		ByCategory:       map[categories.Category]summary.Tally{1: {Tokens: 10}},
		Attribution:      map[summary.Source]summary.Dollars{summary.Output: 1},
		CacheMisses: map[summary.ThreadKind]map[summary.MissCause]summary.Misses{
			summary.MainThread: {summary.Idle: {Count: 1, Cost: 2}},
		},
		Levers: map[summary.Lever]summary.LeverResult{summary.Compress: {Saving: summary.Saving{Saved: 1}}, summary.Dedupe: {}},
	}
	after = summary.Summary{
		Requests:    3,
		Usage:       cost.Usage{Input: 30, CacheRead: 30, Output: 1},
		Bill:        summary.Bill{CacheRead: 1, Output: 1, Total: 2},
		Total:       &summary.Tally{Tokens: 9},
		Attribution: map[summary.Source]summary.Dollars{summary.UserText: 2},
		CacheMisses: map[summary.ThreadKind]map[summary.MissCause]summary.Misses{},
		Levers:      map[summary.Lever]summary.LeverResult{summary.Compress: {Saving: summary.Saving{Saved: -1}}},
	}
	return before, after
}

// compared returns the lines of a comparison's CSV, without the section and the unit.
func compared(before, after summary.Summary) (lines []string) {
	for _, r := range compare(before, after).records().rows {
		line := r.cells[1].text + " " + csvField(r.cells[3]) + " " + csvField(r.cells[4])
		lines = append(lines, strings.ReplaceAll(line, ".000000", ""))
	}
	return lines
}

func TestAComparisonIsPerRequestAndInShares(t *testing.T) {
	t.Parallel()
	expect(t, compared(sampleSummaries()), []string{
		"Cost 2.500000 0.666667", "Prompt tokens 20 20", "Of them not read from the cache 2 10", "Output tokens 1 0.333333",
		"New tokens of tool results 10 3", "Cache reads 40 50", "Cache writes 30 0", "Uncached input 20 0", "Output 10 50",
		"other 100 0", "User text and reminders 0 100", "Output 10 0", "Cache misses, within all these 20 0",
		categories.Category(1).String() + " 20 0", "compress 10 -50", "Bill 10 2", "Priced requests 4 3",
	})
}

func TestAChangeInTheBillIsSplitIntoWorkAndPrice(t *testing.T) {
	t.Parallel()
	expect(t, rowTexts(compare(sampleSummaries()).causesOfChange()), []string{
		"Cheaper work (cost per request)|$2.5000|$0.6667|-$5.50",
		"Less work (requests)|4|3|-$2.50",
	})
}

func TestAComparisonLeavesOutWhatOneSideLacks(t *testing.T) {
	t.Parallel()
	before, after := sampleSummaries()
	billOnly := summary.Summary{Costs: summary.InShares, Requests: 1, Bill: summary.Bill{Output: 100, Total: 100}}
	expect(t, compared(after, billOnly), []string{"Cache reads 50 0", "Output 50 100"})
	expect(t, compared(before, summary.Summary{}), []string{"Bill 10 0", "Priced requests 4 0"})
}

func TestAComparisonLeavesOutWhatASettingMakesUnlike(t *testing.T) {
	t.Parallel()
	before, after := sampleSummaries()
	after.Lossless = true
	c := compare(before, after)
	expect(t, c.levers(), nil)
	expect(t, c.notes(), []string{"Left out, as the two differ in --lossless: Compress results."})
	after.Tokenizer++
	c = compare(before, after)
	expect(t, len(c.sources())+len(c.categories())+len(c.levers()), 0)
}

func TestABetterNameIsNoDrop(t *testing.T) {
	t.Parallel()
	summaryOf := func(cause summary.MissCause, attribution map[summary.Source]summary.Dollars) summary.Summary {
		misses := map[summary.ThreadKind]map[summary.MissCause]summary.Misses{summary.MainThread: {cause: {Count: 1, Cost: 2}}}
		return summary.Summary{Bill: summary.Bill{Total: 10}, Attribution: attribution, CacheMisses: misses}
	}
	older := summaryOf(summary.ChangedOrUnknown, map[summary.Source]summary.Dollars{summary.Output: 4, summary.Unexplained: 6})
	newer := summaryOf(summary.Restart, map[summary.Source]summary.Dollars{
		summary.Output: 4, summary.Unexplained: 1, summary.AssistantText: 2, summary.Framing: 3,
	})
	for _, c := range []comparison{compare(older, newer), compare(newer, older)} {
		expect(t, c.misses().pair, pair{20, 20})
		expect(t, c.sources(), []figure{{key: "Output", title: "Output", pair: pair{40, 40}, dollars: pair{4, 4}}})
	}
	expect(t, len(compare(newer, newer).sources()), 4)
}
