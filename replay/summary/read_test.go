package summary_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestSummaryReadsBack(t *testing.T) {
	t.Parallel()
	text := Encode(t, Run(t, demo.Files(1), replay.Options{WhatIf: Models(t, "gpt-5.5")}))
	var s summary.Summary
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	Equal(t, "summary", Encode(t, s), text)
}

func TestReadSummaryRefuses(t *testing.T) {
	t.Parallel()
	good := Encode(t, Run(t, demo.Files(1), replay.Options{}))
	for _, c := range [][3]string{
		{`"schema":1`, `"schema":2`, "it has schema 2"},
		{`"schema":1`, `"schema":"secret"`, `no "schema" number`},
		{`"cl100k_base"`, `"secret"`, "unknown tokenizer"},
		{`"by_category":{`, `"by_category":{"secret":{"tokens":-1},`, "by_category.other.tokens is negative"},
		{`"by_category":{`, `"by_category":{"secret":{"tokens":"secret"},`, "by_category.tokens has the wrong type"},
		{`"by_model":{`, `"by_model":{"secret":{"requests":1},`, "by_model does not add up to requests"},
		{`"sessions":5`, `"sessions":0`, "sessions is 0, but there are requests"},
		{`"repeat_tokens":`, `"repeat_tokens":999`, "total.repeat_tokens is more than tokens"},
		{`"live_repeat_tokens":`, `"live_repeat_tokens":999`, "total.live_repeat_tokens is more than repeat_tokens"},
		{`"codex":{"results":`, `"codex":{"results":9`, "by_agent does not add up to total"},
		{`"total_usd":`, `"total_usd":9`, "spend_by_agent.claude-code.total_usd is not its bill_usd.total"},
		{`"recorded_usd":`, `"recorded_usd":9`, "backtest has more recorded_usd than the bill"},
		{`"high_usd":`, `"high_usd":-9`, ".low_usd is above high_usd"},
		{`"baseline_usd":`, `"baseline_usd":0,"was":`, "plan.net_usd is more than baseline_usd"},
		{`"attribution":{`, `"attribution":{},"was":{`, "attribution adds up to less than the bill"},
		{`"distinct_results":`, `"distinct_results":999`, "distinct_results is more than total.results"},
		{`"total":{`, `"was":{`, `it has no "total"`},
		{`"by_category":{`, `"was":{`, `it has no "by_category"`},
		{`"sessions":5`, `"sessions":-5`, "sessions is negative"},
		{`"sessions":5`, `"sessions":1e30`, "sessions has the wrong type"},
		{`"sessions":5,`, ``, `it has no "sessions"`},
		{`"requests":337`, `"requests":338`, "by_model does not add up"},
		{`"results":337`, `"results":338`, "by_category does not add up"},
		{`"reads_matched":`, `"reads_matched":9`, "backtest.claude-code.reads_matched is more than requests"},
		{`"combined":{"saved_usd":`, `"combined":{"saved_usd":9`, "more than the bill"},
		{`"caveats"`, `secret`, "line 1: not valid JSON"},
		{good, strings.Repeat(" ", 5<<20), "over the limit"},
	} {
		_, _, err := summary.Read(strings.NewReader(strings.Replace(good, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40s: got %v, want %s", c[1], err, c[2])
		}
	}
}

// storedSummaries are files that released versions wrote. They are never edited.
func storedSummaries(tb testing.TB) (texts [][]byte) {
	tb.Helper()
	paths, _ := filepath.Glob("../testdata/summary-*.json")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts = append(texts, text)
	}
	if len(texts) < summary.Schema {
		tb.Fatal("each schema needs a summary in testdata")
	}
	return texts
}

func TestStoredSummariesOpenWhole(t *testing.T) {
	t.Parallel()
	for _, text := range storedSummaries(t) {
		saved := "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")
		s, unknownKeys, err := summary.Read(strings.NewReader(saved))
		if err != nil || unknownKeys {
			t.Fatalf("unknown keys: %v; %v", unknownKeys, err)
		}
		Equal(t, "what is written again", Encode(t, s), strings.Join(strings.Fields(string(text)), ""))
	}
}
