//go:build rig

package rig_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

var codex = client{
	name:         "codex",
	agent:        "codex",
	pkg:          "@openai/codex",
	version:      "0.177.3",
	executable:   "@openai/codex-linux-*/vendor/*/bin/codex",
	transcripts:  ".codex/sessions",
	settingsFile: ".codex/config.toml",
	settings: `model = "gpt-6.2-sol"
[tui]
animations = false
[[hooks.PreToolUse]]
matcher = "Bash"
hooks = [{type = "command", command = "echo ran >> {{PROJECT}}/` + hookLog + `"}]
`,
	files:   map[string]string{"~/.codex/rules/default.rules": `prefix_rule(pattern = ["touch"], decision = "forbidden")`},
	refusal: "policy forbids",
	paste:   pasteTOML,
	shell: func(command string) step {
		return step{Tool: "exec", Input: "text((await tools.exec_command({cmd: " + strconv.Quote(command) + "})).output)"}
	},
}

const newestSol = "gpt-6.2-sol"

// directCodex has a model that calls its tools itself, and not from a script.
func directCodex() client {
	c := codex
	c.settings = strings.Replace(c.settings, newestSol, "gpt-5.5", 1)
	c.shell = func(command string) step { return step{Tool: "exec_command", Input: object{"cmd": command}} }
	return c
}

func TestCodexModel(t *testing.T) {
	for _, old := range []string{"gpt-5.5", "gpt-6-astra", "gpt-5.6-terra", "gpt-5.6-luna"} {
		t.Run(old, func(t *testing.T) {
			p := directCodex().plan(t, codexSessions(t, habit{model: old, requests: 40}))
			want := p.find(t, p.Steps, "newer_model").Model
			codex.run(t, p.withSteps(t), script{}).wantModel(t, "main", want)
		})
	}
}

func TestWhatOverridesCodexsModel(t *testing.T) {
	const other = "gpt-6.1-terra"
	settings := codex.plan(t, codexSessions(t, habit{model: "gpt-5.5"})).withSteps(t)
	line := `model = "` + other + `"`
	for name, s := range map[string]script{
		"project": {Files: map[string]string{".codex/config.toml": line}},
		"profile": {Files: map[string]string{"~/.codex/work.config.toml": line}, Args: []string{"--profile", "work"}},
		"flag":    {Args: []string{"--model", other}},
	} {
		t.Run(name, func(t *testing.T) { codex.run(t, settings, s).wantModel(t, "main", other) })
	}
}

func TestCodexCompacts(t *testing.T) {
	folder := codexSessions(t, habit{model: newestSol, requests: 900, growth: 400})
	for _, size := range []int{50_000, 100_000, 150_000, 200_000, 244_800} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			p := codex.plan(t, folder, "--compact-at", fmt.Sprint(size))
			codex.wantCompactionAt(t, p.withSteps(t), p.find(t, p.Steps, "compact_earlier").Window)
		})
	}
	t.Run("as on the older model", func(t *testing.T) {
		h := habit{model: "gpt-5.5", requests: 300, growth: 1000, compactsAt: 244_800}
		p := codex.plan(t, codexSessions(t, h), "--compact-at", "500000")
		codex.wantCompactionAt(t, p.withSteps(t), p.find(t, p.Steps, "newer_model").Window)
	})
}

func TestCodexCapsOutput(t *testing.T) {
	p := codex.plan(t, codexSessions(t, habit{model: newestSol, output: prose(35_000)}))
	limit := 4 * p.find(t, p.Steps, "output_cap").OutputCap
	for name, mode := range map[string]struct {
		client
		want int
	}{
		"in a script": {codex, limit * 12 / 10},
		"directly":    {directCodex(), limit + 200},
	} {
		t.Run(name, func(t *testing.T) {
			p.client = mode.client
			w := mode.run(t, p.withSteps(t), script{
				Files: map[string]string{"under": prose(limit - 500), "over": "HEAD" + prose(35_000) + "TAIL"},
				Steps: []step{mode.shell("cat under"), mode.shell("cat over")},
			})
			if !strings.Contains(w.results[0], prose(limit-500)) {
				t.Errorf("output under the cap has become %d bytes", len(w.results[0]))
			}
			if !strings.Contains(w.results[1], "HEAD") || !strings.Contains(w.results[1], "TAIL") {
				t.Error("the head or the tail is missing")
			}
			wantAbout(t, "what is left", len(w.results[1]), mode.want)
		})
	}
}

func TestCodexSubagentModel(t *testing.T) {
	p := codex.plan(t, codexSessions(t, habit{model: newestSol, subagents: true}))
	option := p.find(t, p.Options, "subagent_model")
	steps := []step{
		{Tool: "spawn_agent", Namespace: "collaboration", Input: object{"task_name": "look", "message": "RIG-SUBAGENT Look around.", "fork_turns": "none"}},
		{Tool: "wait_agent", Namespace: "collaboration", Input: object{"timeout_ms": 10_000}},
	}
	for name, settings := range map[string]string{
		"above the tables": codex.settings,
		"in its table":     codex.settings + "[agents]\nmax_threads = 4\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := codex.run(t, p.withOption(t, settings, option), script{Steps: steps})
			w.wantModel(t, "main", newestSol)
			w.wantModel(t, "subagent", option.Model)
		})
	}
}
