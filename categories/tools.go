package categories

import (
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Call is a tool call of any agent.
type Call struct {
	// Tool is the agent's own name for the tool. With a Command it may be empty.
	Tool string
	// Command is what a shell tool was asked to run.
	Command string
	// Script is the JavaScript of a Codex code-mode call.
	Script string
	// Handle names the running process, cell or task that the call continues.
	Handle string
	// SendsInput is set if it also writes to that process.
	SendsInput bool
	// Patch is the text of a patch that the call applies.
	Patch string
}

// Classify labels a call by its tool and its shell command, either of which may be
// empty. A Tracker also reads scripts and follows continuations.
func Classify(tool, command string) Label {
	if command != "" {
		return describe(commandLine{command, isPowerShell(tool)}, true).label
	}
	label := toolLabel(tool)
	switch agents.KindOfTool(tool) {
	case sessions.ScriptTool, sessions.ShellOutputTool, sessions.AgentOutputTool: // an unknown command could print anything
		return label.withFileView()
	default:
		label.unknownOutput = label.unknownOutput || label.Holds(ShellOther)
		return label
	}
}

// kindCategories gives the category of each kind of tool. A script has none of its own.
var kindCategories = map[sessions.ToolKind]Category{
	sessions.ReadTool:        Read,
	sessions.GrepTool:        Grep,
	sessions.GlobTool:        Glob,
	sessions.EditTool:        Edit,
	sessions.WriteTool:       Write,
	sessions.WebFetchTool:    WebFetch,
	sessions.WebSearchTool:   WebSearch,
	sessions.AgentTool:       Agent,
	sessions.AgentOutputTool: Agent,
	sessions.TodoTool:        Todo,
	sessions.MCPTool:         MCP,
	sessions.ShellTool:       ShellOther,
	sessions.PowerShellTool:  ShellOther,
	sessions.ShellOutputTool: ShellOther,
}

// tools gives the category of each tool that is built into an agent.
var tools = func() map[string]Category {
	byName := map[string]Category{}
	for _, agent := range agents.All() {
		for name, kind := range agent.Info().Tools {
			if category, ok := kindCategories[kind]; ok {
				byName[name] = category
			}
		}
	}
	return byName
}()

func isPowerShell(tool string) bool { return agents.KindOfTool(tool) == sessions.PowerShellTool }

// toolLabel labels a call by the tool's name alone.
func toolLabel(name string) Label {
	category, known := tools[name]
	action := strings.ToLower(name)
	// An MCP tool is called mcp__server__tool, or server__tool in Codex.
	if _, tool, isMCP := strings.Cut(strings.TrimPrefix(action, "mcp__"), "__"); isMCP && !known {
		category = MCP
		action = tool
	}
	label := primary(category)
	label.filtered = category == Grep
	label.unknownOutput = category == WebFetch
	if category == MCP || !known {
		label.showsFile = namesFileView(action)
		label.filtered = namesSearch(action)
		label.unknownOutput = !reportingTool(action)
	}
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

// namesSearch guesses from a tool's name whether it searches.
func namesSearch(name string) bool {
	return containsAny(name, "grep", "search", "query", "filter", "find")
}

// reportingTool guesses from the name of an MCP tool whether it answers with records.
func reportingTool(action string) bool {
	return namesSearch(action) || containsAny(action, "list", "issue", "pull_request")
}
