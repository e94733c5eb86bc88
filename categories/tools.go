package categories

import "strings"

// Call is a tool call of either agent.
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
		return describe(commandLine{command, tool == "PowerShell"}, true).label
	}
	label := toolLabel(tool)
	switch tool {
	case "exec", "wait", "write_stdin", "BashOutput", "TaskOutput": // an unknown command could print anything
		return label.withFileView()
	default:
		label.unknownOutput = label.unknownOutput || label.Holds(ShellOther)
		return label
	}
}

// tools gives the category of each tool that is built into an agent.
var tools = byWord(map[wordList]Category{
	"Read NotebookRead read_file view_image":  Read,
	"Grep grep_files":                         Grep,
	"Glob LS list_dir":                        Glob,
	"Edit MultiEdit NotebookEdit apply_patch": Edit,
	"Write":                         Write,
	"WebFetch web_fetch":            WebFetch,
	"WebSearch web_search web__run": WebSearch,
	`Agent Task TaskOutput TaskStop SendMessage Workflow spawn_agent wait_agent close_agent resume_agent
		send_input send_message followup_task interrupt_agent list_agents`: Agent,
	"TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet update_plan": Todo,
	`ListMcpResourcesTool ReadMcpResourceTool list_mcp_resources list_mcp_resource_templates
		read_mcp_resource`: MCP,
	`Bash BashOutput KillBash KillShell PowerShell shell shell_command local_shell container.exec
		exec_command write_stdin`: ShellOther,
})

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
