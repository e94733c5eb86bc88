//go:build rig

package rig_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// openCode is one of the client's two generations, with the arguments of a session.
type openCode struct {
	client
	args []string
}

func newOpenCode(pkg, version, shell string, args ...string) openCode {
	return openCode{client{
		name: "opencode", agent: "opencode", pkg: pkg, version: version, executable: pkg + "/bin/opencode",
		transcripts: ".local/share/opencode", settingsFile: ".config/opencode/opencode.json",
		shell: func(command string) step { return step{Tool: shell, Input: object{"command": command}} },
	}, args}
}

func openCodes() []openCode {
	first := newOpenCode("opencode-linux-x64", "1.19.5", "bash", "run", "Go.")
	second := newOpenCode("@opencode/cli-linux-x64", "2.2.5", "shell", "run", "--standalone", "Go.")
	second.summaries = []object{{
		"text":          "## Objective\n- Look around.\n\n## Work State\n### Completed\n- Ran commands.\n\n## Next Move\n1. Go on.\n",
		"prompt_tokens": 105_000,
	}}
	return []openCode{first, second}
}

// play runs a script on the settings of a home, and adds its database to that under a new name.
// The rig has the mock's address in opencode.json, so the settings go into the stronger file.
func (c openCode) play(t *testing.T, home string, s object) wire {
	t.Helper()
	s["files"] = object{"~/" + c.settingsFile + "c": read(t, home, c.settingsFile)}
	w := c.startAgent(t, s)
	folder := filepath.Join(home, c.transcripts)
	write(t, folder, "empty", "")
	name := fmt.Sprint("opencode-", len(filesIn(t, folder)))
	for path, text := range filesIn(t, filepath.Join(w.out, "home", c.transcripts)) {
		if path == "opencode.db" || path == "opencode.db-wal" {
			write(t, folder, strings.Replace(path, "opencode", name, 1), text)
		}
	}
	return w
}

func TestOpenCodeCompactsWhereThePlanSays(t *testing.T) {
	for _, c := range openCodes() {
		for model, limits := range map[string]string{
			"anthropic/claude-sonnet-5-5": `{"input": 120000, "context": 1000000, "output": 128000}`,
			"openai/gpt-6.1-terra":        `{"input": 120000, "context": 1050000, "output": 128000}`,
		} {
			t.Run(c.version+"/"+model, func(t *testing.T) {
				home := t.TempDir()
				write(t, home, c.settingsFile, `{"model": "`+model+`"}`)
				compactsAsPlanned(t, c.client, home, c.args, c.play, limits)
			})
		}
	}
}

func TestOpenCodeTakesTheNewerModel(t *testing.T) {
	for _, c := range openCodes() {
		t.Run(c.version, func(t *testing.T) {
			const old, newest = "gpt-5.6-luna", "gpt-6-luna"
			home := t.TempDir()
			run := func() wire {
				return c.play(t, home, object{"runs": [][]string{c.args}, "steps": repeated(3, c.shell("echo ok"))})
			}
			for _, model := range []string{newest, old, old} {
				write(t, home, c.settingsFile, `{"model": "openai/`+model+`"}`)
				run().wantModel(t, "main", model)
			}
			outputAt(t, home, "apply", "--yes")
			run().wantModel(t, "main", newest)
			if saved := decode[advice](t, outputAt(t, home, "verify", "--json")).Net; saved <= 0 {
				t.Errorf("it has saved $%f", saved)
			}
		})
	}
}

func TestOpenCodeTakesTheModelOfItsMainAgent(t *testing.T) {
	const old, newest = `{"model": "openai/gpt-5.6-luna"}`, `{"model": "openai/gpt-6-luna"}`
	for _, c := range openCodes() {
		for name, settings := range map[string]string{
			"mode":          `{"mode": {"build": ` + old + `}}`,
			"default_agent": `{"default_agent": "coder", "agent": {"coder": ` + old + `}}`,
		} {
			t.Run(c.version+"/"+name, func(t *testing.T) {
				home := t.TempDir()
				run := func() wire {
					return c.play(t, home, object{"runs": [][]string{c.args}, "steps": repeated(3, c.shell("echo ok"))})
				}
				for _, text := range []string{newest, settings, settings} {
					write(t, home, c.settingsFile, text)
					run()
				}
				outputAt(t, home, "apply", "--yes")
				run().wantModel(t, "main", "gpt-6-luna")
			})
		}
	}
}

// The list that is built in lacks the latest models, which the client learns of online.
func TestOpenCodesLimitsAreThoseOfItsList(t *testing.T) {
	c := openCodes()[0]
	w := c.startAgent(t, object{"runs": []object{{"shell": "$CLIENT models --verbose > list"}}})
	windows, found := windowsOf(t, c.client), 0
	for _, entry := range regexp.MustCompile(`(?ms)^(?:anthropic|openai)/(\S+)\n(\{.*?^\})`).FindAllStringSubmatch(read(t, w.out, "project", "list"), -1) {
		ours := windows[entry[1]]
		if ours == nil {
			continue
		}
		found++
		its := decode[struct {
			Limit struct{ Context, Input, Output int }
		}](t, entry[2]).Limit
		if ours.Limit.Default != cmp.Or(its.Input, its.Context) || ours.Beside[0].Default != its.Context || ours.Beside[1].Default != its.Output {
			t.Errorf("%s has %+v", entry[1], its)
		}
	}
	if latest := 6; found != len(windows)-latest {
		t.Errorf("it lists %d of %d models", found, len(windows))
	}
}
