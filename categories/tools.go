package categories

import (
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// These tools have a meaning that their kind does not give.
const (
	pollTool      = "write_stdin"
	patchTool     = "apply_patch"
	cellWaitTool  = "wait"
	agentWaitTool = "wait_agent"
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

// toolCategory returns the category of a tool that is built into an agent, and Other for any other.
func toolCategory(name string) Category { return kindCategories[agents.KindOfTool(name)] }

// onlyWaits reports whether a call without a command or a script does nothing but wait for
// something that is running, or look at how far it is.
func (c Call) onlyWaits() bool {
	kind := agents.KindOfTool(c.Tool)
	fetchesOutput := kind == sessions.ShellOutputTool || kind == sessions.AgentOutputTool
	return fetchesOutput && !c.SendsInput || c.Tool == cellWaitTool || c.Tool == agentWaitTool
}

func isPowerShell(tool string) bool { return agents.KindOfTool(tool) == sessions.PowerShellTool }

// toolLabel labels a call by the tool's name alone.
func toolLabel(name string) Label {
	category := toolCategory(name)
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
