package codex

import (
	"slices"
	"testing"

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
		`{"type":"turn_context","payload":{}}`: jsonl.Used,
		`{"type":"message","role":"user"}`:     jsonl.Used,
		`{"type":"turn_context","payload":`:    jsonl.Malformed,
		`{"type":"token_usage_record","payload":{"usage":{"input_tokens":1,"cached_input_tokens":2}}}`: jsonl.Unusable,
		`{"type":"note"}`: jsonl.Unknown,
	} {
		if _, got := readLines(line); got[0] != want {
			t.Errorf("%s: outcome %d, want %d", line, got[0], want)
		}
	}
}

func TestARecordAndItsTokenCountAreOneRequest(t *testing.T) {
	t.Parallel()
	const usage = `{"input_tokens":9,"output_tokens":4}`
	const record = `{"type":"token_usage_record","payload":{"response_id":"r","usage":` + usage + `}}`
	const count = `{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":` + usage +
		`,"last_token_usage":` + usage + `}}}`
	for _, lines := range [][]string{{record, count, count}, {count, record, count}} {
		events, _ := readLines(lines...)
		var ids []sessions.ID
		for _, e := range events {
			ids = append(ids, e.Body.(sessions.Request).ID)
		}
		if len(slices.Compact(ids)) != 1 {
			t.Errorf("got %+v", events)
		}
	}
}

func TestOutputIsCutBetweenCharacters(t *testing.T) {
	t.Parallel()
	if got := string(cutMiddle([]byte("aééééééb"), 8)); got != "aééb" {
		t.Errorf("got %q", got)
	}
}
