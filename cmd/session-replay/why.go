package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/report"
)

const whyHelp = `Usage: session-replay why [flags] [PATH...]

Says why one session was expensive. Without --session, that is the session in
which Claude Code or Codex runs this command, or else the newest one.

Its JSON has a few kilobytes however long the session is, so that an agent can
read it. It holds names, such as those of files and commands.

Examples:
  session-replay why
  session-replay why --session 3ee1ca7a --json
`

// whyCommand takes no flag that writes a file or starts a program, since the plugin's skill lets
// an agent run it without asking.
func whyCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "why", whyHelp)
	c.takeOnly("json")
	c.doNotTake("since", "until", "project", "limit", "exclude", "budget", "tokenizer")
	c.reword("json", "print the main figures as JSON")
	if err := c.parse(args); err != nil {
		return err
	}
	if err := c.chooseOneSession(); err != nil {
		return err
	}
	r, s, err := c.runAndSummarize(ctx)
	if err != nil {
		return err
	}
	items := c.items(r)
	switch {
	case s.Sessions > 1:
		return wrongCall("%d sessions have such an id: give one, and more of it, as in session --csv", s.Sessions)
	case len(items.Sessions) == 0:
		return errors.New("that session has made no request yet")
	}
	c.by.first = profile.BySession
	return c.write(ctx, r, contents{summary: s, report: report.Why(s, c.view(r, s), *items, c.out.shown)})
}

// chooseOneSession chooses the session that has run this command, or the newest, unless the call names one.
func (c *replayCall) chooseOneSession() error {
	o := &c.options
	if len(o.Sessions) > 0 {
		return nil
	}
	var callers []string
	for _, agent := range c.in.agent.chosen() {
		if variable := agent.Info().IDVariable; variable != "" && c.env.getenv(variable) != "" && c.isOnOwnFolders() {
			o.Sessions = append(o.Sessions, c.env.getenv(variable))
			callers = append(callers, fmt.Sprint("--agent ", agent))
		}
	}
	switch {
	case len(callers) == 0:
		o.Limit = 1
	case len(callers) > 1:
		return wrongCall("one agent runs inside another here, so give %s", strings.Join(callers, " or "))
	}
	return nil
}
