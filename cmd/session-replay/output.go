package main

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

// output is the flags that say how to write a report, and which files to write beside it.
type output struct {
	shown                      report.Options
	json, csv, quiet, noColour bool
	// summaryPath and htmlPath are for the files that can be shared, and the others for those
	// that hold names. A command that takes the last two defines their flags itself.
	summaryPath, htmlPath  string
	explorePath, pprofPath string
}

// contents is what a command has to write.
type contents struct {
	// report goes to standard output.
	report  report.Document
	summary summary.Summary
	// These go into the files that hold names. A merge has only its inputs.
	items       *profile.Profile
	exploration *report.Exploration
	inputs      []report.Input
}

// outputFile is a file that a flag asks for. Its path is "-" for standard output.
type outputFile struct {
	flag, path string
	// kind is the only protected kind of file that it may replace.
	kind  fileKind
	write func(io.Writer, contents) error
}

// files returns the files that were asked for. Every flag that names one has a row here.
// Those that can be shared are made from the summary and nothing else.
func (o *output) files() []outputFile {
	all := []outputFile{
		{flag: "summary-json", path: o.summaryPath, kind: summaryFile, write: func(w io.Writer, c contents) error {
			return report.WriteJSON(w, o.shown.Shown(c.summary))
		}},
		{flag: "html", path: o.htmlPath, write: func(w io.Writer, c contents) error {
			return report.WritePage(w, o.shown.Shown(c.summary))
		}},
		{flag: "explore", path: o.explorePath, write: func(w io.Writer, c contents) error {
			if c.exploration == nil {
				return report.WriteInputsExplorer(w, c.summary, c.inputs, o.shown)
			}
			return report.WriteExplorer(w, c.summary, *c.exploration, o.shown)
		}},
		{flag: "pprof", path: o.pprofPath, write: func(w io.Writer, c contents) error {
			return report.WriteProfile(w, c.summary, *c.items, o.shown)
		}},
	}
	return slices.DeleteFunc(all, func(file outputFile) bool { return file.path == "" })
}

// needsLevers reports whether a file or the caveats may hold the levers or the model check,
// whatever the report is.
func (o *output) needsLevers() bool { return len(o.files()) > 0 || o.shown.AllCaveats }

const noColourUsage = "no colours, as with NO_COLOR=1"

func (o *output) defineFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "print the view as JSON, with the summary")
	flags.BoolVar(&o.csv, "csv", false, "print the view as CSV")
	flags.StringVar(&o.htmlPath, "html", "", "also write one self-contained page to `FILE`")
	flags.StringVar(&o.summaryPath, "summary-json", "", "also write the counts-only summary to `FILE`; - prints it in place of the table")
	flags.BoolVar(&o.shown.NoCost, "no-cost", false, "shares of the bill in place of dollars, and no usage")
	flags.BoolVar(&o.shown.AllCaveats, "caveats", false, "print every caveat in full, and how well the replay matches the bill")
	flags.BoolVar(&o.noColour, "no-color", false, noColourUsage)
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "no warnings and no progress bar")
}

// resolve checks that the outputs do not collide.
func (o *output) resolve(flags *pflag.FlagSet) error {
	filesOnStdout := 0
	for _, path := range []*string{&o.summaryPath, &o.htmlPath, &o.explorePath, &o.pprofPath} {
		if *path == "/dev/stdout" || *path == "-" {
			*path = "-"
			filesOnStdout++
		}
	}
	if o.json && o.csv {
		return wrongCall("--json and --csv both want standard output: keep one")
	}
	if filesOnStdout > 1 || filesOnStdout == 1 && (o.json || o.csv || flags.Changed("by")) {
		return wrongCall("two outputs want standard output: keep one, or give the other a file")
	}
	files := o.files()
	for i, a := range files {
		for _, b := range files[i+1:] {
			if a.path != "-" && b.path != "-" && sameDestination(a.path, b.path) {
				return wrongCall("--%s and --%s name the same file", a.flag, b.flag)
			}
		}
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

// warn writes warnings, unless --quiet is given.
func (o *output) warn(env environment, warnings ...string) {
	if !o.quiet {
		env.warn(warnings...)
	}
}

// viewOrOverview returns the view if a flag asks for a table, and else the default report.
func (o *output) viewOrOverview(s summary.Summary, view profile.View, items *profile.Profile, by groupingFlag) report.Document {
	if o.json || o.csv || by.isSet {
		return report.View(s, view, items, o.shown)
	}
	return report.Overview(s, view.Timeline, o.shown)
}

// write writes the files, and then standard output: the report, or the file that takes its place.
func (o *output) write(ctx context.Context, env environment, all contents) error {
	files := o.files()
	for _, file := range files {
		if file.path != "-" {
			if err := file.save(ctx, env, all); err != nil {
				return err
			}
		}
	}
	if i := slices.IndexFunc(files, func(file outputFile) bool { return file.path == "-" }); i >= 0 {
		return files[i].write(env.stdout, all)
	}
	return o.print(env, all.report)
}

// print writes a report to standard output, in the format that was asked for.
func (o *output) print(env environment, document report.Document) error {
	switch {
	case o.json:
		return document.WriteJSON(env.stdout)
	case o.csv:
		return document.WriteCSV(env.stdout)
	}
	isTerminal := env.isTerminal(env.stdout)
	colour := isTerminal && !o.noColour && env.getenv("NO_COLOR") == ""
	return document.WriteText(env.stdout, report.Terminal{Blocks: isTerminal, Colour: colour, Width: env.width()})
}

// save writes the file, and keeps a summary that it replaces.
func (f outputFile) save(ctx context.Context, env environment, all contents) error {
	var text bytes.Buffer
	if err := f.write(&text, all); err != nil {
		return err
	}
	// A file may have appeared at the path since the run began, such as a backup.
	if err := f.check(nil); err != nil {
		return err
	}
	// An interrupt must leave no half-written file behind.
	_, err := catchingInterrupts(ctx, func(ctx context.Context) (string, error) {
		backup, err := keepOldSummary(f.path, text.Bytes())
		if err != nil {
			return "", err
		}
		if backup != "" {
			env.warn(oneLine(f.path) + " held another summary, which is kept as " + oneLine(backup))
		}
		return backup, writeFile(ctx, f.path, text.Bytes())
	})
	return err
}
