package report

import (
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

func TestCompareIsPerRequestAndInShares(t *testing.T) {
	t.Parallel()
	expect(t, Compare(sampleSummaries()), FiguresDiff{
		Cost:         Pair{2.5, 0.666667},
		PromptTokens: Pair{20, 20},
		FreshTokens:  Pair{2, 10},
		OutputTokens: Pair{1, 0.333333},
		ResultTokens: Pair{10, 3},
		CacheRead:    Pair{40, 50},
		CacheWrite:   Pair{30, 0},
		Input:        Pair{20, 0},
		Output:       Pair{10, 50},
		Misses:       Pair{20, 0},
		Models:       []KeyedPair[cost.Name]{{Pair: Pair{100, 0}}},
		Sources:      []KeyedPair[summary.Source]{{summary.UserText, Pair{0, 100}}, {summary.Output, Pair{10, 0}}},
		Levers:       []KeyedPair[summary.Lever]{{summary.Compress, Pair{10, -50}}},
		Categories:   []KeyedPair[categories.Category]{{1, Pair{20, 0}}},
	})
	expect(t, Pair{Before: 40, After: 50}.Difference(), 10)
}

func TestCompareLeavesOutWhatOneSideLacks(t *testing.T) {
	t.Parallel()
	before, after := sampleSummaries()
	billOnly := summary.Summary{Costs: summary.InShares, Requests: 1, Bill: summary.Bill{Output: 100, Total: 100}}
	expect(t, Compare(after, billOnly), FiguresDiff{CacheRead: Pair{50, 0}, Output: Pair{50, 100}})

	empty := Compare(before, summary.Summary{})
	expect(t, empty.Cost.IsZero() && empty.Output.IsZero() && empty.Models[0].IsZero(), true)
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
	for _, diff := range []FiguresDiff{Compare(older, newer), Compare(newer, older)} {
		expect(t, diff.Misses, Pair{20, 20})
		expect(t, diff.Sources, []KeyedPair[summary.Source]{{Key: summary.Output, Pair: Pair{40, 40}}})
	}
	expect(t, len(Compare(newer, newer).Sources), 4)
}
