package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

const applyHelp = `Usage: session-replay apply [flags]

Makes the plan's changes in your own settings. It shows a diff of each file,
asks, and then writes. It never changes a managed file or one that a project
shares.

The steps are newer_model, trim_prefix, compact_earlier, ttl_5m, ttl_1h,
output_cap and compress. plan gives the name of each option and habit. Beside
those, --with statusline installs the status line, which limits needs.

Examples:
  session-replay apply
  session-replay apply --only trim_prefix --yes
  session-replay apply --with lower_effort,polling
  session-replay apply --undo
`

func applyCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "apply", applyHelp)
	c.takeOnly("compact-at", "output-cap")
	c.doNotTake(append(homeFlags(), "demo", "exclude", "session", "budget", "tokenizer")...)
	c.reword("project", "only for the projects whose path holds `TEXT`, in their own files")
	var choice request
	c.flags.Func("only", "only the steps of `LEVER`; repeatable", choice.add(&choice.Only))
	c.flags.Func("with", "also the option or habit `LEVER`; repeatable", choice.add(&choice.With))
	yes := c.flags.BoolP("yes", "y", false, "do not ask")
	undo := c.flags.Bool("undo", false, "take back the last apply, and keep your later edits")
	if err := c.parse(args); err != nil {
		return err
	}
	choice.IsOnly = c.flags.Changed("only")
	switch {
	case c.in.explicit():
		return wrongCall("apply takes no path: it changes your settings, so it goes by all your own sessions")
	case *undo && slices.ContainsFunc([]string{"only", "with", "project", "agent"}, c.flags.Changed):
		return wrongCall("--undo takes back the whole of the last apply, so nothing can be chosen")
	}
	notes, err := notesOf(env)
	if err != nil {
		return err
	}
	if *undo {
		return c.undo(notes, *yes)
	}
	return c.apply(ctx, notes, choice, *yes)
}

// request is what apply is asked for.
type request struct {
	plan.Choice
	statusLine bool
}

// add reads a flag's value, which may have commas between its names.
func (r *request) add(list *[]summary.Lever) func(string) error {
	return func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if strings.TrimSpace(name) == "statusline" {
				r.statusLine = true
				continue
			}
			var lever summary.Lever
			if lever.UnmarshalText([]byte(strings.TrimSpace(name))) != nil {
				return errors.New("there is no such lever")
			}
			*list = append(*list, lever)
		}
		return nil
	}
}

func (c *replayCall) apply(ctx context.Context, notes settings.Notes, asked request, yes bool) error {
	for _, agent := range c.in.agent.chosen() {
		if len(settingsHomes(c.env, agent)) > 1 {
			return fmt.Errorf("%s names several folders; apply changes one at a time", agent.Info().HomeVariable)
		}
	}
	noProgram := c.checkProgram()
	if noProgram != nil && asked.statusLine {
		return fmt.Errorf("nothing was changed, because %w", noProgram)
	}
	r, err := c.run(ctx)
	if err != nil {
		return err
	}
	s, err := c.summarize(r, profile.Savings{})
	if err != nil && (!asked.statusLine || r.Ledger.Files.Transcripts > 0) { // The status line needs no session.
		return err
	}
	replays := plan.New(r.Ledger, c.levers)
	proposal := replays.Propose(asked.Choice)
	c.warnOfNoHook(noProgram, proposal.Agents)
	drafts, err := replays.Draft(proposal)
	var statusLine settings.StatusLine
	if asked.statusLine && err == nil {
		statusLine, err = c.draftStatusLine(&drafts)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if err := c.out.print(c.env, report.Apply(s, *proposal, drafts, statusLine, findSetup(c.env))); err != nil || len(drafts) == 0 {
		return err
	}
	return c.change(yes, "Make these changes?", report.Applied(*proposal, drafts), func() error {
		made := account{Applied: replays.Applied(proposal, c.lastApplied(), time.Now()), Homes: map[agents.ID]string{}}
		for agent, inForce := range c.levers.InForce {
			made.Homes[agent] = inForce.Home
		}
		text, err := json.Marshal(made)
		if err != nil {
			return err
		}
		return notes.Apply(drafts, text)
	})
}

// draftStatusLine adds ours for each agent that has none, and returns what else was found.
func (c *replayCall) draftStatusLine(drafts *settings.Drafts) (found settings.StatusLine, err error) {
	for _, agent := range c.in.agent.chosen() {
		client, inForce := agent.Settings(), c.levers.InForce[agent]
		if inForce == nil || client.Keys.StatusLine == "" {
			continue
		}
		stack := inForce.In("", false)
		if found = stack.StatusLine(c.levers.Program); found == settings.NoStatusLine {
			edit, _ := stack.EditFor(client.StatusLine(c.levers.Program))
			err = errors.Join(err, drafts.Add(client, edit))
		}
	}
	return found, err
}

func (c *replayCall) undo(notes settings.Notes, yes bool) error {
	note, err := notes.Last()
	if err != nil {
		return err
	}
	if note == nil {
		return errors.New("there is no apply to take back")
	}
	drafts, kept, err := note.Undo()
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if err := c.out.print(c.env, report.Undo(drafts, kept)); err != nil {
		return err
	}
	return c.change(yes || len(drafts) == 0, "Take these changes back?", report.Undone(len(drafts)), func() error { return notes.Undo(note, drafts) })
}

// change asks unless the answer is known, writes, and then prints a closing report.
func (c *replayCall) change(yes bool, question string, done report.Document, write func() error) (err error) {
	if !yes {
		err = c.env.confirm(question)
	}
	if err == nil {
		err = write()
	}
	switch {
	case errors.Is(err, settings.ErrHalfDone):
		return fmt.Errorf("%w\nsession-replay apply --undo takes back what is left", err)
	case err != nil:
		return fmt.Errorf("nothing was changed: %w", err)
	}
	_, _ = fmt.Fprintln(c.env.stdout) // The report after it shows any fault.
	return c.out.print(c.env, done)
}
