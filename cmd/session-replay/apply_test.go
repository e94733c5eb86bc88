package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-replay/replay/demo"
)

const (
	usersSettings  = ".claude/settings.json"
	sharedSettings = "shop/.claude/settings.json"
	localSettings  = "shop/.claude/settings.local.json"
	oldPin         = `"model": "claude-opus-4-8"`
)

// userWithLongSessions has had six alike in each of the projects shop and blog, on an old model.
// Files are written below the home.
func userWithLongSessions(t *testing.T, files map[string]string) user {
	t.Helper()
	u := newUser(t)
	for i := range 12 {
		c := demo.NewClaude(fmt.Sprint("s", i))
		c.Folder, c.Model = filepath.Join(u.home, []string{"shop", "blog"}[i%2]), "claude-opus-4-8"
		c.Now = time.Date(2026, 12, 1+i, 9, 0, 0, 0, time.UTC)
		c.Say("go").Respond(fmt.Sprint(i), demo.Usage(0, 10_000, 0, 100))
		for size := 10_000; size < 400_000; size += 1500 {
			c.Respond(fmt.Sprint(i, "-", size), demo.Usage(0, 1500, size, 100))
		}
		u.write(fmt.Sprint(".claude/projects/", i, ".jsonl"), c.Text())
		u.check(os.MkdirAll(c.Folder, 0o700))
	}
	for name, text := range files {
		u.write(name, text)
	}
	return u
}

func (u user) write(name, text string) {
	path := filepath.Join(u.home, name)
	u.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func (u user) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(u.home, name))
	return string(text)
}

func (u user) wants(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			u.Errorf("want %s in:\n%s", part, text)
		}
	}
}

// failure returns what a call says that has to end with some status.
func (u user) failure(status int, args ...string) string {
	u.Helper()
	out, err := u.command("session-replay", args...).CombinedOutput()
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || exit.ExitCode() != status {
		u.Errorf("%q: got %v, want status %d: %s", args, err, status, out)
	}
	return string(out)
}

// netOf returns the plan's saving by one lever.
func (u user) netOf(lever string, args ...string) float64 {
	var p struct {
		Steps []struct {
			Lever string
			Net   float64 `json:"net_usd"`
		}
	}
	u.check(json.Unmarshal([]byte(u.report(append([]string{"plan", "--json"}, args...)...)), &p))
	for _, step := range p.Steps {
		if step.Lever == lever {
			return step.Net
		}
	}
	return 0
}

func TestApplyAndUndo(t *testing.T) {
	t.Parallel()
	const before = "\uFEFF{\r\n\t\"env\": {\"KEY\": \"PLANTED\"},\r\n\t" + oldPin + "\r\n}"
	u := userWithLongSessions(t, map[string]string{usersSettings: before})
	u.wants(u.failure(1, "apply"), "- "+oldPin, "nothing was changed", "--yes")
	if u.read(usersSettings) != before {
		t.Fatal("it has written without asking")
	}
	said := u.report("plan") + u.report("plan", "--json") + u.report("apply", "--yes")
	u.wants(u.read(usersSettings), `"model": "claude-opus-5-6"`, `"autoCompactWindow": 133000`, "PLANTED")
	u.wants(u.report("apply", "--yes"), "nothing for apply to change")
	u.wants(u.report("plan"), "No setting would pay")
	said += u.report("verify")
	u.check(filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
		if name, _ := filepath.Rel(u.home, path); filepath.ToSlash(name) != usersSettings {
			said += u.read(name)
		}
		return err
	}))
	u.report("store", "forget", "--all", "--yes")
	if said += u.report("apply", "--undo", "--yes"); strings.Contains(said, "PLANTED") {
		t.Error("a secret of the settings was shown or kept")
	}
	if got := u.read(usersSettings); got != before {
		t.Errorf("after the undo: %q", got)
	}
	u.wants(u.failure(1, "apply", "--undo", "--yes"), "no apply to take back")
}

func TestWithoutAPinTheStepIsToUpdate(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: `{"model": "opus"}`})
	u.wants(u.report("plan"), "Update to get claude-opus-5-6")
	u.wants(u.report("apply", "--yes"), "Left for you")
	u.wants(u.read(usersSettings), `"model": "opus"`, "autoCompactWindow")
}

