package format

import (
	"fmt"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// ID returns the ID of a string, or the zero ID if v is empty or not a string.
func ID(v jsonl.Value) sessions.ID {
	if text := v.Bytes(); len(text) > 0 {
		return sessions.Hash(text)
	}
	return sessions.ID{}
}

// StandInName names a session that has no name, after one of its lines.
func StandInName(line []byte) string {
	return fmt.Sprintf("%s%x", standInPrefix, sessions.Hash(line).Short())
}

const standInPrefix = "unnamed-"

// IsStandInName reports whether StandInName may have given a name.
func IsStandInName(name string) bool { return strings.HasPrefix(name, standInPrefix) }

// Content returns the event for a string or any other value that joins a history.
// It reports false if the value is empty, or the detail leaves content out.
func Content(detail sessions.Detail, source sessions.ContentKind, v jsonl.Value) (sessions.Content, bool) {
	content := sessions.Content{Source: source}
	if detail == sessions.UsageOnly {
		return content, false
	}
	content.Size = v.Size()
	if detail == sessions.AllText {
		content.Text = v.AppendStrings(nil)
	}
	return content, content.Size > 0 || source == sessions.Media
}

// TokenCounts decodes counts of tokens, and remembers whether any was impossible.
type TokenCounts struct {
	// Invalid is set once a value was not a whole number from 0 to event.MaxTokens.
	Invalid bool
}

// Decode returns one count. An absent count is 0, and so is every count from the
// first invalid one on.
func (t *TokenCounts) Decode(v jsonl.Value) int64 {
	n, ok := v.Count(sessions.MaxTokens)
	if !ok || t.Invalid {
		t.Invalid = true
		return 0
	}
	return n
}
