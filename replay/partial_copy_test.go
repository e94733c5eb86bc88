package replay_test

import (
	"testing"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func TestACopyCutBeforeItsUsageHasNoUnknownCost(t *testing.T) {
	t.Parallel()
	const answer = `"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]`
	start := func() *Codex {
		return NewCodex("t", "").Turn("a").Row("response_item", answer).Count(100, 0, 5).Turn("b").Row("response_item", answer)
	}
	Equal(t, "alone", Replay(t, Defaults, start()).Caveats.ResponsesWithoutUsage, 1)

	s := Replay(t, Defaults, start(), start().Count(200, 100, 5))
	Equal(t, "beside the whole", [2]int64{s.Requests, s.Caveats.ResponsesWithoutUsage}, [2]int64{2, 0})

	s = Replay(t, Defaults, start(), start().Turn("c").Row("response_item", answer).Count(200, 100, 5))
	Equal(t, "if the whole lacks it too", s.Caveats.ResponsesWithoutUsage, 1)
}
