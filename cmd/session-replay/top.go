package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/pflag"

	"session-replay/categories"
	"session-replay/replay/report"
)

const topHelp = `Usage: session-replay top [PATH...]

Lists the whole bill as named items, the most expensive first: files, commands,
tools, instructions and more. It shows names, so it is not for publishing.

Examples:
  session-replay top --project shop --since 30d
  session-replay top --kind file
  session-replay top --csv > items.csv
`

func topCommand(ctx context.Context, args []string, env environment) error {
	var kind *categories.ItemKind
	top := replayVariant{
		name: "top",
		help: topHelp,
		// prepareTop refuses the last two, and says why.
		alsoTakes: []string{"json", "csv", "no-cost", "explore", "pprof", "unscaled", "bill-only"},
		define: func(flags *pflag.FlagSet) {
			flags.Func("kind", "all the items of one `KIND`, such as file, command, mcp or schema", func(name string) error {
				kind = new(categories.ItemKind)
				return kind.UnmarshalText([]byte(name))
			})
			flags.Lookup("json").Usage = "print all the items as JSON"
			flags.Lookup("csv").Usage = "print all the items as CSV"
			flags.Lookup("no-cost").Usage = "shares of the bill in place of dollars"
			flags.Lookup("unscaled").Hidden = true
			flags.Lookup("bill-only").Hidden = true
		},
		prepare: prepareTop,
		chooseReport: func(o *output, r report.Report) func(io.Writer) error {
			items := report.OldTop{Report: r, Kind: kind}
			switch {
			case o.json:
				return items.JSON
			case o.csv:
				return items.CSV
			}
			return items.Text
		},
	}
	return top.run(ctx, args, env)
}

func prepareTop(f *replayFlags) error {
	switch {
	case f.options.Unscaled:
		return wrongCall(errors.New("--unscaled does not go with top: the items share out the bill, so they need its billed tokens"))
	case f.options.BillOnly:
		return wrongCall(errors.New("--bill-only does not go with top: it leaves tool results untouched, and the items need their sizes"))
	}
	f.options.Profile = true
	f.options.NoSavings = true
	return nil
}
