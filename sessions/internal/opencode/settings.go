package opencode

import (
	"session-replay/cost"
	"session-replay/sessions"
)

// settings was observed on OpenCode 1.19.5 and 2.2.5. Two keys that work are left out.
// tool_output.max_bytes also cuts the text of skills and the reports of subagents. And
// compaction.buffer is a distance from the end of a window that no session records.
var settings = sessions.Settings{
	Files: sessions.Files{
		ManagedFiles: []string{
			"/etc/opencode/opencode.json*",
			"/Library/Application Support/opencode/opencode.json*",
			"C:/ProgramData/opencode/opencode.json*",
		},
		ProjectFiles: []sessions.ProjectFile{
			{Path: ".opencode/opencode.jsonc", IsShared: true, IsInherited: true},
			{Path: ".opencode/opencode.json", IsShared: true, IsInherited: true},
			{Path: "opencode.jsonc", IsShared: true, IsInherited: true},
			{Path: "opencode.json", IsShared: true, IsInherited: true},
		},
		Folder:         "~/.config/opencode",
		ParentVariable: "XDG_CONFIG_HOME",
		StrongerFile:   "opencode.jsonc",
		File:           "opencode.json",
		TakesComments:  true,
		// There are no InstructionFiles: a new AGENTS.md would stop 1.x from reading ~/.claude/CLAUDE.md.
	},
	Overrides: sessions.Overrides{
		BeatenBy: map[string][]string{"model": {"agents.build.model", "agent.build.model"}},
		// These name or hold further settings, which are not read.
		BlockedBy: map[string][]string{"model": {"env.OPENCODE_CONFIG", "env.OPENCODE_CONFIG_CONTENT", "env.OPENCODE_CONFIG_DIR"}},
	},
	ModelCaveat:        "In OpenCode, an agent's own model, a project's opencode.json and --model override model.",
	CloudsRenameModels: true,
	Providers:          map[cost.Vendor]string{cost.Anthropic: "anthropic", cost.OpenAI: "openai", cost.Google: "google"},
	ModelHasProvider:   true,
	// Given such a model, 1.19.5 stops with an error, and 2.2.5 takes any other without a word.
	RejectsUnknownModels: true,
	Keys:                 sessions.Keys{Model: "model"},
}
