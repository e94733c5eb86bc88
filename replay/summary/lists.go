package summary

import (
	"errors"
	"slices"
	"strings"
)

// A ClosedList is a small set of names, compiled into the program, that may be keys in a summary
// or values of a flag. It names the values of T, which count up from zero.
type ClosedList[T ~uint8] struct {
	// Names has the name of each value at that value's index.
	Names []string
	// Unknown is the error message for any other name. It never quotes that name,
	// which may come from a file.
	Unknown string
}

// Name returns the name of a value. It never returns text from outside the list.
func (l ClosedList[T]) Name(value T) string {
	return l.Names[int(value)%len(l.Names)]
}

// Marshal returns the name of a value, for its MarshalText method.
func (l ClosedList[T]) Marshal(value T) ([]byte, error) {
	return []byte(l.Name(value)), nil
}

// Unmarshal sets a value from its name, for its UnmarshalText method.
func (l ClosedList[T]) Unmarshal(value *T, name []byte) error {
	i := slices.Index(l.Names, string(name))
	if i < 0 {
		return errors.New(l.Unknown)
	}
	*value = T(i)
	return nil
}

// Values returns every value, in order.
func (l ClosedList[T]) Values() []T {
	values := make([]T, len(l.Names))
	for i := range values {
		values[i] = T(i)
	}
	return values
}

// Lever is a change of habit or setting.
type Lever uint8

// The levers. A new one goes last, so that the others keep their values.
const (
	Compress Lever = iota
	Dedupe
	LineNumbers
	OutputCap
	ClearStale
	CompactEarlier
	TTL5m
	TTL1h
	KeepAlive
	TrimPrefix
	Combined
	NewerModel
	SubagentModel
	StandardTier
	CompactBeforeBreak
	Polling
	BatchEdits
	ModelSwitching
	LowerEffort
	CheaperLine
	FailedCalls
	ToolLoading
	NoisyCommands
	WholeReads
	NoMemory
	NoGitInstructions
	leverCount
)

var leverNames = [leverCount]string{
	Compress:       "compress",
	Dedupe:         "dedupe",
	LineNumbers:    "line_numbers",
	OutputCap:      "output_cap",
	ClearStale:     "clear_stale",
	CompactEarlier: "compact_earlier",
	TTL5m:          "ttl_5m",
	TTL1h:          "ttl_1h",
	KeepAlive:      "keep_alive",
	TrimPrefix:     "trim_prefix",
	Combined:       "combined",

	NewerModel:         "newer_model",
	SubagentModel:      "subagent_model",
	StandardTier:       "standard_tier",
	CompactBeforeBreak: "compact_before_break",
	Polling:            "polling",
	BatchEdits:         "batch_edits",
	ModelSwitching:     "model_switches",
	LowerEffort:        "lower_effort",
	CheaperLine:        "cheaper_line",
	FailedCalls:        "failed_calls",
	ToolLoading:        "tool_loading",
	NoisyCommands:      "noisy_commands",
	WholeReads:         "whole_reads",
	NoMemory:           "no_memory",
	NoGitInstructions:  "no_git_instructions",
}

var leverList = ClosedList[Lever]{Names: leverNames[:], Unknown: "unknown lever"}

// Levers returns every lever, in order.
func Levers() []Lever { return leverList.Values() }

// ReplayedLevers returns those that a summary has a figure for. The others are only ever options of a plan.
func ReplayedLevers() []Lever {
	return slices.DeleteFunc(Levers(), func(l Lever) bool { return l == NoMemory || l == NoGitInstructions })
}

// String returns the name in summaries.
func (l Lever) String() string { return leverList.Name(l) }

// MarshalText returns the name in summaries.
func (l Lever) MarshalText() ([]byte, error) { return leverList.Marshal(l) }

// UnmarshalText accepts only the names on the list.
func (l *Lever) UnmarshalText(text []byte) error { return leverList.Unmarshal(l, text) }

// AffectsContexts reports whether a lever changes whole contexts, so that its rework
// is counted in extra turns. The rework of the others is results fetched again.
func (l Lever) AffectsContexts() bool {
	return l == CompactEarlier || l == TrimPrefix || l == CompactBeforeBreak
}

// IsPrice reports whether a lever's figure is what something costs, and no saving that can be had.
func (l Lever) IsPrice() bool { return l == TrimPrefix }

// Source is something that a bill pays for.
type Source uint8

// The sources. A new one goes last.
const (
	// StartupPrompt is a thread's first prompt, less its messages and results.
	StartupPrompt Source = iota
	// UserText, Media and CompactionSummaries are sized from their length or their number.
	UserText
	// AssistantText and ToolArguments share the last response's recorded output.
	AssistantText
	ToolArguments
	ToolResults
	Media
	CompactionSummaries
	// SideCalls are the prompts of advisors and declined attempts, and of the calls with which
	// some clients summarise or work in the background.
	SideCalls
	Output
	// Unexplained is the growth of prompts that no other source accounts for.
	Unexplained
	// The sources from LoadedSchemas to Framing have no recorded size. Each gets the growth
	// that is left, up to a ceiling.
	LoadedSchemas
	ReattachedFiles
	WebSearchResults
	ModelSwitches
	Framing
	sourceCount
)

