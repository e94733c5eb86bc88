package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"session-replay": main, "session-replay-at": mainAt})
}

func emptyHome(env *testscript.Env) {
	env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
	env.Setenv("USERPROFILE", filepath.Join(env.WorkDir, "home"))
	env.Setenv("TZ", "UTC")
	env.Setenv(rootVariable, filepath.Join(env.WorkDir, "root"))
}

// TestScripts runs the command with an empty home, beside a copy of
// testdata/transcripts: claude/shop.jsonl costs $0.51, codex/rollout.jsonl $0.53.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			emptyHome(env)
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/transcripts"))
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARG... runs the command and expects exit status N.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("session-replay", args[1:]...)); ok {
					got = exit.ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			// zstd FILE writes FILE.zst.
			"zstd": func(ts *testscript.TestScript, _ bool, args []string) {
				encoder, err := zstd.NewWriter(nil)
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[0]+".zst"), encoder.EncodeAll([]byte(ts.ReadFile(args[0])), nil), 0o600))
			},
		},
	})
}

// sessionreplayCall runs the command in this process, with no environment and no home.
func sessionreplayCall(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	env := environment{
		stdin:   strings.NewReader(""),
		stdout:  &out,
		stderr:  &errs,
		getenv:  func(string) string { return "" },
		homeDir: func() (string, error) { return "", os.ErrNotExist },
		now:     time.Now(),
		program: installedProgram,
	}
	if status := run(t.Context(), args, env); status != 0 {
		t.Fatalf("%q: exit status %d: %s", args, status, &errs)
	}
	return out.String(), errs.String()
}

func TestEverythingFitsEightyColumns(t *testing.T) {
	huge := filepath.Join(t.TempDir(), "huge.jsonl")
	var lines []byte
	for i := range 30_000 {
		lines = fmt.Appendf(lines, `{"type":"assistant","message":{"id":"%d","model":"gpt-5.3-codex-spark","usage":{"input_tokens":1e8,"output_tokens":1e8}}}`+"\n", i)
	}
	if err := os.WriteFile(huge, lines, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"--demo", "--model", "all"}, {huge, "--model", "gpt-5.5-pro", "--model", "gpt-5.3-codex-spark"}, {"prices"}, {"--help"}, {"compress", "--help"}, {"levers", "--demo"}, {"levers", huge},
		{"--demo", "--lossless", "--compressor", "a=exit"}, {"merge", "--help"}, {"--demo", "--session", "demo-1"},
		{"top", "--demo"}, {"top", huge}, {"top", "--help"},
		{"verify", "--help"}, {"session", "--help"}, {"statusline", "--help"},
		{huge, "--by", "model"}, {huge, "--by", "session"}, {"--demo", "--by", "category"}, {"merge", "--diff", export(t), export(t, "--limit", "1")},
	} {
		out, _ := sessionreplayCall(t, args...)
		for line := range strings.Lines(out) {
			if len(line) > 81 {
				t.Errorf("%q: %q is too wide", args, line)
			}
		}
	}
}

func TestAClosedPipeIsNoError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	var errs bytes.Buffer
	env := environment{stdout: writer, stderr: &errs, getenv: func(string) string { return "" }, now: time.Now()}
	env.homeDir = func() (string, error) { return "", os.ErrNotExist }
	if status := run(t.Context(), []string{"--demo"}, env); status != 0 || errs.Len() > 0 {
		t.Errorf("exit status %d: %s", status, &errs)
	}
}

func TestWindow(t *testing.T) {
	now := time.Date(2026, 12, 25, 20, 0, 0, 0, time.UTC)
	for _, c := range [][5]string{
		{"7d", "0d", "UTC", "2026-12-18T00:00:00Z", "2026-12-26T00:00:00Z"},
		{"1d", "20261231", "Asia/Singapore", "2026-12-24T16:00:00Z", "2026-12-31T16:00:00Z"},
		{"2026-03-29", "2026-03-29", "Europe/Paris", "2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z"},
		{"2026-09-06", "2026-09-06", "America/Santiago", "2026-09-06T04:00:00Z", "2026-09-07T03:00:00Z"}, // no midnight
	} {
		in, _ := loadZone(c[2], now)
		from, to, err := dateRange(c[0], c[1], now.In(in))
		if err != nil || from.UTC().Format(time.RFC3339) != c[3] || to.UTC().Format(time.RFC3339) != c[4] {
			t.Errorf("%q: from %v to %v, %v", c, from.UTC(), to.UTC(), err)
		}
	}
}
