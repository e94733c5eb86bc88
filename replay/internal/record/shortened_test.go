package record_test

import (
	"fmt"
	"strings"
	"testing"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func resultsOf(t *testing.T, file sessions.Source) (results []*record.Result) {
	t.Helper()
	out, err := record.Read(t.Context(), record.Input{Files: []sessions.Source{file}, Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range decoded(t, out.Files[0].Bytes).Transcripts[0].Threads[0].Entries {
		if r := entry.Result(); r != nil {
			results = append(results, r)
		}
	}
	return results
}

func hookAnswer(call string, before, after int) string {
	stdout := fmt.Sprintf(`{"sessionReplay":{"lossless":true,"bytesBefore":%d,"bytesAfter":%d},"hookSpecificOutput":{}}`, before, after)
	return `"attachment":{"type":"hook_success","toolUseID":"` + call + `","stdout":` + Quote(stdout+"\n") + `}`
}

func TestTheHooksReach(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("the same line as the one before\n", 20)
	for i := range 40 {
		text += fmt.Sprintf("   Compiling crate%d v1.0.0\n", i)
	}
	c := NewClaude("s")
	for i, command := range []string{"make", "make", "make", "cat log", "SESSION_REPLAY_RAW=1 make", "make", "./show log"} {
		c.Respond(fmt.Sprint("m", i), Usage(1, 0, 0, 1), BashCall(fmt.Sprint(i), command))
	}
	c.Result("0", text).Row("attachment", hookAnswer("0", 2*len(text), len(text))).
		Row("user", ResultMessage("1", Quote(text)+`,"is_error":true`)).
		Result("2", "<persisted-output>\n"+text).Result("3", text).Result("4", text).Result("6", text).
		Respond("m", Usage(1, 0, 0, 1), strings.Replace(BashCall("other", "make"), "Bash", "PowerShell", 1)).Result("other", text).
		Result("5", text)
	results := resultsOf(t, c.File())
	for i, r := range results[:6] {
		if r.HookTokens != r.Tokens || r.HookCutTokens != r.Tokens {
			t.Errorf("result %d is out of reach, and has %+v", i, r.Sizes)
		}
	}
	for _, r := range results[6:8] {
		if r.HookTokens >= r.Tokens || r.HookCutTokens >= r.HookTokens || r.Original != nil {
			t.Errorf("a result of PowerShell or Bash is in reach, and has %+v", r.Sizes)
		}
	}
	if r := results[0]; r.Shortened != record.HookedLossless || r.TokensAfter != r.Tokens || r.Original.Tokens != 2*r.Tokens {
		t.Errorf("the first result went through the hook, and has %+v, %+v", r.Measures, r.Original)
	}
}

func TestLengthsAndCaps(t *testing.T) {
	t.Parallel()
	claude := func(text, more string) sessions.Source {
		return NewClaude("s").Respond("m", Usage(1, 0, 0, 1), BashCall("a", "make")).Row("user", ResultMessage("a", Quote(text)+more)).File()
	}
	codex := func(text string) sessions.Source {
		return TextFile("r.jsonl", `{"type":"session_meta","payload":{"id":"t"}}`+"\n"+
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":`+Quote(text)+"}}\n")
	}
	const middle = "ab\n\n... [500 characters truncated] ...\n\ncd"
	for i, c := range []struct {
		file          sessions.Source
		by            record.Shortening
		chars, before int32
	}{
		{claude("1234567ä€😀", ""), record.NotShortened, 11, 0},
		{claude("<persisted-output>\nOutput too large (1.5KB).", ""), record.Previewed, 44, 1536},
		{claude(middle, `,"is_error":true`), record.Truncated, 42, 504},
		{claude(middle, ""), record.NotShortened, 42, 0},
		{claude("a\n\n... [7 lines truncated] ...", ""), record.Truncated, 30, 0},
		{codex("ä… and so on"), record.NotShortened, 15, 0},
		{codex("a…100 tokens truncated…b"), record.Truncated, 28, 428},
		{codex(strings.Repeat("a ", 30_000)), record.Truncated, 48_000, 60_000},
	} {
		r := resultsOf(t, c.file)[0]
		if r.Shortened != c.by || r.Chars != c.chars || c.by != record.NotShortened && r.Original.Chars != c.before {
			t.Errorf("case %d: got %+v, %+v", i, r.Measures, r.Original)
		}
	}
}

func TestWhatTheHookSavedIsCountedOnce(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").
		Respond("m1", Usage(0, 10_000, 0, 50), BashCall("a", "make")).Result("a", Words(1000, "red")).
		Row("attachment", hookAnswer("a", 12_000, 4000)).
		Respond("m2", Usage(0, 1500, 10_000, 50)).
		Respond("m3", Usage(0, 100, 11_500, 50))
	got := Replay(t, Unscaled, c, c.Fork("copy")).Hook
	// 2,000 tokens would have been written once at $3.75, and read once at $0.30.
	if want := (summary.HookSaving{Results: 1, BytesBefore: 12_000, BytesAfter: 4000, Saved: 0.0081}); fmt.Sprintf("%.6v", got.Saved) != "0.0081" ||
		got.Results != want.Results || got.BytesBefore != want.BytesBefore || got.BytesAfter != want.BytesAfter {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
