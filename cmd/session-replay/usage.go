package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"session-replay/replay/profile"
	"session-replay/replay/report"
)

const usageHelp = `Usage: session-replay %[1]s [flags] [PATH...]

Shows the models, the billed tokens and the cost of each %[2]s. With --json or
--csv it is the same as --by %[2]s.

Examples:
  session-replay %[1]s --since yesterday
  session-replay %[1]s --since 2026-12 --by model
  session-replay %[1]s --agent codex --csv
`

// usageCommand returns the row of a command that stands for a view, as daily does for --by day.
func usageCommand(name string, key profile.Key, purpose string) command {
	variant := &replayVariant{
		name:      name,
		help:      fmt.Sprintf(usageHelp, name, key),
		alsoTakes: []string{"by", "json", "csv", "html", "summary-json", "no-cost", "bill-only", "unscaled", "lossless"},
		define: func(flags *pflag.FlagSet) {
			flags.Lookup("by").Usage = "divide each " + key.String() + " by `KEY`, such as model, agent or project"
		},
		prepare:      func(f *replayFlags) error { return f.prepareUsage(key) },
		chooseReport: chooseUsageReport,
	}
	return command{name: name, purpose: purpose, run: variant.run}
}

// prepareUsage groups by the command's own key, and then by that of --by. It leaves tool
// results untouched unless an output shows them.
func (f *replayFlags) prepareUsage(key profile.Key) error {
	o := &f.options
	o.By = key
	switch {
	case !f.grouped || f.by.first == key:
	case f.by.second == nil:
		o.ThenBy = &f.by.first
	default:
		return wrongCall(fmt.Errorf("%s is by %s already: give --by one more key", f.variant.name, key))
	}
	if err := o.check(); err != nil {
		return wrongCall(err)
	}
	isText := !f.json && !f.csv
	if isText && f.grouped && f.by.needsResults() {
		return wrongCall(errors.New(f.variant.name + " shows usage and cost alone; for tool results, write: " +
			"session-replay --by " + key.String() + "," + o.ThenBy.String()))
	}
	o.BillOnly = o.BillOnly || isText && len(f.files()) == 0
	return nil
}

func chooseUsageReport(o *output, r report.Report) func(io.Writer) error {
	switch {
	case o.json:
		return r.JSON
	case o.csv:
		return r.CSV
	}
	return r.Usage
}
