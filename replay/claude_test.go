package replay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
)

func TestStreamedLinesAreOneRequest(t *testing.T) {
	c := newClaude("s").
		respond("m", usage(5, 100, 0, 9), read("a")).
		respond("m", usage(5, 100, 0, 9), bash("b", "git status")).result("a", "one").
		respond("m", usage(5, 100, 0, 159), bash("c", "go test")).result("b", "two").result("c", "three")
	s := replayed(t, plain, c)
	equal(t, "requests", s.Requests, 1)
	equal(t, "usage", s.Usage, cost.Usage{Input: 5, CacheWrite5m: 100, Output: 159})
	for _, category := range []categories.Category{categories.Read, categories.ShellGit, categories.ShellTest} {
		equal(t, category.String(), s.ByCategory[category].Results, 1)
	}
}

func TestResponseInSeveralFilesCountsOnce(t *testing.T) {
	write := func(c *claude, output int) *claude {
		return c.respond("m", usage(5, 100, 0, output), read("a")).result("a", words(50, "red"))
	}
	agent := newClaude("s")
	agent.extra = `"isSidechain":true,"agentId":"a",`
	resumed := newClaude("resumed")
	resumed.now = epoch.Add(time.Hour)
	s := replayed(t, plain, write(newClaude("s"), 7), write(agent, 30), write(resumed, 7))
	equal(t, "usage", s.Usage, cost.Usage{Input: 5, CacheWrite5m: 100, Output: 30})
	equal(t, "results", *s.Total, replay.Tally{Results: 1, Tokens: 50, TokensAfter: 50})
	equal(t, "sessions", s.Sessions, 1)
}

func TestNoRequestID(t *testing.T) {
	c := newClaude("s")
	c.row("assistant", c.message("m", usage(0, 0, 0, 1))).
		row("assistant", c.message("m", usage(5, 100, 0, 1))).row("assistant", c.message("m", usage(5, 100, 0, 8)))
	s := replayed(t, plain, c, c.fork("copy"))
	equal(t, "requests", s.Requests, 1)
	equal(t, "output", s.Usage.Output, 8)
}

func TestGatewayReusesOneID(t *testing.T) {
	session := func(name string) *claude {
		c := newClaude(name)
		for turn := 1; turn <= 3; turn++ {
			c.row("assistant", c.message("ocgo", usage(100*turn, 0, 0, 5), read("call_0"))).result("call_0", fmt.Sprint(name, turn))
			c.row("assistant", c.message("ocgo", usage(100*turn, 0, 0, 10), read("call_1"))).result("call_1", "same")
		}
		return c
	}
	s := replayed(t, plain, session("a"), session("b"), session("a"), session("b").fork("copy"))
	equal(t, "requests", s.Requests, 6)
	equal(t, "usage", s.Usage, cost.Usage{Input: 1200, Output: 60})
	equal(t, "results", s.Total.Results, 12)
}

func TestSideQuestionRepeatsAResponseUnderANewRequestID(t *testing.T) {
	side := newClaude("s")
	side.extra = `"isSidechain":true,"agentId":"aside",`
	side.row("assistant", `"requestId":"another",`+side.message("m", usage(5, 100, 0, 9)))
	equal(t, "requests", replayed(t, plain, newClaude("s").respond("m", usage(5, 100, 0, 9)), side).Requests, 1)
}

func TestSubagentHasItsOwnContext(t *testing.T) {
	for layout, asAgent := range map[string]func(main *claude) *claude{
		"own file": func(*claude) *claude {
			c := newClaude("s")
			c.extra = `"isSidechain":true,"agentId":"a",`
			return c
		},
		"inline": func(main *claude) *claude {
			main.extra = `"isSidechain":true,`
			return main
		},
	} {
		main := newClaude("s").respond("m1", usage(0, 1000, 0, 1), read("a")).result("a", words(100, "red"))
		agent := asAgent(main).row("user", `"message":{"content":"look"}`).
			respond("a1", usage(0, 500, 0, 1), bash("b", "ls")).result("b", words(100, "red")).respond("a2", usage(0, 200, 500, 1))
		main.extra = ""
		main.respond("m2", usage(0, 200, 1000, 1))
		s := replayed(t, unscaled, main, agent, &script{lines: []string{`{"type":"started","key":"journal"}`}})
		equal(t, layout+": sessions", s.Sessions, 1)
		costs(t, layout+": each result is written once", s.Total.Cost, 2*100*3.75e-6)
		equal(t, layout+": repeats", [2]int64{s.Total.RepeatTokens, s.Total.LiveRepeatTokens}, [2]int64{100, 0})
		equal(t, layout+": skipped", s.Skipped, replay.Skipped{})
	}
}

