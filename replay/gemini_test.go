package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestGeminisExpectedTotals(t *testing.T) {
	t.Parallel()
	for _, f := range agentsFolders(t, "gemini-cli", 9) {
		s := f.checkedSummary(t, replay.Options{})
		if f.isReal {
			Equal(t, "under 6% is unexplained", s.Attribution[summary.Unexplained] < 0.06*s.Bill.Total, true)
			Equal(t, "under 5% is other", s.ByCategory[categories.Other].Results*20 < s.Total.Results, true)
		}
	}
}

func TestGemini3ReadsItsCacheInWholeBlocks(t *testing.T) {
	t.Parallel()
	chat := `{"sessionId":"s","projectHash":"h","startTime":"2026-12-01T10:00:00Z"}`
	for i, tokens := range [][2]int{{20_000, 0}, {23_000, 16_384}, {26_000, 16_384}, {27_000, 24_576}, {28_000, 0}} {
		chat += fmt.Sprintf("\n"+`{"id":"%d","timestamp":"2026-12-01T10:00:1%[1]dZ","type":"gemini","content":"a",`+
			`"model":"gemini-3-flash-preview","tokens":{"input":%d,"cached":%d}}`, i, tokens[0], tokens[1])
	}
	s := Run(t, []sessions.Source{TextFile("session-s.jsonl", chat)}, Defaults)
	Equal(t, "misses", s.CacheMisses[summary.MainThread][summary.ChangedOrUnknown].Count, 1)
	check := s.Backtest[agents.Named("gemini-cli")]
	Equal(t, "reads matched", check.ReadsMatched, 4)
	Costs(t, "what the model cannot foresee", check.Recorded-check.Emulated, 24_576*(0.5-0.05)/1e6)
}

func TestAShortenedResultCostsItsNewSize(t *testing.T) {
	t.Parallel()
	result := func(words int) string {
		return fmt.Sprintf(`[{"functionResponse":{"id":"c","response":{"output":"%s"}}}]`, strings.Repeat(" red", words))
	}
	response := func(id string, prompt int, more string) string {
		return fmt.Sprintf(`{"id":%q,"type":"gemini","model":"gemini-3.1-pro-preview","tokens":{"input":%d}%s}`, id, prompt, more)
	}
	chat := strings.Join([]string{
		`{"sessionId":"s","projectHash":"h"}`,
		response("a", 5000, `,"toolCalls":[{"id":"c","name":"read_file","args":{},"result":`+result(1000)+`}]`),
		response("b", 6000, ""),
		`{"$patch":{"updates":[{"id":"a","toolCalls":[{"id":"c","result":` + result(100) + `}]}]}}`,
		response("c", 5100, ""),
		response("d", 5100, ""),
	}, "\n")
	s := Run(t, []sessions.Source{agents.InMemory("chat.jsonl", []byte(chat))}, Unscaled)
	Equal(t, "results", s.Total.Results, 1)
	Equal(t, "tokens", s.Total.Tokens, 1000)
	Costs(t, "the result", s.ByCategory[categories.Read].Cost, (1000+100+100)*2e-6)
}
