package report

import (
	"reflect"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func modelName(t *testing.T, id string) cost.Name {
	t.Helper()
	var name cost.Name
	if err := name.UnmarshalText([]byte(id)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestTokenSums(t *testing.T) {
	t.Parallel()
	usage := cost.Usage{Input: 1, CacheWrite5m: 20, CacheWrite1h: 300, CacheRead: 4000, Output: 50_000}
	expect(t, TotalTokens(usage), 54_321)
	expect(t, CacheWriteTokens(usage), 320)
	expect(t, RemovedTokens(summary.Tally{Tokens: 10, TokensAfter: 7}), 3)
}

func TestRankingsBreakTiesByName(t *testing.T) {
	t.Parallel()
	first, second, third := modelName(t, "other"), modelName(t, "other_2"), modelName(t, "other_3")
	s := summary.Summary{WhatIf: map[cost.Name]summary.WhatIf{first: {Rescaled: 5}, second: {Rescaled: 5}, third: {Rescaled: 1}}}
	expect(t, CheapestModels(s), []cost.Name{third, first, second})
	s.ByCategory = map[categories.Category]summary.Tally{1: {Cost: 1}, 2: {Cost: 3}, 3: {Cost: 2}}
	expect(t, CostliestCategories(s), []categories.Category{2, 3, 1})
}

func TestTopLeavesItsLastLineForTheRest(t *testing.T) {
	t.Parallel()
	rows := []profile.Row{
		{Key: "a", Tally: &summary.Tally{Tokens: 1, Cost: 4}},
		{Key: "b", Tally: &summary.Tally{Tokens: 5, Cost: 2}},
		{Key: "c", Tally: &summary.Tally{Tokens: 1, Cost: 1}},
	}
	expect(t, FiguresTop(rows, 3), TopRows{Rows: rows})
	expect(t, FiguresTop(rows, 2), TopRows{Rows: rows[:1], Rest: profile.Row{Tally: &summary.Tally{Tokens: 6, Cost: 3}}, RestCount: 2})
	byTokens := ByTokens(rows)
	expect(t, byTokens[0].Key+byTokens[1].Key+byTokens[2].Key, "bac")
	expect(t, rows[0].Key, "a")
}

func TestAttributeSumsTheSmallerParts(t *testing.T) {
	t.Parallel()
	s := summary.Summary{Attribution: map[summary.Source]summary.Dollars{
		summary.Unexplained: 16, summary.Output: 8, summary.UserText: 2, summary.ToolResults: 4, summary.Media: 0,
	}}
	all := []SourceCost{{summary.Output, 8}, {summary.ToolResults, 4}, {summary.UserText, 2}}
	expect(t, Attribute(s, 4), Attribution{Largest: all, Unexplained: 16})
	expect(t, Attribute(s, 3), Attribution{Largest: all[:1], Smaller: 6, Unexplained: 16})
}

func TestMissesAddBothKindsOfThread(t *testing.T) {
	t.Parallel()
	idle := summary.Misses{Count: 1, Cost: 4}
	inMain := summary.Misses{Count: 2, Cost: 3}
	inSubagents := summary.Misses{Count: 4, Cost: 2}
	s := summary.Summary{CacheMisses: map[summary.ThreadKind]map[summary.MissCause]summary.Misses{
		summary.MainThread: {summary.Idle: idle, summary.Compaction: inMain, summary.Switch: {}},
		summary.Subagent:   {summary.Compaction: inSubagents},
	}}
	byCause := []CauseMisses{
		{Cause: summary.Compaction, Main: inMain, Subagents: inSubagents, Count: 6, Cost: 5},
		{Cause: summary.Idle, Main: idle, Count: 1, Cost: 4},
	}
	expect(t, Misses(s), CacheMisses{ByCause: byCause, Costliest: byCause[0], Cost: 9})
	expect(t, Misses(summary.Summary{}), CacheMisses{})
}

func TestCompressorsStartWithTheRouter(t *testing.T) {
	t.Parallel()
	outside := summary.Effect{TokensAfter: 40, ViewTokensRemoved: 25}
	s := summary.Summary{
		Total:       &summary.Tally{Tokens: 100, TokensAfter: 90, Saved: 2},
		Names:       &summary.Names{NameCount: summary.NameCount{Used: 8, Kept: 7}},
		Compressors: map[summary.CompressorNumber]summary.Comparison{1: {Effect: outside}},
	}
	expect(t, Compressors(s), []CompressorEffect{
		{Effect: summary.Effect{TokensAfter: 90, Saved: 2, NamesKept: 7}, RemovedTokens: 10, RemovedOutsideViews: 10},
		{Number: 1, Effect: outside, RemovedTokens: 60, RemovedOutsideViews: 35},
	})
}
