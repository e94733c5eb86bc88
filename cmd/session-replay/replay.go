package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/report"
	"session-replay/sessions"
)

// demoSeed fixes the sessions of --demo.
const demoSeed = 1

func replayCommand(ctx context.Context, args []string, w world) error {
	return new(replayFlags).run(ctx, args, w)
}

func leversCommand(ctx context.Context, args []string, w world) error {
	return (&replayFlags{levers: true}).run(ctx, args, w)
}

func (f *replayFlags) run(ctx context.Context, args []string, w world) error {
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
		var text bytes.Buffer
		if err := errors.Join(report.Summary(&text, summary), writeFile(ctx, f.summaryPath, text.Bytes())); err != nil {
			return err
		}
	}
	if f.json {
		return report.JSON(w.stdout, summary, notes.Latency)
	}
	if f.levers {
		return report.Levers(w.stdout, summary)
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
