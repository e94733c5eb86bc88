package claudecode

import (
	"fmt"
	"slices"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

func TestRefusals(t *testing.T) {
	const limited = `"isApiErrorMessage":true,"error":"rate_limit"`
	for _, c := range []struct {
		fields, text string
		want         []sessions.LimitKind
	}{
		{limited, "You've hit your limit · resets 2pm", []sessions.LimitKind{sessions.UnnamedLimit}},
		{limited, "You’ve hit your session limit", []sessions.LimitKind{sessions.FiveHourLimit}},
		{limited, "You've hit your weekly limit", []sessions.LimitKind{sessions.WeeklyLimit}},
		{limited, "You've hit your monthly spend limit", []sessions.LimitKind{sessions.OtherLimit}},
		{limited + `,"quotaLimits":{"status":"rejected","rateLimitType":"seven_day_opus"}`, "Later.", []sessions.LimitKind{sessions.WeeklyLimit}},
		{`"isApiErrorMessage":true`, "Claude AI usage limit reached|1750000000", []sessions.LimitKind{sessions.UnnamedLimit}},
		{`"isApiErrorMessage":true`, "5-hour limit reached ∙ resets 3pm", []sessions.LimitKind{sessions.FiveHourLimit}},
		{limited, "You've hit your org's monthly usage limit", []sessions.LimitKind{sessions.OtherLimit}},
		{limited, "You're out of usage credits. Switch models to go on with this session.", []sessions.LimitKind{sessions.OtherLimit}},
		{limited, "Your team has nothing left for the week", []sessions.LimitKind{sessions.WeeklyLimit}},
		{limited, "Limit reached · resets 4pm", []sessions.LimitKind{sessions.UnnamedLimit}},
		{limited, "API Error: Rate limit reached", nil},
		{limited, "Rate limit reached for requests", nil},
		{limited, "You've hit your rate limit", nil},
		{limited, "API Error: Server is temporarily limiting requests (not your usage limit)", nil},
		{limited, `API Error: 429 {"error":{"message":"Usage limit reached for 5 hour"}}`, nil},
		{limited, "Opus is experiencing high load", nil},
		{limited, "No response requested.", nil},
		{`"isApiErrorMessage":true`, "Prompt is too long", nil},
		{limited + `,"quotaLimits":{"status":"allowed","rateLimitType":"five_hour"}`, "Rate limit reached", nil},
		{`"isApiErrorMessage":true,"error":"server_error"`, "You've hit your limit", nil},
		{`"isApiErrorMessage":false`, "You've hit your limit", nil},
	} {
		var got []sessions.LimitKind
		out := &jsonl.Sequencer{Emit: func(e sessions.Event) {
			if refusal, ok := e.Body.(sessions.Refusal); ok {
				got = append(got, refusal.Limit)
			}
		}}
		line := fmt.Appendf(nil, `{"type":"assistant",%s,"message":{"model":"<synthetic>","content":[{"type":"text","text":%q}]}}`, c.fields, c.text)
		newReader(&jsonl.Config{LineNumber: func() int { return 1 }, Out: out}).ReadLine(line)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", line, got, c.want)
		}
	}
}
