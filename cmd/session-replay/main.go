// Command session-replay reports where the money went in coding agents'
// sessions, and what would have saved it. It reads the transcripts of Claude Code,
// Codex, OpenCode, pi, Gemini CLI and Copilot CLI, offline.
//
// It is the end of the flow, and the only package that prints, exits or reads the environment.
// It computes and words no figure: a command parses its flags, has package replay make a
// ledger, asks packages profile and plan for figures, and writes a document of package report.
// commands.go has the list of commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
	_ "time/tzdata" // --timezone has to work where the system has no zones

	"github.com/spf13/pflag"
)

// environment is everything that the command takes from its process.
type environment struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	homeDir        func() (string, error)
	now            time.Time
	// program is the path of the running file, or empty. A setting names lastingProgram instead.
	program string
}

// usageError is a wrong call, as opposed to something that could not be done.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func wrongCall(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errAnswered ends a command that has answered --help or --version.
var errAnswered = pflag.ErrHelp

func main() {
	paceCollector()
	program, _ := os.Executable() // Most commands can do without.
	env := environment{
		stdin:   os.Stdin,
		stdout:  os.Stdout,
		stderr:  os.Stderr,
		getenv:  os.Getenv,
		homeDir: os.UserHomeDir,
		now:     time.Now(),
		program: program,
	}
	os.Exit(run(context.Background(), os.Args[1:], env))
}

// run returns the exit status: 0 with a report, 1 when nothing could be read or
// written, 2 for a wrong call, 3 for a bill that is over the budget.
func run(ctx context.Context, args []string, env environment) int {
	err := dispatch(ctx, args, env)
	if err == nil || errors.Is(err, errAnswered) || isClosedPipe(err) {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		return 130 // as a shell reports an interrupt
	}
	env.warn(err.Error())
	if errors.As(err, new(usageError)) {
		return 2
	}
	if errors.Is(err, errOverBudget) || errors.Is(err, errOverLimit) {
		return 3
	}
	return 1
}

// isClosedPipe reports whether the reader has closed the pipe, as head does.
// Windows has two error numbers of its own for that.
func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// warn writes messages to standard error, with control characters escaped.
func (env environment) warn(messages ...string) {
	for _, message := range messages {
		_, _ = fmt.Fprintln(env.stderr, "session-replay: "+printable(message)) // there is nowhere left to report to
	}
}

// gracePeriod is how long interrupted work has to end its children and remove its
// temporary files. The process does not wait for a long computation.
const gracePeriod = 250 * time.Millisecond

// catchingInterrupts runs work that has something to clean up. At any other time
// an interrupt simply ends the process.
func catchingInterrupts[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var value, nothing T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = work(ctx)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return value, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(gracePeriod):
		}
	}
	return nothing, context.Canceled
}
