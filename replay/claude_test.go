package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestStreamedLinesAreOneRequest(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").
		Respond("m", Usage(5, 100, 0, 9), ReadCall("a")).
		Respond("m", Usage(5, 100, 0, 9), BashCall("b", "git status")).Result("a", "one").
		Respond("m", Usage(5, 100, 0, 159), BashCall("c", "go test")).Result("b", "two").Result("c", "three")
	s := Replay(t, Defaults, c)
	Equal(t, "requests", s.Requests, 1)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 5, CacheWrite5m: 100, Output: 159})
	for _, category := range []categories.Category{categories.Read, categories.ShellGit, categories.ShellTest} {
		Equal(t, category.String(), s.ByCategory[category].Results, 1)
	}
}

func TestSubagentHasItsOwnContext(t *testing.T) {
	t.Parallel()
	for layout, asAgent := range map[string]func(main *Claude) *Claude{
		"own file": func(*Claude) *Claude {
			c := NewClaude("s")
			c.Extra = `"isSidechain":true,"agentId":"a",`
			return c
		},
		"inline": func(main *Claude) *Claude {
			main.Extra = `"isSidechain":true,`
			return main
		},
	} {
		main := NewClaude("s").Respond("m1", Usage(0, 1000, 0, 1), ReadCall("a")).Result("a", Words(100, "red"))
		agent := asAgent(main).Row("user", `"message":{"content":"look"}`).
			Respond("a1", Usage(0, 500, 0, 1), BashCall("b", "ls")).Result("b", Words(100, "red")).Respond("a2", Usage(0, 200, 500, 1))
		main.Extra = ""
		main.Respond("m2", Usage(0, 200, 1000, 1))
		s := Replay(t, Unscaled, main, agent, &Script{Lines: []string{`{"type":"started","key":"journal"}`}})
		Equal(t, layout+": sessions", s.Sessions, 1)
		Costs(t, layout+": each result is written once", s.Total.Cost, 2*100*3.75e-6)
		Equal(t, layout+": repeats", [2]int64{s.Total.RepeatTokens, s.Total.LiveRepeatTokens}, [2]int64{100, 0})
		Equal(t, layout+": skipped", s.Skipped, summary.Skipped{})
	}
}

func TestInlineSubagentsInterleave(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	child := func(parent string) *Claude {
		c.Extra = `"isSidechain":true,"parentUuid":` + parent + `,`
		return c
	}
	child("null").Row("user", `"message":{"content":"one"}`)
	child("null").Row("user", `"message":{"content":"two"}`)
	child(`"s-0"`).Respond("a1", Usage(0, 500, 0, 1), ReadCall("a"))
	child(`"s-2"`).Result("a", Words(100, "red"))
	child(`"s-1"`).Respond("b1", Usage(0, 900, 0, 1))
	child(`"s-3"`).Respond("a2", Usage(0, 200, 500, 1))
	Costs(t, "cost", Replay(t, Unscaled, c).Total.Cost, 100*3.75e-6)
}

func TestRowsRelayedInProgress(t *testing.T) {
	t.Parallel()
	main := NewClaude("s")
	relay := func(kind, message string) {
		main.Row("progress", `"data":{"type":"agent_progress","agentId":"a","message":{"type":"`+kind+`","requestId":"r",`+message+`}}`)
	}
	relay("assistant", main.Message("a1", Usage(0, 500, 0, 2), ReadCall("a")))
	relay("user", ResultMessage("a", Quote(Words(100, "red"))))
	relay("assistant", main.Message("a2", Usage(0, 200, 500, 3)))
	agent := NewClaude("s")
	agent.Extra = `"isSidechain":true,"agentId":"a",`
	agent.Respond("a1", Usage(0, 500, 0, 40), ReadCall("a")).Result("a", Words(100, "red"))

	Equal(t, "alone", Replay(t, Defaults, main).Usage.Output, 5)
	s := Replay(t, Unscaled, main, agent)
	Equal(t, "with the agent's file", [3]int64{s.Requests, s.Usage.Output, s.Total.Results}, [3]int64{2, 43, 1})
	Costs(t, "cost", s.Total.Cost, 100*3.75e-6)
}

