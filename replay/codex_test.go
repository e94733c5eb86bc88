package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func TestResentCountersAndOverlappingFields(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Row("event_msg", `"type":"token_count","info":null`).Count(100, 20, 30).Recount(100, 20, 30).Recount(0, 0, 0)
	Equal(t, "re-sent", Replay(t, Defaults, c).Usage, cost.Usage{Input: 80, CacheRead: 20, Output: 30})
	Equal(t, "equal, but the total moved", Replay(t, Defaults, c.Count(100, 20, 30)).Requests, 2)
}

func TestTwoUsageStreams(t *testing.T) {
	t.Parallel()
	// It is begun on a client without records.
	c := NewCodex("t", "").Count(50, 0, 1).
		Record("r1", 100, 0, 2).Count(100, 0, 2).Record("r2", 100, 0, 2).Count(100, 0, 2).
		Count(150, 0, 3).Record("r3", 150, 0, 3).
		Record("compaction", 200, 0, 4).Row("compacted", `"compaction_response_id":"compaction"`).Recount(0, 0, 0)
	s := Replay(t, Defaults, c)
	Equal(t, "requests", s.Requests, 5)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 600, Output: 12})
	Equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 0)
}

func TestCompactionForcedByASwitchGoesToTheOldModel(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Row("token_usage_record", `"response_id":"r","model":"gpt-6.2-sol","usage":`+CodexUsage([3]int{1000, 0, 0})).
		Row("compacted", `"compaction_response_id":"r"`).Model("gpt-6.2-sol")
	Equal(t, "on the old model", Replay(t, Defaults, c).ByModel[ModelName(t, "gpt-5.5")].Requests, 1)
}

func TestResultIsFirstBilledOnTheRequestAfterItsCall(t *testing.T) {
	t.Parallel()
	text := Words(100, "red")
	for order, c := range map[string]*Codex{
		"count, output":         NewCodex("t", "").Call("a", "ls").Count(1000, 0, 1).Output("a", text),
		"output, count":         NewCodex("t", "").Call("a", "ls").Output("a", text).Count(1000, 0, 1),
		"record, output, count": NewCodex("t", "").Call("a", "ls").Record("r", 1000, 0, 1).Output("a", text).Count(1000, 0, 1),
		"cut stream": NewCodex("t", "").Count(1000, 0, 1).Call("a", "ls").Output("a", text).Recount(1000, 0, 1).
			Row("response_item", `"type":"reasoning"`),
	} {
		c.Count(1200, 1000, 1).Count(1300, 1200, 1)
		Costs(t, order, Replay(t, Unscaled, c).Total.Cost, 100*(5+0.5)*1e-6)
	}
}

func TestRollbackEndsTheLifeOfItsResults(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").
		Turn("1").Call("a", "ls").Count(1000, 0, 1).Output("a", Words(100, "red")).Count(1200, 1000, 1).
		Turn("2").Row("event_msg", `"type":"user_message"`).
		Call("b", "git log").Count(1300, 1200, 1).Output("b", Words(10, "blue")).Count(1400, 1300, 1).
		Row("event_msg", `"type":"thread_rolled_back","num_turns":1`).Turn("3").Count(1500, 1200, 1)
	s := Replay(t, Unscaled, c)
	Equal(t, "no refund", s.Requests, 5)
	Costs(t, "kept", s.ByCategory[categories.ShellListing].Cost, 100*(5+3*0.5)*1e-6)
	Costs(t, "dropped", s.ByCategory[categories.ShellGit].Cost, 10*5e-6)
}

func TestOutputIsCappedAsSent(t *testing.T) {
	t.Parallel()
	long := Words(20_000, "red") // 80,000 bytes
	tokens := func(c *Codex) int64 { return Replay(t, Defaults, c).Total.Tokens }
	Equal(t, "by default", tokens(NewCodex("t", "").Output("a", long)), 12_000)
	for policy, want := range map[string]int64{`"tokens","limit":1000`: 1200, `"bytes","limit":1000`: 300} {
		Equal(t, policy, tokens(NewCodex("t", "").Row("turn_context", `"truncation_policy":{"mode":`+policy+`}`).Output("a", long)), want)
	}
	c := NewCodex("t", "").Output("a", long)
	c.Lines[2] = `{"metadata":{"fallback_token_limit_override":500},` + c.Lines[2][1:]
	Equal(t, "by its own limit", tokens(c), 500)
}

