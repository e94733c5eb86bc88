package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"session-replay/cmd/internal/hook"
)

const hookHelp = `Usage: session-replay hook [--cut]

Shortens the output of shell commands before Claude Code's model reads it, and
loses nothing unless you give --cut. It leaves alone whatever may be a file, and
always exits with 0.

Add this to the hooks in ~/.claude/settings.json, with the program's full path:

  "PostToolUse": [{"matcher": "Bash|PowerShell", "hooks": [{"type": "command",
    "command": "/full/path/to/session-replay hook", "timeout": 5}]}]
`

// hookCommand never fails, since the client shows an error to the user or to the model.
func hookCommand(_ context.Context, args []string, env environment) error {
	flags := newFlags(env, hookHelp)
	cut := flags.Bool("cut", false, "also cut progress, passing tests and the like")
	lossless := flags.Bool("lossless", false, "cut nothing, which is the default; it overrides --cut")
	if startHook(flags, args, env) {
		hook.Run(env.stdin, env.stdout, *lossless || !*cut)
	}
	return nil
}

// startHook reads the arguments, and reports whether to go on. After a wrong call the hook
// does nothing, since it cannot know what was meant.
func startHook(flags *pflag.FlagSet, args []string, env environment) bool {
	signal.Ignore(syscall.SIGPIPE) // A closed standard output would end the process.
	err := parse(flags, args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return false
	case env.readsTerminal():
		flags.Usage()
		return false
	case err != nil || flags.NArg() > 0:
		_, _ = io.Copy(io.Discard, env.stdin) // The client is not to meet a closed pipe.
		return false
	}
	return true
}

func (env environment) readsTerminal() bool {
	file, isFile := env.stdin.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// inputWait is how long a script may have to wait if it replays a folder with a command's
// name, and leaves standard input open and empty. The client writes at once.
const inputWait = 2 * time.Second

// receivesJSON reports whether standard input starts like a JSON object. If so, all of it
// can still be read.
func (env *environment) receivesJSON() bool {
	if env.readsTerminal() {
		return false
	}
	stdin := env.stdin
	arrived := make(chan []byte, 1)
	go func() {
		first, _ := io.ReadAll(io.LimitReader(stdin, 1)) // An error is the same as no input.
		arrived <- first
	}()
	select {
	case first := <-arrived:
		env.stdin = io.MultiReader(bytes.NewReader(first), stdin)
		return string(first) == "{"
	case <-time.After(inputWait):
		return false
	}
}
