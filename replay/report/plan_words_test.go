package report

import (
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

func TestEveryLeverHasItsWords(t *testing.T) {
	t.Parallel()
	for _, key := range summary.Levers() {
		if words := leverWords[key]; words.title == "" || words.describe == nil {
			t.Errorf("%v needs a row in leverWords", key)
		}
	}
}

func TestTheLinesOfAModel(t *testing.T) {
	t.Parallel()
	lines := func(word func(plan.Advice, string) instruction, lever summary.Lever, agent agents.ID, id string, keepsTier bool) string {
		model, _ := cost.Builtin().Lookup(id)
		advice := plan.Advice{Lever: lever, Agent: agent, Step: summary.Step{Model: cost.PublicName(model), StandardTier: keepsTier}}
		return strings.Join(agent.Settings().Lines(word(advice, "").Settings), "; ")
	}
	for want, got := range map[string]string{
		// The option is priced for all subagents. Explore and Plan follow it only if it is forced.
		`"env": {"CLAUDE_CODE_SUBAGENT_MODEL":"claude-sonnet-5-6","CLAUDE_CODE_SUBAGENT_MODEL_FORCE":"1"}`: lines(
			optionInstruction, summary.SubagentModel, agents.ClaudeCode, "claude-sonnet-5-6", false),
		`model = "gpt-6-luna"; service_tier = "default"`: lines(stepInstruction, summary.NewerModel, agents.Codex, "gpt-6-luna", true),
		`model = "gpt-6.2-sol"`:                          lines(stepInstruction, summary.NewerModel, agents.Codex, "gpt-6.2-sol", false),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
