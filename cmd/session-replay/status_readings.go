package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-replay/replay"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// limitNumber is a number of a limit. Anything else in its place is notANumber, since a zero
// would be taken for true. Null is no number at all.
type limitNumber float64

const notANumber = -1

func (n *limitNumber) UnmarshalJSON(text []byte) error { //nolint:unparam // An error would end the reading of all other fields.
	if number, err := strconv.ParseFloat(string(text), 64); err == nil {
		*n = limitNumber(number)
	} else if string(text) != "null" {
		*n = notANumber
	}
	return nil
}

// reading reports false if the client has sent none, or one of a window that has reset.
func (l statusLimit) reading(length time.Duration, now time.Time) (sessions.LimitReading, bool) {
	resets, isKnown := timeOf(float64(l.ResetsAt), now)
	if l.UsedPercent == nil || isKnown && !resets.After(now) {
		return sessions.LimitReading{}, false
	}
	reading := sessions.LimitReading{Minutes: int64(length.Minutes()), UsedPercent: float64(*l.UsedPercent), ResetsAt: resets}
	if !isKnown && l.ResetsAt != 0 {
		reading.UsedPercent = sessions.ImpossiblePercent // With a reset that is no time, all of it is impossible.
	}
	return reading, true
}

// keepReadings adds the limits to the store. The line matters more, so no fault is reported.
func (s *status) keepReadings(env environment) {
	kept := replay.Status{
		Session: cmp.Or(s.Session, strings.TrimSuffix(filepath.Base(s.Transcript), filepath.Ext(s.Transcript))),
		At:      env.now,
		Work:    int64(s.Cost.Milliseconds),
	}
	if reading, isOpen := s.Limits.FiveHours.reading(5*time.Hour, env.now); isOpen {
		kept.Limits = append(kept.Limits, reading)
	}
	if reading, isOpen := s.Limits.Week.reading(7*24*time.Hour, env.now); isOpen {
		kept.Limits = append(kept.Limits, reading)
	}
	isOnAPIKey := s.Cost.Milliseconds > 0 && s.Window.Usage != nil && s.Limits.FiveHours.UsedPercent == nil && s.Limits.Week.UsedPercent == nil
	var options replay.Options
	if len(kept.Limits) == 0 && !isOnAPIKey || openReadings(env, &options) != nil {
		return
	}
	kept.ConfigFolder = replay.ConfigFolder(s.Transcript)
	if s.Transcript == "" || !isFolder(kept.ConfigFolder) {
		own := defaultFolders(env, []agents.ID{agents.WithStatusLine()})
		if len(own) == 0 {
			return
		}
		kept.ConfigFolder = filepath.Dir(own[0])
	}
	_ = replay.KeepStatus(options.Readings, kept)
}

// usesReadings reports whether a call has anything to do with windows. No other need load them.
func (c *replayCall) usesReadings() bool {
	isByBlock := c.by.first == profile.ByBlock || c.by.second != nil && *c.by.second == profile.ByBlock
	return isByBlock || slices.Contains([]string{"limits", "plan", "verify"}, c.name)
}

// readingsSetup tells what it would take to get readings for this call's transcripts.
func (c *replayCall) readingsSetup() report.ReadingsSetup {
	setup := report.ReadingsSetup{IsDemo: c.demo}
	if inForce := c.levers.InForce[agents.WithStatusLine()]; inForce != nil {
		setup.HasSettings = true
		setup.StatusLine = inForce.In("", false).StatusLine(c.levers.Program)
	}
	return setup
}

// openReadings sets the status line's readings in some options, or says why there is no store.
func openReadings(env environment, options *replay.Options) error {
	folder, err := storeFolder(env)
	if err == nil {
		home, _ := env.homeDir() // The store can do without.
		options.Readings = replay.OpenReadings(folder, home)
	}
	return err
}
