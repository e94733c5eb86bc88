package categories

import (
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Classify labels a call by its agent's tool and its shell command, either of which may be
// empty. A Tracker also reads scripts and follows continuations.
func Classify(agent agents.ID, tool, command string) Label {
	kind := agent.Info().Tools[tool]
	if command != "" {
		return describe(commandLine{command, kind == sessions.PowerShellTool}, true).label
	}
	label := toolLabel(tool, kind)
	switch kind {
	case sessions.ScriptTool, sessions.ScriptWaitTool, sessions.ShellOutputTool, sessions.AgentOutputTool:
		return label.withFileView() // An unknown command could print anything.
	default:
		label.unknownOutput = label.unknownOutput || label.Holds(ShellOther)
		return label
	}
}

// kindCategories gives the category of each kind of tool. A script has none of its own, and
// so is Other, like any tool that is not built into the agent.
var kindCategories = map[sessions.ToolKind]Category{
	sessions.ReadTool:        Read,
	sessions.GrepTool:        Grep,
	sessions.GlobTool:        Glob,
	sessions.EditTool:        Edit,
	sessions.PatchTool:       Edit,
	sessions.WriteTool:       Write,
	sessions.WebFetchTool:    WebFetch,
	sessions.WebSearchTool:   WebSearch,
	sessions.AgentTool:       Agent,
	sessions.AgentOutputTool: Agent,
	sessions.AgentWaitTool:   Agent,
	sessions.TodoTool:        Todo,
	sessions.MCPTool:         MCP,
	sessions.ShellTool:       ShellOther,
	sessions.PowerShellTool:  ShellOther,
	sessions.ShellOutputTool: ShellOther,
}

// toolActivity returns what a call without a command or a script does.
func toolActivity(kind sessions.ToolKind, sendsInput bool) activity {
	switch kind {
	case sessions.ShellOutputTool, sessions.AgentOutputTool, sessions.ScriptWaitTool, sessions.AgentWaitTool:
		if !sendsInput {
			return polls
		}
	case sessions.SleepTool:
		return sleeps
	}
	return works
}

// toolLabel labels a call by its tool alone: by the kind or, failing that, by the name.
func toolLabel(name string, kind sessions.ToolKind) Label {
	category := kindCategories[kind]
	if category != Other && category != MCP {
		label := primary(category)
		label.filtered = category == Grep
		label.unknownOutput = category == WebFetch
		return label
	}
	action := strings.ToLower(name)
	// An MCP tool is called mcp__server__tool, or server__tool in Codex.
	if _, tool, isMCP := strings.Cut(strings.TrimPrefix(action, "mcp__"), "__"); isMCP {
		category = MCP
		action = tool
	}
	// The name is all that says whether the tool shows a file, searches, or answers with records.
	label := primary(category)
	label.showsFile = namesFileView(action)
	label.filtered = containsAny(action, "grep", "search", "query", "filter", "find")
	label.unknownOutput = !label.filtered && !containsAny(action, "list", "issue", "pull_request")
	return label
}

// namesFileView guesses from an unknown tool's name whether it shows a file.
func namesFileView(name string) bool {
	// These two words contain "read" and "view" by accident.
	name = strings.ReplaceAll(name, "thread", "")
	name = strings.ReplaceAll(name, "review", "")
	return containsAny(name, "read", "view", "str_replace") ||
		strings.Contains(name, "file") && containsAny(name, "get", "fetch", "open", "show")
}
