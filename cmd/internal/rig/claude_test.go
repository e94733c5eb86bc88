//go:build rig

package rig_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var claude = client{
	name:         "claude",
	agent:        "claude-code",
	pkg:          "@anthropic-ai/claude-code",
	version:      "2.1.358",
	executable:   "@anthropic-ai/claude-code-linux-*/claude",
	transcripts:  ".claude/projects",
	settingsFile: ".claude/settings.json",
	settings: `{
		"model": "claude-opus-4-8",
		"env": {"SHOP": "open"},
		"permissions": {"defaultMode": "default", "allow": ["Bash"], "deny": ["Bash(touch:*)"]},
		"hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "echo ran >> {{PROJECT}}/` + hookLog + `"}]}]}
	}`,
	refusal: "has been denied",
	paste:   pasteJSON,
	shell:   func(command string) step { return step{Tool: "Bash", Input: object{"command": command}} },
}

const newestOpus = "claude-opus-5-6"

func claudeSubagent(kind string) step {
	return step{Tool: "Agent", Input: object{
		"description": "Look", "prompt": "RIG-SUBAGENT Look around.", "subagent_type": kind, "run_in_background": false,
	}}
}

func TestClaudeModel(t *testing.T) {
	for _, old := range []string{"claude-opus-4-8", "claude-sonnet-4-6", "claude-haiku-4-5", "claude-fable-5", "claude-mythos-5"} {
		t.Run(old, func(t *testing.T) {
			p := claude.plan(t, claudeSessions(t, habit{model: old, requests: 40}))
			want := p.find(t, p.Steps, "newer_model").Model
			claude.run(t, p.withSteps(t), script{}).wantModel(t, "main", want)
		})
	}
}

func TestWhatOverridesClaudesModel(t *testing.T) {
	const other = "claude-sonnet-4-6"
	settings := claude.plan(t, claudeSessions(t, habit{model: "claude-opus-4-8"})).withSteps(t)
	for name, s := range map[string]script{
		"project":     {Files: map[string]string{".claude/settings.json": `{"model": "` + other + `"}`}},
		"environment": {Env: map[string]string{"ANTHROPIC_MODEL": other}},
		"flag":        {Args: []string{"--model", other}},
	} {
		t.Run(name, func(t *testing.T) { claude.run(t, settings, s).wantModel(t, "main", other) })
	}
}

func TestClaudeCompacts(t *testing.T) {
	folder := claudeSessions(t, habit{model: "claude-opus-4-8", requests: 900, growth: 800})
	for _, size := range []int{67_000, 100_000, 150_000, 200_000, 300_000, 500_000} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			p := claude.plan(t, folder, "--compact-at", fmt.Sprint(size))
			claude.wantCompactionAt(t, p.withSteps(t), p.find(t, p.Steps, "compact_earlier").Window)
		})
	}
	for _, old := range []string{"claude-fable-5", "claude-sonnet-4-6", "claude-haiku-4-5"} {
		t.Run("after "+old, func(t *testing.T) {
			p := claude.plan(t, claudeSessions(t, habit{model: old, requests: 900, growth: 800}), "--compact-at", "300000")
			claude.wantCompactionAt(t, p.withSteps(t), p.find(t, p.Steps, "compact_earlier").Window)
		})
	}
	t.Run("as on the older model", func(t *testing.T) {
		h := habit{model: "claude-opus-4-1", requests: 200, growth: 1000, compactsAt: 167_000}
		p := claude.plan(t, claudeSessions(t, h), "--compact-at", "500000")
		claude.wantCompactionAt(t, p.withSteps(t), p.find(t, p.Steps, "newer_model").Window)
	})
}

func TestClaudeLifetime(t *testing.T) {
	for lever, h := range map[string]habit{
		"ttl_5m": {model: newestOpus, hourCache: true},
		"ttl_1h": {model: newestOpus, pause: 20 * time.Minute},
	} {
		for _, h.subagents = range []bool{true, false} {
			t.Run(fmt.Sprint(lever, " subagents ", h.subagents), func(t *testing.T) {
				p := claude.plan(t, claudeSessions(t, h))
				p.find(t, p.Steps, lever)
				if h.hourCache {
					p.client.settings = pasteJSON(t, claude.settings, `"promptCacheTtl": "1h", "subagentPromptCacheTtl": "1h"`)
				}
				w := claude.run(t, p.withSteps(t), script{Steps: []step{claudeSubagent("general-purpose")}})
				for kind, changes := range map[string]bool{"main": true, "subagent": h.subagents} {
					for _, r := range w.of(t, kind) {
						if got, want := strings.Contains(string(r.Body), `"ttl": "1h"`), h.hourCache != changes; got != want {
							t.Errorf("a %s request is cached for an hour: %v, want %v", kind, got, want)
						}
					}
				}
			})
		}
	}
}

