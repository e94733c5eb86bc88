//go:build rig

package rig_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// overridden is a user's files and variables. A file's name is as in script.Files.
type overridden struct {
	settings string
	files    map[string]string
	env      map[string]string
}

// applied runs apply for a user with some sessions in one project, and returns what the client is then given.
func (c client) applied(t *testing.T, sessions string, user overridden, flags ...string) (settings string, s script, printed string) {
	t.Helper()
	home, project := t.TempDir(), t.TempDir()
	transcripts, _ := filepath.Glob(filepath.Join(sessions, "*.jsonl"))
	for _, path := range transcripts {
		write(t, home, filepath.Join(c.transcripts, filepath.Base(path)), strings.ReplaceAll(read(t, path), `"/shop"`, `"`+project+`"`))
	}
	trust := ""
	if c.name == codex.name {
		trust = "\n[projects.'" + project + "']\ntrust_level = 'trusted'\n"
	}
	write(t, home, c.settingsFile, user.settings+trust)
	for name, text := range user.files {
		write(t, project, name, text)
	}
	command := exec.CommandContext(t.Context(), program, append([]string{"apply", "--yes", "--compact-at", "150000"}, flags...)...)
	command.Env = []string{"HOME=" + home, "SESSION_REPLAY_ROOT=" + home}
	for name, value := range user.env {
		command.Env = append(command.Env, name+"="+value)
	}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s = script{Files: map[string]string{}, Env: user.env}
	for name := range user.files {
		s.Files[name] = read(t, project, name)
	}
	return strings.Replace(read(t, home, c.settingsFile), trust, "", 1), s, strings.Join(strings.Fields(string(out)), " ")
}

// compactsAt reports whether the client compacts at some size, to within the tolerance.
func (c client) compactsAt(t *testing.T, settings string, s script, size int) (wire, bool) {
	t.Helper()
	const added = 500 // The client also counts the response and its result.
	below, above := c.shell("echo below"), c.shell("echo above")
	below.PromptTokens = size - tolerance
	above.PromptTokens = size + tolerance - added
	s.Steps = []step{below, above}
	w := c.run(t, settings, s)
	var kinds []string
	for _, r := range w.requests {
		if r.Kind == "main" || r.Kind == "compaction" {
			kinds = append(kinds, r.Kind)
		}
	}
	return w, strings.Join(kinds, " ") == "main main main main compaction main"
}

// With each key in place that could override a step, the client does what apply promised. Where
// it does not, apply has said that the step is not counted.
func TestApplyAgainstClaudesOverrides(t *testing.T) {
	const local, shared = ".claude/settings.local.json", ".claude/settings.json"
	const old = `"claude-opus-4-8"`
	with := func(lines string) string { return pasteJSON(t, claude.settings, lines) }
	sessions := claudeSessions(t, habit{model: "claude-opus-4-8", requests: 400, growth: 1000, pause: 20 * time.Minute})
	for name, c := range map[string]struct {
		overridden
		// fails is what cannot be applied: model, window or lifetime.
		fails string
	}{
		"nothing": {overridden: overridden{settings: claude.settings}},
		"variables in the user's file": {overridden: overridden{settings: with(`"model": "sonnet", "env": {"ANTHROPIC_MODEL": ` + old +
			`, "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "900000", "CLAUDE_CODE_PROMPT_CACHE_TTL": "5m"}`)}},
		"an alias that is redirected": {overridden: overridden{settings: with(`"model": "opus", "env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": ` + old + `}`)}},
		"each model's own window": {overridden: overridden{settings: with(`"modelSettings": {"claude-opus-4-8": {"autoCompactWindow": 900000},
			"claude-opus-5-6": {"autoCompactWindow": "auto"}}`)}},
		"a percentage": {overridden: overridden{settings: claude.settings, env: map[string]string{"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "60"}}},
		"the local file": {overridden: overridden{settings: claude.settings, files: map[string]string{
			local:  `{"model": ` + old + `, "autoCompactWindow": 900000, "promptCacheTtl": "5m"}`,
			shared: `{"model": "haiku"}`,
		}}},
		"a shared model":    {overridden{settings: claude.settings, files: map[string]string{shared: `{"model": ` + old + `}`}}, "model"},
		"a shared window":   {overridden{settings: claude.settings, files: map[string]string{shared: `{"autoCompactWindow": 900000}`}}, "window"},
		"the shell's model": {overridden{settings: claude.settings, env: map[string]string{"ANTHROPIC_MODEL": "claude-opus-4-8"}}, "model"},
		"a forced lifetime": {overridden{settings: with(`"env": {"FORCE_PROMPT_CACHING_5M": "1"}`)}, "lifetime"},
		"no compaction":     {overridden{settings: with(`"autoCompactEnabled": false`)}, "window"},
	} {
		t.Run(name, func(t *testing.T) {
			settings, s, printed := claude.applied(t, sessions, c.overridden)
			w, compacts := claude.compactsAt(t, settings, s, 150_000)
			first := string(w.of(t, "main")[0].Body)
			promised, _, _ := strings.Cut(printed, "Together")
			for what, holds := range map[string][2]bool{
				"model":    {strings.Contains(promised, "Use "+newestOpus), decode[struct{ Model string }](t, first).Model == newestOpus},
				"window":   {strings.Contains(promised, "Compact at 150,000"), compacts},
				"lifetime": {strings.Contains(promised, "an hour"), strings.Contains(first, `"ttl": "1h"`)},
			} {
				if want := what != c.fails; holds != [2]bool{want, want} {
					t.Errorf("the %s is promised and in force: %v\n%s", what, holds, printed)
				}
			}
			if strings.Contains(printed, "Not counted") != (c.fails != "") {
				t.Errorf("what is held back: %s", printed)
			}
		})
	}
}

func TestApplyAgainstCodexsProjectFile(t *testing.T) {
	sessions := codexSessions(t, habit{model: "gpt-5.6-sol", requests: 400, growth: 550})
	for shared, want := range map[string]string{"": "gpt-6.2-sol", `model = "gpt-5.6-sol"`: "gpt-5.6-sol"} {
		user := overridden{settings: strings.Replace(codex.settings, newestSol, "gpt-5.6-sol", 1), files: map[string]string{".codex/config.toml": shared}}
		settings, s, printed := codex.applied(t, sessions, user)
		w, compacts := codex.compactsAt(t, settings, s, 150_000)
		w.wantModel(t, "main", want)
		if !compacts || strings.Contains(printed, "Not counted") != (shared != "") {
			t.Errorf("it compacts: %v\n%s", compacts, printed)
		}
	}
}
