package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/report"
)

const limitsHelp = `Usage: session-replay limits [flags] [PATH...]

Shows a subscription's open windows: how much is used, when each resets or runs
out, what used most, and what one percent of a week pays for. Earlier windows
take dates or --at. It shows names, so it is not for publishing.

Examples:
  session-replay limits
  session-replay limits --at tuesday
  session-replay limits --since 60d --agent codex
  session-replay limits --over 80 --json
`

// errOverLimit gives exit status 3.
var errOverLimit = errors.New("over the threshold")

func limitsCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "limits", limitsHelp)
	c.takeOnly("json", "no-cost", "bill-only")
	c.reword("json", "print all the windows and refusals as JSON")
	c.reword("no-cost", sharesUsage)
	c.reword("bill-only", "leave out the items, which is faster")
	at := c.flags.String("at", "", "only the windows that were open at `WHEN`: a day or a time, such as tuesday or 2026-12-01T14:30")
	var over *float64
	c.flags.Func("over", "exit with status 3 if an open window is above `PERCENT`, and with 1 if one has no fresh reading", func(text string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if isPercent := percent >= 0 && percent <= 100; err != nil || !isPercent {
			return errors.New("write a percentage from 0 to 100, such as 80")
		}
		over = &percent
		return nil
	})
	if err := c.parse(args); err != nil {
		return err
	}
	hasDates := slices.ContainsFunc([]string{"at", "since", "until"}, c.flags.Changed)
	if over != nil && (hasDates || slices.ContainsFunc([]string{"project", "session", "limit"}, c.flags.Changed)) {
		return wrongCall("--over checks all of an account's open windows: leave out dates, --at, --project, --session and --limit")
	}
	open, err := parsePeriod("--at", *at, c.now())
	if err != nil {
		return err
	}
	r, s, err := c.runAndSummarize(ctx)
	if err != nil {
		return err
	}
	limits := profile.FindLimits(r.Ledger, profile.LimitsOptions{Zone: c.zone, Now: c.env.now, OpenFrom: open.start, OpenUntil: open.end})
	if len(limits.WithoutReadings) > 0 {
		c.out.shown.Readings = c.readingsSetup()
		// The report itself is the same with a store and without one.
		if c.options.Readings == nil && !c.demo && !c.out.quiet && over == nil {
			c.env.warn("the status line's readings are kept in the store, which is off")
		}
	}
	err = c.write(ctx, r, contents{summary: s, report: report.Limits(s, *limits, hasDates, c.out.shown)})
	if over == nil {
		return err
	}
	return errors.Join(err, checkOver(*limits, *over, c.out.shown.MissingPaths))
}

// checkOver returns nil only if every open window is known to be at most at a percentage.
func checkOver(limits profile.Limits, percent float64, missingPaths []string) error {
	if over := report.DescribeOver(limits, percent); over != "" {
		return fmt.Errorf("%w of %v%%: %s", errOverLimit, percent, over)
	}
	if len(missingPaths) > 0 {
		return fmt.Errorf("--over cannot be checked: %s was not found", missingPaths[0])
	}
	if unchecked := report.DescribeUnchecked(limits); unchecked != "" {
		return errors.New("--over cannot be checked: " + unchecked)
	}
	return nil
}
