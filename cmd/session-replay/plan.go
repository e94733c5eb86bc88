package main

import (
	"cmp"
	"context"
	"time"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

const planHelp = `Usage: session-replay plan [PATH...]

Lists the changes that are worth making, what each would save, and the lines to
paste. Without a PATH it reads your settings too, so that it names the one that
counts. It changes nothing: session-replay apply does.

Examples:
  session-replay plan --since 30d
  session-replay plan --project shop
  session-replay plan --json | jq .settings
`

func planCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "plan", planHelp)
	c.takeOnly("json", "no-cost", "summary-json", "html", "compact-at", "output-cap")
	c.reword("json", "print the plan as JSON")
	c.reword("no-cost", "shares of what the work would cost today, in place of dollars")
	r, err := c.parseAndRun(ctx, args)
	if err != nil {
		return err
	}
	noProgram := c.checkProgram()
	replays := plan.New(r.Ledger, c.levers)
	advice, savings := replays.Plan(c.zone)
	advice.SetWeeklyLimit(r.Ledger, c.options.Since, c.end())
	if c.out.needsLevers() {
		savings = replays.WithLevers(savings)
	}
	s, err := c.summarize(r, savings)
	if err != nil {
		return err
	}
	c.warnOfNoHook(noProgram, advice.Agents)
	return c.write(ctx, r, contents{summary: s, report: report.Plan(s, *advice, findSetup(env), c.out.shown)})
}

// end returns the time up to which the call looks at work.
func (c *replayCall) end() time.Time {
	if until := c.options.Until; !until.IsZero() && until.Before(c.env.now) {
		return until
	}
	return c.env.now
}

// findSetup returns the paths that the lines to paste have to name.
func findSetup(env environment) report.Setup {
	setup := report.Setup{Homes: map[agents.ID][]string{}}
	for _, agent := range agents.All() {
		setup.Homes[agent] = namedSettingsHomes(env, agent)
	}
	return setup
}

const verifyHelp = `Usage: session-replay verify [--changed WHEN] [PATH...]

Puts what the last apply promised beside what it has saved, by replaying the
sessions since then with each change undone. With --changed it finds what you
changed at that time instead. It shows names, so it is not for publishing.

Examples:
  session-replay verify
  session-replay verify --demo
  session-replay verify --changed 2026-12-01
  session-replay verify --changed tuesday --since 14d --project shop
  session-replay verify --changed 2026-12-01T14:30:00+01:00 --json
`

func verifyCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "verify", verifyHelp)
	c.takeOnly("json", "no-cost")
	c.reword("json", "print the changes as JSON")
	c.reword("no-cost", sharesUsage)
	changed := c.flags.String("changed", "", "the change was made at `WHEN`: a day or a time, such as tuesday or 2026-12-01T14:30")
	if err := c.parse(args); err != nil {
		return err
	}
	if c.demo {
		*changed = cmp.Or(*changed, demo.TourChanged().Format(time.RFC3339))
	}
	when, err := parsePeriod("--changed", *changed, c.now())
	if err != nil {
		return err
	}
	var applied *plan.Applied
	if when.start.IsZero() {
		if applied = c.lastApplied(); applied == nil {
			return wrongCall("there is no apply for these sessions, so verify needs the day or the time of the change: --changed 2026-12-01")
		}
	}
	r, s, err := c.runAndSummarize(ctx)
	if err != nil {
		return err
	}
	var changes *plan.Verification
	if replays := plan.New(r.Ledger, c.levers); applied != nil {
		changes = replays.VerifyApplied(*applied, c.zone)
	} else {
		changes = replays.Verify(when.start, c.zone)
	}
	changes.SetWeeklyLimit(r.Ledger, c.options.Since, c.end())
	return c.write(ctx, r, contents{summary: s, report: report.Verify(s, *changes, c.out.shown)})
}

// sinceApply returns the result so far of the last apply, if the default report is to give one.
// A filter would leave out some of the sessions that it rests on.
func (c *replayCall) sinceApply(r replay.Result, s summary.Summary) *plan.Progress {
	if c.out.json || c.out.csv || c.by.isSet || r.Ledger.BillOnly || s.Coverage.Filters != (summary.Filters{}) {
		return nil
	}
	applied := c.lastApplied()
	if applied == nil {
		return nil
	}
	return new(plan.New(r.Ledger, c.levers).VerifyApplied(*applied, c.zone).Progress())
}
