package sessions

// Label says what some Content is. Its Name is never text that a user or a model wrote.
type Label struct {
	Kind LabelKind
	Name string
}

// LabelKind says what a Label names.
type LabelKind uint8

// The kinds of label.
const (
	// NoLabel is the zero value.
	NoLabel LabelKind = iota
	// InstructionsFile is a CLAUDE.md or an AGENTS.md, named by its path.
	InstructionsFile
	// SkillText is one skill's text, named by the skill. With no name it is the list of skills.
	SkillText
	// HookOutput is what a hook has injected, named by the hook.
	HookOutput
	// ToolSchema defines a tool, named as a Call gives it. With no name it is all the tools
	// that a Schemas event lists.
	ToolSchema
	// ServerInstructions are an MCP server's own, named by the server.
	ServerInstructions
	// AttachedFile is a file that the client has put into a message, named by its path.
	AttachedFile
	// ClientText is a reminder or a part of the system prompt, named by its type.
	ClientText
	// SystemPrompt is the agent's own standing instructions. It has no name.
	SystemPrompt
)

// Prompt starts a turn: a user's message, or a notification that wakes the agent.
type Prompt struct {
	// Line is its number in the file, from 1.
	Line int
}

// Subagent gives the type of a subagent. It is reported by that subagent's
// file or by its parent's.
type Subagent struct {
	// Thread is as in the subagent's own events.
	Thread, Type string
}

// Section is some bytes of a Content that have a label of their own.
type Section struct {
	Label Label
	Size  int
}
