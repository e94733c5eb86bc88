// Package opencode reads the sessions of OpenCode, in each form that it has kept them in: a
// folder of JSON files before 1.2, and the tables of 1.x and of 2.x in one SQLite database. It
// also reads what the client's export command prints.
//
// Each of those is decoded into a session, which is then reported as events. A subagent is a
// session of its own. The calls that write a session's title are recorded in no message.
package opencode

import (
	"strings"

	"session-replay/sessions"
)

const name = "opencode"

// Agent is OpenCode. It uses the same folder on every system.
var Agent = sessions.Agent{
	Name:          name,
	Title:         "OpenCode",
	HomeVariable:  "XDG_DATA_HOME",
	DefaultHomes:  []string{".local/share"},
	Subfolders:    []string{dataFolder},
	FileVariable:  "OPENCODE_DB",
	NeverRecords:  "the single calls that write sessions' titles",
	Storage:       storage{},
	Saved:         &exportFormat,
	Tools:         tools,
	Phrases:       phrases,
	OtherBuiltIns: otherBuiltIns,
	Settings:      &settings,
}

// tools has the kind of each tool that is built in, in any version.
var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:      "read",
	sessions.GrepTool:      "grep",
	sessions.GlobTool:      "glob list",
	sessions.EditTool:      "edit multiedit",
	sessions.PatchTool:     "apply_patch patch",
	sessions.WriteTool:     "write",
	sessions.WebFetchTool:  "webfetch",
	sessions.WebSearchTool: "websearch codesearch",
	sessions.AgentTool:     "task subagent",
	sessions.TodoTool:      "todowrite todoread",
	sessions.MCPTool:       "list_mcp_resources list_mcp_resource_templates read_mcp_resource",
	sessions.ShellTool:     "bash shell",
	sessions.ScriptTool:    "execute",
})

// otherBuiltIns has a paragraph each for tools and types of subagent.
var otherBuiltIns = strings.Fields(`
	batch invalid lsp lsp_diagnostics lsp_hover plan_enter plan_exit question skill

	build explore general plan`)

var phrases = sessions.Phrases{
	ErrorTags:  []string{errorStart + `{"type":"tool.execution","message":"`, "Error: "},
	NoSuchTool: []string{"No tool named ", "Model tried to call unavailable tool"},
	Mistakes: map[sessions.Mistake][]string{
		sessions.NotRead: {"You must read", "has been modified since it was last read"},
		sessions.NoMatch: {"Could not find oldString", "oldString not found", "Found multiple matches", "Failed to find expected lines"},
		sessions.Missing: {"File not found"},
		sessions.Blocked: {"has specified a rule which prevents"},
	},
	Cancelled:   []string{"Tool execution aborted", "The user rejected permission"},
	NotRun:      []string{errorStart, "Tool execution aborted", "The user rejected permission", "The user has specified a rule"},
	Cut:         []string{"...output truncated...", savedOutputMark},
	SavedOutput: "tool-output",
}
