package ledger_test

import (
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

func TestBacktestDoesNotSeeTheRead(t *testing.T) {
	t.Parallel()
	backtest := func(third string) summary.Backtest {
		c := NewClaude("s").Say("go").Respond("m1", Usage(0, 10_000, 0, 0)).Respond("m2", Usage(0, 1000, 10_000, 0)).Respond("m3", third)
		return Replay(t, Defaults, c.Wait(time.Hour).Respond("m4", Usage(0, 13_000, 0, 0))).Backtest[agents.ClaudeCode]
	}
	const emulated = ((10_000+1000+1000+13_000)*3.75 + (10_000+11_000)*0.3) / 1e6
	hit, miss := backtest(Usage(0, 1000, 11_000, 0)), backtest(Usage(0, 12_000, 0, 0))
	Equal(t, "matched", [2]int64{hit.ReadsMatched, miss.ReadsMatched}, [2]int64{4, 3})
	Costs(t, "recorded", hit.Recorded, emulated)
	Costs(t, "emulated", hit.Emulated, emulated)
	Costs(t, "emulated, whatever was recorded", miss.Emulated, emulated)
	// 2% of 12,000 and 128 are 368.
	Equal(t, "at the tolerance", backtest(Usage(0, 1368, 10_632, 0)).ReadsMatched, 4)
	Equal(t, "beyond it", backtest(Usage(0, 1369, 10_631, 0)).ReadsMatched, 3)
}

func TestBacktestAcrossSessions(t *testing.T) {
	t.Parallel()
	start := func(id string, hour time.Duration) *Claude {
		c := NewClaude(id)
		c.Now = Epoch.Add(hour * time.Hour)
		return c.Say("go").Respond(id, Usage(0, 6000, 8000, 0))
	}
	first := start("a", 0)
	fork := first.Fork("f").Respond("f", Usage(0, 500, 14_000, 0))
	b := Replay(t, Defaults, first, fork, start("b", 5), start("c", 9)).Backtest[agents.ClaudeCode]
	Equal(t, "all but the first start", [2]int64{b.Requests, b.ReadsMatched}, [2]int64{4, 3})
}

func TestBacktestKeepsTheStartupPromptAndTheMinimum(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").Respond("m1", Usage(0, 20_000, 0, 0)).Respond("m2", Usage(0, 30_000, 20_000, 0)).
		Row("system", `"subtype":"compact_boundary"`).Respond("m3", Usage(0, 3000, 20_000, 0))
	Equal(t, "across a compaction", Replay(t, Defaults, c).Backtest[agents.ClaudeCode].ReadsMatched, 3)

	small := NewClaude("t").Say("go").Wait(time.Hour).Respond("t", Usage(500, 0, 0, 0))
	warm := NewClaude("u").Say("go").Respond("u", Usage(0, 6000, 8000, 0))
	Equal(t, "below the minimum", Replay(t, Defaults, warm, small).Backtest[agents.ClaudeCode].ReadsMatched, 1)
}
