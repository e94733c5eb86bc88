package pi

import (
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
)

// settings was observed on pi 1.11.0, and the tests with the tag rig try each on that.
// Only a variable sets the cache's lifetime, and nothing the cap on output.
var settings = sessions.Settings{
	Files: sessions.Files{
		// It only counts once the user trusts the project, which is recorded elsewhere.
		ProjectFiles: []sessions.ProjectFile{{Path: ".pi/settings.json", IsShared: true}},
		Folder:       "~/.pi/agent",
		File:         "settings.json",
		ModelsFile:   "models.json",
		// A new AGENTS.md would hide a CLAUDE.md, so it is made only if there is none.
		InstructionFiles: []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD", "AGENTS.md"},
		// These are read by the extension for subagents that comes with pi.
		AgentFiles:    "agents/*.md",
		ProjectFolder: ".pi",
	},
	Overrides: sessions.Overrides{
		BlockedBy:  map[string][]string{"compaction.modelOverrides": {"!compaction.enabled"}},
		ModelLists: []sessions.ModelList{{Key: "enabledModels", HasGlobs: true}},
	},
	// The first two figures are the means of the two public compactions, after which nothing was
	// read from the cache. The others are Claude Code's.
	Compaction: sessions.Rework{SummaryOutput: 1200, Afterwards: 24_400, ReadAgain: 9750, ExtraRequests: 3.8},
	// That is the share in the two public sessions.
	RetoldShare:        0.67,
	WindowOf:           windowOf,
	MinWindow:          60_000,
	MaxWindow:          900_000,
	SmallModelsWindow:  200_000 - usualReserve,
	ModelCaveat:        "In pi, enabledModels, a project's settings.json and --model override defaultModel.",
	CloudsRenameModels: true,
	// Given such a model, it starts on the provider's default, which may be of a dearer line.
	RejectsUnknownModels: true,
	Providers:            providers,
	Keys:                 sessions.Keys{Model: "defaultModel", Provider: "defaultProvider", Window: "compaction.modelOverrides"},
}

var providers = map[cost.Vendor]string{cost.Anthropic: "anthropic", cost.OpenAI: "openai"}

// usualReserve is how far before the end of a model's window pi compacts.
const usualReserve = 16_384

// contextWindows has the models of pi's own list by their window. It leaves out those that also
// have an id with a date, since a setting is for one id and a record does not say which was used.
var contextWindows = map[int]string{
	1_000_000: `claude-fable-5 claude-fable-5-1 claude-fable-5-2 claude-haiku-5-5
		claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5 claude-opus-5-5 claude-opus-5-6
		claude-sonnet-4-6 claude-sonnet-5 claude-sonnet-5-5 claude-sonnet-5-6`,
	400_000: "gpt-5.1 gpt-5.2 gpt-5.3-codex gpt-5.4-mini gpt-5.4-nano",
	272_000: `gpt-5.4 gpt-5.5 gpt-5.6-luna gpt-5.6-sol gpt-5.6-terra gpt-6-astra gpt-6-luna gpt-6-sol
		gpt-6.1-sol gpt-6.1-terra gpt-6.2-astra gpt-6.2-sol gpt-6.3-astra`,
}

// windowOf sets the distance from the end of the model's window.
func windowOf(m *cost.Model) *sessions.ModelWindow {
	provider := providers[m.Vendor]
	keys := func(name string) []sessions.Key {
		return []sessions.Key{{"compaction", "modelOverrides", provider + "/" + m.ID, name}, {"compaction", name}}
	}
	for window, ids := range contextWindows {
		if !slices.Contains(strings.Fields(ids), m.ID) {
			continue
		}
		return &sessions.ModelWindow{
			Limit:       sessions.Number{Default: window, Keys: []sessions.Key{{"providers", provider, "modelOverrides", m.ID, "contextWindow"}}},
			Reserve:     sessions.Number{Default: usualReserve, Keys: keys("reserveTokens")},
			Kept:        sessions.Number{Default: 20_000, Keys: keys("keepRecentTokens")},
			SetsReserve: true,
			UnknownWith: []sessions.Key{{"providers", provider, "models"}},
		}
	}
	return nil
}
