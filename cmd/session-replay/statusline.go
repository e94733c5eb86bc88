package main

import (
	"context"
	"errors"
	"fmt"

	"session-replay/replay/demo"
)

const statuslineHelp = `Usage: session-replay statusline

Prints Claude Code's status line: the session's cost, the context, what the next
request costs warm and cold, when the cache expires, your limits, and the
largest item in the context. That item is named, so do not publish the line.

Add this to ~/.claude/settings.json, with the program's full path:

  "statusLine": {"type": "command", "refreshInterval": 60,
    "command": "/full/path/to/session-replay statusline"}
`

func statuslineCommand(_ context.Context, args []string, env environment) error {
	flags := newFlags(env, statuslineHelp)
	showsDemo := flags.Bool("demo", false, "print the line of a generated session")
	flags.Bool("no-color", false, "")
	leaveOutOfHelp(flags, "no-color") // The line never has colour.
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return wrongCall(errors.New("statusline reads standard input and takes no path"))
	}
	if *showsDemo {
		file, model := demo.LastOfTour()
		_, err := fmt.Fprintln(env.stdout, Example(file, model, env.now.Location()))
		return err
	}
	if env.readsTerminal() {
		flags.Usage()
		return nil
	}
	_, err := fmt.Fprintln(env.stdout, Line(env.stdin, env.now))
	return err
}
