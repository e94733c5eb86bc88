//go:build rig

package rig_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// startAgent takes a client through a script of run_agents.py.
func (c client) startAgent(t *testing.T, s object) wire {
	t.Helper()
	folder := t.TempDir()
	w := wire{out: filepath.Join(folder, "out")}
	rig := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("SESSION_REPLAY_RIG"), "run_agents.py"), c.name, c.path(t),
		write(t, folder, "script.json", encode(t, s)), "--out", w.out, "--path", os.Getenv("SESSION_REPLAY_NODE"), "--timeout", "300")
	if printed, err := rig.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, printed, read(t, w.out, "client.log"))
	}
	log, _ := os.ReadFile(filepath.Join(w.out, "requests.jsonl")) // There is none without a request.
	for line := range strings.Lines(string(log)) {
		w.requests = append(w.requests, decode[request](t, line))
	}
	return w
}

// windowsOf returns what the program knows of a client's models, by id.
func windowsOf(t *testing.T, c client) map[string]*sessions.ModelWindow {
	t.Helper()
	windows := map[string]*sessions.ModelWindow{}
	for _, agent := range agents.All() {
		for _, m := range cost.Builtin().Models() {
			if agent.Info().Name == c.agent && agent.Settings().WindowOf(m) != nil {
				windows[m.ID] = agent.Settings().WindowOf(m)
			}
		}
	}
	if len(windows) == 0 {
		t.Fatal("no model has a window")
	}
	return windows
}

// sized returns a step for each of some sizes of prompt.
func sized(s step, sizes ...int) (steps []step) {
	for _, size := range sizes {
		s.PromptTokens = size
		steps = append(steps, s)
	}
	return steps
}

// compactsAsPlanned has a client work through long sessions, and then follows the plan for them:
// as it is printed, with apply, with verify and with --undo. Its lines have to hold some text.
func compactsAsPlanned(t *testing.T, c client, home string, args []string, play func(*testing.T, string, object) wire, text string) {
	t.Helper()
	const window, sessions = 100_000, 5
	work := slices.Concat(sized(c.shell("echo ok"), 10_000, 90_000, 200_000), repeated(24, sized(c.shell("echo ok"), 200_000)[0]))
	long := slices.Concat(decode[[]json.RawMessage](t, encode(t, work)), []json.RawMessage{[]byte(`{"text": "Done.", "prompt_tokens": 200000}`)})
	play(t, home, object{"runs": slices.Repeat([][]string{args}, sessions), "steps": slices.Repeat(long, sessions)})

	before := read(t, home, c.settingsFile)
	p := decode[plan](t, outputAt(t, home, "plan", "--json"))
	p.text, p.client = outputAt(t, home, "plan"), c
	p.client.settings, p.client.paste = before, pasteJSON
	if got := p.find(t, p.Steps, "compact_earlier").Window; got != window || !strings.Contains(p.text, text) {
		t.Fatalf("want %d tokens and %s:\n%s", window, text, p.text)
	}
	outputAt(t, home, "apply", "--yes")
	if pasted, applied := p.withSteps(t), read(t, home, c.settingsFile); pasted != encode(t, decode[object](t, applied)) {
		t.Fatalf("pasting gives %s, and apply %s", pasted, applied)
	}

	// A client needs more to summarise than it keeps.
	steps := slices.Concat(
		sized(c.shell("seq -f 'line %06g of a long build log' 1 1300"), 10_000, 30_000, 50_000, 70_000),
		sized(c.shell("echo ok"), window-tolerance, window+tolerance),
		repeated(20, sized(c.shell("echo ok"), 30_000)[0]))
	w := play(t, home, object{"runs": [][]string{args}, "steps": steps, "compaction_steps": append([]object{}, c.summaries...)})
	// The mock does not know a summary's call in every format. Of the others, only a title's is not a main one.
	sent := slices.DeleteFunc(w.requests, func(r request) bool { return r.Kind != "main" && !strings.Contains(string(r.Body), "build log") })
	if at := slices.IndexFunc(sent, func(r request) bool { return r.Kind != "main" }); at != 6 {
		t.Fatalf("it compacts after %d requests, want 6", at)
	}
	if last, summary := len(sent[5].Body), len(sent[6].Body); (summary < last/2) != (c.summaries == nil) {
		t.Errorf("the summary's call has %d bytes, and the request before it %d", summary, last)
	}

	verified := decode[struct{ Changes []advice }](t, outputAt(t, home, "verify", "--json"))
	if len(verified.Changes) != 1 || verified.Changes[0].Lever != "compact_earlier" || verified.Changes[0].Net <= 0 {
		t.Errorf("want a saving:\n%s", outputAt(t, home, "verify"))
	}
	if again := decode[plan](t, outputAt(t, home, "plan", "--json")); len(again.Steps) > 0 {
		t.Errorf("the next plan has %+v", again.Steps)
	}
	outputAt(t, home, "apply", "--undo", "--yes")
	if got := read(t, home, c.settingsFile); got != before {
		t.Errorf("after --undo: %s", got)
	}
}
