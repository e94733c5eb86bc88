package main

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestAClosedPipeDoesNotPassABudget(t *testing.T) {
	env := environment{
		stdout:  closedPipe{},
		stderr:  io.Discard,
		getenv:  func(string) string { return "" },
		homeDir: func() (string, error) { return "", os.ErrNotExist },
	}
	for budget, want := range map[string]int{"0.5": 3, "0.6": 0} {
		if got := run(t.Context(), []string{"daily", "testdata/transcripts/claude", "--budget", budget}, env); got != want {
			t.Errorf("--budget %s: exit status %d, want %d", budget, got, want)
		}
	}
}

func TestAMissingPathIsOneGapInABudget(t *testing.T) {
	var stderr strings.Builder
	env := environment{
		stdout:  io.Discard,
		stderr:  &stderr,
		getenv:  func(string) string { return "" },
		homeDir: func() (string, error) { return "", os.ErrNotExist },
	}
	status := run(t.Context(), []string{"daily", "testdata/transcripts/claude", "none", "--budget", "9", "--quiet"}, env)
	if want := "leaves out:\n  none, which was not found\n"; status != 1 || !strings.HasSuffix(stderr.String(), want) {
		t.Errorf("exit status %d: %s", status, &stderr)
	}
}
