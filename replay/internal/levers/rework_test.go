package levers_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

func TestCompactingPaysForItsRework(t *testing.T) {
	t.Parallel()
	c := Growing(Shell, 90_000, "a") // prompts of 10,000, 100,000 and 100,100
	r := ReplayWith(t, Unscaled, plan.Parameters{Windows: []int{90_000}}, c).Levers[summary.CompactEarlier]
	const compacted = 10_000 + 11_800 + 9750
	const summaryCall = 5700 * OutputRate // It takes the place of the request, which is then sent as well.
	const request = 6800*ReadRate + (compacted-6800)*Write5mRate
	const extraRequests = 3.8 * (compacted*ReadRate + 200*OutputRate)
	CostsAbout(t, "after rework", *r.Net, (100_000-compacted)*ReadRate-summaryCall-request-extraRequests)
}

func TestWhatIsReadAgainDoesNotSetOffTheNextCompactionAtOnce(t *testing.T) {
	t.Parallel()
	// After a compaction the prompt is 21,800 tokens, and 31,550 once all is read again.
	session := func(later int) *Claude {
		c := Growing(Shell, 90_000, "a")
		for i := range later {
			c.Respond(fmt.Sprint("n", i), Usage(0, 100, 100_100+100*i, 0))
		}
		return c
	}
	netAt := func(window, later int) summary.Dollars {
		return *ReplayWith(t, Unscaled, plan.Parameters{Windows: []int{window}}, session(later)).Levers[summary.CompactEarlier].Net
	}
	Equal(t, "nine requests later", netAt(30_000, 8), netAt(90_000, 8))
	Equal(t, "the tenth pays for a second one", netAt(30_000, 9) < netAt(90_000, 9), true)
}

func TestEachClientCapsInItsOwnWay(t *testing.T) {
	t.Parallel()
	text := Words(5000, "red") // 20,000 bytes
	claude := lever(t, summary.OutputCap, summary.LeverSettings{}, Growing(Shell, 6000, text))
	const removed = 0.76 * (5000 - 2200/4) // A preview stays, and a share is fetched again.
	CostsAbout(t, "a preview", *claude.Net, removed*(Write5mRate+ReadRate)-0.17*((16_000-removed)*ReadRate+200*OutputRate))

	codex := NewCodex("t", "").Model("gpt-5.4").Call("a", "./app").Count(10_000, 0, 0).Output("a", text).Count(16_000, 10_000, 0)
	const cut, input, read, output = 0.76 * (5000 - 16_200/4), 2.5e-6, 0.25e-6, 15e-6
	CostsAbout(t, "head and tail", *lever(t, summary.OutputCap, summary.LeverSettings{}, codex).Net,
		cut*input-0.17*((16_000-cut)*read+200*output))
}

func TestLosslessRewritesPayNoRework(t *testing.T) {
	t.Parallel()
	c := Growing(Shell, 9000, strings.Repeat("\x1b[32mok\x1b[0m\n", 300))
	r := Replay(t, replay.Options{Unscaled: true, Lossless: true}, c).Levers[summary.Compress]
	Equal(t, "it pays", r.Saved > 0, true)
	Costs(t, "after rework", *r.Net, float64(r.Saved))
}
