package claudecode

import (
	"bytes"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// missReasons has the client's reasons for a cache miss. Its others, such as
// "unavailable", only say that it has none.
var missReasons = map[string]sessions.Clues{
	"tools_changed":    sessions.ToolsChanged,
	"system_changed":   sessions.SystemChanged,
	"messages_changed": sessions.MessagesChanged,
	"model_changed":    sessions.ModelChanged,
}

// commandClues has the slash commands that can cost the cache.
var commandClues = map[string]sessions.Clues{
	"/exit":   sessions.Restarted,
	"/quit":   sessions.Restarted,
	"/effort": sessions.SettingsChanged,
}

// resumeHook is the name of the hooks that run when a session is resumed.
const resumeHook = "SessionStart:resume"

// responseClues returns what a response's line says about its own request.
func responseClues(fields *lineFields) sessions.Clues {
	clues := missReasons[string(fields.diagnostics.Get("cache_miss_reason", "type").Bytes())]
	if bytes.HasPrefix(fields.version, []byte(`"1.0.`)) {
		clues |= sessions.TimesUnreliable
	}
	return clues
}

// sendClues reports what a line says about the thread's next request.
func (r *reader) sendClues(fields *lineFields, t *thread, e sessions.Event) {
	clues := lineClues(fields)
	if fields.version.IsSet() && !jsonl.IsName(fields.version, t.version) {
		if t.version != "" {
			clues |= sessions.Restarted
		}
		t.version = jsonl.Name(fields.version)
	}
	if r.resumed && t.name == "" {
		clues |= sessions.Restarted
		r.resumed = false
	}
	if clues != 0 {
		r.send(e, clues)
	}
}

func lineClues(fields *lineFields) sessions.Clues {
	var clues sessions.Clues
	switch string(fields.kind.Bytes()) {
	case "attachment":
		if bytes.Contains(fields.attachment, []byte(resumeHook)) && fields.attachment.Get("hookName").Is(resumeHook) {
			clues = sessions.Restarted
		}
	case "assistant":
		// On resuming, the client answers a message that was left open.
		if fields.model.Is("<synthetic>") && len(fields.blocks) == 1 && fields.blocks[0].Text.Is("No response requested.") {
			clues = sessions.Restarted
		}
	case "user":
		for _, b := range fields.blocks {
			clues |= commandClues[slashCommand(b.Text)]
			if len(loadedTools(b.Content)) > 0 {
				clues |= sessions.ToolLoaded
			}
		}
	}
	return clues
}

// slashCommand returns the command that a user's message records, or "".
func slashCommand(text jsonl.Value) string {
	const longest = 1000
	if len(text) > longest {
		return ""
	}
	rest, isCommand := bytes.CutPrefix(text.Bytes(), []byte("<command-name>"))
	if !isCommand {
		return ""
	}
	name, _, _ := bytes.Cut(rest, []byte("<"))
	return string(name)
}

// loadedTools returns the tools whose definitions a result's content adds to the prompt.
func loadedTools(content jsonl.Value) []string {
	if !content.IsArray() || !bytes.Contains(content, []byte(`"tool_reference"`)) {
		return nil
	}
	var tools []string
	for part := range content.Items {
		if part.Get("type").Is("tool_reference") {
			tools = append(tools, jsonl.Name(part.Get("tool_name")))
		}
	}
	return tools
}
