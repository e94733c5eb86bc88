package main

import (
	"cmp"
	"context"
	"fmt"

	"session-replay/categories"
	"session-replay/replay/findings"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
)

// replayCommand is the default report, and the views of --by.
func replayCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "", mainHelp())
	c.reword("session", "say why a session was expensive; `ID` is the start of its id, or of a subagent's")
	leaveOutOfHelp(c.flags, leverFlagNames()...)
	r, err := c.parseAndRun(ctx, args)
	if err != nil {
		return err
	}
	s, err := c.summarize(r, c.savings(r, c.out.json))
	if err != nil {
		return err
	}
	all := contents{summary: s, items: c.sessionItems(r)}
	switch {
	case c.out.csv && len(c.models) > 0 && !c.by.isSet:
		all.report = report.WhatIf(s, c.out.shown)
	case c.by.first == profile.ByRequest:
		all.report = report.Requests(s, c.view(r, s), profile.RequestRows(r.Ledger), c.out.shown)
	default:
		c.out.shown.SinceApply = c.sinceApply(r, s)
		all.report = c.out.viewOrOverview(s, c.view(r, s), all.items, c.by)
	}
	return c.write(ctx, r, all)
}

const leversHelp = `Usage: session-replay levers [flags] [PATH...]

Ranks every change that can be replayed, each alone, also those that no agent
has a setting for. For the changes to make, use plan.

Examples:
  session-replay levers --since 30d
  session-replay levers --compact-at 80000,120000 --pings 2
  session-replay levers --csv > levers.csv
`

func leversCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "levers", leversHelp)
	c.reword("json", "print the levers as JSON, with the summary")
	c.reword("csv", "print the levers as CSV")
	leaveOutOfHelp(c.flags, "by", "bill-only", "model", "explore", "pprof", "version")
	r, err := c.parseAndRun(ctx, args)
	if err != nil {
		return err
	}
	s, err := c.summarize(r, plan.Savings(r.Ledger, c.levers))
	if err != nil {
		return err
	}
	return c.write(ctx, r, contents{summary: s, report: report.Levers(s, c.out.shown)})
}

const topHelp = `Usage: session-replay top [PATH...]

Lists the whole bill as named items, the most expensive first: files, commands,
tools, instructions and more. Then it says what stands out, with the lines to
paste. It shows names, so it is not for publishing.

Examples:
  session-replay top --project shop --since 30d
  session-replay top --kind file --rows 10
  session-replay top --csv > items.csv
`

func topCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "top", topHelp)
	c.takeOnly("json", "csv", "no-cost", "explore", "pprof", "unscaled", "bill-only")
	// These two are taken only to be refused with a reason.
	c.flags.Lookup("unscaled").Hidden = true
	c.flags.Lookup("bill-only").Hidden = true
	c.reword("json", "print all the items and findings as JSON")
	c.reword("csv", "print all the items as CSV")
	c.reword("no-cost", sharesUsage)
	var chosen report.Selection
	c.flags.IntVar(&chosen.Rows, "rows", 0, "list the `N` most expensive items")
	c.flags.Func("kind", "all the items of one `KIND`, such as file, command, mcp or schema", func(name string) error {
		chosen.Kind = new(categories.ItemKind)
		return chosen.Kind.UnmarshalText([]byte(name))
	})
	if err := cmp.Or(c.parse(args), c.checkItemsFor("top")); err != nil {
		return err
	}
	if c.flags.Changed("rows") && chosen.Rows < 1 {
		return wrongCall("--rows takes a number from 1 up")
	}
	r, s, err := c.runAndSummarize(ctx)
	if err != nil {
		return err
	}
	items := c.items(r)
	found := report.Findings{Setup: findSetup(env)}
	if !c.out.csv {
		replays := plan.New(r.Ledger, c.levers)
		advice, _ := replays.Plan(c.zone)
		found.Plan = *advice
		found.List = findings.Find(findings.Input{Profile: *items, Surveys: replays.Surveys(), Plan: *advice, Kind: chosen.Kind})
	}
	return c.write(ctx, r, contents{summary: s, items: items, report: report.Top(s, *items, found, chosen, c.out.shown)})
}

// sharesUsage describes --no-cost for a report that shows no usage in any case.
const sharesUsage = "shares of the bill in place of dollars"

const usageHelp = `Usage: session-replay %[1]s [flags] [PATH...]

Shows the models, the billed tokens and the cost of each %[2]s. With --csv or
--json it has the same rows as --by %[2]s. The summary within the JSON has no
savings, which take longer to work out; --summary-json writes a whole one.

Examples:
  session-replay %[1]s --since yesterday
  session-replay %[1]s --since 2026-12 --by model
  session-replay %[1]s --agent codex --csv
`

// usageCommand returns the row of a command that stands for a view, as daily does for --by day.
func usageCommand(name string, key profile.Key, purpose string) command {
	run := func(ctx context.Context, args []string, env environment) error {
		c := newReplayCall(env, name, fmt.Sprintf(usageHelp, name, key))
		c.takeOnly("by", "json", "csv", "html", "summary-json", "no-cost", "bill-only", "unscaled", "lossless")
		c.reword("by", "divide each "+key.String()+" by `KEY`, such as model, agent or project")
		if err := c.parse(args); err != nil {
			return err
		}
		if err := c.groupFirstBy(key); err != nil {
			return err
		}
		r, err := c.run(ctx)
		if err != nil {
			return err
		}
		s, err := c.summarize(r, c.savings(r, false))
		if err != nil {
			return err
		}
		return c.write(ctx, r, contents{summary: s, report: report.Usage(s, c.view(r, s), c.sessionItems(r), c.out.shown)})
	}
	return command{name: name, purpose: purpose, run: run}
}

// groupFirstBy groups by a usage command's own key, and then by that of --by. It leaves tool
// results untouched unless an output shows them.
func (c *replayCall) groupFirstBy(key profile.Key) error {
	isText := !c.out.json && !c.out.csv
	c.options.BillOnly = c.options.BillOnly || isText && len(c.out.files()) == 0
	switch {
	case !c.by.isSet || c.by.first == key:
	case c.by.second == nil:
		c.by.second = new(c.by.first)
	default:
		return wrongCall("%s is by %s already: give --by one more key", c.name, key)
	}
	c.by.first = key
	if err := c.by.check(); err != nil {
		return err
	}
	if isText && c.by.needsResults() {
		return wrongCall("%s shows usage and cost alone; for tool results, write: session-replay --by %s,%s", c.name, key, c.by.second)
	}
	return nil
}
