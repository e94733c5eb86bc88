package categories

import (
	"errors"
	"slices"
	"strings"
)

// ItemKind is what sort of thing an item is.
type ItemKind uint8

// The kinds of item.
const (
	// FileItem is every read, view, edit and write of one file.
	FileItem ItemKind = iota
	// CommandItem is one program, for the shell calls that are not a file's.
	CommandItem
	// MCPItem is one MCP tool, as server/tool, and ToolItem one of the agent's other tools.
	MCPItem
	ToolItem
	// InstructionsItem is a CLAUDE.md or an AGENTS.md.
	InstructionsItem
	// SkillItem is one skill, or the list of them.
	SkillItem
	// HookItem is what one hook injects.
	HookItem
	// SchemaItem defines one of the agent's tools, or all of one MCP server's, as mcp:server.
	SchemaItem
	// SystemItem is the rest of the start-up prompt.
	SystemItem
	AnswersItem
	// UserItem is the user's messages, or the reminders of one type.
	UserItem
	SummaryItem
	MediaItem
	SideCallItem
	UnexplainedItem
	itemKindCount
)

var itemKindNames = [itemKindCount]string{
	FileItem:         "file",
	CommandItem:      "command",
	MCPItem:          "mcp",
	ToolItem:         "tool",
	InstructionsItem: "instructions",
	SkillItem:        "skill",
	HookItem:         "hook",
	SchemaItem:       "schema",
	SystemItem:       "system",
	AnswersItem:      "answers",
	UserItem:         "user",
	SummaryItem:      "summary",
	MediaItem:        "media",
	SideCallItem:     "side_calls",
	UnexplainedItem:  "unexplained",
}

// The names of the items that no transcript names.
const (
	UserMessages     = "messages"
	SkillList        = "list of skills"
	SystemPrompt     = "system prompt"
	UnsplitStartup   = "start-up prompt (parts not recorded)"
	LaterSystemText  = "instructions added later"
	Summaries        = "compaction summaries"
	Images           = "images and documents"
	SideCalls        = "advisors and declined attempts"
	OtherSideCalls   = "summaries and other side calls"
	NotExplained     = "not explained"
	ReattachedFiles  = "files attached again after a compaction"
	WebSearchResults = "web searches by the server"
	ModelSwitches    = "growth at a model switch"
	Framing          = "framing of messages"
	// UnknownName is a program or a tool whose name cannot be told, or must not be shown.
	UnknownName = "(unknown)"
)

// The names of the answers items. New ones pay for writing, and earlier ones for carrying.
const (
	NewAnswers               = "new answers"
	EarlierAnswers           = "earlier answers"
	NewThinking              = "new thinking"
	EarlierThinking          = "earlier thinking"
	NewThinkingEstimated     = "new thinking (estimated)"
	EarlierThinkingEstimated = "earlier thinking (estimated)"
	// These two have what the transcript does not tell apart.
	NewUnsplit     = "new answers and thinking"
	EarlierUnsplit = "earlier answers and thinking"
)

// ServerPrefix starts the name of an MCP server's SchemaItem.
const ServerPrefix = "mcp:"

// String returns the kind's name.
func (k ItemKind) String() string { return itemKindNames[k%itemKindCount] }

// MarshalText returns the kind's name.
func (k ItemKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText accepts a kind's name.
func (k *ItemKind) UnmarshalText(text []byte) error {
	i := slices.Index(itemKindNames[:], string(text))
	if i < 0 {
		return errors.New("use " + strings.Join(itemKindNames[:], ", "))
	}
	*k = ItemKind(i)
	return nil
}

// IsPerProject reports whether the items of a kind are paths, and so belong to a project.
func (k ItemKind) IsPerProject() bool { return k == FileItem || k == InstructionsItem }