func TestVerifyFollowsTheUpdateThatWasLeftToTheUser(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: `{"model": "opus"}`})
	var planned struct {
		Baseline float64 `json:"baseline_usd"`
		Net      float64 `json:"net_usd"`
	}
	u.check(json.Unmarshal([]byte(u.report("plan", "--json")), &planned))
	u.report("apply", "--yes")
	u.wants(u.report("verify"), "Still left for you: update Claude Code to get claude-opus-5-6.")

	workOn := func(model string) {
		c := demo.NewClaude("later")
		c.Folder, c.Model, c.Now = filepath.Join(u.home, "shop"), model, time.Now().Add(time.Hour)
		c.Say("go").Respond("later", demo.Usage(0, 10_000, 0, 100))
		u.write(".claude/projects/later.jsonl", c.Text())
	}
	workOn("claude-opus-4-8")
	if said := u.report("verify", "--no-store"); !strings.Contains(said, "Still left for you") || strings.Contains(said, "Model claude") {
		t.Errorf("before the update:\n%s", said)
	}

	workOn("claude-opus-5-6")
	u.wants(u.report("verify"), "Model claude-opus-4-8 to claude-opus-5-6")
	var verified struct {
		Baseline float64 `json:"baseline_usd"`
		Promised float64 `json:"promised_usd"`
	}
	u.check(json.Unmarshal([]byte(u.report("verify", "--json")), &verified))
	if got, want := verified.Promised/verified.Baseline, planned.Net/planned.Baseline; !(math.Abs(got-want) < 0.001) {
		t.Errorf("verify says that %v was promised, and the plan said %v", got, want)
	}
}

func TestANewerDefaultSavesNothingInASubagentWithItsOwnModel(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: "{" + oldPin + "}"})
	withoutSubagent := u.netOf("newer_model")
	u.write(".claude/projects/0/subagents/agent-a.meta.json", `{"agentType": "scout"}`)
	u.write(".claude/projects/0/subagents/agent-a.jsonl", `{"type": "assistant", "sessionId": "s0", "agentId": "a", "isSidechain": true, `+
		`"timestamp": "2026-12-01T09:30:00Z", "message": {"id": "a", "model": "claude-opus-4-8", "usage": {"output_tokens": 1000000}}}`+"\n")
	inheriting := u.netOf("newer_model")
	u.write(".claude/agents/scout.md", "---\nname: scout\nmodel: claude-opus-4-8\n---\n")
	if pinned := u.netOf("newer_model"); math.Abs(pinned-withoutSubagent) > 0.001 || inheriting < pinned+1 {
		t.Errorf("got $%f with its own model, $%f without, and $%f with no subagent", pinned, inheriting, withoutSubagent)
	}
}

func TestAProjectsOwnPin(t *testing.T) {
	t.Parallel()
	pinned := "{" + oldPin + "}"
	whole := userWithLongSessions(t, map[string]string{usersSettings: pinned}).netOf("newer_model")
	for file, share := range map[string]float64{localSettings: 1, sharedSettings: 0.5, "etc/claude-code/managed-settings.json": 0} {
		u := userWithLongSessions(t, map[string]string{usersSettings: pinned, file: pinned})
		if got := u.netOf("newer_model"); whole <= 0 || math.Abs(got-share*whole) > 0.01 {
			t.Errorf("with a pin in %s the step saves %v of %v", file, got, whole)
		}
		printed := u.report("apply", "--yes")
		if isChanged := u.read(file) != pinned; isChanged != (share == 1) {
			t.Errorf("%s is now %s", file, u.read(file))
		}
		if share < 1 {
			u.wants(printed, "Not counted", filepath.Base(file), `add or replace: "model": "claude-opus-5-6"`)
		}
	}
}

func TestASwitchThatBlocksAStep(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: `{"env": {"DISABLE_AUTO_COMPACT": "1"}}`})
	if u.netOf("compact_earlier") != 0 {
		t.Error("the plan counts on a window that would be ignored")
	}
	u.wants(u.report("plan"), "take out DISABLE_AUTO_COMPACT")
	// Another folder's plan knows nothing of these settings.
	u.check(os.Rename(u.projects(), filepath.Join(u.home, "copy")))
	if u.netOf("compact_earlier", filepath.Join(u.home, "copy")) == 0 {
		t.Error("the settings were read for another folder")
	}
}

func TestANewModelKeepsTheOldOnesWindow(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: `{` + oldPin + `, "modelSettings": {"claude-opus-4-8": {"autoCompactWindow": 133000}}}`})
	u.wants(u.report("apply", "--yes"), `+ "autoCompactWindow": 133000`, `+ "model": "claude-opus-5-6"`)
}

func TestApplyChooses(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: "{" + oldPin + "}"})
	u.wants(u.report("apply", "--yes", "--only", "compact_earlier,ttl_1h", "--project", "shop"), "Nothing to write for ttl_1h")
	if got := u.read(usersSettings) + u.read(localSettings); got != "{"+oldPin+"}{\n  \"autoCompactWindow\": 133000\n}\n" {
		t.Errorf("the files: %s", got)
	}
	u.report("apply", "--undo", "--yes")
	if exists(filepath.Join(u.home, "shop", ".claude")) {
		t.Error("the project's new folder is left")
	}
	for _, args := range [][]string{{"--only", "magic"}, {u.projects()}, {"--demo"}, {"--undo", "--with", "polling"}} {
		u.failure(2, append([]string{"apply"}, args...)...)
	}
}

func TestAnAppsSessionsAreOutOfReach(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, nil)
	whole := u.netOf("compact_earlier")
	for i := range 6 {
		name := fmt.Sprint("/projects/", i, ".jsonl")
		u.write("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"+name, u.read(".claude"+name))
		u.check(os.Remove(filepath.Join(u.home, ".claude", name)))
	}
	if got := u.netOf("compact_earlier", "--no-store"); whole <= 0 || math.Abs(got-whole/2) > 0.01 {
		t.Errorf("the step saves %v of %v", got, whole)
	}
}

