package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildWithToy builds the command with one more folder, testdata/toy, and its line in the list.
func buildWithToy(t *testing.T) string {
	t.Helper()
	root, rootErr := filepath.Abs("../..")
	listFile := filepath.Join(root, "sessions/agents/agents.go")
	list, readErr := os.ReadFile(listFile)
	longer := strings.NewReplacer(
		"import (", "import (\n\t\"session-replay/sessions/internal/toy\"",
		".Agent,\n}", ".Agent,\n\t&toy.Agent,\n}",
	).Replace(strings.ReplaceAll(string(list), "\r\n", "\n"))

	work := t.TempDir()
	overlay, jsonErr := json.Marshal(map[string]map[string]string{"Replace": {
		listFile: filepath.Join(work, "agents.go"),
		filepath.Join(root, "sessions/internal/toy/agent.go"): filepath.Join(root, "cmd/session-replay/testdata/toy/agent.go"),
	}})
	if err := errors.Join(rootErr, readErr, jsonErr,
		os.WriteFile(filepath.Join(work, "agents.go"), []byte(longer), 0o600),
		os.WriteFile(filepath.Join(work, "overlay.json"), overlay, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(work, "session-replay.exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-overlay", filepath.Join(work, "overlay.json"), "-o", program, ".")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return program
}

// toyHome returns a home folder with one toy session, and one that is empty. The model has a
// cheaper successor, which would be a step for an agent with settings.
//
// At $15, $18.75, $1.50 and $75 a million, its 100 input tokens, 40,000 written, 180,000
// read and 1,000 of output cost $1.0965.
func toyHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	chats := filepath.Join(home, ".toys", "chats")
	err := errors.Join(os.MkdirAll(filepath.Join(chats, "first.toy"), 0o700), os.Mkdir(filepath.Join(chats, "empty.toy"), 0o700))
	for i := range 10 {
		step := fmt.Appendf(nil, `{
			"at": "2026-03-02T10:0%d:00Z", "model": "claude-opus-4-1",
			"usage": {"input": 10, "cache_write_5m": 4000, "cache_read": %d, "output": 100},
			"file": "blocks%d.txt", "content": %q
		}`, i, 4000*i, i, strings.Repeat(fmt.Sprintln("a tower of", i, "blocks"), 400))
		err = errors.Join(err, os.WriteFile(filepath.Join(chats, "first.toy", fmt.Sprint(i, ".json")), step, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return home
}

func TestAnAgentIsOneFolderAndOneLine(t *testing.T) {
	t.Parallel()
	program, home := buildWithToy(t), toyHome(t)
	call := func(args string) string {
		command := exec.CommandContext(t.Context(), program, strings.Fields(args)...)
		command.Dir = home
		command.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "TZ=UTC", rootVariable + "=" + home}
		out, err := command.CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v: %s", args, err, out)
		}
		return strings.Join(strings.Fields(string(out)), " ")
	}
	for args, wanted := range map[string][]string{
		"":                             {"$1.10", "empty.toy: a session without steps", "No setting of Toy is known"},
		"--json":                       {`"toy": {`, "1.0965", `"Read": {`},
		"--agent toy --toy-dir .toys":  {"$1.10"},
		"--since 2026-03-02 .toys/*/*": {"$1.10"}, // It cannot be skimmed.
		"top":                          {"blocks0.txt"},
		"plan --json":                  {`"steps": []`, `"options": []`, `"agent": "toy"`},
		"plan":                         {"$1.10", "No setting of Toy is known"},
		"levers":                       {"$1.10"},
		"--demo":                       {"Claude Code"},
		"plan --demo":                  {"settings.json"},
	} {
		got := call(args)
		for _, want := range wanted {
			if !strings.Contains(got, want) {
				t.Errorf("%q does not show %s: %s", args, want, got)
			}
		}
	}
	if got := call("plan --caveats"); strings.Contains(got, "would pay") || strings.Contains(got, "no safe hook") {
		t.Errorf("the plan judges settings that it does not know: %s", got)
	}
	call("--explore page.html")
	if page, err := os.ReadFile(filepath.Join(home, "page.html")); err != nil || !strings.Contains(string(page), "blocks0.txt") {
		t.Errorf("the explorer does not show the toy's file: %v", err)
	}
}
