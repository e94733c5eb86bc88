package jsonl

import (
	"fmt"
	"strings"
	"unicode"

	"session-replay/sessions"
)

// One line can name a session, thread, model, tool or project for all the lines after it.
// If such a name could be of any length, so could the work for each of those lines.
const (
	// MaxName is the longest id of a session, thread, model or tool that is kept whole, in bytes.
	MaxName = 512
	// MaxPath is the same for a project's path.
	MaxPath = 4096
)

// Name returns the id of a session, thread, model or tool. One over MaxName is
// shortened, and still differs from every other.
func Name(v Value) string { return shorten(v.Bytes(), MaxName) }

// Path returns a project's path. One over MaxPath is shortened as a name is.
func Path(v Value) string { return shorten(v.Bytes(), MaxPath) }

// IsName reports whether Name gives name for the string v.
func IsName(v Value, name string) bool {
	if len(v) <= MaxName {
		return v.Is(name)
	}
	return v.IsString() && Name(v) == name
}

// NameID returns the ID of what Name gives, or the zero ID if that is empty.
func NameID(v Value) sessions.ID {
	if len(v) <= MaxName || !v.IsString() {
		return ID(v)
	}
	return sessions.Hash([]byte(Name(v)))
}

// shorten returns a text that is over the limit as its start and a hash of the whole.
func shorten(text []byte, limit int) string {
	if len(text) <= limit {
		return string(text)
	}
	const kept = 100
	return fmt.Sprintf("%s...%016x", strings.ToValidUTF8(string(text[:kept]), ""), sessions.Hash(text).Short())
}

// Identifier returns text if it has the form of a name for a skill, a hook or a type: one short
// word. Otherwise it returns nothing, so that no sentence becomes a name.
func Identifier(text string) string {
	const longest = 100
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
	}
	if len(text) > longest || strings.ContainsFunc(text, isForeign) {
		return ""
	}
	return text
}

// ID returns the ID of a string, or the zero ID if v is empty or not a string.
func ID(v Value) sessions.ID {
	if text := v.Bytes(); len(text) > 0 {
		return sessions.Hash(text)
	}
	return sessions.ID{}
}

// Within returns a path that may be relative to a folder, on any system.
func Within(folder, path string) string {
	switch {
	case path == "":
		return folder
	case folder == "", path[0] == '/', path[0] == '\\', path[0] == '~', len(path) > 1 && path[1] == ':':
		return path
	}
	return folder + "/" + path
}
