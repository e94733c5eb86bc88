package agents_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// FuzzSkim checks an outline against the events of its file.
func FuzzSkim(f *testing.F) {
	const claude = `{"type":"assistant","sessionId":"s","uuid":"u","timestamp":"2026-01-01T00:00:00Z",` +
		`"message":{"id":"m","model":"x","usage":{"input_tokens":1}}}` + "\n"
	const codex = `{"timestamp":1767312000,"type":"session_meta","payload":{"id":"t"}}` + "\n" +
		`{"timestamp" : "2026-01-03 10:00","type":"token_usage_record","payload":{"response_id":"r","usage":{"input_tokens":1}}}` + "\n"
	for _, text := range []string{claude, codex, claude + codex, codex + claude[:90] + claude} {
		if _, ok := skim(text); !ok {
			f.Errorf("no outline of %s", text)
		}
		f.Add(text)
	}
	f.Add(claude + strings.NewReplacer("timestamp", `t\u0069mestamp`, "2026", "2027").Replace(claude))
	f.Fuzz(func(t *testing.T, text string) {
		outline, ok := skim(text)
		if !ok {
			return
		}
		_ = agents.InMemory("", []byte(text)).Read(t.Context(), sessions.ReadOptions{}, func(e sessions.Event) { // The events before a fault count too.
			if !e.Time.IsZero() && (e.Time.Before(outline.Earliest) || e.Time.After(outline.Latest)) {
				t.Errorf("an event at %v is outside %v to %v", e.Time, outline.Earliest, outline.Latest)
			}
			if !sessions.IsStandInName(e.Session) && !slices.Contains(outline.Mentions, sessions.IDOf(e.Session).Short()) {
				t.Errorf("session %q is not mentioned", e.Session)
			}
		}, func(sessions.Transcript) {})
	})
}

func skim(text string) (sessions.Outline, bool) {
	return agents.InMemory("", []byte(text)).(sessions.Skimmer).Skim(context.Background(), func(time.Time) bool { return false })
}
