package demo

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Script is a transcript being written line by line, with Claude or Codex. They take fields as
// JSON, so that a test can write any line that a client might.
type Script struct {
	path  string
	Lines []string
	// Now is the time of the last line. Each line moves it on by Step, or by a second.
	Now  time.Time
	Step time.Duration
	// generated is set by the generator, which moves the clock itself and gives its lines no ids.
	generated bool
}

// Epoch is when a script starts, unless its clock is set.
var Epoch = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

func (s *Script) stamp() string {
	if !s.generated {
		s.Now = cmp.Or(s.Now, Epoch).Add(cmp.Or(s.Step, time.Second))
	}
	return s.Now.Format(time.RFC3339)
}

// Text returns the transcript as it stands.
func (s *Script) Text() string { return strings.Join(s.Lines, "\n") + "\n" }

// File returns the transcript as it stands, as a file in memory.
func (s *Script) File() sessions.Source { return agents.InMemory(s.path, []byte(s.Text())) }

// Quote returns a text as a JSON string.
func Quote(s string) string {
	text, _ := json.Marshal(s) // A string always has an encoding.
	return string(text)
}
