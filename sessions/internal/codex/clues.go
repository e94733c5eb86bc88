package codex

import (
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// noteTurnSettings reports a turn_context whose settings differ from the last one's.
func (r *reader) noteTurnSettings(line []byte) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	settings := hashSettings(jsonl.Value(line).Get("payload"))
	if r.turnSettings != (sessions.ID{}) && settings != r.turnSettings {
		r.send(sessions.SettingsChanged)
	}
	r.turnSettings = settings
}

// hashSettings hashes the settings that shape a prompt, in whatever order they are written.
func hashSettings(context jsonl.Value) sessions.ID {
	var sum uint64
	s := jsonl.NewScanner(context)
	for key := range s.Members {
		switch string(key) {
		case "cwd", "workspace_roots", "effort", "summary", "personality", "collaboration_mode",
			"approval_policy", "sandbox_policy", "permission_profile", "user_instructions", "developer_instructions":
			name := sessions.Hash(key)
			sum += sessions.Hash(s.Value().AppendStrings(nil)).Within(name).Short()
		}
	}
	return sessions.HashNumbers(int64(sum))
}

// noteLoadedTools reports a search that has added definitions to the prompt.
func (r *reader) noteLoadedTools(tools jsonl.Value) {
	if r.Detail != sessions.UsageOnly && tools.IsArray() && tools.Size() > len("[]") {
		r.send(sessions.ToolLoaded)
	}
}
