package opencode

import (
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
)

// settings was observed on OpenCode 1.19.5 and 2.2.5, and the tests with the tag rig try each on
// both. It leaves out tool_output.max_bytes, which also cuts the reports of subagents.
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
		// Only 1.x reads those in ~/.opencode.
		StrongerFiles: []string{"~/.opencode/opencode.jsonc", "~/.opencode/opencode.json", "opencode.jsonc"},
		WeakerFile:    "config.json",
		AgentFiles:    "{agent,agents,mode,modes}/**/*.md",
		ProjectFolder: ".opencode",
		File:          "opencode.json",
		TakesComments: true,
		// There are no InstructionFiles: a new AGENTS.md would stop 1.x from reading ~/.claude/CLAUDE.md.
	},
	Overrides: sessions.Overrides{
		ModelLists:   []sessions.ModelList{{Key: "provider.*.whitelist"}, {Key: "provider.*.blacklist", Forbids: true}},
		AgentTables:  []string{"agents", "mode", "agent"},
		MainAgent:    "build",
		MainAgentKey: "default_agent",
		BlockedBy: map[string][]string{
			"model":       otherSettings,
			"limit.input": append([]string{"!compaction.auto", "env.OPENCODE_DISABLE_AUTOCOMPACT"}, otherSettings...),
		},
	},
	// The client keeps up to 15,000 tokens beside the summary. No public session has a compaction,
	// so the summary's size is pi's, and the reading again Claude Code's.
	Compaction: sessions.Rework{SummaryOutput: 1200, Afterwards: 16_200, ReadAgain: 9750, ExtraRequests: 3.8},
	// That is the share in the long public sessions. 2.x sends the cached prompt, which costs less.
	RetoldShare: 0.4,
	WindowOf:    windowOf,
	// Unless compaction.reserved is set, 2.x reserves 15% of the limit and at least 16,000 tokens.
	// Between these sizes it then compacts within 4% of where 1.x does.
	MinWindow:          90_000,
	MaxWindow:          150_000,
	ModelCaveat:        "In OpenCode, an agent's own model, a project's opencode.json and --model override model.",
	CloudsRenameModels: true,
	Providers:          providers,
	ModelHasProvider:   true,
	// Given such a model, 1.19.5 stops with an error, and 2.2.5 takes any other without a word.
	RejectsUnknownModels: true,
	Keys:                 sessions.Keys{Model: "model", Window: "limit.input"},
}

var providers = map[cost.Vendor]string{cost.Anthropic: "anthropic", cost.OpenAI: "openai", cost.Google: "google"}

// otherSettings name or hold further settings, which are not read.
var otherSettings = []string{"env.OPENCODE_CONFIG", "env.OPENCODE_CONFIG_CONTENT", "env.OPENCODE_CONFIG_DIR"}

// limits are a model's, in tokens.
type limits struct{ context, input, output int }

// modelsByLimits has the models of the client's own list, and later ones, which are taken to have
// the limits of their line. It leaves out those that also have an id with a date, since a setting
// is for one id and a record does not say which was used.
var modelsByLimits = map[limits]string{
	{1_000_000, 1_000_000, 128_000}: `claude-fable-5 claude-fable-5-1 claude-fable-5-2 claude-haiku-5-5
		claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5 claude-opus-5-5 claude-opus-5-6
		claude-sonnet-4-6 claude-sonnet-5 claude-sonnet-5-5 claude-sonnet-5-6`,
	{1_050_000, 922_000, 128_000}: `gpt-5.4 gpt-5.5 gpt-5.6-luna gpt-5.6-sol gpt-5.6-terra gpt-6-astra gpt-6-luna gpt-6-sol
		gpt-6.1-sol gpt-6.1-terra gpt-6.2-astra gpt-6.2-sol gpt-6.3-astra`,
	{400_000, 272_000, 128_000}: "gpt-5.1 gpt-5.2 gpt-5.3-codex gpt-5.4-mini gpt-5.4-nano",
}

// windowOf lowers the model's limit on input. The client takes that only with the other two limits.
func windowOf(m *cost.Model) *sessions.ModelWindow {
	provider := providers[m.Vendor]
	key := func(name string) sessions.Key {
		return sessions.Key{"provider", provider, "models", m.ID, "limit", name}
	}
	for own, ids := range modelsByLimits {
		if !slices.Contains(strings.Fields(ids), m.ID) {
			continue
		}
		return &sessions.ModelWindow{
			Limit:   sessions.Number{Default: own.input, Keys: []sessions.Key{key("input"), key("context")}},
			Reserve: sessions.Number{Default: 20_000, Keys: []sessions.Key{{"compaction", "reserved"}}},
			Kept:    sessions.Number{Default: 15_000, Keys: []sessions.Key{{"compaction", "keep", "tokens"}, {"compaction", "preserve_recent_tokens"}}},
			Beside: []sessions.Number{
				{Default: own.context, Keys: []sessions.Key{key("context")}},
				{Default: own.output, Keys: []sessions.Key{key("output")}},
			},
			// Only 2.x reads these, and it prefers them.
			UnknownWith: []sessions.Key{{"compaction", "buffer"}, {"providers", provider}},
		}
	}
	return nil
}