var sourceNames = [sourceCount]string{
	StartupPrompt:       "startup_prompt",
	UserText:            "user_text",
	AssistantText:       "assistant_text",
	ToolArguments:       "tool_arguments",
	ToolResults:         "tool_results",
	Media:               "media",
	CompactionSummaries: "compaction_summaries",
	SideCalls:           "side_calls",
	Output:              "output",
	Unexplained:         "unexplained",
	LoadedSchemas:       "loaded_schemas",
	ReattachedFiles:     "reattached_files",
	WebSearchResults:    "web_search_results",
	ModelSwitches:       "model_switches",
	Framing:             "framing",
}

var sourceList = ClosedList[Source]{Names: sourceNames[:], Unknown: "unknown source of the attribution"}

// Sources returns every source, in order.
func Sources() []Source { return sourceList.Values() }

// String returns the name in summaries.
func (s Source) String() string { return sourceList.Name(s) }

// MarshalText returns the name in summaries.
func (s Source) MarshalText() ([]byte, error) { return sourceList.Marshal(s) }

// UnmarshalText accepts only the names on the list.
func (s *Source) UnmarshalText(text []byte) error { return sourceList.Unmarshal(s, text) }

// MissCause is why a request missed the cache.
type MissCause uint8

// The causes. Hit means that the request did not miss. A new one goes last.
const (
	Hit MissCause = iota
	Idle
	Switch
	Compaction
	ColdSubagent
	ChangedOrUnknown
	ToolLoaded
	ToolsChanged
	SystemChanged
	MessagesChanged
	Restart
	SettingsChanged
	PromptShrank
	NewTurn
	TimesUnreliable
	NoChangeVisible
	causeCount
)

var causeNames = [causeCount]string{
	Hit:              "hit",
	Idle:             "idle",
	Switch:           "switch",
	Compaction:       "compaction",
	ColdSubagent:     "cold_subagent",
	ChangedOrUnknown: "changed_or_unknown",
	ToolLoaded:       "tool_loaded",
	ToolsChanged:     "tools_changed",
	SystemChanged:    "system_changed",
	MessagesChanged:  "messages_changed",
	Restart:          "restart",
	SettingsChanged:  "settings_changed",
	PromptShrank:     "prompt_shrank",
	NewTurn:          "new_turn",
	TimesUnreliable:  "times_unreliable",
	NoChangeVisible:  "no_change_visible",
}

var causeList = ClosedList[MissCause]{Names: causeNames[:], Unknown: "unknown cause of a miss"}

// MissCauses returns every cause but Hit, in order.
func MissCauses() []MissCause { return causeList.Values()[Hit+1:] }

// String returns the name in summaries.
func (c MissCause) String() string { return causeList.Name(c) }

// MarshalText returns the name in summaries.
func (c MissCause) MarshalText() ([]byte, error) { return causeList.Marshal(c) }

// UnmarshalText accepts only the names on the list.
func (c *MissCause) UnmarshalText(text []byte) error { return causeList.Unmarshal(c, text) }

// ThreadKind tells main threads from subagents.
type ThreadKind uint8

// The kinds of thread.
const (
	MainThread ThreadKind = iota
	Subagent
)

var threadKindList = ClosedList[ThreadKind]{
	Names:   []string{MainThread: "main", Subagent: "subagents"},
	Unknown: "unknown kind of thread",
}

// String returns the name in summaries.
func (k ThreadKind) String() string { return threadKindList.Name(k) }

// MarshalText returns the name in summaries.
func (k ThreadKind) MarshalText() ([]byte, error) { return threadKindList.Marshal(k) }

// UnmarshalText accepts only the names on the list.
func (k *ThreadKind) UnmarshalText(text []byte) error { return threadKindList.Unmarshal(k, text) }

// Tokenizer is a tiktoken encoding. The zero value is cl100k_base.
type Tokenizer uint8

var tokenizerNames = []string{"cl100k_base", "o200k_base", "p50k_base", "p50k_edit", "r50k_base"}

var tokenizerList = ClosedList[Tokenizer]{
	Names:   tokenizerNames,
	Unknown: "unknown tokenizer: use " + strings.Join(tokenizerNames, ", "),
}

// String returns the encoding's name.
func (t Tokenizer) String() string { return tokenizerList.Name(t) }

// MarshalText returns the encoding's name.
func (t Tokenizer) MarshalText() ([]byte, error) { return tokenizerList.Marshal(t) }

// UnmarshalText accepts an encoding's name.
func (t *Tokenizer) UnmarshalText(text []byte) error { return tokenizerList.Unmarshal(t, text) }
