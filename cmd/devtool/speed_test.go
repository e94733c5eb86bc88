package main

import (
	"fmt"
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
	err := times.add(t.Context(), timedSet{}, timedCommand{"sh", []string{"WORD=a"}, []string{"sh", "-c", `printf "$WORD$HOME" >> ` + log}, true})
	if ran, _ := os.ReadFile(log); err != nil || string(ran) != "aaaaaaaa" || times.Sets[0].Runs["sh"].Memory <= 0 {
		t.Errorf("it ran as %q, and took %+v: %v", ran, times, err)
	}
	if times.add(t.Context(), timedSet{}, timedCommand{args: []string{"sh", "-c", "exit 1"}}) == nil {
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

func TestTenthsGoByBytes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for day, kilobytes := range []int{5, 10, 70, 10, 5} {
		line := fmt.Sprintf(`{"type":"user","timestamp":"2026-01-0%dT00:00:00Z","message":{"content":%q}}`,
			day+1, strings.Repeat("x", 1000*kilobytes))
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(day, ".jsonl")), []byte(line), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	first, last, err := tenths(t.Context(), folder)
	if err != nil || first.Day() != 2 || last.Day() != 4 {
		t.Errorf("got %v, %v and %v, want the second and the fourth day", first, last, err)
	}
}
