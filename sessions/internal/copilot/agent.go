// Package copilot reads the sessions of GitHub Copilot CLI.
//
// A session is one file of events, with its subagents' among them. Where its usage is depends on
// the client's version: in the file for each request, in a database two folders up, or only in the
// totals that the client writes when it exits. The first of these that has a response is used.
package copilot

import (
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const name = "copilot-cli"

// sessionsFolder has a folder for each session, which is named by its id.
const sessionsFolder = "session-state"

// usageFile is the database beside that folder.
const usageFile = "session-store.db"

// Agent is Copilot CLI.
var Agent = sessions.Agent{
	Name:          name,
	Title:         "Copilot CLI",
	HomeVariable:  "COPILOT_HOME",
	DefaultHomes:  []string{".copilot"},
	Subfolders:    []string{sessionsFolder},
	UsageFile:     usageFile,
	LogsSideCalls: true,
	Storage:       &format,
	Tools:         tools,
	Running:       sessions.RunningPhrases{Process: []string{"<command started in background with shellId: ", "<command with shellId: "}},
	Phrases:       phrases,
	OtherBuiltIns: strings.Fields(`
		ask_user exit_plan_mode fetch_copilot_cli_documentation report_intent session_store_sql skill sql store_memory task_complete
		code-review explore general-purpose research security-review
		custom_instructions system_notification`),
}

var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:        "view",
	sessions.GrepTool:        "grep rg",
	sessions.GlobTool:        "glob",
	sessions.EditTool:        "edit",
	sessions.PatchTool:       "apply_patch",
	sessions.WriteTool:       "create",
	sessions.WebFetchTool:    "web_fetch",
	sessions.WebSearchTool:   "web_search",
	sessions.AgentTool:       "task list_agents write_agent",
	sessions.AgentOutputTool: "read_agent",
	sessions.TodoTool:        "update_todo",
	sessions.ShellTool:       "bash stop_bash list_bash",
	sessions.PowerShellTool:  "powershell stop_powershell list_powershell",
	sessions.ShellOutputTool: "read_bash write_bash read_powershell write_powershell",
})

var phrases = sessions.Phrases{
	NoSuchTool: []string{"Tool '"},
	Mistakes: map[sessions.Mistake][]string{
		sessions.TooLarge: {fileTooLarge},
		sessions.NoMatch:  {"No match found"},
		sessions.Missing:  {"Path does not exist"},
	},
	NotEnded: []string{"<command started in background", "<command with shellId: "},
	Cut:      []string{outputTooLarge},
}

var format = jsonl.Format{
	AgentName:    name,
	Detect:       detect,
	NewReader:    newReader,
	LineTypes:    conversationTypes,
	StandsAlone:  func(object jsonl.Value, _ []byte) bool { return detect(object) && object.Has("timestamp") },
	SessionFile:  regexp.MustCompile(`^events\.jsonl$`),
	OtherFolders: []string{"installed-plugins"},
	NewStamper:   newStamper,

	NeedsEarlierLines: func(line jsonl.Value) bool { return detect(line) && !line.Get("type").Is("session.start") },
}

var conversationTypes = []string{
	"session.start", "session.resume", "session.shutdown", "session.usage_record", "session.compaction_complete",
	"user.message", "assistant.message", "tool.execution_start", "tool.execution_complete",
}

func detect(line jsonl.Value) bool {
	return slices.Contains(conversationTypes, line.Get("type").Text()) && line.Get("data").IsObject()
}