func TestRepeatsIgnoreTheWrappersIDAndTiming(t *testing.T) {
	t.Parallel()
	for _, wrapper := range []string{
		"Chunk ID: %[1]s\nWall time: 0.%[1]s seconds\nProcess exited with code %[2]d\nOutput:\nok",
		"Script completed\nWall time 0.%[1]s seconds\nOutput:\n" +
			`{"chunk_id":"%[1]s","wall_time_seconds":0.%[1]s,"exit_code":%[2]d,"output":"ok"}`,
		`{"output":"ok","metadata":{"exit_code":%[2]d,"duration_seconds":0.%[1]s}}`,
	} {
		s := Replay(t, Defaults, NewCodex("t", "").
			Output("a", fmt.Sprintf(wrapper, "111", 0)).Output("b", fmt.Sprintf(wrapper, "222", 0)).Output("c", fmt.Sprintf(wrapper, "333", 1)))
		Equal(t, "one of three repeats", 3*s.Total.LiveRepeatTokens, s.Total.Tokens)
	}
}

func TestCodeModeShowsTheCommand(t *testing.T) {
	t.Parallel()
	exec := func(c *Codex, id, script, output string) *Codex {
		return c.Row("response_item", `"type":"custom_tool_call","name":"exec","call_id":"`+id+`","input":`+Quote(script)).
			Row("response_item", `"type":"custom_tool_call_output","call_id":"`+id+`","output":[{"type":"input_text","text":`+Quote(output)+`}]`)
	}
	c := exec(NewCodex("t", ""), "a", `text(await tools.exec_command({cmd: "git status"}))`, "Script running with cell ID 7\n").
		Output("a", "a notice").
		Row("response_item", `"type":"function_call","name":"wait","call_id":"b","arguments":"{\"cell_id\":\"7\"}"`).Output("b", "clean").
		Row("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","command":["/bin/bash","-lc","cargo test"]}`)
	s := Replay(t, Defaults, exec(c, "c", `await tools.exec_command({cmd: load("next")})`, "ok"))
	Equal(t, "git", s.ByCategory[categories.ShellGit].Results, 3)
	Equal(t, "a computed command, from the log", s.ByCategory[categories.ShellTest].Results, 1)
}

func TestRolloutWithoutEnvelopes(t *testing.T) {
	t.Parallel()
	s := Replay(t, Defaults, &Script{Lines: []string{
		`{"id":"old","timestamp":"2025-08-01T10:00:00Z","instructions":null}`,
		`{"record_type":"state"}`,
		`{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"rg 'x y' src\"]}"}`,
		`{"type":"function_call_output","call_id":"a","output":"none"}`,
		`{"type":"local_shell_call","call_id":"b","action":{"command":["git","log"]}}`,
		`{"type":"function_call_output","call_id":"b","output":"none"}`,
	}})
	Equal(t, "search", s.ByCategory[categories.ShellSearch].Results, 1)
	Equal(t, "git", s.ByCategory[categories.ShellGit].Results, 1)
	Equal(t, "cost unknown", [3]int64{s.Sessions, s.Requests, s.Caveats.ResultsWithoutUsage}, [3]int64{1, 0, 2})
}

func TestTornLineWithTheNextGluedOn(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Count(100, 0, 1).Count(200, 0, 1).Count(300, 0, 1)
	c.Lines = []string{c.Lines[0], c.Lines[1], c.Lines[2][:strings.Index(c.Lines[2], `"info":`)+7] + c.Lines[3], c.Lines[4]}
	s := Replay(t, Defaults, c)
	Equal(t, "counts", [2]int64{s.Usage.Input, s.Skipped.Lines}, [2]int64{200 + 300, 1})
}

func TestWebSearchesAreCounted(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "")
	for _, action := range []string{"search", "open_page", "search"} {
		c.Row("response_item", `"type":"web_search_call","action":{"type":"`+action+`"}`)
	}
	Equal(t, "searches", Replay(t, Defaults, c.Count(10, 0, 1).Count(20, 0, 1)).Caveats.WebSearches, 2)
}

func TestBothAgentsInOneFileAreRead(t *testing.T) {
	t.Parallel()
	x, c := NewCodex("t", "").Count(10, 0, 1).Lines, NewClaude("s").Respond("m", Usage(5, 0, 0, 1)).Lines
	for name, lines := range map[string][]string{"after Codex's": slices.Concat(x, c), "after Claude Code's": slices.Concat(c, x)} {
		s := Replay(t, Defaults, &Script{Lines: lines})
		Equal(t, "skipped "+name, s.Skipped.Lines, 0)
		Equal(t, "input "+name, s.Usage.Input, 15)
	}
}
