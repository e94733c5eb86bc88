package claudecode

import "session-replay/sessions"

// files has the managed ones as the client's documentation gives them. The first is its copy of
// the settings that an organisation keeps on the server.
var files = sessions.Files{
	ManagedFiles: []string{
		"remote-settings.json",
		"/etc/claude-code/managed-settings.d/*.json",
		"/etc/claude-code/managed-settings.json",
		"/Library/Application Support/ClaudeCode/managed-settings.d/*.json",
		"/Library/Application Support/ClaudeCode/managed-settings.json",
		"C:/Program Files/ClaudeCode/managed-settings.d/*.json",
		"C:/Program Files/ClaudeCode/managed-settings.json",
	},
	ProjectFiles: []sessions.ProjectFile{
		{Path: ".claude/settings.local.json", IsInherited: true},
		{Path: ".claude/settings.json", IsShared: true},
	},
	Folder:           "~/.claude",
	File:             "settings.json",
	InstructionFiles: []string{"CLAUDE.md"},
	AgentFiles:       "agents/**/*.md",
	ProjectFolder:    ".claude",
}

// noHooks has the switches under which no command of the user's is run.
var noHooks = []string{"disableAllHooks", "allowManagedHooksOnly"}

var overrides = sessions.Overrides{
	BeatenBy: map[string][]string{
		"model":                  {"env.ANTHROPIC_MODEL"},
		"autoCompactWindow":      {"env.CLAUDE_CODE_AUTO_COMPACT_WINDOW", "modelSettings.*.autoCompactWindow"},
		"promptCacheTtl":         {"env.CLAUDE_CODE_PROMPT_CACHE_TTL"},
		"subagentPromptCacheTtl": {"env.CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL"},
	},
	BlockedBy: map[string][]string{
		"model":                  {"availableModels"},
		"autoCompactWindow":      {"env.DISABLE_AUTO_COMPACT", "env.DISABLE_COMPACT", "!autoCompactEnabled"},
		"promptCacheTtl":         {"env.FORCE_PROMPT_CACHING_5M"},
		"subagentPromptCacheTtl": {"env.FORCE_PROMPT_CACHING_5M"},
		"hooks.PostToolUse":      noHooks,
		"autoMemoryEnabled":      {"!env.CLAUDE_CODE_DISABLE_AUTO_MEMORY"},
		"includeGitInstructions": {"!env.CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS"},
		"statusLine":             noHooks,
		"permissions.deny":       {"allowManagedPermissionRulesOnly"},
	},
	DefaultLine:  "opus",
	DefaultModel: "env.ANTHROPIC_DEFAULT_MODEL",
	LineAliases: map[string]string{
		"fable":  "env.ANTHROPIC_DEFAULT_FABLE_MODEL",
		"opus":   "env.ANTHROPIC_DEFAULT_OPUS_MODEL",
		"sonnet": "env.ANTHROPIC_DEFAULT_SONNET_MODEL",
		"haiku":  "env.ANTHROPIC_DEFAULT_HAIKU_MODEL",
	},
	WindowPercent:  "env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE",
	WindowReserve:  20_000,
	LowerOutputCap: "env.BASH_MAX_OUTPUT_LENGTH",
}
