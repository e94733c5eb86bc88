package levers_test

import (
	"strings"
	"testing"

	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/levers"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// The option is priced for all subagents. Explore and Plan follow it only if it is forced.
func TestTheSubagentModelIsSetForAllSubagents(t *testing.T) {
	t.Parallel()
	option := plan.Advice{Lever: summary.SubagentModel, Agent: agents.ClaudeCode, Step: summary.Step{Model: ModelName(t, newestSonnet)}}
	how := levers.OptionInstruction(option, "")
	client := clients.Of(option.Agent)
	Equal(t, "the line", strings.Join(client.Lines(how.Settings), "\n"),
		`"env": {"CLAUDE_CODE_SUBAGENT_MODEL":"claude-sonnet-5-6","CLAUDE_CODE_SUBAGENT_MODEL_FORCE":"1"}`)
	Equal(t, "where it goes", client.HowToAdd(how.Settings, client.UsersFiles(nil)), "In ~/.claude/settings.json, add or replace (for env, add to what you have):")
	Equal(t, "undo", how.Undo, "take what you added out of env")
}

// Codex's terminal UI runs gpt-6-luna at the priority tier, unless the settings name one.
func TestANewerModelKeepsTheTier(t *testing.T) {
	t.Parallel()
	lines := func(model, tier string) string {
		c := NewCodex("t", "").Model(model)
		c.Row("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"`+tier+`"}`).Count(1000, 0, 5000)
		settings := levers.StepInstruction(planOf(t, Defaults, c).Steps[0], "").Settings
		return strings.Join(clients.Of(agents.Codex).Lines(settings), "; ")
	}
	Equal(t, "luna", lines("gpt-5.6-luna", "default"), `model = "gpt-6-luna"; service_tier = "default"`)
	Equal(t, "luna in fast mode", lines("gpt-5.6-luna", "priority"), `model = "gpt-6-luna"`)
	Equal(t, "sol", lines("gpt-5.6-sol", "default"), `model = "gpt-6.2-sol"`)
}