func TestInlineSubagentsInterleave(t *testing.T) {
	c := newClaude("s")
	child := func(parent string) *claude {
		c.extra = `"isSidechain":true,"parentUuid":` + parent + `,`
		return c
	}
	child("null").row("user", `"message":{"content":"one"}`)
	child("null").row("user", `"message":{"content":"two"}`)
	child(`"s-0"`).respond("a1", usage(0, 500, 0, 1), read("a"))
	child(`"s-2"`).result("a", words(100, "red"))
	child(`"s-1"`).respond("b1", usage(0, 900, 0, 1))
	child(`"s-3"`).respond("a2", usage(0, 200, 500, 1))
	costs(t, "cost", replayed(t, unscaled, c).Total.Cost, 100*3.75e-6)
}

func TestRowsRelayedInProgress(t *testing.T) {
	main := newClaude("s")
	relay := func(kind, message string) {
		main.row("progress", `"data":{"type":"agent_progress","agentId":"a","message":{"type":"`+kind+`","requestId":"r",`+message+`}}`)
	}
	relay("assistant", main.message("a1", usage(0, 500, 0, 2), read("a")))
	relay("user", resultMessage("a", quote(words(100, "red"))))
	relay("assistant", main.message("a2", usage(0, 200, 500, 3)))
	agent := newClaude("s")
	agent.extra = `"isSidechain":true,"agentId":"a",`
	agent.respond("a1", usage(0, 500, 0, 40), read("a")).result("a", words(100, "red"))

	equal(t, "alone", replayed(t, plain, main).Usage.Output, 5)
	s := replayed(t, unscaled, main, agent)
	equal(t, "with the agent's file", [3]int64{s.Requests, s.Usage.Output, s.Total.Results}, [3]int64{2, 43, 1})
	costs(t, "cost", s.Total.Cost, 100*3.75e-6)
}

