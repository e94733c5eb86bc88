package codex

import (
	"fmt"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const (
	turnStarts  = `{"type":"event_msg","payload":{"type":"task_started"}}`
	turnEnds    = `{"type":"event_msg","payload":{"type":"task_complete"}}`
	turnFails   = `{"type":"event_msg","payload":{"type":"task_complete","error":{"message":"no"}}}`
	turnAborts  = `{"type":"event_msg","payload":{"type":"turn_aborted"}}`
	reviewEnds  = `{"type":"event_msg","payload":{"type":"exited_review_mode"}}`
	nullCount   = `{"type":"event_msg","payload":{"type":"token_count","info":null}}`
	userSays    = `{"type":"response_item","payload":{"type":"message","role":"user","content":"go"}}`
	modelSays   = `{"type":"response_item","payload":{"type":"message","role":"assistant","content":"ok"}}`
	modelCalls  = `{"type":"response_item","payload":{"type":"function_call","call_id":"c"}}`
	toolAnswers = `{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"x"}}`
	recordOfTen = `{"type":"token_usage_record","payload":{"response_id":"r","usage":{"input_tokens":10}}}`
)

func tokenCount(total, last int) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"token_count","info":`+
		`{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}}}`, total, last)
}

func totalsAlone(total int) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d}}}}`, total)
}

// countResponses returns how many different responses the lines have, with usage and without.
func countResponses(lines []string) (requests, withoutUsage int) {
	known := map[sessions.ID]bool{}
	unknown := map[sessions.ID]bool{}
	out := &jsonl.Sequencer{Emit: func(e sessions.Event) {
		switch body := e.Body.(type) {
		case sessions.Request:
			known[body.ID] = true
		case sessions.ResponseWithoutUsage:
			unknown[body.ID] = true
		}
	}}
	r := newReader(&jsonl.Config{LineNumber: func() int { return 1 }, Out: out, Results: new(jsonl.ResultBuffer)})
	for _, line := range lines {
		r.ReadLine([]byte(line))
	}
	out.Flush()
	r.Finish(new(sessions.Transcript))
	return len(known), len(unknown)
}

func TestAnOldTokenCountSentAgainIsACopy(t *testing.T) {
	t.Parallel()
	a, b, c := tokenCount(10, 10), tokenCount(20, 10), tokenCount(30, 10)
	for name, test := range map[string]struct {
		lines []string
		want  int
	}{
		"after another":                  {lines: []string{turnStarts, a, b, a, c}, want: 3},
		"several":                        {lines: []string{turnStarts, a, b, c, a, b, c}, want: 3},
		"before the next turn's repeat":  {lines: []string{turnStarts, a, b, a, turnStarts, b, c}, want: 3},
		"the one that opened the turn":   {lines: []string{turnStarts, a, turnStarts, a, b, a}, want: 2},
		"after the user has cut in":      {lines: []string{turnStarts, a, b, userSays, a}, want: 2},
		"one that repeats a record":      {lines: []string{turnStarts, recordOfTen, a, b, a}, want: 2},
		"totals restart in another turn": {lines: []string{turnStarts, a, b, turnStarts, a}, want: 3},
		"the same with no turn events":   {lines: []string{userSays, a, b, userSays, a}, want: 3},
		"another last usage":             {lines: []string{turnStarts, a, b, tokenCount(10, 4)}, want: 3},
	} {
		if got, _ := countResponses(test.lines); got != test.want {
			t.Errorf("%s: %d requests, want %d", name, got, test.want)
		}
	}
}

func TestResponsesWithoutUsageAreCounted(t *testing.T) {
	t.Parallel()
	a, b := tokenCount(10, 10), tokenCount(20, 10)
	for name, test := range map[string]struct {
		lines []string
		want  int
	}{
		"totals alone":              {lines: []string{modelSays, totalsAlone(10), modelSays, totalsAlone(20)}, want: 2},
		"totals alone, repeated":    {lines: []string{modelSays, totalsAlone(10), turnStarts, totalsAlone(10)}, want: 1},
		"totals that did not move":  {lines: []string{modelSays, a, totalsAlone(10)}},
		"totals after a record":     {lines: []string{modelSays, recordOfTen, totalsAlone(10)}},
		"no usage at all":           {lines: []string{turnStarts, modelSays, modelCalls, toolAnswers, modelCalls}, want: 2},
		"null info":                 {lines: []string{turnStarts, nullCount, modelSays, nullCount, turnEnds}, want: 1},
		"usage of zero":             {lines: []string{turnStarts, modelSays, tokenCount(0, 0), turnEnds}, want: 1},
		"one turn of several":       {lines: []string{turnStarts, modelSays, turnEnds, turnStarts, modelSays, a}, want: 1},
		"the same, no turn events":  {lines: []string{userSays, modelSays, userSays, modelSays, a}, want: 1},
		"usage after the turn ends": {lines: []string{turnStarts, modelSays, turnEnds, a}},
		"no output":                 {lines: []string{turnStarts, userSays, nullCount, turnEnds}},
		"aborted":                   {lines: []string{turnStarts, modelSays, turnAborts, turnStarts, modelSays, a}},
		"failed":                    {lines: []string{turnStarts, modelCalls, a, modelSays, turnFails}},
		"cut and tried again":       {lines: []string{turnStarts, modelCalls, a, modelSays, a, modelSays, b, turnEnds}},
		"still running":             {lines: []string{turnStarts, modelCalls, a, toolAnswers, modelCalls}},
		"a reviewer's answer":       {lines: []string{turnStarts, reviewEnds, modelSays, turnEnds}},
	} {
		if _, got := countResponses(test.lines); got != test.want {
			t.Errorf("%s: %d responses without usage, want %d", name, got, test.want)
		}
	}
}
