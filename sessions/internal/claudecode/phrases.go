package claudecode

import "session-replay/sessions"

var phrases = sessions.Phrases{
	ErrorTags:  []string{"<tool_use_error>", "Error: "},
	NoSuchTool: []string{"No such tool available"},
	Mistakes: map[sessions.Mistake][]string{
		sessions.TooLarge: {"exceeds maximum allowed"},
		sessions.NotRead:  {"has not been read yet", "has been modified since read", "has been unexpectedly modified"},
		sessions.NoMatch:  {"String to replace not found", "matches of the string to replace"},
		sessions.Missing:  {"File does not exist", "Path does not exist", "Directory does not exist", "EISDIR", "Unknown skill"},
		sessions.Blocked:  {"Permission to use", "Permission for this", "requires approval", "require approval", "hook error", "Blocked: "},
	},
	Cancelled:   []string{"The user doesn't want", "[Request interrupted", "Sibling tool call errored", "Cancelled: "},
	NotRun:      []string{"<tool_use_error>", "The user doesn't want", "Permission to use", "Permission for this", "[Request interrupted"},
	NotEnded:    []string{"running in background", "moved to the background", "requires approval", "require approval"},
	Cut:         []string{" truncated]", "Output truncated", "<persisted-output>"},
	SavedOutput: "tool-results",
}

// instructions are true of Claude Code 2.1.358, and the tests with the tag rig check them on that.
var instructions = sessions.OwnLines{
	Wait: "Do not sleep or poll for a long job. Run it in one call with timeout 600000, " +
		"or with run_in_background, and you are told when it ends.",
	ToolSearch: "ToolSearch",
	NotSentTo:  []string{"Explore", "Plan"},
}
