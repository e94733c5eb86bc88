package needed

import (
	"slices"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// period is the times at or after since and before until. A zero time is no limit.
type period struct{ since, until time.Time }

// contains compares whole microseconds, as the filter does.
func (p period) contains(at time.Time) bool { return p.meetsSpan(at, at) }

func (p period) meets(o *sessions.Outline) bool { return p.meetsSpan(o.Earliest, o.Latest) }

func (p period) meetsSpan(first, last time.Time) bool {
	startsInTime := p.until.IsZero() || record.InstantOf(first) < record.InstantOf(p.until)
	return startsInTime && record.InstantOf(last) >= record.InstantOf(p.since)
}

func (p period) widened(by time.Duration) period {
	if !p.since.IsZero() {
		p.since = p.since.Add(-by)
	}
	if !p.until.IsZero() {
		p.until = p.until.Add(by)
	}
	return p
}

const (
	blockLength = 5 * time.Hour
	week        = 7 * 24 * time.Hour
	// windowSlack allows for a reset that wanders, and for a reading that comes late.
	windowSlack = time.Hour
	// mostMinutes keeps a window's length within a Duration.
	mostMinutes = 100 * 365 * 24 * 60
)

// longestWindow returns how far from the logs' times a window that they belong to can reach.
// A recorded window is taken to be a week at least, since its readings may be in another file.
func longestWindow(logs []*record.Transcript) time.Duration {
	longest := blockLength
	for _, f := range logs {
		if agent := agents.Named(f.AgentName); agent != 0 && !agent.Info().HasBlocks {
			longest = max(longest, week)
		}
		for e := range f.Entries {
			if m := e.Marker(); m != nil && m.Limit != nil {
				longest = max(longest, time.Duration(min(m.Limit.Minutes, mostMinutes))*time.Minute)
			}
		}
	}
	return longest + windowSlack
}

// sureRequests returns the times of a file's requests that history is sure to give an
// owner, at that time or an earlier one, whatever other files there are.
func sureRequests(f *record.Transcript) []record.Instant {
	if f.Lineage.Unmarked != "" || f.Lineage.Base != "" {
		return nil
	}
	var times []record.Instant
	for e := range f.Entries {
		if r := e.Request(); r != nil && e.At != 0 && e.Origin != sessions.Inherited && r.Run == (sessions.ID{}) {
			times = append(times, e.At)
		}
	}
	return times
}

// readOldest reads each agent's files from the oldest on, until no unread one can hold its first request.
func (c *chooser) readOldest() {
	slices.SortStableFunc(c.unread, func(a, b skimmed) int { return a.Earliest.Compare(b.Earliest) })
	oldest := map[agents.ID]record.Instant{}
	for batch, latest := 1, c.logs; len(c.unread) > 0; batch *= 2 {
		for _, f := range latest {
			agent := agents.Named(f.AgentName)
			for _, at := range sureRequests(f) {
				if oldest[agent] == 0 || at < oldest[agent] {
					oldest[agent] = at
				}
			}
		}
		taken := map[agents.ID]int{}
		latest = c.read(usageBackground, func(o *sessions.Outline) bool {
			for _, name := range o.AgentNames {
				agent := agents.Named(name)
				if taken[agent] < batch && (oldest[agent] == 0 || record.InstantOf(o.Earliest) < oldest[agent]) {
					taken[agent]++
					return true
				}
			}
			return false
		})
		if len(latest) == 0 {
			return
		}
	}
}

// span is the first and the last time of a file.
type span struct{ first, last time.Time }

const (
	// blockGap is a pause after which a request starts a block, whatever came before it. The
	// last reset is then before that request's full hour.
	blockGap = blockLength + time.Hour
	// blockReach is how long after a request a reset can be recorded that cuts its block short.
	blockReach = 2*blockLength + windowSlack
)

// readBackToGap reads the files that decide the blocks within the dates: those that lead up
// to them with no pause as long as blockGap, and those within blockReach after them.
func (c *chooser) readBackToGap(dates period, agent agents.ID) {
	var spans []span
	var start, end time.Time
	for _, f := range c.logs {
		if agent != 0 && agents.Named(f.AgentName) != agent {
			continue
		}
		// A result is in the block of a request of its file, however far from the dates that is.
		hasResult := false
		for e := range f.Entries {
			hasResult = hasResult || e.Result() != nil && dates.contains(e.At.Time())
		}
		for e := range f.Entries {
			if e.At == 0 {
				continue
			}
			at := e.At.Time()
			spans = append(spans, span{at, at})
			if !hasResult && !dates.contains(at) {
				continue
			}
			if start.IsZero() || at.Before(start) {
				start = at
			}
			if at.After(end) {
				end = at
			}
		}
	}
	if start.IsZero() {
		return
	}
	for _, f := range c.unread {
		spans = append(spans, span{f.Earliest, f.Latest})
	}
	slices.SortFunc(spans, func(a, b span) int { return b.last.Compare(a.last) })
	for _, s := range spans {
		if s.last.Before(start.Add(-blockGap)) {
			break
		}
		if s.first.Before(start) {
			start = s.first
		}
	}
	c.read(usageBackground, period{since: start, until: end.Add(blockReach)}.meets)
}
