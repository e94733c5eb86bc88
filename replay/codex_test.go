package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
)

// uuid returns a version 7 UUID of a moment.
func uuid(moment int) string { return fmt.Sprintf("01a20000-%04x-7000-8000-000000000000", moment) }

func TestResentCountersAndOverlappingFields(t *testing.T) {
	c := newCodex("t", "").row("event_msg", `"type":"token_count","info":null`).count(100, 20, 30).recount(100, 20, 30).recount(0, 0, 0)
	equal(t, "re-sent", replayed(t, plain, c).Usage, cost.Usage{Input: 80, CacheRead: 20, Output: 30})
	equal(t, "equal, but the total moved", replayed(t, plain, c.count(100, 20, 30)).Requests, 2)
}

func TestTwoUsageStreams(t *testing.T) {
	c := newCodex("t", "").count(50, 0, 1). // begun on a client without records
						record("r1", 100, 0, 2).count(100, 0, 2).record("r2", 100, 0, 2).count(100, 0, 2).
						count(150, 0, 3).record("r3", 150, 0, 3).
						record("compaction", 200, 0, 4).row("compacted", `"compaction_response_id":"compaction"`).recount(0, 0, 0)
	s := replayed(t, plain, c)
	equal(t, "requests", s.Requests, 5)
	equal(t, "usage", s.Usage, cost.Usage{Input: 600, Output: 12})
	equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 0)
}

func TestCompactionForcedByASwitchGoesToTheOldModel(t *testing.T) {
	c := newCodex("t", "").row("token_usage_record", `"response_id":"r","model":"gpt-6.2-sol","usage":`+counts([3]int{1000, 0, 0})).
		row("compacted", `"compaction_response_id":"r"`).model("gpt-6.2-sol")
	equal(t, "on the old model", replayed(t, plain, c).ByModel[name(t, "gpt-5.5")].Requests, 1)
}

func TestResultIsFirstBilledOnTheRequestAfterItsCall(t *testing.T) {
	text := words(100, "red")
	for order, c := range map[string]*codex{
		"count, output":         newCodex("t", "").call("a", "ls").count(1000, 0, 1).output("a", text),
		"output, count":         newCodex("t", "").call("a", "ls").output("a", text).count(1000, 0, 1),
		"record, output, count": newCodex("t", "").call("a", "ls").record("r", 1000, 0, 1).output("a", text).count(1000, 0, 1),
		"cut stream": newCodex("t", "").count(1000, 0, 1).call("a", "ls").output("a", text).recount(1000, 0, 1).
			row("response_item", `"type":"reasoning"`),
	} {
		c.count(1200, 1000, 1).count(1300, 1200, 1)
		costs(t, order, replayed(t, unscaled, c).Total.Cost, 100*(5+0.5)*1e-6)
	}
}

func TestForksReplayTheirParent(t *testing.T) {
	for mark, turns := range map[string][2]string{"turn ids": {uuid(2), uuid(9)}, "no turn ids": {"", ""}} {
		parent := newCodex(uuid(1), "").turn(turns[0]).call("a", "ls").count(40, 0, 0).output("a", words(10, "red")).count(60, 40, 0)
		child := func(id int) *codex {
			return newCodex(uuid(id), `,"forked_from_id":`+quote(uuid(1))).inherit(parent).turn(turns[1]).count(50, 0, 0)
		}
		s := replayed(t, plain, parent, child(5))
		equal(t, mark+": one child", [3]int64{s.Usage.Prompt(), s.Total.Results, s.Sessions}, [3]int64{150, 1, 2})
		equal(t, mark+": two siblings", replayed(t, plain, parent, child(5), child(6)).Usage.Prompt(), 200)
		s = replayed(t, plain, child(5))
		equal(t, mark+": no parent", [2]int64{s.Usage.Prompt(), s.Total.Results}, [2]int64{50, 0})
	}
}

func TestSubagentsBelongToTheRootSession(t *testing.T) {
	spawned := func(id, parent string) *codex {
		return newCodex(id, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`"}}}`).count(10, 0, 1)
	}
	s := replayed(t, plain, newCodex("root", "").count(10, 0, 1), spawned("child", "root"), spawned("grandchild", "child"))
	equal(t, "counts", [2]int64{s.Sessions, s.Requests}, [2]int64{1, 3})
}

