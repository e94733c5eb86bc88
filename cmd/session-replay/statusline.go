package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"session-replay/cost"
	"session-replay/cost/jsonfile"
	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

const statuslineHelp = `Usage: session-replay statusline

Prints Claude Code's status line: the session's cost, the context, what the next
request costs warm and cold, when the cache expires, your limits, and the
largest item in the context. That item is named, so do not publish the line.
Each new reading of your limits is kept in the store, for session-replay limits.

Add this to ~/.claude/settings.json, with the program's full path:

  "statusLine": {"type": "command", "refreshInterval": 60,
    "command": "/full/path/to/session-replay statusline"}
`

func statuslineCommand(_ context.Context, args []string, env environment) error {
	flags := newFlags(env, statuslineHelp)
	showsDemo := flags.Bool("demo", false, "print the line of a generated session")
	noStore := flags.Bool("no-store", false, "do not keep the readings of your limits")
	flags.Bool("no-color", false, "")
	leaveOutOfHelp(flags, "no-color") // The line never has colour.
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return wrongCall("statusline reads standard input and takes no path")
	}
	if *showsDemo {
		file, model := demo.LastOfTour()
		_, err := fmt.Fprintln(env.stdout, demoStatusLine(file, model, env.now.Location()))
		return err
	}
	if env.readsTerminal() {
		flags.Usage()
		return nil
	}
	go cost.Builtin() // The prices load while the transcript is read.
	s := readStatus(env.stdin)
	if !*noStore {
		s.keepReadings(env) // This comes first, since the client ends a status line that is slow.
	}
	_, err := fmt.Fprintln(env.stdout, s.line(readTranscript(s.Transcript), env.now))
	return err
}

const (
	// maxStatusInput is far above what the client sends.
	maxStatusInput = 1 << 20
	// maxTranscript is the size in bytes of the largest transcript that is read whole. Of a
	// larger one only the last tailSize bytes are, for its last request.
	maxTranscript = 20_000_000
	tailSize      = 1_000_000
)

// readStatus returns as much of the client's JSON as can be read.
func readStatus(in io.Reader) *status {
	input, _ := io.ReadAll(io.LimitReader(jsonfile.UTF8(in), maxStatusInput)) // What was read may be enough.
	var s status
	_ = json.Unmarshal(input, &s) // A field of another type spoils no other.
	return &s
}

func readTranscript(path string) replay.Context {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return replay.Context{}
	}
	file, err := os.Open(path)
	if err != nil {
		return replay.Context{}
	}
	defer file.Close()
	var start int64
	if info.Size() > maxTranscript {
		start = info.Size() - tailSize
	}
	size := info.Size() - start
	open := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, start, size)), nil }
	context := replay.Read(agents.NewFile(path, size, open))
	if start > 0 {
		context.Largest = replay.Item{} // A larger one may have come before.
	}
	return context
}

// demoStatusLine returns the line as it would be right after a transcript's last request, with
// made-up figures for what only the client knows: the cost and the limits.
func demoStatusLine(file sessions.Source, model string, zone *time.Location) string {
	var s status
	s.Model.ID = model
	s.Cost.Total = new(6.30)
	s.Limits.FiveHours.UsedPercent = new(limitNumber(42))
	s.Limits.Week.UsedPercent = new(limitNumber(18))
	context := replay.Read(file)
	return s.line(context, context.LastRequest.In(zone))
}
