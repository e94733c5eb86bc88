//go:build rig

package rig_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

const (
	repository = "../../.."
	pluginID   = "session-replay@session-replay"
	skillName  = "session-replay:why-expensive"
	// missingProgram is part of what the user is told, without its blanks.
	missingProgram = "couldnotberun"
)

func forBothClients(t *testing.T, test func(*testing.T, client)) {
	t.Helper()
	for _, c := range []client{claude, codex} {
		t.Run(c.name, func(t *testing.T) { test(t, c) })
	}
}

// withPlugin installs the plugin from this repository, as the manual says. The program is not on the PATH.
func (c client) withPlugin(t *testing.T, s script) script {
	t.Helper()
	clone, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	verb := map[string]string{claude.name: "install", codex.name: "add"}[c.name]
	s.Before = [][]string{{"plugin", "marketplace", "add", clone}, {"plugin", verb, pluginID}}
	s.TrustHooks = c.name == codex.name
	return s
}

// withProgram puts the program on the PATH, also in a login shell.
func withProgram(s script) script {
	path := filepath.Dir(program) + ":/usr/bin:/bin"
	s.Env = map[string]string{"PATH": path}
	s.Files = map[string]string{"~/.bash_profile": "PATH=" + shellquote.Join(path)}
	return s
}

func (c client) startOnce(t *testing.T, settings string, s script) wire {
	t.Helper()
	return c.start(t, settings, s, filepath.Join(t.TempDir(), "out"))
}

// wantKept waits until the run's store has each of its requests. It looks from a home without transcripts.
func (w wire) wantKept(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	if err := os.Symlink(filepath.Join(w.out, "home", ".local"), filepath.Join(home, ".local")); err != nil {
		t.Fatal(err)
	}
	type survey struct {
		Only struct{ Requests int } `json:"store_only"`
	}
	kept, want := 0, len(w.of(t, "main"))
	for deadline := time.Now().Add(time.Minute); kept != want; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the store has %d of %d requests", kept, want)
		}
		kept = decode[survey](t, outputAt(t, home, "store", "--json")).Only.Requests
	}
}

var randomID = regexp.MustCompile(`[0-9a-f-]{32,}`)

// promptLines returns the lines of all the texts in the first request, as they are for any user.
func (w wire) promptLines(t *testing.T) (lines []string) {
	t.Helper()
	var add func(value any)
	add = func(value any) {
		switch value := value.(type) {
		case string:
			text := strings.ReplaceAll(value, filepath.Join(w.out, "home"), "/home/user")
			lines = slices.AppendSeq(lines, strings.SplitSeq(randomID.ReplaceAllString(text, ""), "\n"))
		case []any:
			for _, entry := range value {
				add(entry)
			}
		case object:
			for _, member := range value {
				add(member)
			}
		}
	}
	body := decode[object](t, string(w.of(t, "main")[0].Body))
	add([]any{body["system"], body["instructions"], body["tools"], body["messages"], body["input"]})
	return lines
}

// addedLines returns those of the start-up prompt that a second script has and a plain one lacks.
func (c client) addedLines(t *testing.T, settings string, s script) string {
	t.Helper()
	u := newUser(t, c)
	write(t, u.home, c.settingsFile, settings)
	before := u.work(t, script{}, 0).promptLines(t)
	w := u.work(t, s, 0)
	if s.Env != nil {
		w.wantKept(t)
	}
	return strings.Join(slices.DeleteFunc(w.promptLines(t), func(line string) bool { return slices.Contains(before, line) }), "\n")
}

func TestThePluginAddsLittleToThePrompt(t *testing.T) {
	// Claude's newer models bill 1.64 tokens for one of cl100k, so this many are under 100.
	const limit = 60
	// codexsOwn is what Codex tells its older models about plugins, once, if there is any.
	codexsOwn := regexp.MustCompile(`(?s)<plugins_instructions>.*</plugins_instructions>`)
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	encoding, err := tiktoken.GetEncoding("cl100k_base")
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		client     client
		settings   string
		isOldModel bool
	}{"claude": {client: claude}, "codex": {client: codex}, "codex on gpt-5.5": {codex, `model = "gpt-5.5"`, true}} {
		t.Run(name, func(t *testing.T) {
			c := test.client
			added := c.addedLines(t, test.settings, c.withPlugin(t, withProgram(script{})))
			if test.isOldModel {
				t.Logf("Codex's own words have %d tokens", len(encoding.EncodeOrdinary(codexsOwn.FindString(added))))
				added = codexsOwn.ReplaceAllString(added, "")
			}
			tokens := len(encoding.EncodeOrdinary(added))
			t.Logf("%d tokens: %s", tokens, added)
			if tokens > limit || !strings.Contains(added, skillName) {
				t.Errorf("want the skill, in at most %d tokens", limit)
			}
		})
	}
}

