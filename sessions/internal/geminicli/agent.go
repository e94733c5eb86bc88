// Package geminicli reads the chats of Gemini CLI: files of JSON lines, and the older files of
// one JSON object.
//
// A chat is a log of edits to a list of messages. A message is written again whenever it changes,
// and later lines shorten or remove it. What was billed stays billed, so each request and
// result is reported when it is first seen, and an edit only changes what the context holds.
package geminicli

import (
	"regexp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const name = "gemini-cli"

// Agent is Gemini CLI.
var Agent = sessions.Agent{
	Name:          name,
	Title:         "Gemini CLI",
	RetentionDays: 30,
	NeverRecords:  "side calls, such as those that pick a model for auto, check for a loop or compact a chat",
	HomeVariable:  "GEMINI_CLI_HOME",
	DefaultHomes:  []string{"."},                                 // The variable stands for the user's home, and not for .gemini.
	Subfolders:    []string{".gemini/tmp", ".cache/.gemini/tmp"}, // The second is for the sandbox of macOS.
	Storage:       &format,
	Tools:         tools,
	Phrases:       phrases,
	OtherBuiltIns: otherBuiltIns,
	Running: sessions.RunningPhrases{
		Process: []string{"Command is running in background. PID: ", "Command moved to background (PID: "},
	},
}

var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:      "read_file read_many_files",
	sessions.GrepTool:      "grep_search search_file_content",
	sessions.GlobTool:      "glob list_directory",
	sessions.EditTool:      "replace",
	sessions.WriteTool:     "write_file",
	sessions.WebFetchTool:  "web_fetch",
	sessions.WebSearchTool: "google_web_search",
	sessions.AgentTool:     "invoke_agent delegate_to_agent codebase_investigator cli_help generalist complete_task",
	sessions.TodoTool: "write_todos update_topic tracker_create_task tracker_update_task tracker_get_task " +
		"tracker_list_tasks tracker_add_dependency tracker_visualize",
	sessions.MCPTool:         "list_mcp_resources read_mcp_resource",
	sessions.ShellTool:       "run_shell_command list_background_processes",
	sessions.ShellOutputTool: "read_background_output",
})

// otherBuiltIns has a line each for tools and texts.
var otherBuiltIns = strings.Fields(`
	activate_skill ask_user enter_plan_mode exit_plan_mode get_internal_docs save_memory
	session_context hook_context system_reminder`)

var phrases = sessions.Phrases{
	ErrorTags:        []string{"Error: "},
	NoSuchToolAround: [2]string{`Tool "`, `" not found`},
	Mistakes: map[sessions.Mistake][]string{
		sessions.TooLarge: {"File size exceeds the"},
		sessions.NoMatch:  {"Could not find an exact match", "Failed to edit, 0 occurrences", "Failed to edit, Expected"},
		sessions.Missing:  {"File not found", "Path is a directory", "Path does not exist"},
		sessions.Blocked:  {"denied by policy", "Path not in workspace"},
	},
	Cancelled:   []string{"[Operation Cancelled]"},
	NotRun:      []string{"[Operation Cancelled]", "Tool execution denied", "Tool execution for", "Path not in workspace"},
	NotEnded:    []string{"Command moved to background", "Command was cancelled", "Command was automatically cancelled"},
	Cut:         []string{" characters omitted] ...", "[Tool output truncated to conserve memory"},
	OutputLabel: "Output: ",
	NoOutput:    "(empty)",
	SavedOutput: "tool-outputs",
}

var format = jsonl.Format{
	AgentName:          name,
	Detect:             detect,
	NewReader:          newReader,
	LineTypes:          []string{"gemini"},
	StandsAlone:        standsAlone,
	SessionFile:        regexp.MustCompile(`^session-\d[\dt-]+-[\w-]{8}\.jsonl?$`),
	OtherFolders:       []string{"tool-outputs"},
	SubagentsBySession: true,
}

// detect knows a chat's first line, and a response in case that line is lost.
func detect(line jsonl.Value) bool {
	var session, project, kind, id jsonl.Value
	line.Pick([]string{"sessionId", "projectHash", "type", "id"}, &session, &project, &kind, &id)
	return session.IsString() && project.IsString() || kind.Is("gemini") && id.IsString()
}

// standsAlone reports whether an object that follows torn text is a line of its own. A message
// that was part of a longer line can be read as one too, since it counts once.
func standsAlone(object jsonl.Value, _ []byte) bool { return detect(object) }
