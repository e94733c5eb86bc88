//go:build rig

package rig_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func (w wire) wantEffort(t *testing.T, kind, want string) {
	t.Helper()
	type holder struct{ Effort string }
	for _, r := range w.of(t, kind) {
		body := decode[struct {
			Claude holder `json:"output_config"`
			Codex  holder `json:"reasoning"`
		}](t, string(r.Body))
		if got := body.Claude.Effort + body.Codex.Effort; got != want {
			t.Fatalf("a %s request has the effort %q, want %q", kind, got, want)
		}
	}
}

// wantRecordedEffort checks that a view by effort has one group for a run.
func (c client) wantRecordedEffort(t *testing.T, w wire, want string) {
	t.Helper()
	view := output(t, filepath.Join(w.out, "home", c.transcripts), "--by", "effort", "--json")
	if rows := decode[struct{ Rows []struct{ Key string } }](t, view).Rows; len(rows) != 1 || rows[0].Key != want {
		t.Errorf("the efforts are %v, want %s", rows, want)
	}
}

func TestClaudeEffort(t *testing.T) {
	for model, want := range map[string]string{newestOpus: "high", "claude-opus-4-8": "low"} {
		t.Run(model, func(t *testing.T) {
			p := claude.plan(t, claudeSessions(t, habit{model: model, requests: 40, effort: "xhigh", thinking: 400}))
			settings := pasteJSON(t, claude.settings, `"model": "`+model+`", "effortLevel": "xhigh"`)
			if p.client.settings = settings; model != newestOpus {
				settings = p.withSteps(t)
			}
			s := script{Steps: []step{claudeSubagent("general-purpose")}}
			w := claude.run(t, p.withOption(t, settings, p.find(t, p.Options, "lower_effort")), s)
			w.wantModel(t, "main", newestOpus)
			w.wantEffort(t, "main", want)
			w.wantEffort(t, "subagent", want)
			claude.wantRecordedEffort(t, w, want)
		})
	}
}

func TestWhatOverridesClaudesEffort(t *testing.T) {
	p := claude.plan(t, claudeSessions(t, habit{model: newestOpus, requests: 40, effort: "medium", thinking: 400}))
	option := p.find(t, p.Options, "lower_effort")
	settings := p.withOption(t, pasteJSON(t, claude.settings, `"model": "`+newestOpus+`"`), option)
	inProject := func(text string) script { return script{Files: map[string]string{".claude/settings.local.json": text}} }
	const rival = `{"effortLevel": "high"}`
	for name, c := range map[string]struct {
		script
		want string
	}{
		"the variable":           {script{Env: map[string]string{"CLAUDE_CODE_EFFORT_LEVEL": "high"}}, "high"},
		"a project's level":      {inProject(rival), "high"},
		"a project's line":       {inProject(`{"modelSettings": {"opus": ` + rival + `}}`), "high"},
		"not within the project": {inProject(p.withOption(t, rival, option)), "low"},
	} {
		t.Run(name, func(t *testing.T) { claude.run(t, settings, c.script).wantEffort(t, "main", c.want) })
	}
}

func TestClaudeCheaperLine(t *testing.T) {
	const fable = "claude-fable-5-2"
	p := claude.plan(t, claudeSessions(t, habit{model: fable}))
	settings := p.withOption(t, pasteJSON(t, claude.settings, `"model": "`+fable+`"`), p.find(t, p.Options, "cheaper_line"))
	w := claude.run(t, settings, script{Steps: []step{claudeSubagent("general-purpose")}})
	w.wantModel(t, "main", newestOpus)
	w.wantModel(t, "subagent", newestOpus)
}

func TestCodexEffort(t *testing.T) {
	p := codex.plan(t, codexSessions(t, habit{model: newestSol, requests: 40, effort: "high", thinking: 400}))
	settings := p.withOption(t, `model_reasoning_effort = "high"`+"\n"+codex.settings, p.find(t, p.Options, "lower_effort"))
	w := codex.run(t, settings, script{Steps: []step{
		{Tool: "spawn_agent", Namespace: "collaboration", Input: object{"task_name": "look", "message": "RIG-SUBAGENT Look around.", "fork_turns": "none"}},
		{Tool: "wait_agent", Namespace: "collaboration", Input: object{"timeout_ms": 10_000}},
	}})
	w.wantEffort(t, "main", "medium")
	w.wantEffort(t, "subagent", "medium")
	codex.wantRecordedEffort(t, w, "medium")
	codex.wantRecordedEffort(t, codex.run(t, codex.settings, script{}), "default")
}

func TestCodexCheaperLine(t *testing.T) {
	const astra = "gpt-6.3-astra"
	p := codex.plan(t, codexSessions(t, habit{model: astra}))
	option := p.find(t, p.Options, "cheaper_line")
	settings := p.withOption(t, strings.Replace(codex.settings, newestSol, astra, 1), option)
	codex.run(t, settings, script{}).wantModel(t, "main", newestSol)
	codex.wantCompactionAt(t, settings, option.Window)
}

// Whatever has set the effort, the client sends the lower one after apply, or apply has not promised it.
func TestApplyAgainstEachKeyOfTheEffort(t *testing.T) {
	const local, high = ".claude/settings.local.json", `{"effortLevel": "high"}`
	const variable = "CLAUDE_CODE_EFFORT_LEVEL"
	onOpus := pasteJSON(t, claude.settings, `"model": "`+newestOpus+`"`)
	inProject := func(file, text string) overridden {
		return overridden{settings: onOpus, files: map[string]string{file: text}}
	}
	sessions := claudeSessions(t, habit{model: newestOpus, requests: 40, effort: "high", thinking: 400})
	for name, c := range map[string]struct {
		overridden
		want string
	}{
		"the model's key":        {overridden{settings: pasteJSON(t, onOpus, `"modelSettings": {"`+newestOpus+`": `+high+`}`)}, "medium"},
		"the line's key":         {overridden{settings: pasteJSON(t, onOpus, `"modelSettings": {"opus": `+high+`}`)}, "medium"},
		"a variable in the file": {overridden{settings: pasteJSON(t, onOpus, `"env": {"`+variable+`": "high"}`)}, "medium"},
		"the local level":        {inProject(local, high), "medium"},
		"the local line":         {inProject(local, `{"modelSettings": {"opus": `+high+`}}`), "medium"},
		"a shared level":         {inProject(".claude/settings.json", high), "high"},
		"the shell's variable":   {overridden{settings: onOpus, env: map[string]string{variable: "high"}}, "high"},
	} {
		t.Run(name, func(t *testing.T) {
			settings, s, printed := claude.applied(t, sessions, c.overridden, "--only", "lower_effort")
			claude.run(t, settings, s).wantEffort(t, "main", c.want)
			if strings.Contains(printed, "Effort medium, not high") != (c.want == "medium") {
				t.Errorf("the client sends %s: %s", c.want, printed)
			}
		})
	}
}

func TestApplyGivesTheCheaperLineTheLowerEffort(t *testing.T) {
	const fable = "claude-fable-5-2"
	sessions := claudeSessions(t, habit{model: fable, requests: 40, effort: "medium", thinking: 400})
	user := overridden{settings: pasteJSON(t, claude.settings, `"model": "`+fable+`"`)}
	settings, s, _ := claude.applied(t, sessions, user, "--with", "cheaper_line,lower_effort")
	w := claude.run(t, settings, s)
	w.wantModel(t, "main", newestOpus)
	w.wantEffort(t, "main", "low")
}
