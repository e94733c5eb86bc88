package codex

import "session-replay/sessions"

// Agent is Codex.
var Agent = sessions.Agent{
	Name:              "codex",
	Title:             "Codex",
	LogsPromptChanges: true,
	HomeFlag:          "codex-dir",
	HomeVariable:      "CODEX_HOME",
	DefaultHomes:      []string{".codex"},
	Subfolders:        []string{"sessions", "archived_sessions"},
	AppFolders:        []string{"Library/Developer/Xcode/CodingAssistant/codex/{sessions,archived_sessions}"},
	AppDataFolders:    []string{"JetBrains/*/aia/codex/{sessions,archived_sessions}"},
	Settings:          &settings,
}

// settings was observed on Codex 0.177.3, and the tests with the tag rig try each on that.
// The figures of a compaction are the means of public sessions. Codex did not log the summary's
// output, so that one is a guess.
var settings = sessions.Settings{
	Folder:        "~/.codex",
	File:          "config.toml",
	ProjectsFile:  ".codex/config.toml",
	PremiumModels: []string{"gpt-6-luna", "gpt-6-sol"},
	StartupBytes: map[string]int64{
		"": 36_500, "gpt-5.6-sol": 45_800, "gpt-6-sol": 49_300, "gpt-6.1-sol": 52_100, "gpt-6.2-sol": 57_400,
		"gpt-5.6-terra": 45_800, "gpt-6.1-terra": 51_700, "gpt-5.6-luna": 38_300, "gpt-6-luna": 48_300,
	},
	Compaction:        sessions.Rework{SummaryOutput: 2000, Afterwards: 3000, StartupRead: 0.61, ReadAgain: 8800, ExtraRequests: 3.2},
	MinWindow:         30_000,
	MaxWindow:         244_800,
	SmallModelsWindow: 244_800, // The newest sol and terra go on to 450,000.
	MinOutputCap:      1,
	DefaultOutputCap:  10_000,
	ModelCaveat:       "In Codex, a profile, a project's config.toml and --model override model.",
	Syntax:            sessions.TOMLSyntax,
	Keys: sessions.Keys{
		Model:         "model",
		Tier:          "service_tier",
		Window:        "model_auto_compact_token_limit",
		OutputCap:     "tool_output_token_limit",
		OutputCapUnit: 1,
		SubagentModel: "agents.default_subagent_model",
	},
}
