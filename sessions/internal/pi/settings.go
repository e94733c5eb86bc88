package pi

import (
	"session-replay/cost"
	"session-replay/sessions"
)

// settings was observed on pi 1.11.0, and the tests with the tag rig try each on that.
//
// It has no key for where to compact. pi only takes a distance from the end of the model's window,
// and a file that also holds API keys can move that end. Only a variable sets the cache's lifetime.
var settings = sessions.Settings{
	Files: sessions.Files{
		// It only counts once the user trusts the project, which is recorded elsewhere.
		ProjectFiles: []sessions.ProjectFile{{Path: ".pi/settings.json", IsShared: true}},
		Folder:       "~/.pi/agent",
		File:         "settings.json",
		// A new AGENTS.md would hide a CLAUDE.md, so it is made only if there is none.
		InstructionFiles: []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD", "AGENTS.md"},
	},
	Overrides: sessions.Overrides{BlockedBy: map[string][]string{"defaultModel": {"enabledModels"}}},
	// The first two figures are the means of the two public compactions, after which nothing was
	// read from the cache. The others are Claude Code's.
	Compaction:         sessions.Rework{SummaryOutput: 1200, Afterwards: 24_400, ReadAgain: 9750, ExtraRequests: 3.8},
	SmallModelsWindow:  200_000 - 16_384,
	ModelCaveat:        "In pi, enabledModels, a project's settings.json and --model override defaultModel.",
	CloudsRenameModels: true,
	// Given such a model, it starts on the provider's default, which may be of a dearer line.
	RejectsUnknownModels: true,
	Providers:            map[cost.Vendor]string{cost.Anthropic: "anthropic", cost.OpenAI: "openai"},
	Keys:                 sessions.Keys{Model: "defaultModel", Provider: "defaultProvider"},
}
