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
