package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const hiddenThinking = `{"type":"thinking","thinking":""}`

// thoughtful has a response of 1,000 tokens, of which 200 are words. It is carried twice.
func thoughtful(details string, blocks ...string) *Claude {
	c := NewClaude("s").Say("go")
	for _, block := range append(blocks, `{"type":"text","text":"`+Sized(200)+`"}`) {
		c.Respond("1", Usage(0, 10_000, 0, 1000)+details, block)
	}
	return c.Respond("2", Usage(0, 1000, 10_000, 0)).Respond("3", Usage(0, 0, 11_000, 0))
}

func TestThinkingIsSplitFromAnswers(t *testing.T) {
	t.Parallel()
	const carrying = write + read
	count := func(tokens int) string { return fmt.Sprintf(`,"output_tokens_details":{"thinking_tokens":%d}`, tokens) }
	estimated := map[string]float64{
		categories.NewThinkingEstimated: 800 * output, categories.EarlierThinkingEstimated: 800 * carrying,
		categories.NewAnswers: 200 * output, categories.EarlierAnswers: 200 * carrying,
	}
	unfinished := thoughtful("", hiddenThinking)
	for name, c := range map[string]struct {
		transcript Transcript
		want       map[string]float64
	}{
		"counted": {thoughtful(count(700), hiddenThinking), map[string]float64{
			categories.NewThinking: 700 * output, categories.EarlierThinking: 700 * carrying,
			categories.NewAnswers: 300 * output, categories.EarlierAnswers: 300 * carrying,
		}},
		"a count above the output": {thoughtful(count(5000)), map[string]float64{
			categories.NewThinking: 1000 * output, categories.EarlierThinking: 1000 * carrying,
		}},
		"hidden":                {thoughtful("", hiddenThinking), estimated},
		"summarised":            {thoughtful("", `{"type":"thinking","thinking":"`+Sized(300)+`"}`), estimated},
		"the client's own zero": {thoughtful(count(0), hiddenThinking), estimated},
		"none":                  {thoughtful(count(0)), map[string]float64{categories.NewAnswers: 1000 * output, categories.EarlierAnswers: 1000 * carrying}},
		"no final count": {
			&Script{Lines: strings.Split(strings.ReplaceAll(strings.TrimSpace(unfinished.Text()), `"end_turn"`, "null"), "\n")},
			map[string]float64{categories.NewUnsplit: 1000 * output, categories.EarlierUnsplit: 1000 * carrying},
		},
	} {
		got := map[string]summary.Dollars{}
		for _, item := range itemsOf(t, c.transcript).Items {
			if item.Kind == categories.AnswersItem {
				got[item.Name] = item.Cost
			}
		}
		all := Replay(t, Unscaled, c.transcript).Thinking
		CostsAbout(t, name+": recorded in the summary", all.Recorded, c.want[categories.NewThinking]+c.want[categories.EarlierThinking])
		CostsAbout(t, name+": estimated there", all.Estimated, c.want[categories.NewThinkingEstimated]+c.want[categories.EarlierThinkingEstimated])
		Equal(t, name+": items", len(got), len(c.want))
		for item, want := range c.want {
			CostsAbout(t, name+": "+item, got[item], want)
		}
	}
}

func TestViewByEffort(t *testing.T) {
	t.Parallel()
	high := NewClaude("high")
	high.Extra = `"effort":"high",`
	high.Respond("h", Usage(100, 0, 0, 500), hiddenThinking)
	odd := NewClaude("odd")
	odd.Extra = `"effort":"SECRET",`
	odd.Respond("o", Usage(100, 0, 0, 40))
	codex := NewCodex("t", "").Count(100, 0, 60).
		Row("turn_context", `"effort":"high"`).Count(200, 0, 120).
		Row("turn_context", `"effort":null`).Record("r", 300, 0, 180)
	files := []sessions.Source{high.File(), odd.File(), codex.File(), NewClaude("old").Respond("m", Usage(100, 0, 0, 10)).File()}
	for billOnly, ofHigh := range map[bool]profile.Thinking{false: {Recorded: 20, Estimated: 500}, true: {Recorded: 20, Unsplit: 500}} {
		view := View(Ledger(t, files, replay.Options{BillOnly: billOnly}), profile.ViewInput{By: profile.ByEffort})
		var rows []string
		for _, r := range view.Rows {
			rows = append(rows, fmt.Sprint(r.Key, " ", r.Requests, " ", *r.Thinking))
		}
		Equal(t, "rows", strings.Join(rows, ", "), fmt.Sprint("high 2 ", ofHigh, ", default 2 {40 0 0}, other 1 {0 0 0}, unknown 1 {0 0 0}"))
		Equal(t, "all that is recorded", view.Total.Thinking.Recorded, 60)
	}
}