func TestResultBeforeItsCall(t *testing.T) {
	c := newClaude("s").respond("m0", usage(0, 800, 0, 1)).
		result("orphan", words(10, "blue")).result("a", words(100, "red")).
		respond("m1", usage(0, 200, 800, 1), read("a")).respond("m2", usage(0, 200, 1000, 1))
	s := replayed(t, unscaled, c)
	costs(t, "moved behind its call", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
	costs(t, "left in place without one", s.ByCategory[categories.Other].Cost, 10*(3.75+0.3)*1e-6)
}

func TestFinalUsageNeverWritten(t *testing.T) {
	c := newClaude("s")
	long := `{"type":"text","text":` + quote(words(300, "red")) + `}`
	for i := range 30 {
		id := fmt.Sprint("t", i)
		c.respond(id, usage(0, 2500, 2500*i, 1), long, read(id)).result(id, words(1000, "red"))
	}
	for i, line := range c.lines {
		c.lines[i] = strings.Replace(line, `"end_turn"`, "null", 1)
	}
	s := replayed(t, plain, c)
	equal(t, "output as recorded", s.Usage.Output, 30)
	equal(t, "counted", s.Caveats.UnfinishedRequests, 30)
	equal(t, "not calibrated on", s.ByModel[name(t, c.model)].TokenScale, 1.2)
}

func TestAdvisorIsBilledAtItsOwnPrice(t *testing.T) {
	c := newClaude("s")
	c.model = "claude-sonnet-4-5" // dearer above 200,000 tokens, which only the sum exceeds
	c.respond("m", usage(0, 0, 109_696, 1))
	c.respond("m", usage(0, 0, 219_392, 30)+`,"iterations":[{"type":"message",`+usage(0, 0, 109_696, 10)+
		`},{"type":"advisor_message","model":"claude-opus-4-7",`+usage(159_419, 0, 0, 7805)+`},{"type":"message",`+usage(0, 0, 109_696, 20)+`}]`)
	s := replayed(t, plain, c)
	costs(t, "advisor", s.ByModel[name(t, "claude-opus-4-7")].Bill.Total, 0.99222)
	costs(t, "answer", s.ByModel[name(t, c.model)].Bill.Total, 219_392*0.3e-6+30*15e-6)
	equal(t, "requests", s.Requests, 2)
}

func TestRefusalFallback(t *testing.T) {
	for output, declined := range map[int]float64{578: 1000*10e-6 + 578*50e-6, 0: 0} {
		c := newClaude("s")
		c.model = "claude-opus-4-8"
		c.respond("m", usage(1000, 0, 0, 100)+`,"iterations":[{"type":"message","model":"claude-fable-5",`+usage(1000, 0, 0, output)+
			`},{"type":"fallback_message","model":"claude-opus-4-8",`+usage(1000, 0, 0, 100)+`}]`)
		s := replayed(t, plain, c)
		costs(t, "declined", s.Caveats.Declined, declined)
		costs(t, "bill", s.Bill.Total, declined+1000*5e-6+100*25e-6)
	}
}

func compacted(kept string) *claude {
	return newClaude("s").
		respond("m1", usage(0, 1000, 0, 1), read("a")).result("a", words(100, "red")).
		respond("m2", usage(0, 200, 1000, 1), bash("b", "ls")).result("b", words(10, "blue")).
		row("system", `"subtype":"away_summary"`).
		row("system", `"subtype":"compact_boundary","compactMetadata":{`+kept+`}`).
		row("user", `"isCompactSummary":true,"message":{"content":"so far"}`).
		respond("m3", usage(0, 300, 500, 1), read("c")).result("c", words(100, "red"))
}

func TestCompactionEndsAContext(t *testing.T) {
	for kept, listing := range map[string]float64{
		``: 0,
		`"preservedMessages":{"uuids":["s-2","s-3"]}`:            10 * 3.75e-6,
		`"preservedSegment":{"headUuid":"s-2","tailUuid":"s-3"}`: 10 * 3.75e-6,
	} {
		s := replayed(t, unscaled, compacted(kept))
		costs(t, "the old result", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
		costs(t, "the last result, given "+kept, s.ByCategory[categories.ShellListing].Cost, listing)
		equal(t, "results", s.Total.Results, 3)
		equal(t, "repeats", [2]int64{s.Total.RepeatTokens, s.Total.LiveRepeatTokens}, [2]int64{100, 0})
		equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 2)
	}
}

func TestSummaryWithoutABoundaryEndsAContext(t *testing.T) {
	c := compacted("")
	c.lines = append(c.lines[:5], c.lines[6:]...)
	costs(t, "cost", replayed(t, unscaled, c).Total.Cost, 100*3.75e-6)
}

func TestCompactionCallInTheSidecar(t *testing.T) {
	sidecar := newClaude("s")
	sidecar.extra, sidecar.now = `"isSidechain":true,"agentId":"model-calls",`, epoch.Add(3*time.Second)
	sidecar.row("attachment", `"attachment":{"type":"model_call","source":"compact","sent":{"model":"claude-sonnet-4-6"}}`).
		row("attachment", `"attachment":{"type":"model_call","source":"compact","came":{"requestId":"r","usage":{`+usage(900, 0, 1200, 70)+`}}}`)
	s := replayed(t, unscaled, compacted(`"preservedMessages":{"uuids":["s-3"]}`), sidecar)
	equal(t, "requests", s.Requests, 4)
	equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 1)
	costs(t, "it reads what it summarises", s.ByCategory[categories.Read].Cost, 100*(3.75+0.3)*1e-6)
	costs(t, "and not what is kept", s.ByCategory[categories.ShellListing].Cost, 10*3.75e-6)
}