func TestPaginatedSubagentInheritsByOrdinal(t *testing.T) {
	c := newCodex("child", `,"session_id":"root","forked_from_id":"root","subagent_history_start_ordinal":4`).
		call("a", "ls").output("a", words(100, "red")).record("r", 1200, 1100, 1)
	s := replayed(t, unscaled, c)
	equal(t, "counts", [2]int64{s.Requests, s.Total.Results}, [2]int64{1, 0})
	costs(t, "it pays to read the result", s.Total.Cost, 100*0.5e-6)
}

func TestHistoryInAnotherFile(t *testing.T) {
	old := newCodex("t", "").call("a", "ls").count(1000, 0, 1).output("a", words(100, "red")).count(1200, 1000, 1) // ordinals 0 to 5
	old.call("b", "git log").count(1300, 1200, 1).output("b", words(10, "blue")).count(1400, 1300, 1)
	base := `,"history_base":{"thread_id":"t","end_ordinal_exclusive":6}`
	for kind, next := range map[string]*codex{"revert": newCodex("t", base), "fork": newCodex("u", `,"forked_from_id":"t"`+base)} {
		// It repeats the base's last count, then happens on the figures of an abandoned turn.
		next.total = [3]int{2200, 1000, 2}
		s := replayed(t, unscaled, old, next.recount(1200, 1000, 1).count(1300, 1200, 1))
		equal(t, kind+": abandoned turns stay billed", s.Requests, 5)
		costs(t, kind+": before the cut", s.ByCategory[categories.ShellListing].Cost, 100*(5+3*0.5)*1e-6)
		costs(t, kind+": after it", s.ByCategory[categories.ShellGit].Cost, 10*5e-6)
	}
}

func TestRollbackEndsTheLifeOfItsResults(t *testing.T) {
	c := newCodex("t", "").
		turn("1").call("a", "ls").count(1000, 0, 1).output("a", words(100, "red")).count(1200, 1000, 1).
		turn("2").row("event_msg", `"type":"user_message"`).
		call("b", "git log").count(1300, 1200, 1).output("b", words(10, "blue")).count(1400, 1300, 1).
		row("event_msg", `"type":"thread_rolled_back","num_turns":1`).turn("3").count(1500, 1200, 1)
	s := replayed(t, unscaled, c)
	equal(t, "no refund", s.Requests, 5)
	costs(t, "kept", s.ByCategory[categories.ShellListing].Cost, 100*(5+3*0.5)*1e-6)
	costs(t, "dropped", s.ByCategory[categories.ShellGit].Cost, 10*5e-6)
}

func TestOutputIsCappedAsSent(t *testing.T) {
	long := words(20_000, "red") // 80,000 bytes
	tokens := func(c *codex) int64 { return replayed(t, plain, c).Total.Tokens }
	equal(t, "by default", tokens(newCodex("t", "").output("a", long)), 12_000)
	for policy, want := range map[string]int64{`"tokens","limit":1000`: 1200, `"bytes","limit":1000`: 300} {
		equal(t, policy, tokens(newCodex("t", "").row("turn_context", `"truncation_policy":{"mode":`+policy+`}`).output("a", long)), want)
	}
	c := newCodex("t", "").output("a", long)
	c.lines[2] = `{"metadata":{"fallback_token_limit_override":500},` + c.lines[2][1:]
	equal(t, "by its own limit", tokens(c), 500)
}

func TestRepeatsIgnoreTheWrappersIDAndTiming(t *testing.T) {
	for _, wrapper := range []string{
		"Chunk ID: %[1]s\nWall time: 0.%[1]s seconds\nProcess exited with code %[2]d\nOutput:\nok",
		"Script completed\nWall time 0.%[1]s seconds\nOutput:\n" + `{"chunk_id":"%[1]s","wall_time_seconds":0.%[1]s,"exit_code":%[2]d,"output":"ok"}`,
		`{"output":"ok","metadata":{"exit_code":%[2]d,"duration_seconds":0.%[1]s}}`,
	} {
		s := replayed(t, plain, newCodex("t", "").
			output("a", fmt.Sprintf(wrapper, "111", 0)).output("b", fmt.Sprintf(wrapper, "222", 0)).output("c", fmt.Sprintf(wrapper, "333", 1)))
		equal(t, "one of three repeats", 3*s.Total.LiveRepeatTokens, s.Total.Tokens)
	}
}

