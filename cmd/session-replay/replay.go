package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"session-replay/cost"
	"session-replay/replay/demo"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func replayCommand(ctx context.Context, args []string, env environment) error {
	return new(replayFlags).run(ctx, args, env)
}

func leversCommand(ctx context.Context, args []string, env environment) error {
	return (&replayFlags{output: output{levers: true}}).run(ctx, args, env)
}

func (f *replayFlags) run(ctx context.Context, args []string, env environment) error {
	flags, err := f.parseFlags(args, env)
	if err != nil {
		return err
	}
	if f.version {
		_, err := fmt.Fprintf(env.stdout, "session-replay %s, prices of %s\n", version(), cost.Builtin().Date.Format(time.DateOnly))
		return err
	}
	if f.demo {
		// The demo's clock stands still, so that "yesterday" and the current window have sessions.
		env.now = demo.TourNow().In(env.now.Location())
	}
	if err := f.resolve(flags, env.now); err != nil {
		return err
	}
	if f.variant != nil && f.variant.prepare != nil {
		if err := f.variant.prepare(f); err != nil {
			return err
		}
	}
	if err := f.resolveProfileFiles(flags, env); err != nil {
		return err
	}

	f.options.OnlySteps = !f.showsLevers()

	var files []sessions.Source
	var looked []string
	if f.demo {
		files = demo.Tour()
	} else if files, looked, err = f.find(env); err != nil {
		return err
	}
	f.setAccounts(env, files)
	inputs := slices.Clone(f.pricePaths)
	for _, file := range files {
		inputs = append(inputs, file.Info().Path)
	}
	if err := f.check(inputs); err != nil {
		return err
	}

	summary, notes, err := f.replay(ctx, env, files)
	if err != nil {
		return err
	}
	summary.Synthetic = f.demo
	summary.Omitted.EmptyFiles = int64(len(f.emptyFiles(notes)))
	summary.Coverage.Filters.Exclude = len(f.exclude) > 0 && !f.demo
	if notes.Transcripts == 0 {
		f.quiet = false // the warnings may say why nothing was read
	}
	f.warn(env, slices.Concat(
		zoneWarnings(f.timezone, env),
		warnings(summary, notes, f.since != "" || f.until != ""),
		priceWarnings(f.options.Prices, notes, f.options.WhatIf),
		f.retentionWarnings(notes),
		compressorNotes(f.processes, summary),
	))
	projects := f.options.Projects
	switch {
	case notes.Transcripts == 0:
		return f.nothingFound(looked)
	case notes.Matched == 0 && len(f.options.Sessions) > 0:
		return errors.New("no session here has such an id; --by session lists them")
	case notes.Matched == 0 && len(projects) > 0:
		return fmt.Errorf("no session was started in a folder whose path holds %q", strings.Join(projects, `" or "`))
	}
	err = f.write(ctx, env, report.Report{
		Summary:      summary,
		View:         notes.View,
		Plan:         notes.Plan,
		Verification: notes.Verification,
		Profile:      notes.Profile,
		Limits:       notes.Limits,
		Latency:      notes.Latency,
		MissingPaths: f.missingPaths(notes.Faults),
		PathsGiven:   f.explicit(),
	})
	if err != nil && !isClosedPipe(err) {
		return err
	}
	return f.checkBudget(summary, notes)
}

// replay runs the replay. It catches an interrupt, so that no compressor and no progress
// bar is left behind.
func (f *replayFlags) replay(ctx context.Context, env environment, files []sessions.Source) (summary.Summary, findings, error) {
	var s summary.Summary
	var notes findings
	err := catchingInterrupts(ctx, func(ctx context.Context) (err error) {
		if !f.quiet && env.isTerminal(env.stderr) {
			var end func()
			f.options.Progress, end = showProgress(ctx, env.stderr, files)
			defer end()
		}
		s, notes, err = f.options.answer(ctx, files)
		return err
	})
	if err != nil {
		return summary.Summary{}, findings{}, err
	}
	return s, notes, nil
}

// version is the module's, which Go derives from the commit of a clone.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
