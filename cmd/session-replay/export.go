package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/report"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

const exportHelp = `Usage: session-replay export FILE [PATH...]

Writes whole sessions to FILE, as numbers and digests. Every command reads it as
it reads transcripts, and exports that overlap count once. A folder is searched
for *.export. The file has no prompts or results, and none of your names unless
you ask for them.

Examples:
  session-replay export --demo demo.export
  session-replay export ann.export --since 2026-12 --until 2026-12
  session-replay export shop.export --project shop --with-names
  session-replay team/ --by input,month
`

func exportCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "export", exportHelp)
	c.takeOnly()
	for _, name := range []string{"prices", "budget", "caveats"} {
		c.flags.Lookup(name).Hidden = true
		c.refused = append(c.refused, name)
	}
	c.reword("since", "only sessions that were active from `DAY` on: 2026-12-01, 2026-12, yesterday or 7d")
	c.reword("until", "only sessions that were active up to `DAY`")
	var how replay.ExportOptions
	c.flags.BoolVar(&how.WithNames, "with-names", false, "keep the names of projects, files, branches and the like; not for publishing")
	c.operands = 1
	if err := c.parse(args); err != nil {
		return err
	}
	path := c.flags.Arg(0)
	if path == "" {
		return wrongCall("export needs a file to write: session-replay export NAME.export")
	}
	var err error
	if how.Replaces, err = exportToReplace(path, env); err != nil {
		return err
	}
	sources, err := c.findSources()
	if err != nil {
		return err
	}
	// The file is only one of its own sources if it was named as one.
	if !slices.ContainsFunc(c.in.paths, func(given string) bool { return sameFile(given, path) }) {
		sources = slices.DeleteFunc(sources, func(source sessions.Source) bool { return sameFile(source.Info().Path, path) })
	}
	rand.Read(how.Key[:])
	if c.options.Store != nil {
		how.Key = c.options.Store.Secret() // One person's exports then agree in their pseudonyms.
	}
	exported, err := reading(ctx, c, sources, func(ctx context.Context) (replay.Exported, error) {
		return replay.Export(ctx, sources, c.options, how)
	})
	if err != nil {
		return err
	}
	return c.saveExport(ctx, path, exported, how.WithNames)
}

// exportToReplace returns the export at the path of a new one, or nil if writing there loses
// nothing. It refuses a path that has anything else.
func exportToReplace(path string, env environment) (*agents.Export, error) {
	if path == "-" {
		if env.isTerminal(env.stdout) {
			return nil, wrongCall("an export is binary data: give it a file or a pipe")
		}
		return nil, nil
	}
	const order = "The file to write comes first: session-replay export NAME.export [PATH...]"
	info, err := os.Stat(path)
	switch {
	case err != nil && agents.IsTranscriptName(path):
		return nil, wrongCall("not writing to %s: it would be taken for a transcript. %s", oneLine(path), order)
	case err != nil:
		_, err := followLinks(path)
		return nil, cannotWrite(path, err)
	case info.IsDir():
		return nil, wrongCall("not writing to %s: it is a folder. %s", oneLine(path), order)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return nil, nil
	case !agents.HoldsExport(path) && !agents.IsExportName(path):
		return nil, wrongCall("not replacing %s: it is not an export. %s", oneLine(path), order)
	}
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	return &agents.Export{SourceInfo: sessions.SourceInfo{Path: path, Size: info.Size()}, Open: open}, checkWritable(path)
}

// saveExport writes the file, and says what it holds.
func (c *replayCall) saveExport(ctx context.Context, path string, exported replay.Exported, withNames bool) error {
	files := exported.Facts.Files
	c.out.warn(c.env, slices.Concat(c.storeNotes(), faultWarnings(files.Faults), otherFileWarnings(files.Others))...)
	if err := c.checkFound(files.Transcripts, exported.Facts.Matched); err != nil {
		return err
	}
	if exported.Bytes == nil {
		return errors.New("nothing to export: no session was active on those days")
	}
	said := c.env.stdout
	var err error
	if path == "-" || path == "/dev/stdout" {
		said = c.env.stderr
		_, err = c.env.stdout.Write(exported.Bytes)
	} else {
		_, err = catchingInterrupts(ctx, func(ctx context.Context) (struct{}, error) {
			return struct{}{}, writeFile(ctx, path, exported.Bytes)
		})
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(said, printable(describeExport(path, exported, withNames)))
	return err
}

func describeExport(path string, exported replay.Exported, withNames bool) string {
	lines := []string{fmt.Sprintf("Wrote %s and %s to %s.",
		report.Plural(exported.Sessions, "session"), report.Plural(exported.Requests, "request"), oneLine(path))}
	if exported.OtherDates > 0 {
		lines = append(lines, fmt.Sprintf("Sessions are exported whole, so it has %s from outside the dates.",
			report.Plural(exported.OtherDates, "request")))
	}
	if withNames {
		lines = append(lines, "It holds the names of your projects, files, branches and tools, so it is", "not for publishing. It has no prompts or results.")
	} else {
		lines = append(lines, "It holds no names of yours, and no prompts or results. It does show when you", "worked. To keep the names, add --with-names.")
	}
	if path != "-" && !agents.IsExportName(path) {
		lines = append(lines, "A folder is only searched for *"+agents.ExportEnding+", so this file has to be named to be read.")
	}
	return strings.Join(lines, "\n")
}
