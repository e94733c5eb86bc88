package main

import (
	"path/filepath"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestAnApplicationIsNotInAnotherFoldersAccount(t *testing.T) {
	home := t.TempDir()
	env := environment{homeDir: func() (string, error) { return home, nil }}
	for _, application := range []string{
		".config/Claude/local-agent-mode-sessions/a/.claude",
		"Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig",
	} {
		files := []*sessions.SourceInfo{
			{Path: filepath.Join(home, application, "projects/p/s.jsonl")},
			{Path: filepath.Join(home, "work/projects/p/s.jsonl")},
		}
		var in inputs
		for range agents.All() {
			in.homes = append(in.homes, &agentHomes{})
		}
		in.setAccounts(env, files)
		if files[0].Account != "" || files[1].Account == "" {
			t.Errorf("%s: got the accounts %q and %q, want the default and another", application, files[0].Account, files[1].Account)
		}
	}
}
