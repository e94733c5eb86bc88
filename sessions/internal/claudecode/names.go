package claudecode

import (
	"cmp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// nameState is what is only known of a file if names are read.
type nameState struct {
	// branch and version are the latest that a line gave.
	branch, version string
	// skillOfCall has the skill that each call loads. The other two have the type of
	// subagent that each call asks for, by its id and by a hash of its prompt.
	skillOfCall, typeOfCall, typeOfPrompt map[sessions.ID]string
	// labelled is the first text of the current line's attachment, which may have many.
	labelled sessions.Content
}

func newNameState(config format.Config) *nameState {
	if !config.Names {
		return nil
	}
	return &nameState{skillOfCall: map[sessions.ID]string{}, typeOfCall: map[sessions.ID]string{}, typeOfPrompt: map[sessions.ID]string{}}
}

// nameCall fills in the names that a call's input gives.
func nameCall(call *sessions.Call, input, folder jsonl.Value) {
	call.Folder = format.Path(folder)
	switch call.Tool {
	case "Read":
		call.File = format.Path(input.Get("file_path"))
		call.ReadsWhole = !input.Get("offset").IsSet() && !input.Get("limit").IsSet() && !input.Get("pages").IsSet()
	case "Edit", "MultiEdit", "Write":
		call.File = format.Path(input.Get("file_path"))
	case "NotebookRead", "NotebookEdit":
		call.File = format.Path(input.Get("notebook_path"))
	case "Skill":
		call.Skill = skillOfCall(input)
	}
}

func skillOfCall(input jsonl.Value) string {
	return cmp.Or(skillName(input.Get("skill").Text()), skillName(input.Get("command").Text()))
}

// skillName returns the name of a skill or a slash command, or nothing if the text is not one.
func skillName(text string) string {
	return format.Identifier(strings.TrimPrefix(strings.TrimSpace(text), "/"))
}