func TestThePluginIsCopiedAloneAndKeepsHistory(t *testing.T) {
	forBothClients(t, func(t *testing.T, c client) {
		w := c.run(t, c.settings, c.withPlugin(t, withProgram(script{})))
		w.wantKept(t)
		copies, _ := filepath.Glob(filepath.Join(w.out, "home", filepath.Dir(c.settingsFile), "plugins/cache/*/*/*"))
		if len(copies) != 1 || !maps.Equal(filesIn(t, copies[0]), filesIn(t, filepath.Join(repository, ".plugin"))) {
			t.Errorf("want a copy of the plugin's folder and nothing else in %q", copies)
		}
		if said := outputAt(t, filepath.Join(w.out, "home"), "apply", "--only", "history", "--yes"); !strings.Contains(said, "has our plugin") ||
			!strings.Contains(said, "nothing for apply to change") {
			t.Errorf("apply has not seen the plugin: %s", said)
		}
	})
}

func TestThePluginLeavesAStoreThatIsOff(t *testing.T) {
	forBothClients(t, func(t *testing.T, c client) {
		s := c.withPlugin(t, withProgram(script{Steps: []step{c.shell("sleep 2")}}))
		s.Env["SESSION_REPLAY_STORE"] = "off"
		w := c.run(t, c.settings, s)
		if stores, _ := filepath.Glob(filepath.Join(w.out, "home/.local/state/session-replay*")); len(stores) > 0 {
			t.Errorf("it has made %q", stores)
		}
	})
}

func TestOnlyTheUserIsToldThatTheProgramIsMissing(t *testing.T) {
	forBothClients(t, func(t *testing.T, c client) {
		w := c.startOnce(t, "", c.withPlugin(t, script{Keys: [][2]any{{15, "Go."}, {1, "\r"}, {10, ""}}}))
		if screen := spacing.ReplaceAllString(read(t, w.out, "client.log"), ""); !strings.Contains(screen, missingProgram) {
			t.Errorf("the user was not told; the screen ends with %q", screen[max(0, len(screen)-1000):])
		}
		for _, r := range w.of(t, "main") {
			if strings.Contains(spacing.ReplaceAllString(string(r.Body), ""), missingProgram) {
				t.Error("the model was told")
			}
		}
	})
}

// The user has allowed no command, and in Codex the plan has taken the list of skills away.
func TestTheSkillExplainsThisSession(t *testing.T) {
	skill := read(t, repository, ".plugin/skills/why-expensive/SKILL.md")
	command := regexp.MustCompile("```sh\n(.*)\n").FindStringSubmatch(skill)[1]
	forBothClients(t, func(t *testing.T, c client) {
		settings, prompt := `{"permissions": {"defaultMode": "default"}}`, "/"+skillName
		if c.name == codex.name {
			settings, prompt = "skills.include_instructions = false", "$"+skillName
		}
		// Claude Code writes its transcript a moment late, and the mock answers faster than any model.
		s := c.withPlugin(t, withProgram(script{Prompt: prompt, Steps: []step{c.shell("sleep 0.5"), c.shell(command)}}))
		// A session that looks newer is not the one that is meant.
		s.Files["~/.claude/projects/other/later.jsonl"] = `{"type":"assistant","sessionId":"later","timestamp":"2099-01-01T00:00:00Z",` +
			`"message":{"id":"m","model":"claude-opus-4-8","usage":{"input_tokens":9,"output_tokens":9}}}`
		s.TrustHooks = false
		w := c.startOnce(t, settings, s)
		if !strings.Contains(string(w.of(t, "main")[0].Body), "Tell the user so") {
			t.Error("the skill was not loaded")
		}
		_, printed, isJSON := strings.Cut(w.results[1], "{")
		if !isJSON {
			t.Fatalf("the model was sent %s", w.results[1])
		}
		got := decode[struct {
			Agent, Session string
			Requests       int
			Bill           struct{ Total float64 } `json:"bill_usd"`
		}](t, "{"+printed)
		if got.Agent != c.agent || got.Session == "later" || got.Requests == 0 || got.Bill.Total == 0 || len(printed) > 4000 {
			t.Errorf("the model was sent %s", w.results[1])
		}
	})
}

