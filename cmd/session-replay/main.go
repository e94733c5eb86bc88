// Command session-replay reports where the money went in Claude Code and Codex
// sessions, and what would have saved it. It reads their transcripts offline.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
	_ "time/tzdata" // --timezone has to work where the system has no zones

	"github.com/spf13/pflag"
)

// world is all that the command takes from its process.
type world struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	homeDir        func() (string, error)
	now            time.Time
}

// usageError is a wrong call, as opposed to something that could not be done.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func wrongCall(err error) error { return usageError{err} }

func main() {
	w := world{os.Stdin, os.Stdout, os.Stderr, os.Getenv, os.UserHomeDir, time.Now()}
	os.Exit(run(context.Background(), os.Args[1:], w))
}

// run returns the exit status: 0 with a report, 1 when nothing could be read or
// written, 2 for a wrong call.
func run(ctx context.Context, args []string, w world) int {
	command := replayCommand
	if len(args) > 0 {
		if sub, ok := subcommands[args[0]]; ok {
			command, args = sub, args[1:]
		} else if args[0] == "help" {
			return run(ctx, slices.Concat(args[1:min(2, len(args))], []string{"--help"}), w)
		}
	}
	err := command(ctx, args, w)
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		return 130 // as a shell reports an interrupt
	}
	w.warn(err.Error())
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

var subcommands = map[string]func(context.Context, []string, world) error{
	"levers":   leversCommand,
	"bench":    benchCommand,
	"prices":   pricesCommand,
	"compress": compressCommand,
}

// warn writes to standard error. Whatever a message quotes stays text.
func (w world) warn(message string) {
	_, _ = fmt.Fprintln(w.stderr, "session-replay: "+printable(message)) // there is nowhere left to report to
}
