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
those, --with statusline installs the status line, which limits needs, and
--with history the hooks that fill the store when a session starts and ends.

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
	extras []settings.Extra
}

// add reads a flag's value, which may have commas between its names.
func (r *request) add(list *[]summary.Lever) func(string) error {
	return func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			if extra := settings.Extra(strings.TrimSpace(name)); extra == settings.StatusLine || extra == settings.History {
				r.extras = append(r.extras, extra)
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
	if _, err := storeFolder(c.env); err != nil && slices.Contains(asked.extras, settings.History) {
		return fmt.Errorf("no history can be kept: %w; nothing was changed", err)
	}
	noProgram := c.checkProgram()
	if noProgram != nil && len(asked.extras) > 0 {
		return fmt.Errorf("nothing was changed, because %w", noProgram)
	}
	r, err := c.run(ctx)
	if err != nil {
		return err
	}
	s, err := c.summarize(r, profile.Savings{})
	if err != nil && (len(asked.extras) == 0 || r.Ledger.Files.Transcripts > 0) { // An extra needs no session.
		return err
	}
	replays := plan.New(r.Ledger, c.levers)
	proposal := replays.Propose(asked.Choice)
	c.warnOfNoHook(noProgram, proposal.Agents)
	drafts, err := replays.Draft(proposal)
	var extras report.Extras
	if err == nil {
		extras, err = c.draftExtras(asked.extras, &drafts)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	if err := c.out.print(c.env, report.Apply(s, *proposal, drafts, extras, findSetup(c.env))); err != nil || len(drafts) == 0 {
		return err
	}
	return c.change(yes, "Make these changes?", report.Applied(*proposal, drafts, extras), func() error {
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

// draftExtras adds some extras for each agent that lacks them, and returns what it has found.
func (c *replayCall) draftExtras(asked []settings.Extra, drafts *settings.Drafts) (extras report.Extras, err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(asked))) {
		for _, agent := range c.in.agent.chosen() {
			extra := report.Extra{Name: name, Agent: agent, Found: settings.NotOffered}
			if inForce := c.levers.InForce[agent]; inForce != nil {
				if extra.Found, err = inForce.Install(name, c.levers.Program, drafts); err != nil {
					return nil, err
				}
			}
			extras = append(extras, extra)
		}
	}
	return extras, nil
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