func TestMicrocompactionDropsResults(t *testing.T) {
	c := newClaude("s").respond("m1", usage(0, 1000, 0, 1), read("a"), bash("b", "ls")).
		result("a", words(100, "red")).result("b", words(10, "blue")).respond("m2", usage(0, 200, 1000, 1)).
		row("system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`).
		respond("m3", usage(0, 120, 1000, 1))
	s := replayed(t, unscaled, c)
	costs(t, "dropped", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
	costs(t, "written again", s.ByCategory[categories.ShellListing].Cost, 2*10*3.75e-6)
}

func TestForkPaysToCarryWhatItInherits(t *testing.T) {
	parent := newClaude("z").respond("m1", usage(0, 1000, 0, 1), read("a")).result("a", words(100, "red")).respond("m2", usage(0, 200, 1000, 1))
	fork := parent.fork("a").respond("m3", usage(0, 50, 1200, 1), read("b")).result("b", words(100, "red"))
	s := replayed(t, unscaled, parent, fork)
	equal(t, "counts", [3]int64{s.Sessions, s.Requests, s.Total.Results}, [3]int64{2, 3, 2})
	equal(t, "a live repeat of the inherited result", s.Total.LiveRepeatTokens, 100)
	costs(t, "cost", s.Total.Cost, 100*(3.75+0.3)*1e-6)

	s = replayed(t, replay.Options{Unscaled: true, Limit: 1}, parent, fork)
	equal(t, "the fork's own", [2]int64{s.Requests, s.Total.Results}, [2]int64{1, 1})
	costs(t, "the fork's cost", s.Total.Cost, 100*0.3e-6)
}

func TestForkBlanksAPreservedResponse(t *testing.T) {
	split := `,"cache_creation":{"ephemeral_5m_input_tokens":193}`
	parent := newClaude("p").respond("m", usage(5, 193, 0, 28)+split)
	fork := newClaude("f").respond("m", usage(0, 0, 0, 0)+split)
	equal(t, "with the parent", replayed(t, plain, fork, parent).Usage, cost.Usage{Input: 5, CacheWrite5m: 193, Output: 28})
	equal(t, "without it", replayed(t, plain, fork).Requests, 0)
}

func TestOnlyWhatTheModelSawIsAResult(t *testing.T) {
	image := `{"type":"image","source":{"type":"base64","data":"` + strings.Repeat("iVBORw0K", 9000) + `"}}`
	c := newClaude("s").respond("m", usage(0, 1000, 0, 1), bash("a", "rg x"), read("b")).
		row("user", `"toolUseResult":{"stdout":`+quote(words(9000, "red"))+`,"usage":{`+usage(9, 9, 9, 9)+`}},`+resultMessage("a", quote(words(7, "red")))).
		row("api-request-blob", resultMessage("z", `"a copy"`)).
		row("user", resultMessage("b", `[{"type":"text","text":" r"},`+image+`,{"type":"text","text":"ed"}]`))
	c.model = "<synthetic>"
	s := replayed(t, plain, c.respond("error", usage(0, 0, 0, 0)))
	equal(t, "results", *s.Total, replay.Tally{Results: 2, Tokens: 8, TokensAfter: 8})
	equal(t, "images", s.Caveats.Media, 1)
	equal(t, "requests", s.Requests, 1)
}

func TestAbsurdCountsAreSkipped(t *testing.T) {
	c := newClaude("s").respond("good", `"input_tokens":1e2,"output_tokens":7.0,"cache_read_input_tokens":null`)
	for i, count := range []string{"-5", "999999999", "1e30", "9223372036854775807", "99999999999999999999999", "1.5", `"12"`, "{}"} {
		c.respond(fmt.Sprint(i), `"input_tokens":1,"output_tokens":`+count)
	}
	x := newCodex("t", "").count(100, 101, 1).count(-1, 0, 1).record("r", 1<<40, 0, 1)
	s := replayed(t, plain, c, x)
	equal(t, "usage", s.Usage, cost.Usage{Input: 100, Output: 7})
	equal(t, "skipped", s.Skipped.Lines, 11)
}

func TestLongLineThenATornOne(t *testing.T) {
	c := newClaude("s").row("user", `"toolUseResult":"`+strings.Repeat("x", 20<<20)+`"`).respond("m", usage(5, 0, 0, 9))
	c.lines = append(c.lines, c.lines[1][:60])
	s := replayed(t, plain, c, c)
	equal(t, "requests", s.Requests, 1)
	equal(t, "skipped, once for both copies", s.Skipped, replay.Skipped{Lines: 1})
}
