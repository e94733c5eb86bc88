//go:build rig

package rig_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// repeat runs a session once, and gives the user a copy of it for each of twenty days.
func (u *user) repeat(t *testing.T, s script) wire {
	t.Helper()
	w := u.client.start(t, "", s, u.out)
	for path, text := range filesIn(t, filepath.Join(w.out, "home", u.client.transcripts)) {
		for day := range loopSessions {
			age := time.Duration(day+1) * 24 * time.Hour
			write(t, filepath.Join(u.home, u.client.transcripts), renumbered(path, day), aged(renumbered(text, day), age))
		}
	}
	return w
}

func skillFile(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nMARK-SKILL-" + name
}

// equipped is a session of somebody who has skills and servers, and uses one of each.
func equipped() script {
	server := object{"command": "{{PYTHON}}", "args": []string{"{{RIG}}/mcp_server.py", "5"}}
	return script{
		Files: map[string]string{
			".git/HEAD": "ref: refs/heads/main\n", ".git/objects/none": "", ".git/refs/none": "",
			"~/.claude/skills/idle/SKILL.md": skillFile("idle", prose(300)[:60]),
			"~/.claude/skills/busy/SKILL.md": skillFile("busy", "Is used."),
			".claude/skills/local/SKILL.md":  skillFile("local", "Belongs to the project."),
		},
		Servers: object{"wiki": server, "old wiki": server, "kept": server},
		Args:    []string{"--allowedTools", "mcp__kept,Skill"},
		Steps:   []step{{Tool: "Skill", Input: object{"skill": "busy"}}, {Tool: "mcp__kept__dump", Input: object{}}, claude.shell("echo ok")},
	}
}

