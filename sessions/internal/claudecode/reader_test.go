package claudecode

import (
	"slices"
	"testing"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// readLines returns the events of some lines, and the outcome of each line.
func readLines(lines ...string) (events []sessions.Event, outcomes []jsonl.Outcome) {
	out := &jsonl.Sequencer{Emit: func(e sessions.Event) { events = append(events, e) }}
	r := newReader(&jsonl.Config{LineNumber: func() int { return 1 }, Out: out, Results: new(jsonl.ResultBuffer)})
	for _, line := range lines {
		outcomes = append(outcomes, r.ReadLine([]byte(line)))
	}
	out.Flush()
	return events, outcomes
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]jsonl.Outcome{
		`{"type":"user","message":{"content":"a"}}`:                    jsonl.Used,
		`{"type":"progress","data":{"type":"hook_progress"}}`:          jsonl.Used,
		`{"type":"user","message":`:                                    jsonl.Malformed,
		`{"type":"assistant","message":{"usage":{"input_tokens":-1}}}`: jsonl.Unusable,
		`{"type":"summary"}`:                                           jsonl.Unknown,
	} {
		if _, got := readLines(line); got[0] != want {
			t.Errorf("%s: outcome %d, want %d", line, got[0], want)
		}
	}
}

func TestAResultLoggedEarlyFollowsItsCall(t *testing.T) {
	t.Parallel()
	events, _ := readLines(
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"a"}]}}`,
		`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Read"}],"usage":{"output_tokens":1}}}`,
	)
	if len(events) != 3 {
		t.Fatalf("got %+v", events)
	}
	call, isCall := events[1].Body.(sessions.Call)
	result, isResult := events[2].Body.(sessions.Result)
	if !isCall || !isResult || result.Call != call.ID {
		t.Errorf("got %+v", events)
	}
}

func TestAFallbackBillsTheDeclinedOutput(t *testing.T) {
	t.Parallel()
	events, _ := readLines(`{"type":"assistant","message":{"model":"first","usage":{"output_tokens":9,"iterations":[` +
		`{"type":"message","output_tokens":2},{"type":"fallback_message","model":"second","output_tokens":9}]}}}`)
	want := []sessions.Pass{
		{Model: "first", Usage: cost.Usage{Output: 2}, Role: sessions.Declined},
		{Model: "second", Usage: cost.Usage{Output: 9}, Role: sessions.Answer},
	}
	if got := events[0].Body.(sessions.Request).Passes; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
