package requests

import (
	"errors"
	"slices"
)

// Source is something that a bill pays for.
type Source uint8

// The sources.
const (
	StartupPrompt Source = iota
	UserText
	AssistantText
	ToolArguments
	ToolResults
	Media
	Summaries
	SideCalls
	Output
	Unexplained
	sources
)

// Cause is why a request missed the cache.
type Cause uint8

// The causes. Hit is none.
const (
	Hit Cause = iota
	Idle
	Switch
	Compaction
	ColdSubagent
	Changed
	causes
)

// Kind tells main threads from subagents.
type Kind uint8

// The kinds of thread.
const (
	Main Kind = iota
	Subagent
	Kinds
)

var (
	sourceNames = []string{
		"startup_prompt", "user_text", "assistant_text", "tool_arguments", "tool_results", "media",
		"compaction_summaries", "side_calls", "output", "unexplained",
	}
	causeNames = []string{"hit", "idle", "switch", "compaction", "cold_subagent", "changed_or_unknown"}
	kindNames  = []string{"main", "subagents"}
)

func (s Source) String() string { return sourceNames[s%sources] }
func (c Cause) String() string  { return causeNames[c%causes] }
func (k Kind) String() string   { return kindNames[k%Kinds] }

// MarshalText returns the name in summaries.
func (s Source) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// MarshalText returns the name in summaries.
func (c Cause) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// MarshalText returns the name in summaries.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText accepts only the names on the list.
func (s *Source) UnmarshalText(text []byte) error {
	return Parse(s, "source of the attribution", sourceNames, text)
}

// UnmarshalText accepts only the names on the list.
func (c *Cause) UnmarshalText(text []byte) error {
	return Parse(c, "cause of a miss", causeNames, text)
}

// UnmarshalText accepts only the names on the list.
func (k *Kind) UnmarshalText(text []byte) error { return Parse(k, "kind of thread", kindNames, text) }

// Parse sets a value to the place of its name in a closed list.
func Parse[T ~uint8](value *T, what string, names []string, text []byte) error {
	i := slices.Index(names, string(text))
	if i < 0 {
		return errors.New("unknown " + what)
	}
	*value = T(i)
	return nil
}
