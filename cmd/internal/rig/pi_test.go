//go:build rig

package rig_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// pi needs Node 22 or later, from the folder SESSION_REPLAY_NODE.
var pi = client{
	name: "pi", agent: "pi",
	pkg: "@earendil-works/pi-coding-agent", version: "1.11.0", executable: "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
	transcripts: ".pi/agent/sessions", settingsFile: ".pi/agent/settings.json",
	shell: func(command string) step { return step{Tool: "bash", Input: object{"command": command}} },
}

// runPi runs one short session.
func runPi(t *testing.T, home string) wire {
	t.Helper()
	return playPi(t, home, object{"runs": [][]string{{"-p", "Go."}}, "steps": repeated(3, pi.shell("echo ok"))})
}

// playPi runs a script on the files of a home, and adds its transcripts to that.
func playPi(t *testing.T, home string, s object) wire {
	t.Helper()
	files := map[string]string{}
	for name, text := range filesIn(t, filepath.Join(home, ".pi/agent")) {
		if !strings.HasPrefix(name, "sessions") {
			files["~/.pi/agent/"+name] = text
		}
	}
	s["files"] = files
	w := pi.startAgent(t, s)
	for path, text := range filesIn(t, filepath.Join(w.out, "home", pi.transcripts)) {
		write(t, filepath.Join(home, pi.transcripts), path, text)
	}
	return w
}

// piOn returns settings that pin a model.
func piOn(provider, model string) string {
	return `{"defaultProvider":"` + provider + `","defaultModel":"` + model + `"}`
}

func TestPiLeavesTheLineOfAModelThatItDoesNotKnow(t *testing.T) {
	home := t.TempDir()
	write(t, home, pi.settingsFile, piOn("anthropic", "claude-sonnet-9"))
	if model := decode[struct{ Model string }](t, string(runPi(t, home).of(t, "main")[0].Body)).Model; strings.Contains(model, "sonnet") {
		t.Errorf("it has started on %s", model)
	}
}

func TestPiTakesTheNewerModel(t *testing.T) {
	for _, c := range []struct{ provider, old, newest string }{
		{"anthropic", "claude-sonnet-4-6", "claude-sonnet-5-6"},
		{"openai", "gpt-5.6-sol", "gpt-6.2-sol"},
	} {
		home := t.TempDir()
		write(t, home, pi.settingsFile, piOn(c.provider, c.newest))
		runPi(t, home)
		write(t, home, pi.settingsFile, piOn(c.provider, c.old))
		runPi(t, home)
		runPi(t, home).wantModel(t, "main", c.old)
		outputAt(t, home, "apply", "--yes")
		runPi(t, home).wantModel(t, "main", c.newest)
		if saved := decode[advice](t, outputAt(t, home, "verify", "--json")).Net; saved <= 0 {
			t.Errorf("%s has saved $%f", c.newest, saved)
		}
		outputAt(t, home, "apply", "--undo", "--yes")
		if got := read(t, home, pi.settingsFile); got != piOn(c.provider, c.old) {
			t.Errorf("after --undo: %s", got)
		}
	}
}

func TestPiIsToldTheProviderToo(t *testing.T) {
	home := t.TempDir()
	for _, model := range []string{"claude-sonnet-5-6", "claude-sonnet-4-6", "claude-sonnet-4-6"} {
		write(t, home, pi.settingsFile, piOn("anthropic", model))
		runPi(t, home)
	}
	write(t, home, pi.settingsFile, `{}`)
	outputAt(t, home, "apply", "--yes")
	runPi(t, home).wantModel(t, "main", "claude-sonnet-5-6")
}

func TestPisEnabledModelsBeatItsDefault(t *testing.T) {
	const settings = `{"defaultProvider":"anthropic","defaultModel":"claude-sonnet-5-6","enabledModels":["anthropic/claude-sonnet-4-6"]}`
	home := t.TempDir()
	write(t, home, pi.settingsFile, settings)
	runPi(t, home).wantModel(t, "main", "claude-sonnet-4-6")
}

func TestPisInstructionsAreSentAndNamed(t *testing.T) {
	home := t.TempDir()
	write(t, home, ".pi/agent/CLAUDE.md", "Keep to the zebra rule.\n")
	if body := runPi(t, home).of(t, "main")[0].Body; !strings.Contains(string(body), "zebra rule") {
		t.Error("CLAUDE.md was not sent")
	}
	if items := outputAt(t, home, "top", "--kind", "instructions", "--csv"); !strings.Contains(items, "CLAUDE.md") {
		t.Errorf("the instructions are %s", items)
	}
	write(t, home, ".pi/agent/AGENTS.md", "Keep to the okapi rule.\n")
	if body := string(runPi(t, home).of(t, "main")[0].Body); !strings.Contains(body, "okapi rule") || strings.Contains(body, "zebra rule") {
		t.Error("AGENTS.md does not take the place of CLAUDE.md")
	}
}

func TestPiCompactsWhereThePlanSays(t *testing.T) {
	for name, c := range map[string]struct{ settings, reserve string }{
		"Anthropic":            {piOn("anthropic", "claude-sonnet-5-6"), "900000"},
		"OpenAI":               {piOn("openai", "gpt-6.2-sol"), "172000"},
		"a reserve of its own": {pasteJSON(t, piOn("anthropic", "claude-sonnet-5-6"), `"compaction": {"reserveTokens": 50000}`), "900000"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			write(t, home, pi.settingsFile, c.settings)
			compactsAsPlanned(t, pi, home, []string{"-p", "Go."}, playPi, `"reserveTokens": `+c.reserve)
		})
	}
}

func TestPisWindowsAreThoseOfItsList(t *testing.T) {
	w := pi.startAgent(t, object{"runs": [][]string{{"--list-models"}}})
	list := read(t, w.out, "client.log")
	for id, window := range windowsOf(t, pi) {
		size := strings.Replace(fmt.Sprint(window.Limit.Default/1000, "K"), "1000K", "1M", 1)
		if !regexp.MustCompile(`(?m)^(anthropic|openai) +` + regexp.QuoteMeta(id) + ` +` + size + ` `).MatchString(list) {
			t.Errorf("pi does not list %s with %s", id, size)
		}
	}
}
