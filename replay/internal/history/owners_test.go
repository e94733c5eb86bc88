package history_test

import (
	"fmt"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestResponseInSeveralFilesCountsOnce(t *testing.T) {
	t.Parallel()
	write := func(c *Claude, output int) *Claude {
		return c.Respond("m", Usage(5, 100, 0, output), ReadCall("a")).Result("a", Words(50, "red"))
	}
	agent := NewClaude("s")
	agent.Extra = `"isSidechain":true,"agentId":"a",`
	resumed := NewClaude("resumed")
	resumed.Now = Epoch.Add(time.Hour)
	s := Replay(t, Defaults, write(NewClaude("s"), 7), write(agent, 30), write(resumed, 7))
	Equal(t, "usage", s.Usage, cost.Usage{Input: 5, CacheWrite5m: 100, Output: 30})
	Equal(t, "results", *s.Total, summary.Tally{Results: 1, Tokens: 50, TokensAfter: 50})
	Equal(t, "sessions", s.Sessions, 1)
}

func TestNoRequestID(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Row("assistant", c.Message("m", Usage(0, 0, 0, 1))).
		Row("assistant", c.Message("m", Usage(5, 100, 0, 1))).Row("assistant", c.Message("m", Usage(5, 100, 0, 8)))
	s := Replay(t, Defaults, c, c.Fork("copy"))
	Equal(t, "requests", s.Requests, 1)
	Equal(t, "output", s.Usage.Output, 8)
}

func TestGatewayReusesOneID(t *testing.T) {
	t.Parallel()
	session := func(name string) *Claude {
		c := NewClaude(name)
		for turn := 1; turn <= 3; turn++ {
			c.Row("assistant", c.Message("ocgo", Usage(100*turn, 0, 0, 5), ReadCall("call_0"))).Result("call_0", fmt.Sprint(name, turn))
			c.Row("assistant", c.Message("ocgo", Usage(100*turn, 0, 0, 10), ReadCall("call_1"))).Result("call_1", "same")
		}
		return c
	}
	s := Replay(t, Defaults, session("a"), session("b"), session("a"), session("b").Fork("copy"))
	Equal(t, "requests", s.Requests, 6)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 1200, Output: 60})
	Equal(t, "results", s.Total.Results, 12)
}

func TestSideQuestionRepeatsAResponseUnderANewRequestID(t *testing.T) {
	t.Parallel()
	side := NewClaude("s")
	side.Extra = `"isSidechain":true,"agentId":"aside",`
	side.Row("assistant", `"requestId":"another",`+side.Message("m", Usage(5, 100, 0, 9)))
	Equal(t, "requests", Replay(t, Defaults, NewClaude("s").Respond("m", Usage(5, 100, 0, 9)), side).Requests, 1)
}

func TestCompactionCallInTheSidecar(t *testing.T) {
	t.Parallel()
	sidecar := NewClaude("s")
	sidecar.Extra, sidecar.Now = `"isSidechain":true,"agentId":"model-calls",`, Epoch.Add(3*time.Second)
	sidecar.Row("attachment", `"attachment":{"type":"model_call","source":"compact","sent":{"model":"claude-sonnet-4-6"}}`).
		Row("attachment", `"attachment":{"type":"model_call","source":"compact","came":{"requestId":"r","usage":{`+
			Usage(900, 0, 1200, 70)+`}}}`)
	s := Replay(t, Unscaled, Compacted(`"preservedMessages":{"uuids":["s-3"]}`), sidecar)
	Equal(t, "requests", s.Requests, 4)
	Equal(t, "calls with no usage", s.Caveats.UnloggedCalls, 1)
	Costs(t, "it reads what it summarises", s.ByCategory[categories.Read].Cost, 100*(3.75+0.3)*1e-6)
	Costs(t, "and not what is kept", s.ByCategory[categories.ShellListing].Cost, 10*3.75e-6)
}

func TestGrowingCopiesOfARolloutCountOnce(t *testing.T) {
	t.Parallel()
	write := func() *Codex { return NewCodex("t", "").Call("a", "ls").Count(100, 0, 1).Output("a", "one") }
	whole := write().Count(200, 0, 1)
	Equal(t, "summary", Encode(t, Replay(t, Defaults, write(), whole)), Encode(t, Replay(t, Defaults, whole)))
}
