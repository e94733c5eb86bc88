package claudecode

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const name = "claude-code"

// Agent is Claude Code.
var Agent = sessions.Agent{
	Name:               name,
	Title:              "Claude Code",
	CachesToBreakpoint: true,
	ReattachesFiles:    true,
	HasBlocks:          true,
	HasStatusLine:      true,
	RetentionDays:      30,
	HomeFlag:           "claude-dir",
	HomeVariable:       "CLAUDE_CONFIG_DIR",
	IDVariable:         "CLAUDE_CODE_SESSION_ID",
	DefaultHomes:       []string{".claude", ".config/claude"},
	Subfolders:         []string{"projects"},
	Worktrees:          ".claude/worktrees",
	AppFolders:         []string{"Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects"},
	AppDataFolders: []string{
		"Claude/" + desktopSessions,
		"Claude-3p/" + desktopSessions, // with a third party's models
		"Packages/*Claude_*/LocalCache/{Roaming,Local}/{Claude,Claude-3p}/" + desktopSessions, // from the Microsoft Store
	},
	Storage:       &format,
	Tools:         tools,
	Phrases:       phrases,
	Instructions:  instructions,
	OtherBuiltIns: otherBuiltIns,
	Running:       sessions.RunningPhrases{Process: []string{"Command running in background with ID: "}},
	Settings:      &settings,
}

// desktopSessions is where Claude's desktop app keeps transcripts, within its own folder.
const desktopSessions = "local-agent-mode-sessions/**/.claude/projects"

// settings was observed on Claude Code 2.1.358, and the tests with the tag rig try each on that.
// The figures of a compaction are the means of public sessions.
var settings = sessions.Settings{
	Files:              files,
	Overrides:          overrides,
	CloudsRenameModels: true,
	Compaction:         sessions.Rework{SummaryOutput: 5700, Afterwards: 11_800, StartupRead: 0.68, ReadAgain: 9750, ExtraRequests: 3.8},
	MinWindow:          67_000,
	MaxWindow:          967_000,
	SmallModelsWindow:  167_000,
	MinOutputCap:       1000,
	DefaultOutputCap:   7500,
	SetsLifetime:       true,
	HookTools:          []string{"Bash", "PowerShell"},
	ModelCaveat:        "In Claude Code, a project's settings, ANTHROPIC_MODEL and --model override model.",
	Efforts:            efforts,
	Study:              study,
	PreviewBytes:       2200,
	Syntax:             sessions.JSONSyntax,
	Trimming:           trimming,
	SessionHooks: sessions.SessionHooks{
		Keys:      []string{"hooks.SessionStart", "hooks.SessionEnd"},
		BlockedBy: noHooks,
		Plugin:    "enabledPlugins." + sessions.PluginID,
	},
	Keys: sessions.Keys{
		Model:            "model",
		Window:           "autoCompactWindow",
		WindowMargin:     33_000,
		Lifetime:         "promptCacheTtl",
		SubagentLifetime: "subagentPromptCacheTtl",
		OutputCap:        "bashOutputMaxChars",
		OutputCapUnit:    sessions.BytesPerToken,
		SubagentModel:    "env.CLAUDE_CODE_SUBAGENT_MODEL",
		SubagentForce:    "env.CLAUDE_CODE_SUBAGENT_MODEL_FORCE",
		Hook:             "hooks.PostToolUse",
		StatusLine:       "statusLine",
		DeniedTools:      "permissions.deny",
	},
}

// tools has the kind of each tool that is built in.
var tools = sessions.ToolsByKind(map[sessions.ToolKind]string{
	sessions.ReadTool:        "Read NotebookRead",
	sessions.GrepTool:        "Grep",
	sessions.GlobTool:        "Glob LS",
	sessions.EditTool:        "Edit MultiEdit NotebookEdit",
	sessions.WriteTool:       "Write",
	sessions.WebFetchTool:    "WebFetch",
	sessions.WebSearchTool:   "WebSearch",
	sessions.AgentTool:       "Agent Task TaskStop SendMessage Workflow",
	sessions.AgentOutputTool: "TaskOutput",
	sessions.TodoTool:        "TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet",
	sessions.MCPTool:         "ListMcpResourcesTool ReadMcpResourceTool",
	sessions.ShellTool:       "Bash KillBash KillShell",
	sessions.PowerShellTool:  "PowerShell",
	sessions.ShellOutputTool: "BashOutput",
})

// otherBuiltIns has a paragraph each for tools, types of subagent, the skills that need a tool, and texts.
var otherBuiltIns = slices.AppendSeq(strings.Fields(`
	AskUserQuestion CronCreate CronDelete CronList EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree ListAgents LSP
	Monitor PushNotification RemoteTrigger ReportFindings ScheduleWakeup Skill SlashCommand StructuredOutput TeamCreate
	TeamDelete ToolSearch

	general-purpose Explore Plan claude-code-guide statusline-setup `+warmUp+`

	code-review deep-research loop workflow-authoring

	auto_mode auto_mode_rules git_instructions git_status mcp_resource memory_index memory_instructions
	agent_listing_delta compact_file_reference date deferred_tools_delta diagnostics directory environment interruption
	local_command mcp_instructions_delta model opened_file_in_ide plan_mode plan_mode_exit read_truncation_notice
	remote_session_change selected_lines_in_ide session_context shell_mode_output silent_turn_reminder system_reminder
	task_notification task_reminder teammate_message todo_reminder total_tokens_reminder`), maps.Values(typeByIDPrefix))

var format = jsonl.Format{
	AgentName:      name,
	Detect:         detect,
	NewReader:      newReader,
	LineTypes:      []string{"user", "assistant"},
	StandsAlone:    standsAlone,
	IsBookkeeping:  isBookkeeping,
	SessionFile:    regexp.MustCompile(`^(?:agent-.+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$`),
	ExtraFiles:     []string{"calls.jsonl.record"}, // the sidecar, which logs the calls beside a session
	SideFiles:      []string{"journal.jsonl", "history.jsonl", "timeline.jsonl", "audit.jsonl"},
	OtherFolders:   []string{"tool-results", "memory", "file-history", "plugins", "skills", "debug"},
	SubagentFolder: "subagents",
	SubagentPrefix: "agent-",
	Companion:      metaExtension,
	CopyFile:       "audit.jsonl", // the desktop app's
	CopyOf:         ".claude/projects",
}

// detect knows the lines of a transcript, and the rows that "claude -p" prints.
func detect(line jsonl.Value) bool {
	isPrinted := func() bool { return line.Has("session_id") && line.Has("subtype", "modelUsage") }
	switch kind := line.Get("type"); string(kind.Bytes()) {
	case "user", "assistant", "progress", "attachment", "system":
		return line.Has("message", "sessionId", "uuid") || kind.Is("system") && isPrinted()
	case "result":
		return isPrinted()
	}
	return false
}

// isBookkeeping knows the notes that Claude Code keeps about a session, such as its title.
// A session that ends before its first message has only those.
func isBookkeeping(line jsonl.Value) bool {
	return line.Has("type") && line.Has("sessionId", "leafUuid", "messageId") && !line.Has("message", "usage")
}

// standsAlone reports whether an object that follows the torn text is a line of its own.
// Only a line names its session, and what a progress line relays is never one.
func standsAlone(object jsonl.Value, torn []byte) bool {
	if bytes.HasSuffix(torn, []byte(`"message":`)) && bytes.Contains(torn, []byte(`"data":`)) {
		return false
	}
	return detect(object) && (object.Get("sessionId").IsSet() || object.Get("session_id").IsSet())
}
