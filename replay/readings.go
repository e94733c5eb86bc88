package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/internal/store"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// OpenReadings returns the status line's readings in the store in a folder, for Options and
// KeepStatus. It reads and writes nothing. Home is the user's folder.
func OpenReadings(folder, home string) *store.Readings { return store.OpenReadings(folder, home) }

// Status is what a status line is told of a session and its subscription.
type Status struct {
	// ConfigFolder is that of the session's account.
	ConfigFolder, Session string
	At                    time.Time
	// Work is a count that changes with each of the session's responses.
	Work int64
	// Limits is empty on an API key.
	Limits []sessions.LimitReading
}

// ConfigFolder returns the one that has the transcript of a status line's session, or "".
func ConfigFolder(transcript string) string { return store.ConfigFolder(transcript) }

// KeepStatus adds a status to the readings, unless it is no news. It waits for no lock.
func KeepStatus(readings *store.Readings, s Status) error {
	kept := store.Status{At: s.At, Work: s.Work}
	for _, l := range s.Limits {
		limit := store.Limit{Minutes: l.Minutes, UsedPercent: l.UsedPercent}
		if !l.ResetsAt.IsZero() {
			limit.ResetsAt = l.ResetsAt.Unix()
		}
		kept.Limits = append(kept.Limits, limit)
	}
	return readings.Keep(s.ConfigFolder, s.Session, kept)
}

// keptReadings returns the status line's readings for the accounts of some records.
func keptReadings(records []record.Encoded, opts Options) (kept history.Kept) {
	agent := agents.WithStatusLine()
	if opts.Readings == nil || cmp.Or(opts.Agent, agent) != agent {
		return kept
	}
	byAccount := opts.Readings.ByAccount(records)
	kept.OnAPIKey = map[record.SessionID]bool{}
	for _, account := range slices.Sorted(maps.Keys(byAccount)) {
		for _, session := range byAccount[account] {
			kept.Damaged += session.Damaged
			before := len(kept.Readings)
			for _, status := range session.Statuses {
				for _, l := range status.Limits {
					limit := &record.Limit{Minutes: l.Minutes, UsedPercent: l.UsedPercent}
					if l.ResetsAt != 0 {
						limit.ResetsAt = record.InstantOf(time.Unix(l.ResetsAt, 0))
					}
					e := history.LimitEvent{Agent: agent, Account: account, Session: session.Session, At: record.InstantOf(status.At), Limit: limit}
					kept.Readings = append(kept.Readings, e)
				}
			}
			if len(session.Statuses) > 0 && len(kept.Readings) == before {
				kept.OnAPIKey[session.Session] = true
			}
		}
	}
	return kept
}

// chooseReadings takes the readings of the sessions that some options choose, among all that
// the records tell of. Those of a session without a record go by their own id and times.
func (s *Survey) chooseReadings(records []record.Encoded, opts Options) {
	all := s.store.Readings().All()
	if len(all) == 0 {
		return
	}
	known := history.List(records, history.Filter{})
	listed := history.List(records, history.Filter{Projects: opts.Projects, Sessions: opts.Sessions})
	hadEnded := func(last time.Time) bool { return opts.Until.IsZero() || last.Before(opts.Until) }
	for _, kept := range all {
		var last time.Time
		if n := len(kept.Statuses); n > 0 {
			last = kept.Statuses[n-1].At
		}
		isChosen := s.ids[kept.Session]
		if session := listed[kept.Session]; session != nil {
			isChosen = isChosen || hadEnded(session.Last.Time())
		} else if known[kept.Session] == nil && len(opts.Projects) == 0 {
			hasID := slices.ContainsFunc(opts.Sessions, func(id string) bool {
				// The start of an id that has chosen a session chooses no second one.
				return kept.Session.Value() == id || len(listed) == 0 && strings.HasPrefix(kept.Session.Value(), id)
			})
			isChosen = (hasID || len(opts.Sessions) == 0) && hadEnded(last)
		}
		if isChosen {
			s.readings = append(s.readings, kept)
			for _, status := range kept.Statuses {
				s.Readings += len(status.Limits)
			}
		}
	}
	isOther := func(kept store.SessionReadings) bool { return kept.Session != s.readings[0].Session }
	if len(opts.Sessions) == 1 && (len(listed) > 1 || slices.ContainsFunc(s.readings, isOther)) {
		s.Ambiguous = opts.Sessions[0]
	}
}
