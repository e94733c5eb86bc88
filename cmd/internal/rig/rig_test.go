//go:build rig

// Package rig_test pastes the lines of real plans into the settings of the real clients,
// and checks what those then send to a mock. It is not part of CI:
//
//	SESSION_REPLAY_RIG=RIG SESSION_REPLAY_CLIENTS=DIR go test -tags rig -timeout 30m ./cmd/internal/rig
//
// RIG holds run.py, which starts a client and the mock with no network, a new home and a
// dummy key. DIR is where npm has installed the clients, at the versions that the tests name.
package rig_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// program is the built command. Its path has a space in it.
var program string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	for _, name := range []string{"SESSION_REPLAY_RIG", "SESSION_REPLAY_CLIENTS"} {
		if os.Getenv(name) == "" {
			return fmt.Errorf("%s is not set; see the comment of this package", name)
		}
	}
	folder, err := os.MkdirTemp("", "my tools")
	if err != nil {
		return err
	}
	program = filepath.Join(folder, "session-replay")
	if out, err := exec.Command("go", "build", "-o", program, "session-replay/cmd/session-replay").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	m.Run()
	return os.RemoveAll(folder)
}

// output runs the program with a home of its own.
func output(t *testing.T, args ...string) string {
	t.Helper()
	return outputAt(t, t.TempDir(), args...)
}

// outputAt runs the program with some home, and nothing else in its environment.
func outputAt(t *testing.T, home string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = []string{"HOME=" + home, "SESSION_REPLAY_ROOT=" + home} // With that root, the program is in no temporary folder.
	var warnings strings.Builder
	command.Stderr = &warnings
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &warnings)
	}
	return string(out)
}

// object is JSON whose shape is the client's.
type object = map[string]any

// client is one of the pinned programs, and a user who has configured it already.
type client struct {
	// name is the rig's, and agent the plan's.
	name, agent string
	// pkg is its npm package, and executable a pattern below node_modules.
	pkg, version, executable string
	// transcripts is their folder in the home, and settingsFile is there too.
	transcripts, settingsFile string
	// settings and files have a hook that writes to hookLog, and a rule that denies touch.
	settings string
	files    map[string]string
	// refusal is in the result of a denied command.
	refusal string
	// paste adds the lines of a plan to settings, as the plan says to.
	paste func(t *testing.T, settings, lines string) string
	shell func(command string) step
	// summaries are the replies to its calls for one, if those are sent the whole prompt.
	summaries []object
}

const hookLog = "hook.log"

func (c client) path(t *testing.T) string {
	t.Helper()
	modules := filepath.Join(os.Getenv("SESSION_REPLAY_CLIENTS"), "node_modules")
	if got := decode[struct{ Version string }](t, read(t, modules, c.pkg, "package.json")).Version; got != c.version {
		t.Fatalf("%s is at %s, and these tests are for %s", c.pkg, got, c.version)
	}
	found, err := filepath.Glob(filepath.Join(modules, c.executable))
	if err != nil || len(found) != 1 {
		t.Fatalf("want one %s in %s: %v, %v", c.executable, modules, found, err)
	}
	return found[0]
}

// script is what the mock answers, and how the client is started.
type script struct {
	Steps         []step            `json:"steps,omitempty"`
	SubagentSteps []step            `json:"subagent_steps,omitempty"`
	Prompt        string            `json:"prompt,omitempty"`
	Files         map[string]string `json:"files,omitempty"`
	Env           map[string]string `json:"env,omitempty"`
	Args          []string          `json:"args,omitempty"`
	Servers       object            `json:"mcp_servers,omitempty"`
	Headers       map[string]string `json:"response_headers,omitempty"`
	TrustHooks    bool              `json:"trust_hooks,omitempty"`
	// Before has the arguments of each run of the client that comes first.
	Before [][]string `json:"before,omitempty"`
	// Keys are typed into the terminal UI: pairs of the seconds to wait and a text.
	Keys [][2]any `json:"keys,omitempty"`
}

type step struct {
	Tool         string `json:"tool"`
	Namespace    string `json:"namespace,omitempty"`
	Input        any    `json:"input"`
	PromptTokens int    `json:"prompt_tokens,omitempty"`
}

// wire is what a client has sent. Results are those of the script's own steps.
type wire struct {
	requests []request
	results  []string
	// out is the folder of the run.
	out string
}

type request struct {
	Kind string
	Body json.RawMessage
}

// run takes a client through a script. Before that it checks that the user's hook and
// deny rule are still at work.
func (c client) run(t *testing.T, settings string, s script) wire {
	t.Helper()
	checks := []step{c.shell("echo hello"), c.shell("touch denied")}
	s.Steps = slices.Concat(checks, s.Steps)
	s.TrustHooks = c.name == codex.name
	if s.Files == nil {
		s.Files = map[string]string{}
	}
	for name, text := range c.files {
		s.Files[name] = text
	}
	w := c.start(t, settings, s, filepath.Join(t.TempDir(), "out"))
	if len(w.results) < len(checks) || !strings.Contains(w.results[0], "hello") || !strings.Contains(w.results[1], c.refusal) {
		t.Fatalf("want one command run and one denied: %.300q", w.results)
	}
	if read(t, w.out, "project", hookLog) == "" {
		t.Error("the user's hook has not run")
	}
	w.results = w.results[len(checks):]
	return w
}

// start takes a client through a script as it is. Out is a folder for the run, which must not exist yet.
func (c client) start(t *testing.T, settings string, s script, out string) wire {
	t.Helper()
	folder := t.TempDir()
	rig := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("SESSION_REPLAY_RIG"), "run.py"), c.name, c.path(t),
		write(t, folder, "script.json", encode(t, s)), "--settings", write(t, folder, "settings", settings), "--out", out)
	if printed, err := rig.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, printed, read(t, out, "client.log"))
	}

	w := wire{out: out}
	for line := range strings.Lines(read(t, out, "requests.jsonl")) {
		w.requests = append(w.requests, decode[request](t, line))
	}
	for _, r := range decode[struct{ Results []struct{ Text string } }](t, read(t, out, "result.json")).Results {
		w.results = append(w.results, r.Text)
	}
	return w
}

// of returns the requests of some kind: main, subagent or compaction. There must be one.
func (w wire) of(t *testing.T, kind string) []request {
	t.Helper()
	found := slices.DeleteFunc(slices.Clone(w.requests), func(r request) bool { return r.Kind != kind })
	if len(found) == 0 {
		t.Fatalf("no %s request; the results are %.300q", kind, w.results)
	}
	return found
}

func (w wire) wantModel(t *testing.T, kind, want string) {
	t.Helper()
	for _, r := range w.of(t, kind) {
		if got := decode[struct{ Model string }](t, string(r.Body)).Model; got != want {
			t.Fatalf("a %s request went to %s, want %s", kind, got, want)
		}
	}
}

// tolerance is how far from the promised size a compaction may be.
const tolerance = 4000

// wantCompactionAt reports a prompt below a size and then one above it. Only the second
// may set off a compaction.
func (c client) wantCompactionAt(t *testing.T, settings string, size int) {
	t.Helper()
	if _, compacts := c.compactsAt(t, settings, script{}, size); !compacts {
		t.Errorf("it does not compact at %d tokens", size)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %.300s", err, text)
	}
	return value
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	var text bytes.Buffer
	if err := json.NewEncoder(&text).Encode(value); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
