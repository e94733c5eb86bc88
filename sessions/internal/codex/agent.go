package codex

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const name = "codex"

// Agent is Codex.
var Agent = sessions.Agent{
	Name:              name,
	Title:             "Codex",
	LogsPromptChanges: true,
	RecordsWindows:    true,
	HomeFlag:          "codex-dir",
	HomeVariable:      "CODEX_HOME",
	IDVariable:        "CODEX_THREAD_ID",
	DefaultHomes:      []string{".codex"},
	Subfolders:        []string{"sessions", "archived_sessions"},
	Worktrees:         ".codex/worktrees",
	WorktreesInHome:   true,
	AppFolders:        []string{"Library/Developer/Xcode/CodingAssistant/codex/{sessions,archived_sessions}"},
	AppDataFolders:    []string{"JetBrains/*/aia/codex/{sessions,archived_sessions}"},
	Storage:           &format,
	Tools:             tools,
	Running:           running,
	Phrases:           phrases,
	Instructions:      instructions,
	OtherBuiltIns:     otherBuiltIns,
	Settings:          &settings,
}

var running = sessions.RunningPhrases{
	Process:         []string{"Process running with session ID "},
	Script:          []string{"Script running with cell ID "},
	ProcessInScript: []string{`"session_id":`, "SESSION_ID=", "session_id=", "session ID "},
}

// settings was observed on Codex 0.177.3, and the tests with the tag rig try each on that.
// The figures of a compaction are the means of public sessions. Codex did not log the summary's
// output, so that one is a guess.
var settings = sessions.Settings{
	Files:         files,
	Overrides:     sessions.Overrides{DefaultLine: "astra", BlockedBy: blockedBy},
	PremiumModels: []string{"gpt-6-luna", "gpt-6-sol"},
	StartupBytes: map[string]int64{
		"": 36_500, "gpt-5.6-sol": 45_800, "gpt-6-sol": 49_300, "gpt-6.1-sol": 52_100, "gpt-6.2-sol": 57_400,
		"gpt-5.6-terra": 45_800, "gpt-6.1-terra": 51_700, "gpt-5.6-luna": 38_300, "gpt-6-luna": 48_300,
		"gpt-6-astra": 51_700, "gpt-6.2-astra": 57_200, "gpt-6.3-astra": 49_300,
	},
	Compaction:        sessions.Rework{SummaryOutput: 2000, Afterwards: 3000, StartupRead: 0.61, ReadAgain: 8800, ExtraRequests: 3.2},
	MinWindow:         30_000,
	MaxWindow:         244_800,
	SmallModelsWindow: 244_800, // The newest sol and terra go on to 450,000.
	Efforts:           efforts,
	MinOutputCap:      1,
	DefaultOutputCap:  10_000,
	ModelCaveat:       "In Codex, a profile, a project's config.toml and --model override model.",
	Syntax:            sessions.TOMLSyntax,
	Trimming:          trimming,
	SessionHooks: sessions.SessionHooks{
		Keys:           []string{"hooks.SessionStart", "hooks.SessionEnd"},
		BlockedBy:      []string{"!features.hooks"},
		Plugin:         ownPlugin,
		File:           "hooks.json",
		TrustCommand:   "/hooks",
		UsesPowerShell: true,
	},
	Keys: sessions.Keys{
		Model:         "model",
		Tier:          "service_tier",
		Window:        "model_auto_compact_token_limit",
		OutputCap:     "tool_output_token_limit",
		OutputCapUnit: 1,
		SubagentModel: "agents.default_subagent_model",
	},
}

const ownPlugin = "plugins." + sessions.PluginID + ".enabled"

var blockedBy = map[string][]string{
	"agents.enabled": {"features.multi_agent_v2"},
	ownPlugin:        {"!features.plugins"},
}

// files leaves out the profiles, which count only with --profile. The administrator's files are
// taken from the client's documentation.
var files = sessions.Files{
	ManagedFiles:     []string{"/etc/codex/managed_config.toml", "managed_config.toml"},
	ProjectFiles:     []sessions.ProjectFile{{Path: ".codex/config.toml", IsShared: true, IsInherited: true}},
	Trust:            sessions.Trust{Table: "projects", Key: "trust_level", Value: "trusted"},
	Folder:           "~/.codex",
	File:             "config.toml",
	DefaultsFiles:    []string{"/etc/codex/config.toml"},
	InstructionFiles: []string{"AGENTS.override.md", "AGENTS.md"},
}

