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

const datesFile = "docs/results/dates.json"

// dateSpeed is what a date filter saves.
type dateSpeed struct {
	conditions
	Sets []datedSet `json:"sets"`
}

// datedSet is one folder of transcripts, in one form.
type datedSet struct {
	Name     string     `json:"name"`
	Full     datedCosts `json:"full"`
	BillOnly datedCosts `json:"bill_only"`
}

// datedCosts is a run on all of a set, and the same on its last and its first tenth.
type datedCosts struct {
	All   cost `json:"all"`
	Since cost `json:"since"`
	Until cost `json:"until"`
}

func (j *job) measureDates(ctx context.Context, t workspace) error {
	d := dateSpeed{conditions: j.conditions(7)}
	for _, stored := range []string{j.transcripts, j.unseen} {
		name := filepath.Base(stored)
		if err := unpack(filepath.Clean(stored), t.path(name)); err != nil {
			return err
		}
		first, last, err := tenths(t.path(name))
		if err != nil {
			return err
		}
		for _, form := range [][2]string{{"unpacked", t.path(name)}, {"compressed", stored}} {
			set := datedSet{Name: name + ", " + form[0]}
			runs := slices.Concat(t.dated(&set.Full, first, last, form[1]), t.dated(&set.BillOnly, first, last, "--bill-only", form[1]))
			if err := timeInTurn(ctx, d.Rounds, runs...); err != nil {
				return err
			}
			d.Sets = append(d.Sets, set)
		}
	}
	return save(j, datesFile, d)
}

func (t workspace) dated(into *datedCosts, until, since time.Time, args ...string) []timedCommand {
	return []timedCommand{
		t.ours(&into.All, 0, args...),
		t.ours(&into.Since, 0, append([]string{"--since", since.Format(time.RFC3339)}, args...)...),
		t.ours(&into.Until, 0, append([]string{"--until", until.Format(time.RFC3339)}, args...)...),
	}
}

// tenths returns when the first tenth of a folder's bytes ends, and when the last tenth
// starts. A file's bytes are spread evenly over its events.
func tenths(folder string) (first, last time.Time, err error) {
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
		readErr := f.Read(context.Background(), sessions.ReadOptions{}, addTime, func(sessions.Transcript) {})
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

func (d dateSpeed) table() string {
	t := newTable("Transcripts", "All", "`--since`", "`--until`", "`--bill-only`: all", "`--since`", "`--until`")
	cells := func(c datedCosts) []string {
		return []string{
			fmt.Sprintf("%.2f s", c.All.CPU), fmt.Sprintf("%.2f", c.Since.CPU/c.All.CPU), fmt.Sprintf("%.2f", c.Until.CPU/c.All.CPU),
		}
	}
	for _, set := range d.Sets {
		t.add(slices.Concat([]string{set.Name}, cells(set.Full), cells(set.BillOnly))...)
	}
	return fmt.Sprintf("%s; %s.\n\n%s", d.Machine, d.describeRounds(), t)
}
