package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/sys/unix"
)

// onTerminal returns what a call writes to a pseudo-terminal.
func onTerminal(t *testing.T, variables map[string]string, args ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("there is no pseudo-terminal:", err)
	}
	t.Cleanup(func() { _ = screen.Close() })
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	status := make(chan int, 1)
	go func() {
		status <- run(t.Context(), args, environment{
			stdout: terminal, stderr: io.Discard, now: time.Now(),
			getenv:  func(name string) string { return variables[name] },
			homeDir: func() (string, error) { return "", os.ErrNotExist },
		})
		_ = terminal.Close()
	}()
	out, _ := io.ReadAll(screen) // It ends with an error once the terminal is closed.
	if <-status != 0 {
		t.Fatalf("%q failed", args)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func TestOnlyATerminalThatWantsColourGetsIt(t *testing.T) {
	t.Parallel()
	const transcripts = "testdata/transcripts"
	coloured := onTerminal(t, nil, transcripts)
	if !strings.HasPrefix(coloured, "\x1b[1m$1.04\x1b[0m for") || !strings.Contains(coloured, "\x1b[36m▇") {
		t.Errorf("no emphasis or no colour:\n%q", coloured)
	}
	piped, _ := sessionreplayCall(t, transcripts)
	for name, outputs := range map[string][2]string{
		"NO_COLOR":   {onTerminal(t, map[string]string{"NO_COLOR": "1"}, transcripts), text.StripEscape(coloured)},
		"--no-color": {onTerminal(t, nil, transcripts, "--no-color"), text.StripEscape(coloured)},
		"TERM=dumb":  {onTerminal(t, map[string]string{"TERM": "dumb"}, transcripts), piped},
	} {
		if got, want := outputs[0], outputs[1]; got != want || strings.Contains(got, "\x1b") {
			t.Errorf("with %s:\n%q\nwant:\n%q", name, got, want)
		}
	}
}
