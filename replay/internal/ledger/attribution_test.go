package ledger_test

import (
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestAttributionByHand(t *testing.T) {
	t.Parallel()
	write := `{"type":"tool_use","id":"a","name":"Write","input":"` + Sized(200) + `"}`
	c := NewClaude("s").Say(Sized(100)).
		Respond("m1", Usage(0, 10_100, 0, 500), write).Result("a", Words(1000, "red")).
		Row("user", `"message":{"content":[{"type":"image"}]}`).
		Respond("m2", Usage(0, 1000+500+1600+400, 10_100, 50)).
		Respond("m3", Usage(0, 50, 13_600, 10))
	s := Replay(t, Unscaled, c)
	AttributionAddsUp(t, s)
	const first, second = (3.75 + 0.3 + 0.3) / 1e6, (3.75 + 0.3) / 1e6
	for source, want := range map[summary.Source]float64{
		summary.StartupPrompt: 10_000 * first, summary.UserText: 100 * first,
		summary.ToolArguments: 200 * second, summary.AssistantText: 300*second + 50*3.75e-6,
		summary.ToolResults: 1000 * second, summary.Media: 1600 * second, summary.Unexplained: 385 * second,
		summary.Framing: 15 * second,
		summary.Output:  560 * 15e-6, summary.CompactionSummaries: 0,
	} {
		CostsAbout(t, source.String(), s.Attribution[source], want)
	}
}

func TestStartupIsNoCatchAll(t *testing.T) {
	t.Parallel()
	s := Replay(t, Unscaled, NewClaude("s").Respond("m", Usage(0, 130_000, 0, 0)))
	Costs(t, "a transcript that has lost its start", s.Attribution[summary.Unexplained], 100_000*3.75e-6)

	c := NewClaude("s").Say("go").Respond("m1", Usage(0, 10_000, 0, 0)).
		Row("user", `"isCompactSummary":true,"message":{"content":"`+Sized(2000)+`"}`).Respond("m2", Usage(0, 6000, 10_000, 0))
	s = Replay(t, Unscaled, c)
	CostsAbout(t, "the summary", s.Attribution[summary.CompactionSummaries], 2000*3.75e-6)
	CostsAbout(t, "the rest after a compaction", s.Attribution[summary.Unexplained], 4000*3.75e-6)
}

func TestMissesByCause(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").Respond("m1", Usage(0, 10_000, 0, 0)).
		Wait(time.Hour).Respond("idle", Usage(0, 9000, 2000, 0)).
		Respond("hit", Usage(0, 1300, 10_700, 0)).
		Respond("unknown", Usage(0, 12_000, 0, 0))
	c.Model = "claude-sonnet-4-5"
	c.Wait(time.Hour).Respond("switch", Usage(0, 12_000, 0, 0)).
		Row("system", `"subtype":"compact_boundary"`).Respond("compacted", Usage(0, 3000, 2000, 0))
	c.Extra = `"isSidechain":true,"agentId":"a",`
	s := Replay(t, Defaults, c.Respond("cold", Usage(0, 4000, 0, 0)))
	for cause, tokens := range map[summary.MissCause]int64{
		summary.Idle: 8000, summary.ChangedOrUnknown: 12_000, summary.Switch: 12_000, summary.Compaction: 3000,
	} {
		m := s.CacheMisses[summary.MainThread][cause]
		Equal(t, cause.String(), [2]int64{m.Count, m.Tokens}, [2]int64{1, tokens})
		Costs(t, cause.String(), m.Cost, float64(tokens)*(3.75-0.3)/1e6)
	}
	Equal(t, "main causes", len(s.CacheMisses[summary.MainThread]), 4)
	Equal(t, "the subagent's", s.CacheMisses[summary.Subagent][summary.ColdSubagent].Tokens, 4000)
}

func TestAnInheritedResultLiesInWhatTheForkReadFromTheCache(t *testing.T) {
	t.Parallel()
	parent := NewCodex(UUID(1), "").Turn("").Call("a", "ls").Count(4000, 0, 0).Output("a", Words(1000, "red"))
	fork := NewCodex(UUID(5), `,"forked_from_id":`+Quote(UUID(1))).Inherit(parent).Turn("").Count(7000, 6000, 0)
	Costs(t, "read, and not sent afresh", Replay(t, Unscaled, parent, fork).Total.Cost, 1000*0.5e-6)
}