func TestCodeModeShowsTheCommand(t *testing.T) {
	exec := func(c *codex, id, script, output string) *codex {
		return c.row("response_item", `"type":"custom_tool_call","name":"exec","call_id":"`+id+`","input":`+quote(script)).
			row("response_item", `"type":"custom_tool_call_output","call_id":"`+id+`","output":[{"type":"input_text","text":`+quote(output)+`}]`)
	}
	c := exec(newCodex("t", ""), "a", `text(await tools.exec_command({cmd: "git status"}))`, "Script running with cell ID 7\n").
		output("a", "a notice").
		row("response_item", `"type":"function_call","name":"wait","call_id":"b","arguments":"{\"cell_id\":\"7\"}"`).output("b", "clean").
		row("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","command":["/bin/bash","-lc","cargo test"]}`)
	s := replayed(t, plain, exec(c, "c", `await tools.exec_command({cmd: load("next")})`, "ok"))
	equal(t, "git", s.ByCategory[categories.ShellGit].Results, 3)
	equal(t, "a computed command, from the log", s.ByCategory[categories.ShellTest].Results, 1)
}

func TestRolloutWithoutEnvelopes(t *testing.T) {
	s := replayed(t, plain, &script{lines: []string{
		`{"id":"old","timestamp":"2025-08-01T10:00:00Z","instructions":null}`,
		`{"record_type":"state"}`,
		`{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"rg 'x y' src\"]}"}`,
		`{"type":"function_call_output","call_id":"a","output":"none"}`,
		`{"type":"local_shell_call","call_id":"b","action":{"command":["git","log"]}}`,
		`{"type":"function_call_output","call_id":"b","output":"none"}`,
	}})
	equal(t, "search", s.ByCategory[categories.ShellSearch].Results, 1)
	equal(t, "git", s.ByCategory[categories.ShellGit].Results, 1)
	equal(t, "cost unknown", [3]int64{s.Sessions, s.Requests, s.Caveats.ResultsWithoutUsage}, [3]int64{1, 0, 2})
}

func TestTornLineWithTheNextGluedOn(t *testing.T) {
	c := newCodex("t", "").count(100, 0, 1).count(200, 0, 1).count(300, 0, 1)
	c.lines = []string{c.lines[0], c.lines[1], c.lines[2][:strings.Index(c.lines[2], `"info":`)+7] + c.lines[3], c.lines[4]}
	s := replayed(t, plain, c)
	equal(t, "counts", [2]int64{s.Usage.Input, s.Skipped.Lines}, [2]int64{300, 1})
}

func TestGrowingCopiesOfARolloutCountOnce(t *testing.T) {
	write := func() *codex { return newCodex("t", "").call("a", "ls").count(100, 0, 1).output("a", "one") }
	whole := write().count(200, 0, 1)
	equal(t, "summary", encode(t, replayed(t, plain, write(), whole)), encode(t, replayed(t, plain, whole)))
}

func TestLimitKeepsTheNewestSessions(t *testing.T) {
	var all []filer
	for day, id := range []string{"b", "c", "a"} {
		c := newCodex(id, "")
		c.now = epoch.Add(time.Duration(day) * 24 * time.Hour)
		all = append(all, c.count(1<<day, 0, 0))
	}
	equal(t, "the last two", replayed(t, replay.Options{Limit: 2}, all...).Usage.Input, 2+4)
	equal(t, "the last of a window", replayed(t, replay.Options{Limit: 1, Until: epoch.Add(48 * time.Hour)}, all...).Usage.Input, 2)
}

func TestWebSearchesAreCounted(t *testing.T) {
	c := newCodex("t", "")
	for _, action := range []string{"search", "open_page", "search"} {
		c.row("response_item", `"type":"web_search_call","action":{"type":"`+action+`"}`)
	}
	equal(t, "searches", replayed(t, plain, c.count(10, 0, 1).count(20, 0, 1)).Caveats.WebSearches, 2)
}

func TestTheOtherAgentsLinesAreCountedAsSkipped(t *testing.T) {
	x, c := newCodex("t", "").count(10, 0, 1).lines, newClaude("s").respond("m", usage(5, 0, 0, 1)).lines
	equal(t, "after Codex's", replayed(t, plain, &script{lines: slices.Concat(x, c)}).Skipped.Lines, 1)
	equal(t, "after Claude Code's", replayed(t, plain, &script{lines: slices.Concat(c, x)}).Skipped.Lines, 3)
}
