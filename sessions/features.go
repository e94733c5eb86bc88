package sessions

// Feature says that a start-up prompt offers something, or that a thread has used it. It adds
// nothing to the prompt: its text is part of some Content or Schemas.
type Feature struct {
	Kind FeatureKind
	Name string
	// Setting is a server's name in the settings, where its tools have another.
	Setting string
	// Size is its part of the prompt, in bytes. Withheld is how much more it can take if others
	// make room, because the client has cut it short to fit a budget.
	Size, Withheld int
}

func (Feature) body() {}

// FeatureKind says what a Feature names.
type FeatureKind uint8

// The kinds of feature.
const (
	// ListedSkill is a skill's entry in the list of skills. ListedPlugin is all the entries of a plugin.
	ListedSkill FeatureKind = iota
	ListedPlugin
	// ConnectedServer is an MCP server that has instructions. It has no size of its own.
	ConnectedServer
	// Passage is a part of the client's own text that a Switch takes out, named by its type.
	Passage
	// UsedSkill is a skill or a slash command that was typed or loaded. Its name may be unknown.
	UsedSkill
	// ListedSubagent is a type of subagent that the user has added. It has no size of its own.
	ListedSubagent
)
