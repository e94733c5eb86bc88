package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// timeDates compares a run on all of a folder with one on its last and one on its first tenth.
func (j *job) timeDates(ctx context.Context, w workspace, t *timings) error {
	for _, stored := range []string{j.transcripts, j.unseen} {
		name := filepath.Base(stored)
		if err := unpack(filepath.Clean(stored), w.path(name)); err != nil {
			return err
		}
		first, last, err := tenths(ctx, w.path(name))
		if err != nil {
			return err
		}
		for _, form := range []struct{ name, folder string }{{"unpacked", w.path(name)}, {"compressed", stored}} {
			commands := withBillOnly(
				w.ours("all", 0, form.folder),
				w.ours("since", 0, "--since", last.Format(time.RFC3339), form.folder),
				w.ours("until", 0, "--until", first.Format(time.RFC3339), form.folder),
			)
			if err := t.add(ctx, timedSet{Name: name + ", " + form.name}, commands...); err != nil {
				return err
			}
		}
	}
	return nil
}

// tenths returns when the first tenth of a folder's bytes ends, and when the last tenth
// starts. A file's bytes are spread evenly over its events.
func tenths(ctx context.Context, folder string) (first, last time.Time, err error) {
	type piece struct {
		at    time.Time
		bytes float64
	}
	files, err := agents.Discover([]string{folder}, nil)
	var pieces []piece
	var total float64
	for _, f := range files {
		var times []time.Time
		addTime := func(e sessions.Event) { times = append(times, e.Time) }
		readErr := f.Read(ctx, sessions.ReadOptions{}, addTime, func(sessions.Transcript) {})
		err = errors.Join(err, readErr)
		times = slices.DeleteFunc(times, time.Time.IsZero)
		for _, at := range times {
			share := float64(f.Info().Size) / float64(len(times))
			pieces = append(pieces, piece{at, share})
			total += share
		}
	}
	if total == 0 {
		return first, last, cmp.Or(err, errors.New("no transcript with times in "+folder))
	}
	slices.SortFunc(pieces, func(a, b piece) int { return a.at.Compare(b.at) })
	var before float64
	for _, p := range pieces {
		if before <= 0.1*total {
			first = p.at
		}
		if before <= 0.9*total {
			last = p.at
		}
		before += p.bytes
	}
	return first, last, err
}

func (t timings) datesTable() string {
	table := newTable("Transcripts", "All", "`--since`", "`--until`", "`--bill-only`: all", "`--since`", "`--until`")
	for _, set := range t.Sets {
		cells := []string{set.Name}
		for _, prefix := range []string{"", billOnlyPrefix} {
			all, since, until := set.Runs[prefix+"all"].CPU, set.Runs[prefix+"since"].CPU, set.Runs[prefix+"until"].CPU
			cells = append(cells, fmt.Sprintf("%.2f s", all), fmt.Sprintf("%.2f", since/all), fmt.Sprintf("%.2f", until/all))
		}
		table.add(cells...)
	}
	return fmt.Sprintf("%s; %s.\n\n%s", t.Machine, t.describeRounds(), table)
}