func TestEachTrimDoesWhatThePlanSays(t *testing.T) {
	with := func(change func(*script)) script {
		s := equipped()
		change(&s)
		return s
	}
	const workflow = "export const meta = {name: 'none', description: 'Nothing.'}"
	gone := []string{"- idle:", "- local:", "- dataviz:", "mcp__wiki__", "## wiki", "mcp__old_wiki__", "## old wiki", `"name": "ScheduleWakeup"`}
	kept := []string{"- busy:", "mcp__kept__dump", "## kept", `"name": "Skill"`, `"name": "Read"`, `"name": "Edit"`, `"name": "Bash"`}
	for name, test := range map[string]struct {
		client client
		script script
		// option is empty for the step.
		option     string
		gone, kept []string
	}{
		"Claude Code": {
			client: claude, script: equipped(),
			gone: append(gone, `"name": "Workflow"`, `"name": "Agent"`), kept: append(kept, `"name": "ToolSearch"`),
		},
		"beside Workflow": {
			client: claude, gone: gone, kept: append(kept, `"name": "Workflow"`, "- workflow-authoring:"),
			script: with(func(s *script) { s.Steps = append(s.Steps, step{Tool: "Workflow", Input: object{"script": workflow}}) }),
		},
		"in auto mode": {
			client: claude, gone: gone[2:3],
			script: script{Args: []string{"--permission-mode", "auto"}, Steps: repeated(3, claude.shell("echo ok"))},
		},
		"without tool search": {
			client: claude, gone: append(gone, `"name": "WebFetch"`, `"name": "CronCreate"`), kept: kept,
			script: with(func(s *script) { s.Env = map[string]string{"ENABLE_TOOL_SEARCH": "false"} }),
		},
		"a list of skills that is over its budget": {
			client: claude, gone: []string{"- many7", "- many99"}, kept: kept,
			script: with(func(s *script) {
				for i := range 150 {
					name := fmt.Sprint("many", i)
					s.Files["~/.claude/skills/"+name+"/SKILL.md"] = skillFile(name, strings.Repeat("Does a thing well. ", 20))
				}
			}),
		},
		"in the terminal UI": {
			client: claude, gone: gone[2:3], kept: []string{`"name": "AskUserQuestion"`},
			script: script{Keys: [][2]any{{10, "Go."}, {2, "\r"}, {8, ""}}, Steps: repeated(3, claude.shell("echo ok"))},
		},
		"memory": {client: claude, script: equipped(), option: "no_memory", gone: []string{"# Memory"}},
		"git":    {client: claude, script: equipped(), option: "no_git_instructions", gone: []string{"# Git", "gitStatus"}},
		"Codex": {
			client: codex, script: script{Steps: repeated(3, codex.shell("echo ok"))},
			gone: []string{`"name": "spawn_agent"`, "<multi_agent_role>", "<skills_instructions>"}, kept: []string{`"name": "exec"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := test.client
			u := newUser(t, c)
			before := u.repeat(t, test.script)
			p := c.plan(t, filepath.Join(u.home, c.transcripts))
			p.client.settings = map[string]string{claude.name: "{}"}[c.name]
			settings, promised := p.withSteps(t), p.find(t, p.Steps, "trim_prefix").Net
			start := func() wire { return c.start(t, settings, test.script, filepath.Join(t.TempDir(), "out")) }
			if test.option != "" {
				before = start()
				option := p.find(t, p.Options, test.option)
				settings, promised = p.withOption(t, settings, option), option.Net
			}
			after := start()
			wantChange(t, before, after, test.gone, test.kept)

			bill := func(w wire) float64 { return billOf(t, filepath.Join(w.out, "home", c.transcripts)) }
			saved := loopSessions * (bill(before) - bill(after))
			t.Logf("$%.4f was promised and $%.4f saved", promised, saved)
			if saved < 0.9*promised || saved > 1.2*promised {
				t.Errorf("that is %.2f times the promise:\n%s", saved/promised, p.text)
			}
		})
	}
}

// wantChange checks that some texts have left the first request, and that others are still there.
func wantChange(t *testing.T, before, after wire, gone, kept []string) {
	t.Helper()
	old, now := string(before.of(t, "main")[0].Body), string(after.of(t, "main")[0].Body)
	for _, text := range slices.Concat(gone, kept) {
		if was, is := strings.Contains(old, text), strings.Contains(now, text); !was || is != slices.Contains(kept, text) {
			t.Errorf("%s was in the prompt: %v, and is: %v", text, was, is)
		}
	}
}

func TestAHiddenSkillCanStillBeTyped(t *testing.T) {
	for _, test := range []struct {
		client       client
		folder, call string
	}{{claude, "~/.claude", "/idle"}, {codex, "~/.codex", "$idle"}} {
		t.Run(test.client.name, func(t *testing.T) {
			c := test.client
			s := script{Files: map[string]string{test.folder + "/skills/idle/SKILL.md": skillFile("idle", "Is never used.")}}
			u := newUser(t, c)
			before := u.repeat(t, s)
			settings := c.plan(t, filepath.Join(u.home, c.transcripts)).withSteps(t)
			s.Prompt = test.call
			after := c.start(t, settings, s, filepath.Join(t.TempDir(), "out"))
			wantChange(t, before, after, []string{"- idle:"}, nil)
			if !strings.Contains(string(after.of(t, "main")[0].Body), "MARK-SKILL-idle") {
				t.Error("the skill was not loaded")
			}
		})
	}
}

func TestAnUnusedPluginGoesAndOneWithAHookStays(t *testing.T) {
	s := script{Before: [][]string{{"plugin", "marketplace", "add", "{{OUT}}/home/shop"}}, Files: map[string]string{
		"~/shop/.claude-plugin/marketplace.json": `{"name": "shop", "owner": {"name": "shop"},
			"plugins": [{"name": "idle", "source": "./idle"}, {"name": "hooked", "source": "./hooked"}]}`,
		"~/shop/hooked/hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
	}}
	for _, name := range []string{"idle", "hooked"} {
		s.Files["~/shop/"+name+"/.claude-plugin/plugin.json"] = `{"name": "` + name + `", "version": "1.0.0"}`
		s.Files["~/shop/"+name+"/skills/one/SKILL.md"] = skillFile("one", "Is never used.")
		s.Before = append(s.Before, []string{"plugin", "install", name + "@shop"})
	}
	u := newUser(t, claude)
	before := u.repeat(t, s)

	// The user's home and the next run both get what the client has installed.
	s.Before = nil
	write(t, u.home, claude.settingsFile, read(t, u.out, "home", claude.settingsFile))
	for path, text := range filesIn(t, filepath.Join(u.out, "home", ".claude", "plugins")) {
		write(t, u.home, ".claude/plugins/"+path, text)
		s.Files["~/.claude/plugins/"+path] = text
	}
	outputAt(t, u.home, "apply", "--yes")
	wantChange(t, before, u.work(t, s, 0), []string{"- idle:one"}, []string{"- hooked:one"})
}
