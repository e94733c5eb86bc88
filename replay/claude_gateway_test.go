package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func unstopped(message string) string { return strings.Replace(message, `"end_turn"`, "null", 1) }

func TestFinalUsageReplacesAnEstimate(t *testing.T) {
	t.Parallel()
	estimates := []string{Usage(90_000, 0, 0, 0), Usage(200_000, 0, 0, 0), Usage(1000, 0, 92_000, 900)}
	for _, estimate := range estimates {
		for _, requestID := range []string{"", `"requestId":"r",`} {
			opening := func() *Claude {
				c := NewClaude("s")
				return c.Row("assistant", requestID+unstopped(c.Message("m", estimate, ReadCall("a"))))
			}
			finish := func(c *Claude) *Claude {
				return c.Row("assistant", requestID+c.Message("m", Usage(1000, 0, 92_000, 300), ReadCall("b")))
			}
			whole := finish(opening()).Result("a", "one").Result("b", "two")
			for name, files := range map[string][]Transcript{
				"one file":          {whole},
				"a copy cut short":  {whole, opening(), whole.Fork("fork")},
				"a line in each":    {opening().Result("a", "one"), finish(NewClaude("s")).Result("b", "two")},
				"a result too soon": {finish(opening().Result("a", "one")).Result("b", "two")},
			} {
				s := Replay(t, Defaults, files...)
				what := fmt.Sprint(name, ", ", requestID, estimate)
				Equal(t, what+": requests", s.Requests, 1)
				Equal(t, what+": usage", s.Usage, cost.Usage{Input: 1000, CacheRead: 92_000, Output: 300})
				Equal(t, what+": results", s.Total.Results, 2)
			}
		}
	}
}

func TestGatewayReusesOneIDAndOneEstimate(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	for turn := 1; turn <= 3; turn++ {
		c.Row("assistant", unstopped(c.Message("same", Usage(7, 0, 0, 0), ReadCall("call_0"))))
		c.Row("assistant", c.Message("same", Usage(100*turn, 0, 0, 10))).Result("call_0", fmt.Sprint(turn))
	}
	s := Replay(t, Defaults, c, c.Fork("fork"))
	Equal(t, "requests", s.Requests, 3)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 600, Output: 30})
	Equal(t, "results", s.Total.Results, 3)
}

func TestGatewayReusesOneIDAndStopsOnlyAtTheEnd(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Row("assistant", unstopped(c.Message("same", Usage(100, 0, 0, 5), ReadCall("a")))).Result("a", "one")
	c.Row("assistant", c.Message("same", Usage(200, 0, 0, 5)))
	Equal(t, "usage", Replay(t, Defaults, c).Usage, cost.Usage{Input: 300, Output: 10})
}

func TestResponsesWithoutUsage(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	for i, usage := range []string{``, `,"usage":null`, `,"usage":{}`, `,"usage":{` + Usage(0, 0, 0, 0) + `}`} {
		message := fmt.Sprintf(`"message":{"id":"m%d","model":"claude-sonnet-4-6","content":[]%s}`, i, usage)
		c.Row("assistant", message).Row("assistant", message)
	}
	c.Row("assistant", `"message":{"id":"error","model":"<synthetic>","content":[]}`)

	s := Replay(t, Defaults, c, c.Fork("fork"))
	Equal(t, "requests", s.Requests, 0)
	Equal(t, "responses without usage", s.Caveats.ResponsesWithoutUsage, 4)

	s = Replay(t, Defaults, c, NewClaude("s").Respond("m0", Usage(5, 0, 0, 5)))
	Equal(t, "beside a copy with usage", s.Caveats.ResponsesWithoutUsage, 3)

	s = Replay(t, replay.Options{Projects: []string{"/home/s"}}, c, NewClaude("other").Respond("x", ""))
	Equal(t, "in one project", s.Caveats.ResponsesWithoutUsage, 4)
}
