// Package replaytest writes small transcripts, replays them and checks the outcome.
// Only tests import it. They import it with a dot, so that a transcript reads as a script.
package replaytest

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Words returns a text of exactly n cl100k tokens that no rewrite shortens.
func Words(n int, word string) string { return strings.Repeat(" "+word, n) }

// Quote returns a text as a JSON string.
func Quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

// Script is a transcript being written. Its clock moves a second a line.
type Script struct {
	path  string
	Lines []string
	Now   time.Time
}

// Epoch is when a transcript starts, unless its clock is set.
var Epoch = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

func (s *Script) stamp() string {
	s.Now = cmp.Or(s.Now, Epoch).Add(time.Second)
	return s.Now.Format(time.RFC3339)
}

// File returns the transcript as it stands.
func (s *Script) File() sessions.Source {
	return TextFile(s.path, strings.Join(s.Lines, "\n")+"\n")
}

// TextFile returns a file that is held in memory.
func TextFile(path, text string) sessions.Source {
	return agents.InMemory(path, []byte(text))
}

// Transcript is a Script, or an agent's builder.
type Transcript interface{ File() sessions.Source }

// Sized returns a text that is taken for n tokens, at 3.8 bytes each.
func Sized(n int) string { return strings.Repeat("x", n*38/10) }
