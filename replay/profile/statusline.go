package profile

import (
	"slices"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// isPossible reports whether a reading can be true. No window resets later than its length from now.
func isPossible(e history.LimitEvent) bool {
	const clockSkew = time.Hour
	isPlaced := e.At != 0 && e.Minutes != 0
	latest := e.At + span(time.Duration(e.Minutes)*time.Minute+clockSkew)
	return sessions.IsPercent(e.UsedPercent) && (!isPlaced || e.ResetsAt <= latest)
}

// placeStatusWindows adds the windows that status lines were told of, with their requests and
// refusals. A session that has no status line, as in a script or an editor, draws on them too.
func (s *subscription) placeStatusWindows(onAPIKey map[record.SessionID]bool) {
	if len(s.readings) == 0 {
		return
	}
	s.dropStaleReadings()
	bySession, ofAccount := s.addRecordedWindows()
	for _, r := range s.requests {
		own := bySession[r.Session]
		if _, isNear := own.all.recordedWith(r.At); isNear {
			r.isThirdParty = false // A provider that sends readings is a proxy for the subscription.
		}
		if r.isThirdParty || onAPIKey[r.Session] && len(own.all) == 0 {
			continue
		}
		for _, list := range ofAccount {
			// The session's own readings tell best, since the login may have changed.
			w := own.related.of(list[0].window.series).windowOfRequest(r.At)
			if w == nil {
				w = list.windowOfRequest(r.At)
			}
			if w != nil {
				w.addRequest(r)
			}
		}
	}
	for _, r := range s.refusals {
		for _, w := range s.windows {
			if max(r.reset-w.reset, w.reset-r.reset) <= span(resetWander) && (r.window == nil || r.limit == w.limitKind()) {
				r.window = w
			}
		}
	}
}

// of returns the readings of one series.
func (s seriesReadings) of(wanted series) readingList {
	if i := slices.IndexFunc(s, func(list readingList) bool { return list[0].window.series == wanted }); i >= 0 {
		return s[i]
	}
	return nil
}

// dropStaleReadings deals with those that came long after their session's last request. Such a
// reading may be as old as that request, since a status line can be installed while a session is
// idle. A session's first is moved back to it, if no other reading of the window lies between.
// Any other only counts if it is higher than all before it.
func (s *subscription) dropStaleReadings() {
	const longestResponse = 10 * time.Minute
	type state struct {
		highest float64
		latest  record.Instant
	}
	windows, windowOf := groupReadings(s.readings)
	states := make(map[*window]state, len(windows))
	firstSeen, lastRequest := map[record.SessionID]record.Instant{}, map[record.SessionID]record.Instant{}
	requests := s.requests
	var kept []history.LimitEvent
	for i, e := range s.readings {
		for ; len(requests) > 0 && requests[0].At <= e.At; requests = requests[1:] {
			lastRequest[requests[0].Session] = requests[0].At
		}
		if firstSeen[e.Session] == 0 {
			firstSeen[e.Session] = e.At
		}
		before, hasAny := states[windowOf[i]]
		start := e.ResetsAt - span(time.Duration(e.Minutes)*time.Minute)
		switch last := lastRequest[e.Session]; {
		case last == 0 || e.At-last <= span(longestResponse):
		case e.At == firstSeen[e.Session] && last >= max(start, before.latest):
			e.At = last
		case hasAny && e.UsedPercent <= before.highest:
			continue
		}
		states[windowOf[i]] = state{highest: max(before.highest, e.UsedPercent), latest: e.At}
		kept = append(kept, e)
	}
	s.readings = kept
	s.sort()
}