func TestClaudeCapsOutput(t *testing.T) {
	folder := claudeSessions(t, habit{model: newestOpus, output: prose(25_000)})
	for _, tokens := range []int{1000, 4000} {
		t.Run(fmt.Sprint(tokens), func(t *testing.T) {
			p := claude.plan(t, folder, "--output-cap", fmt.Sprint(tokens))
			limit := 4 * p.find(t, p.Steps, "output_cap").OutputCap
			w := claude.run(t, p.withSteps(t), script{
				Files: map[string]string{"under": prose(limit - 100), "over": prose(limit + 100)},
				Steps: []step{claude.shell("cat under"), claude.shell("cat over")},
			})
			if !strings.Contains(w.results[0], prose(limit-100)) {
				t.Errorf("output under the cap has become %d bytes", len(w.results[0]))
			}
			wantAbout(t, "the preview", len(w.results[1]), 2200)
		})
	}
}

// wantAbout checks a size that the plan models, to within 10%.
func wantAbout(t *testing.T, what string, got, want int) {
	t.Helper()
	if got < want*9/10 || got > want*11/10 {
		t.Errorf("%s has %d bytes, want about %d", what, got, want)
	}
}

func TestClaudeRunsTheHook(t *testing.T) {
	p := claude.plan(t, claudeSessions(t, habit{model: newestOpus, output: noisyLog()}))
	p.find(t, p.Steps, "compress")
	s := script{
		Files: map[string]string{"log": noisyLog(), "Makefile": printsLog},
		Steps: []step{claude.shell("make"), claude.shell("SESSION_REPLAY_RAW=1 make")},
	}
	w := claude.run(t, p.withSteps(t), s)
	lossless := w.results
	wantLossless(t, lossless[0])
	if strings.Contains(string(w.requests[len(w.requests)-1].Body), "bytesBefore") {
		t.Error("the model was sent the hook's counts")
	}
	recorded := decode[struct {
		Hook struct {
			Before int `json:"bytes_before"`
			After  int `json:"bytes_after"`
		}
	}](t, output(t, filepath.Join(w.out, "home", ".claude", "projects"), "--summary-json", "-")).Hook
	if recorded.Before != len(noisyLog()) || recorded.After != len(lossless[0]) {
		t.Errorf("a replay finds %+v, want %d and %d bytes", recorded, len(noisyLog()), len(lossless[0]))
	}

	// The option takes the place of the step.
	cut := claude.run(t, p.withOption(t, claude.settings, p.find(t, p.Options, "compress")), s).results
	if len(cut[0]) >= len(lossless[0]) || !strings.Contains(cut[0], "SESSION_REPLAY_RAW=1") {
		t.Errorf("want a cut, and the way round it:\n%s", cut[0])
	}
	for _, raw := range []string{lossless[1], cut[1]} {
		if !strings.Contains(raw, noisyLog()) {
			t.Errorf("raw output has become:\n%s", raw)
		}
	}
}

// wantLossless checks what the hook without --cut has left of noisyLog.
func wantLossless(t *testing.T, result string) {
	t.Helper()
	if got := strings.Count(result, repeatedLine); got != 1 {
		t.Errorf("the repeated line is there %d times, want once", got)
	}
	for i := range 100 {
		if !strings.Contains(result, strings.TrimPrefix(testName(i), "Test")) {
			t.Fatalf("%s is missing:\n%s", testName(i), result)
		}
	}
}

func TestClaudeSubagentModel(t *testing.T) {
	for _, model := range []string{"claude-fable-5-2", newestOpus, "claude-sonnet-5-6"} {
		t.Run(model, func(t *testing.T) {
			p := claude.plan(t, claudeSessions(t, habit{model: model, subagents: true}))
			option := p.find(t, p.Options, "subagent_model")
			settings := pasteJSON(t, claude.settings, `"model": "`+model+`"`)
			steps := []step{claude.shell("printenv SHOP"), claudeSubagent("general-purpose"), claudeSubagent("Explore"), claudeSubagent("Plan")}
			w := claude.run(t, p.withOption(t, settings, option), script{Steps: steps})
			w.wantModel(t, "main", model)
			w.wantModel(t, "subagent", option.Model)
			if !strings.Contains(w.results[0], "open") {
				t.Errorf("the user's variable is %q", w.results[0])
			}
		})
	}
}
