package claudecode

import (
	"strings"

	"session-replay/sessions"
)

// trimming was observed on Claude Code 2.1.358, and the tests with the tag rig try it on that.
//
// Skill has no switch, since a skill that is installed later would never be loaded. ToolSearch
// has none, since without it every schema is sent.
var trimming = sessions.Trimming{
	Switches: []sessions.Switch{
		// These two go together. Without the skill, the tool's schema grows by 18,000 bytes.
		{
			Name: "Workflow", Tools: []string{"Workflow"}, Skills: []string{"workflow-authoring"}, NeededBy: []string{"deep-research"},
			Key: "disableWorkflows", Value: true,
		},
		{Name: "Agent", Tools: []string{"Agent"}, Texts: []string{"agent_listing_delta"}, NeededBy: []string{"Task"}, StartsSubagents: true},
		denied("ScheduleWakeup", "loop"),
		denied("ReportFindings", "code-review"),
		denied("ListAgents", "SendMessage"),

		// These have a schema in the start-up prompt only where tool search is off.
		denied("CronCreate CronDelete CronList", "loop"),
		denied("EnterWorktree ExitWorktree"),
		denied("Monitor"),
		denied("PushNotification"),
		denied("RemoteTrigger"),
		denied("WebFetch"),
		denied("WebSearch"),
	},
	Memory: sessions.Switch{Name: "memory", Texts: []string{memoryInstructions, memoryIndex}, Key: "autoMemoryEnabled"},
	Git:    sessions.Switch{Name: "git", Texts: []string{gitInstructions, gitStatus, "remote_session_change"}, Key: "includeGitInstructions"},

	Skills:         "skillOverrides",
	HiddenSkill:    "user-invocable-only",
	Servers:        "deniedMcpServers",
	Plugins:        "enabledPlugins",
	PassivePlugins: passivePlugins,
	OwnServers:     []string{"ide"},
	UsesAnyServer:  []string{"ListMcpResourcesTool", "ReadMcpResourceTool", "mcp_resource"},
	AutoMode:       "auto_mode",
	DenyRules:      "auto_mode_rules",
	DenyRulesBytes: 850,
}

// denied returns the switch of some tools, which have spaces between them.
func denied(tools string, neededBy ...string) sessions.Switch {
	return sessions.Switch{Name: strings.ReplaceAll(tools, " ", "+"), Tools: strings.Fields(tools), NeededBy: neededBy}
}
