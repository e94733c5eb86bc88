package codex

import "session-replay/sessions"

var phrases = sessions.Phrases{
	NoSuchTool: []string{"unsupported call", "unsupported custom tool call"},
	NoSuchFile: []string{"unable to locate image", "failed to read file"},
	Mistakes: map[sessions.Mistake][]string{
		sessions.NoMatch: {"Failed to find expected lines", "Failed to find context"},
		sessions.Missing: {"Failed to read file to update"},
	},
	Cancelled: []string{"aborted"},
	NotRun:    []string{"aborted"},
	NotEnded:  []string{"Process running with", "Script running with", `"session_id":`, "rejected by user"},
	Cut:       []string{" truncated]", " truncated…", "truncated output", "[... omitted "},
}

// instructions are true of Codex 0.177.3, and the tests with the tag rig check them on that.
// A script that polls needs the long wait too, or it yields after 30 seconds.
var instructions = sessions.OwnLines{
	Wait: "Wait for a long job in few calls: set yield_time_ms to 300000 on an empty write_stdin, on wait and in exec's " +
		"// @exec line, and timeout_ms to 300000 on wait_agent.",
	ToolSearch: "tool_search",
}
