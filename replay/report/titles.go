package report

import (
	"cmp"
	"strings"

	"session-replay/categories"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// This file has the words that people see in place of the keys that programs get.

var categoryTitles = map[categories.Category]string{
	categories.Read:            "Reading files",
	categories.Grep:            "Searching in files",
	categories.Glob:            "Finding files",
	categories.Edit:            "Editing files",
	categories.Write:           "Writing files",
	categories.WebFetch:        "Web pages",
	categories.WebSearch:       "Web searches",
	categories.Agent:           "Subagents' reports",
	categories.Todo:            "To-do lists",
	categories.MCP:             "MCP servers",
	categories.Other:           "Other tools",
	categories.ShellGit:        "Shell: git",
	categories.ShellGH:         "Shell: gh",
	categories.ShellSearch:     "Shell: searching",
	categories.ShellListing:    "Shell: listing files",
	categories.ShellFileView:   "Shell: reading files",
	categories.ShellTest:       "Shell: tests",
	categories.ShellLint:       "Shell: linters",
	categories.ShellBuild:      "Shell: builds",
	categories.ShellInstall:    "Shell: installs",
	categories.ShellHTTP:       "Shell: HTTP",
	categories.ShellContainers: "Shell: containers",
	categories.ShellRun:        "Shell: scripts, apps",
	categories.ShellMixed:      "Shell: several kinds",
	categories.ShellOther:      "Shell: other",
}

// categoryTitle words the key of a row by category. It leaves that of a sum of rows as it is.
func categoryTitle(key string) string {
	var category categories.Category
	if category.UnmarshalText([]byte(key)) != nil {
		return key
	}
	return categoryTitles[category]
}

// agentTitle words the key of a row by agent.
func agentTitle(key string) string {
	var agent agents.ID
	if agent.UnmarshalText([]byte(key)) != nil {
		return key + " agents"
	}
	return agent.Info().Title
}

// sourceTitle says what a part of a summary's bill paid for.
func sourceTitle(s summary.Summary, source summary.Source) string {
	for agent := range s.SpendByAgent {
		if source == summary.SideCalls && agent.Info().LogsSideCalls {
			return "Summaries and other side calls"
		}
	}
	return cmp.Or(plainerSourceTitles[source], sourceTitles[source])
}

var plainerSourceTitles = map[summary.Source]string{
	summary.ModelSwitches: "More tokens after a model switch",
	summary.Framing:       "Overhead of each message",
}

// textTitles word the texts that agents add to a conversation, by their items' names.
var textTitles = map[string]string{
	categories.UserMessages:    "your messages",
	categories.UnsplitStartup:  "start-up prompt (not itemized)",
	categories.ReattachedFiles: "files resent after a compaction",
	categories.ModelSwitches:   "more tokens after a model switch",
	categories.Framing:         "overhead of each message",

	"addendum":                 "your part of the system prompt",
	"agent_listing_delta":      "list of subagents",
	"app_context":              "instructions for the desktop app",
	"apps_instructions":        "instructions for connected apps",
	"auto_mode":                "notices of auto mode",
	"auto_mode_rules":          "rules of auto mode",
	"collaboration_mode":       "instructions for the work mode",
	"compact_file_reference":   "files named after a compaction",
	"custom_instructions":      "your custom instructions",
	"date":                     "today's date",
	"deferred_tools":           "list of tools to search for",
	"deferred_tools_delta":     "list of tools to load on demand",
	"diagnostics":              "errors from your editor",
	"directory":                "folders that you attached",
	"edited_message":           "messages edited by an extension",
	"environment":              "details of your machine",
	"environment_context":      "details of your folder and shell",
	"git_instructions":         "instructions for git",
	"git_status":               "state of the repository",
	"hook_context":             "text from hooks",
	"interruption":             "notices that you interrupted",
	"local_command":            "output of slash commands",
	"mcp_instructions_delta":   "instructions of MCP servers",
	"mcp_resource":             "resources of MCP servers",
	"memory_index":             "list of the agent's notes",
	"memory_instructions":      "instructions for keeping notes",
	"model":                    "the model's name",
	"model_switch":             "notices of a model switch",
	"multi_agent_mode":         "instructions for using subagents",
	"multi_agent_role":         "roles given to subagents",
	"opened_file_in_ide":       "files open in your editor",
	"permissions_instructions": "rules on permissions",
	"personality":              "instructions on tone",
	"plan_mode":                "instructions for plan mode",
	"plan_mode_exit":           "notices that plan mode ended",
	"plugins_instructions":     "instructions for plugins",
	"read_truncation_notice":   "notices that a file was cut",
	"recommended_plugins":      "list of recommended plugins",
	"remote_session_change":    "notices of a remote session",
	"selected_lines_in_ide":    "lines selected in your editor",
	"session_context":          "details of the session",
	"shell_mode_output":        "output of commands that you ran",
	"silent_turn_reminder":     "reminders to report progress",
	"subagent_notification":    "news from subagents",
	"system_notification":      "notices from the agent",
	"system_reminder":          "other reminders",
	"task_notification":        "news from background tasks",
	"task_reminder":            "reminders of the task list",
	"teammate_message":         "messages from other agents",
	"todo_reminder":            "reminders of the to-do list",
	"total_tokens_reminder":    "reminders of the tokens left",
	"user_shell":               "output of your shell commands",
}

// itemTitle is what people see of an item's name, fit for a terminal. Only the texts that an
// agent adds are named by its own keys, which have no spaces. Any other name is the user's.
func itemTitle(kind categories.ItemKind, name string) string {
	name = Printable(name)
	switch {
	case kind == categories.AnswersItem && (name == categories.NewThinking || name == categories.EarlierThinking):
		return name + " (recorded)" // It often stands beside the estimated.
	case kind != categories.SystemItem && kind != categories.UserItem:
		return name
	case textTitles[name] != "":
		return textTitles[name]
	case strings.Contains(name, " "):
		return name
	}
	return "agent's note: " + strings.ReplaceAll(name, "_", " ")
}
