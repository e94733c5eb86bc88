package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTimeInTurn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs sh, and measures memory")
	}
	times := timings{Rounds: 3}
	log := filepath.Join(t.TempDir(), "log")
	w := workspace(t.TempDir())
	script := `printf "$WORD$HOME" >> ` + log
	prepared := 0
	prepare := func() error { prepared++; return nil }
	err := times.add(t.Context(), w, timedSet{},
		timedCommand{"sh", []string{"WORD=a"}, []string{"sh", "-c", script}, prepare},
		timedCommand{name: "without variables", args: []string{"sh", "-c", "WORD=b;" + script}})
	if ran, _ := os.ReadFile(log); err != nil || string(ran) != "ababab" || prepared != 3 || times.Sets[0].Runs["sh"].Memory <= 0 {
		t.Errorf("it ran as %q, and took %+v: %v", ran, times, err)
	}
	if times.add(t.Context(), w, timedSet{}, timedCommand{args: []string{"sh", "-c", "exit 1"}}) == nil {
		t.Error("a run that failed was timed")
	}
}

func TestGenerateWritesOverNothing(t *testing.T) {
	s, folder := newScratch(t), t.TempDir()
	s.call(0, "", "generate", "--to", folder, "--sessions", "3", "--requests", "2")
	if files, _ := filepath.Glob(filepath.Join(folder, "*", "*.jsonl")); len(files) != 3 {
		t.Errorf("it wrote %q", files)
	}
	s.call(1, "exists", "generate", "--to", folder, "--sessions", "3", "--requests", "2")
}

func TestTheMedianTranscriptGrows(t *testing.T) {
	folder := t.TempDir()
	for name, lines := range map[string]int{"a": 30, "b": 10, "c": 20} {
		if err := os.WriteFile(filepath.Join(folder, name+".jsonl"), []byte(strings.Repeat("{}\n", lines)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	shorten, grow, err := growingTranscript([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	median := filepath.Join(folder, "c.jsonl")
	if err := shorten(); err != nil || size(median) != 3*18 {
		t.Errorf("shortened, it has %d bytes: %v", size(median), err)
	}
	if err := grow(); err != nil || size(median) != 3*20 {
		t.Errorf("grown, it has %d bytes: %v", size(median), err)
	}
}
