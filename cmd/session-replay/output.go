package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

// output is the flags that say what to show of a summary, and where.
type output struct {
	by                    groupingFlag
	summaryPath, htmlPath string
	// explorePath and pprofPath are for the files that hold names.
	explorePath, pprofPath string
	// profileForFilesOnly is set if the report itself did not ask for the profile.
	profileForFilesOnly bool
	json, csv, noCost   bool
	quiet, noColour     bool
	caveats             bool
	// grouped is set if a view was asked for, and levers if the ranking was.
	grouped, levers bool
	whatIf          bool
	// variant is set for a command that has a report of its own.
	variant *replayVariant
	// explore, if set, writes the page of --explore in place of the profile.
	explore func(report.Report, io.Writer) error
}

// outputFile is a file that a flag asks for. Its path is "-" for standard output.
type outputFile struct {
	flag, path string
	// kind is the only protected kind of file that it may replace.
	kind   fileKind
	render func(report.Report, io.Writer) error
}

// fromSummary shows a renderer the summary and nothing else, so that its file can be shared.
func fromSummary(render func(io.Writer, summary.Summary) error) func(report.Report, io.Writer) error {
	return func(r report.Report, w io.Writer) error { return render(w, r.Summary) }
}

// files returns the files that were asked for. Every flag that names one has a row here.
func (o *output) files() []outputFile {
	explore := o.explore
	if explore == nil {
		explore = report.Report.Explorer
	}
	all := []outputFile{
		{flag: "summary-json", path: o.summaryPath, kind: summaryFile, render: fromSummary(report.Summary)},
		{flag: "html", path: o.htmlPath, render: fromSummary(report.HTML)},
		{flag: "explore", path: o.explorePath, render: explore},
		{flag: "pprof", path: o.pprofPath, render: report.Report.Pprof},
	}
	return slices.DeleteFunc(all, func(file outputFile) bool { return file.path == "" })
}

// listOf writes two or more keys as in a sentence.
func listOf(keys []profile.Key) string {
	var names []string
	for _, key := range keys {
		names = append(names, key.String())
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (o *output) define(flags *pflag.FlagSet, keys []profile.Key) {
	flags.Var(&o.by, "by", "group by `KEY`, or by two as in day,model: "+listOf(keys))
	flags.BoolVar(&o.json, "json", false, "print the view as JSON, with the summary")
	flags.BoolVar(&o.csv, "csv", false, "print the view as CSV")
	flags.StringVar(&o.htmlPath, "html", "", "also write one self-contained page to `FILE`")
	flags.StringVar(&o.summaryPath, "summary-json", "", "also write the counts-only summary to `FILE`; - prints it in place of the table")
	flags.BoolVar(&o.noCost, "no-cost", false, "shares of the bill in place of dollars, and no usage")
	flags.BoolVar(&o.caveats, "caveats", false, "print every caveat in full, and the model check")
	flags.BoolVar(&o.noColour, "no-color", false, noColourUsage)
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "no warnings and no progress bar")
}

// resolve checks that the outputs do not collide.
func (o *output) resolve(flags *pflag.FlagSet) error {
	o.grouped = flags.Changed("by")
	filesOnStdout := 0
	for _, path := range []*string{&o.summaryPath, &o.htmlPath, &o.explorePath, &o.pprofPath} {
		if *path == "/dev/stdout" || *path == "-" {
			*path = "-"
			filesOnStdout++
		}
	}
	if o.json && o.csv {
		return wrongCall(errors.New("--json and --csv both want standard output: keep one"))
	}
	if filesOnStdout > 1 || filesOnStdout == 1 && (o.json || o.csv || o.grouped) {
		return wrongCall(errors.New("two outputs want standard output: keep one, or give the other a file"))
	}
	files := o.files()
	for i, a := range files {
		for _, b := range files[i+1:] {
			if a.path != "-" && b.path != "-" && sameDestination(a.path, b.path) {
				return wrongCall(fmt.Errorf("--%s and --%s name the same file", a.flag, b.flag))
			}
		}
	}
	if o.levers {
		return refuse(flags, "levers", "by")
	}
	return nil
}

// check refuses, before any work is done, a file that could not or must not be written.
func (o *output) check(inputs []string) error {
	for _, file := range o.files() {
		if file.path != "-" {
			if err := file.check(inputs); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *output) warn(env environment, warnings []string) {
	for _, warning := range warnings {
		if !o.quiet {
			env.warn(warning)
		}
	}
}

// write writes the files, and then standard output.
func (o *output) write(ctx context.Context, env environment, r report.Report) error {
	if o.noCost {
		r.View = r.View.WithoutCost(r.Summary.Bill.Total) // this needs the bill while it is in dollars
		if r.Limits != nil {
			r.Limits = new(r.Limits.WithoutCost(r.Summary.Bill.Total))
		}
		if r.Verification != nil {
			r.Verification = new(r.Verification.WithoutCost(r.Summary.Bill.Total))
		}
		r.Summary = r.Summary.WithoutCost()
		if r.Plan != nil {
			r.Plan = new(r.Plan.WithoutCost())
		}
		if r.Profile != nil {
			r.Profile = new(r.Profile.WithoutCost())
		}
	}
	r.Style = o.style(env)
	r.Width = env.width()
	r.AllCaveats = o.caveats
	printed := r
	if o.profileForFilesOnly {
		printed.Profile = nil
	}
	show := o.chooseReport(printed)
	for _, file := range o.files() {
		if file.path == "-" {
			show = func(out io.Writer) error { return file.render(r, out) }
			continue
		}
		save := func(ctx context.Context) error { return file.save(ctx, env, r) }
		if err := catchingInterrupts(ctx, save); err != nil {
			return err
		}
	}
	return show(env.stdout)
}

// save writes the file, and keeps a summary that it replaces.
func (f outputFile) save(ctx context.Context, env environment, r report.Report) error {
	var text bytes.Buffer
	if err := f.render(r, &text); err != nil {
		return err
	}
	// A file may have appeared at the path since the run began, such as a backup.
	if err := f.check(nil); err != nil {
		return err
	}
	backup, err := keepOldSummary(f.path, text.Bytes())
	if err != nil {
		return err
	}
	if backup != "" {
		env.warn(oneLine(f.path) + " held another summary, which is kept as " + oneLine(backup))
	}
	return writeFile(ctx, f.path, text.Bytes())
}

// chooseReport returns what writes the report that the flags ask for.
func (o *output) chooseReport(r report.Report) func(io.Writer) error {
	switch {
	case o.variant != nil:
		return o.variant.chooseReport(o, r)
	case o.json && o.levers:
		return r.LeversJSON
	case o.json:
		return r.JSON
	case o.csv && o.levers:
		return r.LeversCSV
	case o.csv && o.whatIf && !o.grouped:
		return r.WhatIfCSV
	case o.csv:
		return r.CSV
	case o.levers:
		return r.Levers
	case o.grouped:
		return r.Table
	}
	return r.Overview
}
