package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/report"
	"session-replay/sessions"
)

const replayHelp = `Usage: session-replay [flags] [PATH...]
       session-replay prices [--prices FILE]
       session-replay compress [--tool NAME] [--command COMMAND] [--jsonl]

Replays Claude Code and Codex transcripts, offline, and reports what they cost,
which tools' output that paid for, and what would have saved it. A PATH is a
folder, a file or a glob. With none, both agents' own folders are read.

Examples:
  session-replay --demo
  session-replay --since 30d --model claude-sonnet-5-5
  session-replay backups/ --summary-json summary.json
`

// demoSeed fixes the sessions of --demo.
const demoSeed = 1

// replayFlags is the command line of a replay.
type replayFlags struct {
	inputs
	options                    replay.Options
	summaryPath, pricePath     string
	models, compressors        []string
	timeout                    string
	outsiders                  []outsider
	since, until, timezone     string
	json, demo, quiet, version bool
}

func (f *replayFlags) define(flags *pflag.FlagSet) {
	o := &f.options
	flags.StringVar(&f.summaryPath, "summary-json", "", "write the counts-only summary to `FILE`; - prints it in place of the table")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON: the summary, and latencies")
	flags.StringArrayVar(&f.models, "model", nil, "price the same requests at model `ID`; repeatable; all for the newest of each line")
	flags.StringVar(&f.pricePath, "prices", "", "add or override prices from `FILE`")
	flags.StringVar(&f.since, "since", "", "first `DAY` to count: 2026-12-01, 20261201, or 7d for seven days ago")
	flags.StringVar(&f.until, "until", "", "last `DAY` to count")
	flags.StringVar(&f.timezone, "timezone", "", "`ZONE` of those days, such as Asia/Singapore (default: this machine's)")
	flags.StringArrayVar(&f.claudeDirs, "claude-dir", nil, "read Claude Code's `FOLDER` in place of the defaults")
	flags.StringArrayVar(&f.codexDirs, "codex-dir", nil, "read Codex's `FOLDER` in place of the defaults")
	flags.StringArrayVar(&o.Projects, "project", nil, "only sessions started in a folder whose path holds `TEXT`")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out files and folders that match `GLOB`")
	flags.IntVar(&o.Limit, "limit", 0, "only the newest `N` sessions")
	flags.BoolVar(&o.Lossless, "lossless", false, "only rewrites that drop no information")
	flags.BoolVar(&o.Names, "names", false, "count the names that the agent went on to use, and those that compression kept")
	flags.StringArrayVar(&f.compressors, "compressor", nil, "replay another compressor, `NAME=COMMAND`, which receives transcript text; repeatable")
	flags.StringVar(&f.timeout, "timeout", "30s", "`TIME` that a compressor has for each answer")
	flags.TextVar(&o.Tokenizer, "tokenizer", o.Tokenizer, "count with the tiktoken encoding `NAME`")
	flags.BoolVar(&o.Unscaled, "unscaled", false, "take one counted token for one billed token")
	flags.BoolVar(&o.BillOnly, "bill-only", false, "usage and prices only: leave tool results untouched")
	flags.BoolVar(&f.demo, "demo", false, "replay generated sessions")
	flags.IntVar(&o.Jobs, "jobs", 0, "read `N` files at once (default: one per processor)")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "no warnings")
	flags.BoolVar(&f.version, "version", false, "print the version and the date of the prices")
}

// resolve checks the flags, and completes the options from them.
func (f *replayFlags) resolve(flags *pflag.FlagSet, now time.Time) (err error) {
	if f.paths = flags.Args(); f.summaryPath == "/dev/stdout" {
		f.summaryPath = "-"
	}
	o := &f.options
	switch {
	case flags.Changed("jobs") && o.Jobs < 1:
		return wrongCall(errors.New("--jobs must be 1 or more"))
	case flags.Changed("limit") && o.Limit < 1:
		return wrongCall(errors.New("--limit must be 1 or more"))
	case flags.Changed("summary-json") && f.summaryPath == "":
		return wrongCall(errors.New("--summary-json needs a file name, or - for standard output"))
	case slices.Contains(slices.Concat(f.paths, f.claudeDirs, f.codexDirs), ""):
		return wrongCall(errors.New("a path is empty"))
	case f.demo && f.explicit():
		return wrongCall(errors.New("--demo replays its own sessions: give it no path"))
	case f.json && f.summaryPath == "-":
		return wrongCall(errors.New("--json and --summary-json - both want standard output: give the summary a file"))
	case o.BillOnly && (o.Names || len(f.compressors) > 0):
		return wrongCall(errors.New("--bill-only leaves tool results untouched, and --names and --compressor need them"))
	}
	if f.outsiders, err = parseCompressors(f.compressors, f.timeout); err != nil {
		return wrongCall(err)
	}
	for _, outsider := range f.outsiders {
		o.Compressors = append(o.Compressors, outsider)
	}
	if o.Since, o.Until, err = window(f.since, f.until, f.timezone, now); err != nil {
		return wrongCall(err)
	}
	if o.Prices, err = loadPrices(f.pricePath); err != nil {
		return err
	}
	o.WhatIf, err = whatIfModels(o.Prices, f.models)
	return err
}

func replayCommand(ctx context.Context, args []string, w world) error {
	var f replayFlags
	flags := newFlags(w, replayHelp)
	f.define(flags)
	if err := parse(flags, args); err != nil {
		return err
	}
	if f.version {
		_, err := fmt.Fprintf(w.stdout, "session-replay %s, prices of %s\n", version(), cost.Builtin().Date.Format(time.DateOnly))
		return err
	}
	if err := f.resolve(flags, w.now); err != nil {
		return err
	}

	var files []sessions.File
	var looked []string
	var err error
	if f.demo {
		files = demo.Files(demoSeed)
	} else if files, looked, err = f.find(w); err != nil {
		return err
	}
	toFile := f.summaryPath != "" && f.summaryPath != "-"
	if toFile {
		if err := checkOutput(f.summaryPath, files, f.pricePath); err != nil {
			return err
		}
	}

	summary, notes, err := f.replay(ctx, files)
	if err != nil {
		return err
	}
	summary.Synthetic = f.demo
	if !f.quiet || notes.Transcripts == 0 {
		for _, warning := range slices.Concat(warnings(summary, notes, f.since != "" || f.until != ""), compressorNotes(f.outsiders, summary)) {
			w.warn(warning)
		}
	}
	switch {
	case notes.Transcripts == 0:
		return nothingFound(looked, len(f.exclude) > 0)
	case notes.Matched == 0 && len(f.options.Projects) > 0:
		return fmt.Errorf("no session was started in a folder whose path holds %q", strings.Join(f.options.Projects, `" or "`))
	case f.summaryPath == "-":
		return report.Summary(w.stdout, summary)
	case toFile:
		if err := writeFile(f.summaryPath, func(file io.Writer) error { return report.Summary(file, summary) }); err != nil {
			return err
		}
	}
	if f.json {
		return report.JSON(w.stdout, summary, notes.Latency)
	}
	return report.Text(w.stdout, summary, notes.Latency)
}

// replay catches an interrupt, so that no compressor is left running.
func (f *replayFlags) replay(ctx context.Context, files []sessions.File) (replay.Summary, replay.Notes, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return replay.Run(ctx, files, f.options)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