// trimming has nothing for MCP servers. Each takes one line of the prompt, and the client does
// not start if a file turns off a server that it does not define.
var trimming = sessions.Trimming{Switches: []sessions.Switch{
	{
		Name:            "subagents",
		Tools:           strings.Fields("spawn_agent followup_task interrupt_agent list_agents list_agent_models send_message wait_agent"),
		Texts:           []string{"multi_agent_role", "multi_agent_mode"},
		StartsSubagents: true,
		Key:             "agents.enabled",
	},
	{Name: "skills", ListsSkills: true, Key: "skills.include_instructions"},
}}

// tools has the kind of each tool that is built in.
var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:      "read_file view_image",
	sessions.GrepTool:      "grep_files",
	sessions.GlobTool:      "list_dir",
	sessions.PatchTool:     "apply_patch",
	sessions.WebFetchTool:  "web_fetch",
	sessions.WebSearchTool: "web_search web__run",
	sessions.AgentTool: "spawn_agent close_agent resume_agent send_input send_message " +
		"followup_task interrupt_agent list_agents",
	sessions.AgentWaitTool:   "wait_agent",
	sessions.TodoTool:        "update_plan",
	sessions.MCPTool:         "list_mcp_resources list_mcp_resource_templates read_mcp_resource",
	sessions.ShellTool:       "shell shell_command local_shell container.exec exec_command",
	sessions.ShellOutputTool: "write_stdin",
	sessions.ScriptTool:      "exec",
	sessions.ScriptWaitTool:  "wait",
	sessions.SleepTool:       "sleep",
})

// otherBuiltIns has a paragraph each for tools and types of subagent, and then the reminders.
var otherBuiltIns = slices.AppendSeq(strings.Fields(`
	automation_update create_goal create_thread get_goal list_agent_models request_user_input request_user_input_async
	send_message_to_thread send_message_to_user_async tool_search tool_suggest update_goal

	default explorer review worker`), maps.Values(clientTags))

var format = jsonl.Format{
	AgentName:         name,
	Detect:            detect,
	NewReader:         newReader,
	LineTypes:         envelopeTypes,
	StandsAlone:       standsAlone,
	NeedsEarlierLines: needsEarlierLines,
	Unreadable:        &execOutput,
	SessionFile:       regexp.MustCompile(`^rollout-.+\.jsonl$`),
	SideFiles:         []string{"history.jsonl", "session_index.jsonl", "transcription-history.jsonl"},
	OtherFolders:      []string{"plugins", "skills"},
}

var envelopeTypes = []string{"session_meta", "turn_context", "response_item", "event_msg", "compacted", "token_usage_record"}

// detect knows an envelope, and the lines of the oldest generation, which has none.
func detect(line jsonl.Value) bool {
	switch kind := line.Get("type").Text(); kind {
	case "function_call", "function_call_output":
		return line.Has("call_id")
	case "":
		return line.Has("record_type") || line.Has("id") && line.Has("timestamp") && line.Has("instructions")
	default:
		return slices.Contains(envelopeTypes, kind) && line.Has("payload")
	}
}

// standsAlone takes an object for a line if it has an envelope, as only a line does.
func standsAlone(object jsonl.Value, _ []byte) bool {
	return slices.Contains(envelopeTypes, object.Get("type").Text()) && object.Get("payload").IsObject()
}

// needsEarlierLines holds for any line but the one that starts a rollout. Only earlier
// lines say which session and model such a line belongs to.
func needsEarlierLines(line jsonl.Value) bool {
	kind := line.Get("type")
	return kind != nil && !kind.Is("session_meta")
}

// execOutput is what `codex exec --json` prints.
var execOutput = jsonl.Unreadable{
	LineTypes: []string{"thread.started", "turn.started", "turn.completed", "turn.failed", "item.started", "item.updated", "item.completed"},
	Detect: func(line jsonl.Value) bool {
		kind := line.Get("msg", "type") // The earliest versions print the client's own events.
		return line.Has("id") && (kind.Is("task_started") || kind.Is("token_count"))
	},
	Err: errors.New("the output of `codex exec --json`, which has no model and no single requests: " +
		"give the rollouts instead, which Codex keeps in ~/.codex/sessions (or $CODEX_HOME/sessions)"),
}
