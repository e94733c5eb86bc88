package summary_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestALaterSummaryKeepsItsTotals(t *testing.T) {
	t.Parallel()
	s := Run(t, Files(1), replay.Options{Names: true, WhatIf: Models(t, "gpt-5.5")})
	newer := cost.PublicName(Models(t, "claude-opus-5-5")[0])
	s.Plan.Steps = map[agents.ID]map[summary.Lever]summary.Step{
		agents.ClaudeCode: {summary.Dedupe: {}, summary.NewerModel: {Model: newer, Replaces: map[cost.Name]cost.Name{{}: newer}}},
		agents.Codex:      {summary.CompactEarlier: {}},
	}
	s.Levers[summary.Combined] = summary.LeverResult{Includes: map[summary.Lever]summary.Threads{summary.Dedupe: {}, summary.Compress: {}}}
	s.CacheMisses = map[summary.ThreadKind]map[summary.MissCause]summary.Misses{
		summary.MainThread: {summary.Idle: {Count: 2, Cost: 1}, summary.ChangedOrUnknown: {Count: 1, Cost: 2}},
	}
	s = stored(t, s)
	var renames []string
	for _, name := range strings.Fields("dedupe codex claude-opus-5-5 claude-sonnet-4-6 gpt-5.5 Read startup_prompt idle") {
		renames = append(renames, `"`+name+`"`, `"secret `+name+`"`)
	}
	later, unknownKeys, err := summary.Read(strings.NewReader(strings.NewReplacer(renames...).Replace(Encode(t, s))))
	if err != nil || !unknownKeys {
		t.Fatalf("unknown keys: %v; %v", unknownKeys, err)
	}
	Equal(t, "counts", later.Unknown, summary.UnknownNames{Levers: 1, Agents: 1, Models: 3, Categories: 1, Sources: 1, Causes: 1})
	Equal(t, "bill", later.Bill, s.Bill)
	Equal(t, "total", *later.Total, *s.Total)
	Equal(t, "the plan's saving", *later.Plan.Net, *s.Plan.Net)
	steps, _ := json.Marshal(later.Plan.Steps)
	Equal(t, "steps", string(steps), `{"claude-code":{"newer_model":{"replaces":{}}}}`)
	Equal(t, "includes", len(later.Levers[summary.Combined].Includes), 1)
	Equal(t, "what-ifs", len(later.WhatIf), 0)
	Equal(t, "other models", later.ByModel[cost.Name{}].Requests, s.SpendByAgent[agents.ClaudeCode].Requests)
	Equal(t, "other results", later.ByCategory[categories.Other].Tokens, s.ByCategory[categories.Other].Tokens+s.ByCategory[categories.Read].Tokens)
	Equal(t, "misses", later.CacheMisses[summary.MainThread][summary.ChangedOrUnknown], summary.Misses{Count: 3, Cost: 3})

	sum, _ := merged(t, later, Run(t, []sessions.Source{NewClaude("other").Respond("m", Usage(1, 0, 0, 1)).File()}, replay.Options{}))
	Equal(t, "the note is kept", sum.Unknown, later.Unknown)
	Equal(t, "a name is kept", strings.Contains(Encode(t, sum), "secret"), false)
}

func TestToLackASettingIsNotToDiffer(t *testing.T) {
	t.Parallel()
	newer := Run(t, Files(1)[:1], replay.Options{})
	older := Run(t, Files(1)[1:], replay.Options{})
	older.LeverSettings.Pings = 0
	older.LeverSettings.OutputCap = 0
	delete(older.Levers, summary.OutputCap)
	for _, inputs := range [][]summary.Summary{{older, newer}, {newer, older}} {
		sum, notes := merged(t, inputs...)
		Equal(t, "notes", notes, "a lever is left out unless every summary has it")
		Equal(t, "levers", len(sum.Levers), len(older.Levers))
		Equal(t, "pings", sum.LeverSettings.Pings, newer.LeverSettings.Pings)
	}
}

func TestAnySummariesOfTheFirstReleaseMerge(t *testing.T) {
	t.Parallel()
	all := []summary.Summary{Run(t, Files(1)[:1], replay.Options{}), Run(t, Files(1)[:1], replay.Options{BillOnly: true})}
	for _, text := range storedSummaries(t) {
		s, _, err := summary.Read(strings.NewReader(string(text)))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	for _, a := range all {
		for _, b := range all {
			// One more request makes it a summary of other sessions.
			b.Requests, b.ByModel, b.Fingerprints = b.Requests+1, maps.Clone(b.ByModel), nil
			other := b.ByModel[cost.Name{}]
			other.Requests++
			b.ByModel[cost.Name{}] = other
			if _, notes := merged(t, a, b); strings.Contains(notes, "_") {
				t.Errorf("a note lists keys: %s", notes)
			}
		}
	}
}
