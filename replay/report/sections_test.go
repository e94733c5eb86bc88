package report

import (
	"reflect"
	"strings"
	"testing"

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

// rowTexts returns what people see of each row of a section, with bars between the cells.
func rowTexts(s Section) (lines []string) {
	for _, r := range s.visible().rows {
		var texts []string
		for _, c := range r.cells {
			texts = append(texts, c.label().String())
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return lines
}

func TestTheBillHasEachKindOfToken(t *testing.T) {
	t.Parallel()
	s := summary.Summary{
		Usage: cost.Usage{Input: 1, CacheWrite5m: 20, CacheWrite1h: 300, CacheRead: 4000, Output: 5000},
		Bill:  summary.Bill{CacheRead: 4, CacheWrite: 3, Input: 2, Output: 1, Total: 10},
	}
	expect(t, rowTexts(billWithTotal(s)), []string{
		"Cache reads|$4.00|40.0%|4,000", "Cache writes|$3.00|30.0%|320", "Uncached input|$2.00|20.0%|1", "Output|$1.00|10.0%|5,000",
		"Total|$10.00|100.0%|9,321",
	})
}

func TestWhatIfsAreCheapestFirstAndThenByName(t *testing.T) {
	t.Parallel()
	s := summary.Summary{Bill: summary.Bill{Total: 4}, WhatIf: map[cost.Name]summary.WhatIf{
		modelName(t, "other"): {Rescaled: 5}, modelName(t, "other_2"): {Rescaled: 5}, modelName(t, "other_3"): {Rescaled: 1},
	}}
	expect(t, rowTexts(whatIfs(s)), []string{
		"other_3|$0.00|$1.00|-$3.00|-75.0%", "other|$0.00|$5.00|+$1.00|+25.0%", "other_2|$0.00|$5.00|+$1.00|+25.0%",
	})
}

func TestTopRowsLeaveTheirLastLineForTheRest(t *testing.T) {
	t.Parallel()
	rows := []profile.Row{
		{Key: "a", Tally: &summary.Tally{Tokens: 1, Cost: 4}},
		{Key: "b", Tally: &summary.Tally{Tokens: 5, Cost: 2}},
		{Key: "c", Tally: &summary.Tally{Tokens: 1, Cost: 1}},
	}
	expect(t, topRows(rows, 3), rows)
	expect(t, topRows(rows, 2), []profile.Row{rows[0], {Key: "2 more", Tally: &summary.Tally{Tokens: 6, Cost: 3}}})
	expect(t, rows[1].Key, "b")
}

func TestTheAttributionSumsTheSmallerParts(t *testing.T) {
	t.Parallel()
	s := summary.Summary{Bill: summary.Bill{Total: 40}, Attribution: map[summary.Source]summary.Dollars{
		summary.Unexplained: 26, summary.Output: 8, summary.UserText: 2, summary.ToolResults: 4, summary.Media: 0,
	}}
	expect(t, rowTexts(attribution(s, 4)), []string{
		"Output|$8.00|20.0%", "Tool results|$4.00|10.0%", "User text and reminders|$2.00|5.0%", "Unexplained|$26.00|65.0%",
	})
	expect(t, rowTexts(attribution(s, 3)), []string{"Output|$8.00|20.0%", "All smaller parts|$6.00|15.0%", "Unexplained|$26.00|65.0%"})
}

func TestMissesAddBothKindsOfThread(t *testing.T) {
	t.Parallel()
	s := summary.Summary{Bill: summary.Bill{Total: 20}, CacheMisses: map[summary.ThreadKind]map[summary.MissCause]summary.Misses{
		summary.MainThread: {summary.Idle: {Count: 1, Cost: 4}, summary.Compaction: {Count: 2, Cost: 3}, summary.Switch: {}},
		summary.Subagent:   {summary.Compaction: {Count: 4, Cost: 2}},
	}}
	expect(t, panelTexts(missesPanel(s)), []string{"Compaction|6|$5.00", "Cache expired|1|$4.00"})
	expect(t, costOfMisses(s), 9)
	expect(t, missesSentence(summary.Summary{}).isEmpty(), true)
}

func TestCompressorsStartWithTheBuiltInOne(t *testing.T) {
	t.Parallel()
	s := summary.Summary{
		Total:       &summary.Tally{Tokens: 100, TokensAfter: 90, Saved: 2},
		Names:       &summary.Names{NameCount: summary.NameCount{Used: 8, Kept: 7}},
		Compressors: map[summary.CompressorNumber]summary.Comparison{1: {Effect: summary.Effect{TokensAfter: 40, ViewTokensRemoved: 25}}},
	}
	expect(t, rowTexts(compressors(s, nil)), []string{"Built-in|10.0%|10.0%|$2.00|87.50%|0|0|-|-", "No. 1|60.0%|35.0%|$0.00|0.00%|0|0|-|-"})
}

func sampleTimeline() *profile.Timeline {
	return &profile.Timeline{Threads: []profile.TimelineThread{
		{Kind: summary.MainThread, Requests: []profile.TimelineRequest{
			{Prompt: 10, Cost: 2, Miss: summary.Idle, MissCost: 1.5},
			{Prompt: 30, Cost: 64},
			{Prompt: 20, Cost: 8, Miss: summary.Switch, MissCost: 1},
		}},
		{Kind: summary.Subagent, Requests: []profile.TimelineRequest{
			{Cost: 4, Miss: summary.ColdSubagent, MissCost: 3},
			{Cost: 1, Compacted: true},
		}},
	}}
}

func TestMissesAreRankedByTheirExcessAndNotByTheirRequest(t *testing.T) {
	t.Parallel()
	one := oneSession{m: money{bill: 79}, timeline: sampleTimeline()}
	misses := one.misses()
	expect(t, rowTexts(misses), []string{
		"New subagent|subagent 1, request 1|$3.00", "Cache expired|request 1|$1.50", "Model or speed switch|request 3|$1.00", "Total||$5.50",
	})
	expect(t, misses.notes[1].text, "1 compaction, before subagent 1, request 2.")
	expect(t, one.timeline, sampleTimeline())
}

func TestTheSumsOfASession(t *testing.T) {
	t.Parallel()
	one := oneSession{timeline: sampleTimeline()}
	expect(t, one.chart().chart.topLabel, "30")
	expect(t, one.chart().notes[0].text, "Not drawn: 1 subagent with 2 requests, for $5.00.")
	one.timeline.Costliest = []profile.CostlyResult{{Cost: 4}, {Cost: 3}}
	expect(t, rowTexts(one.costliestResults(summary.Summary{Total: &summary.Tally{Results: 7, Cost: 10}}))[2], "All others|||$3.00")
}

func TestSubagentsCountFromOneWithOrWithoutAMainThread(t *testing.T) {
	t.Parallel()
	one := oneSession{timeline: sampleTimeline()}
	expect(t, one.subagentNumber(0), 0)
	expect(t, one.subagentNumber(1), 1)
	one.timeline.Threads = one.timeline.Threads[1:]
	expect(t, one.subagentNumber(0), 1)
}

func TestEverySourceAndCauseHasATitle(t *testing.T) {
	t.Parallel()
	for _, source := range summary.Sources() {
		if sourceTitles[source] == "" {
			t.Errorf("the source %v has no title", source)
		}
	}
	for _, cause := range summary.MissCauses() {
		if causeTitles[cause] == "" {
			t.Errorf("the cause %v has no title", cause)
		}
	}
}

func TestTheInputsAddUpInDollarsAndInShares(t *testing.T) {
	t.Parallel()
	input := func(name string, bill, saving summary.Dollars, usage cost.Usage) Input {
		p := new(summary.Plan)
		p.Net = &saving
		return Input{name, summary.Summary{Sessions: 1, Requests: 1, Bill: summary.Bill{Total: bill}, Usage: usage, Plan: p}}
	}
	inputs := []Input{input("ann", 2, 1, cost.Usage{Input: 10}), input("bob", 8, 3, cost.Usage{CacheRead: 30})}
	rows := func(o Options) []string { return rowTexts(teamOf(inputs, o).section(summary.Summary{})) }
	expect(t, rows(Options{}), []string{"bob|$8.00|1|100.0%|$3.00", "ann|$2.00|1|0.0%|$1.00", "Total|$10.00|2|75.0%|$4.00"})
	expect(t, rows(Options{NoCost: true}), []string{"bob|80.0%|1|100.0%|30.0%", "ann|20.0%|1|0.0%|10.0%", "Total|100.0%|2|75.0%|40.0%"})
}

func TestAWindowsItemsAddUpToItsBill(t *testing.T) {
	t.Parallel()
	w := profile.Window{Bill: 10, Items: []profile.WindowItem{{Name: "a.go", Cost: 6}, {Name: "b.go", Cost: 3}}}
	expect(t, rowTexts(subscription{}.windowItems(w)), []string{"file|a.go|$6.00|60.0%", "file|b.go|$3.00|30.0%", "|the rest|$1.00|10.0%"})
}
