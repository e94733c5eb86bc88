package categories

import (
	"slices"
	"strings"
)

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
}

// Classify labels a call by its tool and its shell command, either of which may be
// empty. A Tracker also reads scripts and follows continuations.
func Classify(tool, command string) Label {
	if command != "" {
		return commandLabel(command, tool == "PowerShell")
	}
	switch label := toolLabel(tool); tool {
	case "exec", "wait", "write_stdin", "BashOutput", "TaskOutput": // an unknown command could print anything
		return label.viewing()
	default:
		return label
	}
}

// table maps each of some space-separated names to its key's value.
func table[V comparable](groups map[V]string) map[string]V {
	t := map[string]V{}
	for value, list := range groups {
		for name := range strings.FieldsSeq(list) {
			t[name] = value
		}
	}
	return t
}

var tools = table(map[Category]string{
	Read:      "Read NotebookRead read_file view_image",
	Grep:      "Grep grep_files",
	Glob:      "Glob LS list_dir",
	Edit:      "Edit MultiEdit NotebookEdit apply_patch",
	Write:     "Write",
	WebFetch:  "WebFetch web_fetch",
	WebSearch: "WebSearch web_search web__run",
	Agent: `Agent Task TaskOutput TaskStop SendMessage Workflow spawn_agent wait_agent close_agent resume_agent
		send_input send_message followup_task interrupt_agent list_agents`,
	Todo: "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet update_plan",
	MCP: `ListMcpResourcesTool ReadMcpResourceTool list_mcp_resources list_mcp_resource_templates
		read_mcp_resource`,
	ShellOther: `Bash BashOutput KillBash KillShell PowerShell shell shell_command local_shell container.exec
		exec_command write_stdin`,
})

func toolLabel(name string) Label {
	category, known := tools[name]
	action := strings.ToLower(name)
	if _, rest, isMCP := strings.Cut(strings.TrimPrefix(action, "mcp__"), "__"); isMCP && !known {
		category, action = MCP, rest // mcp__server__tool, or server__tool in Codex
	}
	label := loud(category)
	if category == MCP || !known {
		says := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(action, word) })
		}
		action = strings.ReplaceAll(strings.ReplaceAll(action, "thread", ""), "review", "")
		label.view = says("read", "view", "str_replace") || says("file") && says("get", "fetch", "open", "show")
	}
	return label
}