func TestResultBeforeItsCall(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("m0", Usage(0, 800, 0, 1)).
		Result("orphan", Words(10, "blue")).Result("a", Words(100, "red")).
		Respond("m1", Usage(0, 200, 800, 1), ReadCall("a")).Respond("m2", Usage(0, 200, 1000, 1))
	s := Replay(t, Unscaled, c)
	Costs(t, "moved behind its call", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
	Costs(t, "left in place without one", s.ByCategory[categories.Other].Cost, 10*(3.75+0.3)*1e-6)
}

func TestFinalUsageNeverWritten(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	long := `{"type":"text","text":` + Quote(Words(300, "red")) + `}`
	for i := range 30 {
		id := fmt.Sprint("t", i)
		c.Respond(id, Usage(0, 2500, 2500*i, 1), long, ReadCall(id)).Result(id, Words(1000, "red"))
	}
	for i, line := range c.Lines {
		c.Lines[i] = strings.Replace(line, `"end_turn"`, "null", 1)
	}
	s := Replay(t, Defaults, c)
	Equal(t, "output as recorded", s.Usage.Output, 30)
	Equal(t, "counted", s.Caveats.UnfinishedRequests, 30)
	Equal(t, "not calibrated on", s.ByModel[ModelName(t, c.Model)].TokenScale, 1.2)
}

func TestAdvisorIsBilledAtItsOwnPrice(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Model = "claude-sonnet-4-5" // dearer above 200,000 tokens, which only the sum exceeds
	c.Respond("m", Usage(0, 0, 109_696, 1))
	c.Respond("m", Usage(0, 0, 219_392, 30)+`,"iterations":[{"type":"message",`+Usage(0, 0, 109_696, 10)+
		`},{"type":"advisor_message","model":"claude-opus-4-7",`+Usage(159_419, 0, 0, 7805)+
		`},{"type":"message",`+Usage(0, 0, 109_696, 20)+`}]`)
	s := Replay(t, Defaults, c)
	Costs(t, "advisor", s.ByModel[ModelName(t, "claude-opus-4-7")].Bill.Total, 0.99222)
	Costs(t, "answer", s.ByModel[ModelName(t, c.Model)].Bill.Total, 219_392*0.3e-6+30*15e-6)
	Equal(t, "requests", s.Requests, 2)
}

func TestRefusalFallback(t *testing.T) {
	t.Parallel()
	for output, declined := range map[int]float64{578: 1000*10e-6 + 578*50e-6, 0: 0} {
		c := NewClaude("s")
		c.Model = "claude-opus-4-8"
		c.Respond("m", Usage(1000, 0, 0, 100)+`,"iterations":[{"type":"message","model":"claude-fable-5",`+Usage(1000, 0, 0, output)+
			`},{"type":"fallback_message","model":"claude-opus-4-8",`+Usage(1000, 0, 0, 100)+`}]`)
		s := Replay(t, Defaults, c)
		Costs(t, "declined", s.Caveats.Declined, declined)
		Costs(t, "bill", s.Bill.Total, declined+1000*5e-6+100*25e-6)
	}
}

func TestCompactionEndsAContext(t *testing.T) {
	t.Parallel()
	for kept, listing := range map[string]float64{
		``: 0,
		`"preservedMessages":{"uuids":["s-2","s-3"]}`:            10 * 3.75e-6,
		`"preservedSegment":{"headUuid":"s-2","tailUuid":"s-3"}`: 10 * 3.75e-6,
	} {
		s := Replay(t, Unscaled, Compacted(kept))
		Costs(t, "the old result", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
		Costs(t, "the last result, given "+kept, s.ByCategory[categories.ShellListing].Cost, listing)
		Equal(t, "results", s.Total.Results, 3)
		Equal(t, "repeats", [2]int64{s.Total.RepeatTokens, s.Total.LiveRepeatTokens}, [2]int64{100, 0})
		Equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 2)
	}
}

func TestSummaryWithoutABoundaryEndsAContext(t *testing.T) {
	t.Parallel()
	c := Compacted("")
	c.Lines = append(c.Lines[:5], c.Lines[6:]...)
	Costs(t, "cost", Replay(t, Unscaled, c).Total.Cost, 100*3.75e-6)
}

func TestMicrocompactionDropsResults(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("m1", Usage(0, 1000, 0, 1), ReadCall("a"), BashCall("b", "ls")).
		Result("a", Words(100, "red")).Result("b", Words(10, "blue")).Respond("m2", Usage(0, 200, 1000, 1)).
		Row("system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`).
		Respond("m3", Usage(0, 120, 1000, 1))
	s := Replay(t, Unscaled, c)
	Costs(t, "dropped", s.ByCategory[categories.Read].Cost, 100*3.75e-6)
	Costs(t, "written again", s.ByCategory[categories.ShellListing].Cost, 2*10*3.75e-6)
}

func TestOnlyWhatTheModelSawIsAResult(t *testing.T) {
	t.Parallel()
	image := `{"type":"image","source":{"type":"base64","data":"` + strings.Repeat("iVBORw0K", 9000) + `"}}`
	c := NewClaude("s").Respond("m", Usage(0, 1000, 0, 1), BashCall("a", "rg x"), ReadCall("b")).
		Row("user", `"toolUseResult":{"stdout":`+Quote(Words(9000, "red"))+`,"usage":{`+Usage(9, 9, 9, 9)+`}},`+
			ResultMessage("a", Quote(Words(7, "red")))).
		Row("api-request-blob", ResultMessage("z", `"a copy"`)).
		Row("user", ResultMessage("b", `[{"type":"text","text":" r"},`+image+`,{"type":"text","text":"ed"}]`))
	c.Model = "<synthetic>"
	s := Replay(t, Defaults, c.Respond("error", Usage(0, 0, 0, 0)))
	Equal(t, "results", *s.Total, summary.Tally{Results: 2, Tokens: 8, TokensAfter: 8})
	Equal(t, "images", s.Caveats.Media, 1)
	Equal(t, "requests", s.Requests, 1)
}

func TestAbsurdCountsAreSkipped(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("good", `"input_tokens":1e2,"output_tokens":7.0,"cache_read_input_tokens":null`)
	for i, count := range []string{"-5", "999999999", "1e30", "9223372036854775807", "99999999999999999999999", "1.5", `"12"`, "{}"} {
		c.Respond(fmt.Sprint(i), `"input_tokens":1,"output_tokens":`+count)
	}
	x := NewCodex("t", "").Count(100, 101, 1).Count(-1, 0, 1).Record("r", 1<<40, 0, 1)
	s := Replay(t, Defaults, c, x)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 100, Output: 7})
	Equal(t, "skipped", s.Skipped.Lines, 11)
}

func TestLongLineThenATornOne(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Row("user", `"toolUseResult":"`+strings.Repeat("x", 20<<20)+`"`).Respond("m", Usage(5, 0, 0, 9))
	c.Lines = append(c.Lines, c.Lines[1][:60])
	s := Replay(t, Defaults, c, c)
	Equal(t, "requests", s.Requests, 1)
	Equal(t, "skipped, once for both copies", s.Skipped, summary.Skipped{Lines: 1})
}
