package claudecode

import "session-replay/sessions"

// Agent is Claude Code.
var Agent = sessions.Agent{
	Name:               "claude-code",
	Title:              "Claude Code",
	CachesToBreakpoint: true,
	HasBlocks:          true,
	RetentionDays:      30,
	HomeFlag:           "claude-dir",
	HomeVariable:       "CLAUDE_CONFIG_DIR",
	DefaultHomes:       []string{".claude", ".config/claude"},
	Subfolders:         []string{"projects"},
	AppFolders:         []string{"Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects"},
	AppDataFolders: []string{
		"Claude/" + desktopSessions,
		"Claude-3p/" + desktopSessions, // with a third party's models
		"Packages/*Claude_*/LocalCache/{Roaming,Local}/{Claude,Claude-3p}/" + desktopSessions, // from the Microsoft Store
	},
	Settings: &settings,
}

// desktopSessions is where Claude's desktop app keeps transcripts, within its own folder.
const desktopSessions = "local-agent-mode-sessions/**/.claude/projects"

// settings was observed on Claude Code 2.1.358, and the tests with the tag rig try each on that.
// The figures of a compaction are the means of public sessions.
var settings = sessions.Settings{
	Folder:             "~/.claude",
	File:               "settings.json",
	ProjectsFile:       ".claude/settings.local.json",
	CloudsRenameModels: true,
	Compaction:         sessions.Rework{SummaryOutput: 5700, Afterwards: 11_800, StartupRead: 0.68, ReadAgain: 9750, ExtraRequests: 3.8},
	MinWindow:          67_000,
	MaxWindow:          967_000,
	SmallModelsWindow:  167_000,
	MinOutputCap:       1000,
	DefaultOutputCap:   7500,
	SetsLifetime:       true,
	TakesHook:          true,
	ModelCaveat:        "In Claude Code, a project's settings, ANTHROPIC_MODEL and --model override model.",
	PreviewBytes:       2200,
	Syntax:             sessions.JSONSyntax,
	Keys: sessions.Keys{
		Model:            "model",
		Window:           "autoCompactWindow",
		WindowMargin:     33_000,
		Lifetime:         "promptCacheTtl",
		SubagentLifetime: "subagentPromptCacheTtl",
		OutputCap:        "bashOutputMaxChars",
		OutputCapUnit:    sessions.BytesPerToken,
		SubagentModel:    "env.CLAUDE_CODE_SUBAGENT_MODEL",
		SubagentForce:    "CLAUDE_CODE_SUBAGENT_MODEL_FORCE",
		Hook:             "hooks.PostToolUse",
		DeniedTools:      "permissions.deny",
	},
}