// The newer model has longer instructions, and keeps them once it is pinned.
func TestTheNextBaselineIsWhatWasPromised(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for day := range 6 {
		c := &demo.Codex{Script: demo.Script{Now: time.Date(2026, 12, 1+day, 9, 0, 0, 0, time.UTC), Step: time.Second}}
		c.Row("session_meta", fmt.Sprintf(`"id":"t%d","cwd":%q,"source":"cli"`, day, u.home))
		c.Row("turn_context", `"model":"gpt-5.5"`)
		for size := 20_000; size < 240_000; size += 1000 {
			c.Row("token_usage_record", fmt.Sprintf(`"thread_id":"t%d","response_id":"%[1]d-%d","usage":%s`, day, size, demo.CodexUsage([3]int{size, size - 1000, 50})))
		}
		u.write(fmt.Sprint(".codex/sessions/rollout-", day, ".jsonl"), c.Text())
	}
	var before, after struct {
		Baseline float64 `json:"baseline_usd"`
		Net      float64 `json:"net_usd"`
	}
	u.check(json.Unmarshal([]byte(u.report("plan", "--json")), &before))
	// Unpinned, an updated Codex would start on astra.
	u.wants(u.report("apply", "--yes"), `+ model = "gpt-6.2-sol"`)
	u.check(json.Unmarshal([]byte(u.report("plan", "--json")), &after))
	if before.Net <= 0 || after.Net != 0 || math.Abs(before.Baseline-before.Net-after.Baseline) > 1e-4 {
		t.Errorf("before the apply %+v, and after it %+v", before, after)
	}
}

func TestApplyWithTheStatusLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.report("apply", "--with", "statusline", "--yes")
	u.wants(u.read(usersSettings), `"statusLine": {`, ` statusline"`)
	u.wants(u.report("apply", "--with", "statusline", "--yes"), "nothing for apply to change")

	const own = `{"statusLine": {"type": "command", "command": "PLANTED"}}`
	u = userWithLongSessions(t, map[string]string{usersSettings: own})
	said := u.report("apply", "--only", "statusline", "--yes")
	if u.wants(said, "of your own, which stays"); u.read(usersSettings) != own || strings.Contains(said, "PLANTED") {
		t.Error("the user's status line was changed or shown")
	}

	// The promises of the apply before it are still the ones to verify.
	u.write(usersSettings, "{}")
	u.report("apply", "--yes")
	u.report("apply", "--only", "statusline", "--yes")
	u.wants(u.report("verify", "--json"), "compact_earlier")
}

func TestAFileThatTheClientWouldNotTake(t *testing.T) {
	t.Parallel()
	const broken = "{\n\"env\": PLANTED\n}"
	u := userWithLongSessions(t, map[string]string{usersSettings: broken})
	u.wants(u.report("plan"), "line 2 is not valid JSON")
	said := u.failure(1, "apply", "--yes")
	u.wants(said, "line 2 is not valid JSON", "nothing was changed")
	if u.read(usersSettings) != broken || strings.Contains(said, "PLANTED") {
		t.Error("the file was changed or shown")
	}
	u.write(usersSettings, "{\n  // mine\n}")
	u.wants(u.report("apply", "--yes"), "ignores the whole of such a file", "But first take the comments")
	u.wants(u.read(usersSettings), "// mine", "autoCompactWindow")
}

func TestAStepMayBeNamedUnderWith(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{usersSettings: "{" + oldPin + "}"})
	if said := u.report("apply", "--yes", "--only", "newer_model", "--with", "compact_earlier"); strings.Contains(said, "Nothing to write") {
		t.Error(said)
	}
	u.wants(u.read(usersSettings), "claude-opus-5-6", "autoCompactWindow")
}

func TestAProjectKeepsToItsOwnFileEvenIfItIsTheOnlyOne(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, nil)
	for i := 1; i < 12; i += 2 {
		u.check(os.Remove(filepath.Join(u.projects(), fmt.Sprint(i, ".jsonl"))))
	}
	u.wants(u.report("apply", "--yes", "--project", "shop", "--with", "polling"), "With --project no habit is written")
	u.wants(u.read(localSettings), "autoCompactWindow")
	if got := u.read(usersSettings); got != "" {
		t.Errorf("the user's own file is now %s", got)
	}
}

func TestAnOverriddenStepIsNotSaidToBeWorthless(t *testing.T) {
	t.Parallel()
	u := userWithLongSessions(t, map[string]string{"etc/claude-code/managed-settings.json": "{" + oldPin + `, "autoCompactEnabled": false}`})
	said := u.report("plan") + u.report()
	u.wants(said, "What would pay is overridden", "Not counted", "of those that are yours to change")
	if strings.Contains(said, "leave them") {
		t.Error(said)
	}
}
