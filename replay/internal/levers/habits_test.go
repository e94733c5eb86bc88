package levers_test

import (
	"fmt"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

// calling is a session in which each request makes one call, reads 10,000 tokens and writes 100.
func calling(calls ...func(id string) string) *Claude {
	c := NewClaude("s").Say(".")
	for i, call := range calls {
		id := fmt.Sprint(i)
		c.Respond("m"+id, Usage(0, 0, 10_000, 100), call(id)).Result(id, ".")
	}
	return c.Respond("last", Usage(0, 0, 10_000, 100))
}

func editCall(id string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"Edit","input":{"file_path":"a.go"}}`
}

func TestBatchEdits(t *testing.T) {
	t.Parallel()
	saved := func(c *Claude) summary.Dollars { return *lever(t, summary.BatchEdits, summary.LeverSettings{}, c).Net }
	Costs(t, "the second and third of a run", saved(calling(editCall, editCall, editCall, ReadCall, editCall)), 2*10_000*ReadRate)

	c := NewClaude("s").Say(".").Respond("m0", Usage(0, 0, 10_000, 100), editCall("0")).
		Row("user", `"message":{"content":[{"type":"tool_result","tool_use_id":"0","content":"no match","is_error":true}]}`).
		Respond("m1", Usage(0, 0, 10_000, 100), editCall("1")).Result("1", ".").Respond("m2", Usage(0, 0, 10_000, 100))
	Costs(t, "not after one that failed", saved(c), 0)
}

func TestPolling(t *testing.T) {
	t.Parallel()
	c := calling(Running("sleep 30"), Running("cd a && sleep 30; gh pr checks 1 | tail"), Running("sleep 5 && make"), Running("gh run watch"))
	const itsResult = 3 * ReadRate // One token, in three requests.
	Costs(t, "the second of a run", *lever(t, summary.Polling, summary.LeverSettings{}, c).Net, 10_000*ReadRate+100*OutputRate+itsResult)

	poll := func(codex *Codex, id, chars string) {
		arguments := Quote(`{"session_id":7,"chars":` + Quote(chars) + `}`)
		codex.Row("response_item", `"type":"function_call","name":"write_stdin","call_id":"`+id+`","arguments":`+arguments).
			Count(10_000, 10_000, 0).Output(id, ".")
	}
	codex := NewCodex("t", "").Model("gpt-5.4")
	for i, chars := range []string{"", "", "y\n", "n\n"} {
		poll(codex, fmt.Sprint(i), chars)
	}
	Costs(t, "typing is no waiting", *lever(t, summary.Polling, summary.LeverSettings{}, codex.Count(10_000, 10_000, 0)).Net, 10_000*0.25e-6)
}

func TestALongWaitKeepsACallEveryFiveMinutes(t *testing.T) {
	t.Parallel()
	saved := func(polls int, each time.Duration) summary.Dollars {
		c := NewClaude("s").Say(".").Respond("start", Usage(0, 0, 10_000, 0), BashCall("start", "make")).Result("start", ".")
		for i := range polls {
			id := fmt.Sprint(i)
			c.Respond("m"+id, Usage(0, 0, 10_000, 0), ToolCall(id, "TaskOutput", "{}")).Wait(each).Result(id, ".")
		}
		return *lever(t, summary.Polling, summary.LeverSettings{}, c.Respond("last", Usage(0, 0, 10_000, 0))).Net
	}
	Costs(t, "one poll of a short command", saved(1, time.Second), 10_000*ReadRate)
	Costs(t, "one poll of a long one", saved(1, time.Minute), 0)
	Costs(t, "six polls in twelve minutes", saved(6, 2*time.Minute), 3*10_000*ReadRate)
}

func TestCompactBeforeBreak(t *testing.T) {
	t.Parallel()
	saved := func(prompt int) summary.Dollars {
		c := NewClaude("s").Say(".").Respond("m1", Usage(0, 10_000, 0, 0)).Respond("m2", Usage(0, prompt-10_000, 10_000, 0)).
			Wait(time.Hour).Say(".").Respond("m3", Usage(0, prompt, 0, 0))
		return *lever(t, summary.CompactBeforeBreak, summary.LeverSettings{}, c).Net
	}
	const compacted = 10_000 + 11_800 + 9750
	const rework = 200_000*ReadRate + 5700*OutputRate + 3.8*(compacted*ReadRate+200*OutputRate)
	CostsAbout(t, "a large prompt", saved(200_000), (200_000-compacted)*Write5mRate-rework)
	Costs(t, "a small one", saved(100_000), 0)
}
