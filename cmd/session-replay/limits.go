package main

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"session-replay/replay/report"
)

const limitsHelp = `Usage: session-replay limits [flags] [PATH...]

Shows a subscription's recent windows, the current one first, with the sessions
and the items that used each. It shows names, so it is not for publishing.

Examples:
  session-replay limits
  session-replay limits --at tuesday
  session-replay limits --at 2026-12-01T14:30 --agent codex --json
`

func limitsCommand(ctx context.Context, args []string, env environment) error {
	var at string
	limits := replayVariant{
		name:      "limits",
		help:      limitsHelp,
		alsoTakes: []string{"json", "no-cost", "bill-only"},
		define: func(flags *pflag.FlagSet) {
			flags.StringVar(&at, "at", "", "only the windows that were open at `WHEN`: a day or a time, such as tuesday or 2026-12-01T14:30")
			flags.Lookup("json").Usage = "print all the windows and refusals as JSON"
			flags.Lookup("no-cost").Usage = "shares of the bill in place of dollars"
			flags.Lookup("bill-only").Usage = "leave out the items, which is faster"
		},
		prepare: func(f *replayFlags) error {
			o := &f.options
			open, err := parsePeriod("--at", at, o.Now.In(o.Zone))
			if err != nil {
				return wrongCall(err)
			}
			o.KeepHistory = true
			o.OpenFrom = open.start
			o.OpenUntil = open.end
			o.NoSavings = true
			return nil
		},
		chooseReport: func(o *output, r report.Report) func(io.Writer) error {
			if o.json {
				return r.LimitsJSON
			}
			return r.LimitsText
		},
	}
	return limits.run(ctx, args, env)
}
