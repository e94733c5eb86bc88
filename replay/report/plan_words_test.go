package report

import (
	"strings"
	"testing"

	"session-replay/replay/plan"
	"session-replay/replay/settings"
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

func TestAHabitWithoutARowIsStillNamedForApply(t *testing.T) {
	t.Parallel()
	habit := func(agent agents.ID, lever summary.Lever, net summary.Dollars) plan.Advice {
		a := plan.Advice{Agent: agent, Lever: lever, Instructions: []plan.Instruction{{}}}
		a.Net = &net
		return a
	}
	a := advisor{m: moneyOf(summary.Summary{}), plan: plan.Plan{
		Agents: []plan.Basis{{Agent: agents.ClaudeCode, SettingsRead: true}, {Agent: agents.Codex, SettingsRead: true}},
		Habits: []plan.Advice{
			habit(agents.Codex, summary.WholeReads, 9),
			habit(agents.Codex, summary.Polling, 5),
			habit(agents.Codex, summary.BatchEdits, 4),
			habit(agents.ClaudeCode, summary.BatchEdits, 3),
		},
	}}
	got := Terminal{}.render([]Section{a.habits(1)})
	if !strings.HasSuffix(got, "More for `apply --with`: batch_edits $7.00, polling $5.00.\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheEffortOfAModelThatTakesAnUpdateIsNotLeftToApply(t *testing.T) {
	t.Parallel()
	option := plan.Advice{Agent: agents.ClaudeCode, Lever: summary.LowerEffort, Edits: []settings.Edit{{Place: settings.Place{Owner: settings.User}}}}
	for _, updates := range []bool{false, true} {
		step := plan.Advice{Agent: agents.ClaudeCode, Lever: summary.NewerModel}
		step.UpdatesClient = updates
		a := advisor{plan: plan.Plan{Agents: []plan.Basis{{Agent: agents.ClaudeCode, SettingsRead: true}}, Steps: []plan.Advice{step}}}
		if a.canApply(option) == updates {
			t.Errorf("with an update %t, it is left to apply: %t", updates, updates)
		}
	}
}

func TestAPlanForOneProjectOfEachAgent(t *testing.T) {
	t.Parallel()
	for _, agent := range agents.All() {
		p := withSettingsFiles(plan.Plan{Agents: []plan.Basis{{Agent: agent, ProjectOnly: true}}}, nil)
		if isKnown := agent.Info().Settings != nil; (p.Agents[0].SettingsFile != "") != isKnown {
			t.Errorf("%v: the file is %q", agent, p.Agents[0].SettingsFile)
		}
	}
}
