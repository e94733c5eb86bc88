package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"session-replay/replay/compressor"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// replayFlags is the command line of a replay.
type replayFlags struct {
	inputs
	output
	options                question
	pricePaths             []string
	timeout                string
	models, compressors    []string
	processes              []*compressor.Process
	since, until, timezone string
	demo, version          bool
	budget                 budgetFlag
}

func (f *replayFlags) define(flags *pflag.FlagSet) {
	o := &f.options
	f.output.define(flags, profile.Keys())
	f.defineProfileFiles(flags)
	flags.StringArrayVar(&f.models, "model", nil, "price the same requests at model `ID`; repeatable; all for the newest of each line")
	flags.StringArrayVar(&f.pricePaths, "prices", nil, pricesUsage)
	flags.StringVar(&f.since, "since", "", "first `DAY` to count: 2026-12-01, 20261201, 2026-12, today, yesterday, 7d or 5h ago")
	flags.StringVar(&f.until, "until", "", "last `DAY` to count")
	flags.StringVar(&f.timezone, "timezone", "", "`ZONE` of all days, such as Asia/Singapore (default: this machine's)")
	flags.Var(&f.budget, "budget", "exit with status 3 if the bill is over `USD`, and with 1 if that cannot be checked")
	flags.Var(&f.agent, "agent", "only the sessions of one agent: `NAME` is "+agentNames())
	f.defineHomeFlags(flags)
	flags.StringArrayVar(&o.Projects, "project", nil, "only sessions started in a folder whose path holds `TEXT`")
	flags.StringArrayVar(&o.Sessions, "session", nil, "say why a session was expensive; `ID` is the start of its id, or of a subagent's")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out files and folders that match `GLOB`")
	flags.IntVar(&o.Limit, "limit", 0, "only the newest `N` sessions; --by session ranks them by cost")
	flags.BoolVar(&o.Lossless, "lossless", false, "compress only in ways that drop no information")
	flags.BoolVar(&o.Names, "names", false, "count the identifiers that the agent went on to use, and those that compression kept")
	flags.StringArrayVar(&f.compressors, "compressor", nil, "replay another compressor, `NAME=COMMAND`, which receives transcript text; repeatable")
	flags.StringVar(&f.timeout, "timeout", "30s", "`TIME` that a compressor has for each answer")
	flags.TextVar(&o.Tokenizer, "tokenizer", o.Tokenizer, "count with the tiktoken encoding `NAME`")
	flags.BoolVar(&o.Unscaled, "unscaled", false, "take one counted token for one billed token")
	flags.BoolVar(&o.BillOnly, "bill-only", false, "usage and prices only: leave tool results untouched")
	f.defineLeverFlags(flags)
	flags.BoolVar(&f.demo, "demo", false, "generated sessions in place of yours")
	flags.IntVar(&o.Jobs, "jobs", 0, "use `N` workers (default: one per processor, up to 16)")
	flags.BoolVar(&f.version, "version", false, "print the version and the date of the prices")
}

// defineLeverFlags adds a flag for each parameter of a lever.
func (f *replayFlags) defineLeverFlags(flags *pflag.FlagSet) {
	o := &f.options
	usual, windows := plan.Defaults()
	flags.IntVar(&o.Levers.OutputCap, "output-cap", usual.OutputCap, "cap shell output at `TOKENS`")
	flags.IntVar(&o.Levers.StaleAfter, "stale-after", usual.StaleAfter, "a result is stale after `N` requests")
	flags.IntVar(&o.Levers.ClearBatch, "clear-batch", usual.ClearBatch, "clear stale results once they come to `TOKENS`")
	flags.IntSliceVar(&o.Windows, "compact-at", windows, "try compacting at each of these `SIZES`")
	flags.IntVar(&o.Levers.SummaryTokens, "summary-tokens", usual.SummaryTokens, "a compaction's summary has `TOKENS`")
	flags.IntVar(&o.Levers.Pings, "pings", usual.Pings, "keep the cache alive with up to `N` pings a gap")
}

// leverFlags returns the names of those flags.
func leverFlags() (names []string) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	new(replayFlags).defineLeverFlags(flags)
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// resolve checks the flags, and completes the options from them.
func (f *replayFlags) resolve(flags *pflag.FlagSet, now time.Time) (err error) {
	f.paths = flags.Args()
	if err := cmp.Or(f.output.resolve(flags), mistypedCommand(f.paths, f.variant != nil || f.levers)); err != nil {
		return err
	}
	o := &f.options
	if len(o.Sessions) > 0 && !f.grouped && !f.levers && f.variant == nil {
		f.by.first = profile.BySession
		f.grouped = true
	}
	o.By = f.by.first
	o.ThenBy = f.by.second
	o.Agent = agents.ID(f.agent)
	o.Now = now
	if len(o.Sessions) > 0 && o.By == profile.BySession && o.ThenBy == nil && !o.BillOnly && !o.Unscaled {
		o.Profile = true // The report of one session names its items.
	}
	f.whatIf = len(f.models) > 0
	const mostWindows = 50
	switch {
	case len(o.Windows) == 0 || len(o.Windows) > mostWindows || slices.ContainsFunc(o.Windows, outOfRange):
		return wrongCall(fmt.Errorf("--compact-at takes up to %d sizes, each from 1 to a billion", mostWindows))
	case slices.Contains(f.givenPaths(), ""):
		return wrongCall(errors.New("a path is empty"))
	case f.csv && f.whatIf && (f.grouped || f.levers) && f.summaryPath+f.htmlPath == "":
		return wrongCall(errors.New("CSV holds one table: give --model or the other view, or use --json"))
	case f.demo && f.explicit():
		return wrongCall(errors.New("--demo replays its own sessions: give it no path"))
	case o.BillOnly && (o.Names || len(f.compressors) > 0 || f.levers || f.grouped && f.by.needsResults()):
		return wrongCall(errors.New("--bill-only leaves tool results untouched, " +
			"and levers, --names, --compressor and --by category, tool, mcp, command or file need them"))
	}
	if err := o.check(); err != nil {
		return wrongCall(err)
	}
	timeout, err := parseTimeout(f.timeout)
	if err != nil {
		return err
	}
	if f.processes, err = compressor.Parse(f.compressors, timeout); err != nil {
		return wrongCall(err)
	}
	for _, process := range f.processes {
		o.Compressors = append(o.Compressors, process)
	}
	if o.Zone, err = loadZone(f.timezone, now); err != nil {
		return wrongCall(err)
	}
	if o.Since, o.Until, err = dateRange(f.since, f.until, now.In(o.Zone)); err != nil {
		return wrongCall(err)
	}
	if o.Prices, err = loadPrices(f.pricePaths); err != nil {
		return err
	}
	o.WhatIf, err = whatIfModels(o.Prices, f.models)
	return err
}
