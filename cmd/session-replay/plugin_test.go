//go:build unix

package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// pluginFile returns the text of a file of the repository.
func pluginFile(u user, path ...string) string {
	u.Helper()
	text, err := os.ReadFile(filepath.Join("../..", filepath.Join(path...)))
	u.check(err)
	return string(text)
}

func decoded[T any](u user, text string) (value T) {
	u.Helper()
	u.check(json.Unmarshal([]byte(text), &value))
	return value
}

// hookCommands returns the commands of an event in a file of hooks.
func hookCommands(u user, text, event string) (commands []string) {
	u.Helper()
	type group struct{ Hooks []struct{ Command string } }
	for _, g := range decoded[struct{ Hooks map[string][]group }](u, text).Hooks[event] {
		for _, hook := range g.Hooks {
			commands = append(commands, hook.Command)
		}
	}
	return commands
}

var sessionEvents = []string{"SessionStart", "SessionEnd"}

// runHook runs a command as a client does, ends its process group, and returns what it has printed.
// The file may be nil.
func (u user) runHook(inherited *os.File, line string, variables ...string) string {
	hook := u.command("/bin/sh", "-c", line)
	hook.Env = append(hook.Env, variables...)
	hook.ExtraFiles = []*os.File{inherited}
	hook.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out, err := hook.CombinedOutput()
	if err != nil {
		u.Errorf("%s: %v: %s", line, err, out)
		return ""
	}
	_ = syscall.Kill(-hook.Process.Pid, syscall.SIGKILL) // It should be empty.
	return string(out)
}

// keepsHistory runs a hook several times at once, and checks that the bill then outlasts the transcripts.
func (u user) keepsHistory(line string) {
	u.Helper()
	u.work(20, 5)
	want := u.report("session", "--csv", "--no-store")
	// Each process inherits this pipe, so its end shows that they all have ended.
	ended, inherited, err := os.Pipe()
	u.check(err)
	defer ended.Close()
	var hooks sync.WaitGroup
	for range 4 {
		hooks.Go(func() {
			if out := u.runHook(inherited, line); out != "" {
				u.Errorf("the hook has printed %q", out)
			}
		})
	}
	hooks.Wait()
	u.check(inherited.Close())
	u.check(ended.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(ended)
	u.check(err)
	u.check(os.RemoveAll(u.projects()))
	if got := u.report("session", "--csv"); got != want {
		u.Errorf("the store has\n%s\nwant\n%s", got, want)
	}
}

func TestTheMarketplaceLeadsToThePlugin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	market := decoded[struct {
		Name    string
		Plugins []struct{ Name, Source string }
	}](u, pluginFile(u, ".claude-plugin/marketplace.json"))
	entry := market.Plugins[0]
	manifest := decoded[struct{ Name string }](u, pluginFile(u, entry.Source, ".claude-plugin/plugin.json"))
	if id := entry.Name + "@" + market.Name; id != sessions.PluginID || manifest.Name != entry.Name {
		t.Errorf("the plugin %s is listed as %s, and apply looks for %s", manifest.Name, id, sessions.PluginID)
	}
}

func TestThePluginsHooks(t *testing.T) {
	t.Parallel()
	for _, event := range sessionEvents {
		u := newUser(t)
		line := hookCommands(u, pluginFile(u, ".plugin/hooks/hooks.json"), event)[0]
		u.work(1, 1)
		if out := u.runHook(nil, line, storeVariable+"=off"); out != "" {
			t.Errorf("%s with the store off: %s", event, out)
		}
		u.keepsHistory(line)

		// A client shows this one key to the user alone.
		if out := u.runHook(nil, line, "PATH="+u.home); event == "SessionStart" {
			said := decoded[map[string]string](u, out)
			if u.wants(said["systemMessage"], "docs/install.md", "PATH"); len(said) != 1 {
				t.Errorf("without the program: %s", out)
			}
		} else if out != "" {
			t.Errorf("%s without the program: %s", event, out)
		}
	}
}

func TestTheSkillsCommandsRun(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	skill := pluginFile(u, ".plugin/skills/why-expensive/SKILL.md")
	u.wants(skill, "--- name: why-expensive description: ")
	for _, agent := range agents.All() {
		u.wants(skill, agent.Info().IDVariable)
	}
	u.work(2, 3)
	u.write(".claude/projects/now.jsonl", `{"type":"assistant","sessionId":"now","timestamp":"`+time.Now().Format(time.RFC3339)+
		`","message":{"id":"m","model":"of-no-price","usage":{"input_tokens":9,"output_tokens":9}}}`)
	var printed []string
	for _, block := range exampleBlock.FindAllStringSubmatch(skill, -1) {
		printed = append(printed, u.runHook(nil, strings.Replace(block[3], " ID", " s1", 1), "CLAUDE_CODE_SESSION_ID=s0"))
	}
	if len(printed) != 3 {
		t.Fatalf("the skill has %d commands", len(printed))
	}
	u.wants(printed[0], `"session": "s0"`)
	u.wants(printed[1], `"session": "s1"`)
	u.wants(printed[2], "now")

	// Each key that it explains is there.
	_, answer, _ := strings.Cut(skill, "## Answer")
	all := printed[0] + u.report("why", "--json", "--session", "now")
	for _, key := range regexp.MustCompile("`([a-z_]+)[.`]").FindAllStringSubmatch(answer, -1) {
		u.wants(all, `"`+key[1]+`":`)
	}
}

func TestApplyWithHistory(t *testing.T) {
	t.Parallel()
	const own = "{\n  \"hooks\": {\"SessionEnd\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"PLANTED\"}]}]}\n}\n"
	const codexHooks = ".codex/hooks.json"
	u := newUser(t)
	u.write(usersSettings, own)
	u.write(".codex/config.toml", "")
	u.wants(u.failure(1, "apply", "--with", "history"), "store update --background", "give --yes")
	said := u.report("apply", "--with", "history", "--yes")
	if u.wants(said, "Codex skips hooks until you have trusted them"); strings.Contains(said, "PLANTED") {
		t.Error("the user's hook was shown")
	}
	ours := hookCommands(u, u.read(usersSettings), "SessionStart")[0]
	if got := hookCommands(u, u.read(usersSettings), "SessionEnd"); !slices.Equal(got, []string{"PLANTED", ours}) {
		t.Errorf("at a session's end: %q", got)
	}
	for _, event := range sessionEvents {
		if got := hookCommands(u, u.read(codexHooks), event); !slices.Equal(got, []string{ours}) {
			t.Errorf("Codex has %q at %s", got, event)
		}
	}
	u.wants(u.report("apply", "--with", "history", "--yes"), "already", "nothing for apply to change")
	u.keepsHistory(ours)

	u.report("apply", "--undo", "--yes")
	if u.read(usersSettings) != own || exists(filepath.Join(u.home, codexHooks)) {
		t.Errorf("after undoing: %s %s", u.read(usersSettings), u.read(codexHooks))
	}
}

func TestHistoryFollowsAProgramThatHasMoved(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(usersSettings, `{"hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "/gone/session-replay store update --background", "timeout": 3}]}]}}`)
	u.report("apply", "--only", "history", "--yes")
	if got := hookCommands(u, u.read(usersSettings), "SessionEnd"); len(got) != 1 || strings.Contains(got[0], "/gone/") {
		t.Errorf("got %q", got)
	}
}