func TestThePlanLeavesOurPluginOn(t *testing.T) {
	forBothClients(t, func(t *testing.T, c client) {
		u := newUser(t, c)
		s := c.withPlugin(t, script{})
		u.repeat(t, s)
		folder := filepath.Dir(c.settingsFile)
		write(t, u.home, c.settingsFile, read(t, u.out, "home", c.settingsFile))
		for path, text := range filesIn(t, filepath.Join(u.out, "home", folder, "plugins")) {
			write(t, u.home, filepath.Join(folder, "plugins", path), text)
		}
		said := outputAt(t, u.home, "apply", "--yes")
		if !strings.Contains(said, "Changed 1 file") || strings.Contains(said, pluginID) {
			t.Errorf("want other things turned off, and not ours: %s", said)
		}
		if said := outputAt(t, u.home, "apply", "--only", "history", "--yes"); !strings.Contains(said, "has our plugin") {
			t.Errorf("the plugin is off: %s", said)
		}
	})
}

// applyHistory returns the settings and the other files that apply makes of a user's.
func (c client) applyHistory(t *testing.T, settings string, files map[string]string) (string, map[string]string) {
	t.Helper()
	home := t.TempDir()
	write(t, home, c.settingsFile, settings)
	for name, text := range files {
		write(t, home, strings.TrimPrefix(name, "~/"), text)
	}
	outputAt(t, home, "apply", "--with", "history", "--yes")
	applied := map[string]string{}
	for name, text := range filesIn(t, home) {
		if name != c.settingsFile && !strings.HasPrefix(name, ".local/") {
			applied["~/"+name] = text
		}
	}
	return read(t, home, c.settingsFile), applied
}

func TestAppliedHooksKeepHistory(t *testing.T) {
	forBothClients(t, func(t *testing.T, c client) {
		t.Run("beside the user's hook", func(t *testing.T) {
			settings, files := c.applyHistory(t, c.settings, nil)
			c.run(t, settings, script{Files: files}).wantKept(t)
		})
		t.Run("and send nothing", func(t *testing.T) {
			settings, files := c.applyHistory(t, "", nil)
			u := newUser(t, c)
			before := u.work(t, script{}, 0).promptLines(t)
			write(t, u.home, c.settingsFile, settings)
			w := u.work(t, script{Files: files, TrustHooks: c.name == codex.name}, 0)
			w.wantKept(t)
			if added := slices.DeleteFunc(w.promptLines(t), func(line string) bool { return slices.Contains(before, line) }); len(added) > 0 {
				t.Errorf("the prompt has gained %q", added)
			}
		})
	})
}

// Codex knows a trusted hook by its number, so one of ours before it would turn it off.
func TestCodexStillTrustsTheUsersHookAndNotYetOurs(t *testing.T) {
	const command = `"echo ran >> ` + hookLog + `"`
	for name, own := range map[string]struct{ settings, hooks string }{
		"hooks.json": {hooks: `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": ` + command + `}]}]}}`},
		"a list":     {settings: `hooks.SessionStart = [{hooks = [{type = "command", command = ` + command + `}]}]`},
		"tables":     {settings: "[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = \"command\"\ncommand = " + command + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			if own.hooks != "" {
				files["~/.codex/hooks.json"] = own.hooks
			}
			u := newUser(t, codex)
			write(t, u.home, codex.settingsFile, own.settings)
			u.work(t, script{Files: files, TrustHooks: true}, 0)
			_, trust, _ := strings.Cut(read(t, u.out, "home", codex.settingsFile), "[hooks.state")

			settings, files := codex.applyHistory(t, own.settings+"\n[hooks.state"+trust, files)
			write(t, u.home, codex.settingsFile, settings)
			w := u.work(t, script{Files: files}, 0)
			log := read(t, w.out, "client.log")
			if read(t, w.out, "project", hookLog) == "" || strings.Count(log, "SessionStart Completed") != 1 || strings.Contains(log, "representation") {
				t.Errorf("want the user's hook alone, and no warning: %s", log)
			}
		})
	}
}
