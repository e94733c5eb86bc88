package ledger_test

import (
	"strings"
	"testing"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

// writePrice is that of a token on Sonnet 4.5 and 4.6.
const writePrice = 3.75e-6

// lastGrowthIs checks the tokens that the last request was the only one to pay for.
func lastGrowthIs(t *testing.T, transcript Transcript, price float64, want map[summary.Source]float64) {
	t.Helper()
	s := Replay(t, Unscaled, transcript)
	AttributionAddsUp(t, s)
	for _, source := range summary.Sources()[summary.Unexplained:] {
		CostsAbout(t, source.String(), s.Attribution[source], want[source]*price)
	}
}

func opened() *Claude { return NewClaude("s").Say("go").Respond("m1", Usage(0, 10_000, 0, 0)) }

func TestGrowthWithoutEvidenceStaysUnexplained(t *testing.T) {
	t.Parallel()
	lastGrowthIs(t, opened().Respond("m2", Usage(0, 5000, 10_000, 0)), writePrice, map[summary.Source]float64{summary.Unexplained: 5000})
}

func TestALoadedSchemaHasACeiling(t *testing.T) {
	t.Parallel()
	for growth, want := range map[int]map[summary.Source]float64{
		10:   {summary.Framing: 10},
		815:  {summary.Framing: 15, summary.LoadedSchemas: 800},
		9015: {summary.Framing: 15, summary.LoadedSchemas: 2000, summary.Unexplained: 7000},
	} {
		c := opened().Row("user", ResultMessage("a", toolReference)).Respond("m2", Usage(0, growth, 10_000, 0))
		lastGrowthIs(t, c, writePrice, want)
	}
}

func TestFramingOfParallelResults(t *testing.T) {
	t.Parallel()
	c := opened().Result("a", "").Result("b", "").Result("c", "").Respond("m2", Usage(0, 100, 10_000, 0))
	lastGrowthIs(t, c, writePrice, map[summary.Source]float64{summary.Framing: 85, summary.Unexplained: 15})
}

func TestFilesAreAttachedAgainOnlyIfTheyWereRead(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]map[summary.Source]float64{
		ReadCall("a"):       {summary.ReattachedFiles: 5000, summary.Unexplained: 3000},
		BashCall("a", "ls"): {summary.Unexplained: 8000},
	} {
		c := NewClaude("s").Row("user", `"isMeta":true,"message":{"content":""}`).
			Respond("m1", Usage(0, 10_000, 0, 0), call).Result("a", "").
			Row("system", `"subtype":"compact_boundary"`).Respond("m2", Usage(0, 8000, 10_000, 0))
		lastGrowthIs(t, c, writePrice, want)
	}
}

func TestWhatASwitchDroppedComesBack(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").Respond("m1", Usage(0, 100_000, 0, 0))
	c.Model = "claude-sonnet-4-5"
	c.Respond("m2", Usage(0, 60_000, 0, 0))
	c.Model = "claude-sonnet-4-6"
	c.Respond("m3", Usage(0, 110_000, 0, 0))
	lastGrowthIs(t, c, writePrice, map[summary.Source]float64{summary.ModelSwitches: 46_000, summary.Unexplained: 4000})
}

func TestAServersSearchJoinsThePrompt(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Count(10_000, 0, 0).Row("response_item", `"type":"web_search_call"`).Count(15_000, 10_000, 0)
	lastGrowthIs(t, c, 5e-6, map[summary.Source]float64{summary.WebSearchResults: 4500, summary.Unexplained: 500})
}

func TestOutputThatWasNeverCounted(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go")
	message := c.Message("m1", Usage(0, 10_000, 0, 8), `{"type":"text","text":"`+Sized(1000)+`"}`)
	c.Row("assistant", strings.Replace(message, `"end_turn"`, "null", 1)).Respond("m2", Usage(0, 2000, 10_000, 0))
	s := Replay(t, Unscaled, c)
	CostsAbout(t, "the answer, carried", s.Attribution[summary.AssistantText], 1250*writePrice)
	CostsAbout(t, "the rest", s.Attribution[summary.Unexplained], 750*writePrice)
	Costs(t, "the bill's output", s.Bill.Output, 8*15e-6)
	Costs(t, "the missing output", s.Caveats.MissingOutput, 992*15e-6)
	Equal(t, "an estimate where nothing is missing", Replay(t, Unscaled, opened()).Caveats.MissingOutput, 0)
}
