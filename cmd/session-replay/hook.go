package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"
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
		Run(env.stdin, env.stdout, *lossless || !*cut)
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
