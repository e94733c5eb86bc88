package pi

import (
	"errors"
	"regexp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const name = "pi"

// Agent is pi.
var Agent = sessions.Agent{
	Name:             name,
	Title:            "pi",
	HomeVariable:     "PI_CODING_AGENT_DIR",
	DefaultHomes:     []string{".pi/agent"},
	Subfolders:       []string{"sessions"},
	SessionsVariable: "PI_CODING_AGENT_SESSION_DIR",
	LogsSideCalls:    true,
	Storage:          &format,
	Tools:            tools,
	Phrases:          phrases,
	Settings:         &settings,
	OtherBuiltIns:    strings.Fields("tool_search scout planner reviewer worker " + userShell + " " + editedMessage + " " + addendum),
}

// tools has the kind of each tool that is built in, or that comes with pi as an example.
var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:       "read",
	sessions.GrepTool:       "grep",
	sessions.GlobTool:       "find ls",
	sessions.EditTool:       "edit",
	sessions.WriteTool:      "write",
	sessions.AgentTool:      "subagent",
	sessions.TodoTool:       "todo",
	sessions.ShellTool:      "bash",
	sessions.PowerShellTool: "powershell",
	sessions.ScriptTool:     "codemode",
})

var phrases = sessions.Phrases{
	NoSuchToolAround: [2]string{"Tool ", " not found"},
	Mistakes: map[sessions.Mistake][]string{
		sessions.NoMatch: {"Could not find the exact text", "Could not find edits[", " occurrences of "},
		sessions.Missing: {"ENOENT: ", "EISDIR: ", "Path not found: ", "File not found: "},
	},
	Cancelled: []string{"Operation aborted", "Command aborted"},
	NotRun:    []string{"Operation aborted", "Command aborted", "Tool execution was blocked", "Validation failed for tool"},
	Cut:       []string{"[Showing lines ", "[Showing last "},
}

var format = jsonl.Format{
	AgentName:   name,
	Detect:      detect,
	NewReader:   newReader,
	StandsAlone: func(object jsonl.Value, _ []byte) bool { return detect(object) },
	Unreadable:  &eventStream,
	SessionFile: regexp.MustCompile(`^\d{4}-\d\d-\d\dt[\d-]+z_.+\.jsonl$`),
}

// detect knows a file's header, and a message in a file that has lost that.
func detect(line jsonl.Value) bool {
	switch kind := line.Get("type"); {
	case kind.Is("session"):
		return line.Has("id") && line.Has("timestamp") && line.Has("cwd")
	case kind.Is("message"):
		message := line.Get("message")
		return message.Has("role") && message.Has("timestamp")
	}
	return false
}

// eventStream is what `pi --mode json` prints.
var eventStream = jsonl.Unreadable{
	LineTypes: []string{"agent_start"},
	Detect:    func(jsonl.Value) bool { return false },
	Err: errors.New("the output of `pi --mode json`, which is not read: " +
		"give the sessions instead, which pi keeps in ~/.pi/agent/sessions"),
}
