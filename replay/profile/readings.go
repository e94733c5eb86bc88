package profile

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// resetWander is how far apart two recorded resets of one window may be.
const resetWander = 2 * time.Minute

// placeRecordedWindows adds the windows that the readings tell of, with their requests, and
// finds the window of each refusal.
func (s *subscription) placeRecordedWindows() {
	bySession, ofMainLimit := s.addRecordedWindows()
	for _, r := range s.requests {
		own := bySession[r.Session]
		reading, isNear := own.all.recordedWith(r.At)
		// A provider that sends readings is a proxy for the subscription.
		r.isThirdParty = r.isThirdParty && !isNear
		switch {
		case reading.window == nil || r.isThirdParty:
		case reading.Unrelated:
			ofMainLimit.addToWindows(r, 0)
		default:
			own.related.addToWindows(r, reading.Which)
		}
	}
	for _, r := range s.refusals {
		if !r.placeAmong(bySession[r.Session].related) {
			r.placeAmong(ofMainLimit)
		}
	}
	// The reset of a limit that nobody uses moves on with every reading.
	s.windows = slices.DeleteFunc(s.windows, func(w *window) bool {
		return !slices.ContainsFunc(w.readings, func(e history.LimitEvent) bool { return !e.Unrelated || e.UsedPercent > 0 })
	})
}

// addRecordedWindows adds the windows that the readings tell of, still without requests.
func (s *subscription) addRecordedWindows() (bySession map[record.SessionID]sessionReadings, ofMainLimit seriesReadings) {
	var windowOf []*window
	s.windows, windowOf = groupReadings(s.readings)
	bySession = map[record.SessionID]sessionReadings{}
	for i, reading := range s.readings {
		w := windowOf[i]
		w.readings = append(w.readings, reading)
		w.lastUsed = reading.At
		w.reset = reading.ResetsAt
		w.start = w.reset - span(time.Duration(w.minutes)*time.Minute)
		placed := placedReading{reading, w}
		bySession[reading.Session] = bySession[reading.Session].with(placed)
		if reading.Which == 0 {
			ofMainLimit = ofMainLimit.with(placed)
		}
	}
	return bySession, ofMainLimit
}

// groupReadings returns the windows, and that of each reading.
func groupReadings(readings []history.LimitEvent) (windows, windowOf []*window) {
	order := make([]int, len(readings))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := readings[i], readings[j]
		return cmp.Or(cmp.Compare(a.Which, b.Which), cmp.Compare(a.Minutes, b.Minutes), cmp.Compare(a.ResetsAt, b.ResetsAt))
	})
	windowOf = make([]*window, len(readings))
	var last *window
	for _, i := range order {
		reading := readings[i]
		kind := series{account: account{reading.Agent, reading.Account}, which: reading.Which, minutes: reading.Minutes}
		if last == nil || last.series != kind || reading.ResetsAt-last.reset > span(resetWander) {
			last = &window{series: kind}
			windows = append(windows, last)
		}
		last.reset = reading.ResetsAt
		windowOf[i] = last
	}
	return windows, windowOf
}

type placedReading struct {
	history.LimitEvent
	window *window
}

// readingList is some readings in order of time.
type readingList []placedReading

// seriesReadings has a list for each series of windows.
type seriesReadings []readingList

// maxSeries bounds the work for each request. Clients record two lengths, of a limit or two.
const maxSeries = 16

func (s seriesReadings) with(reading placedReading) seriesReadings {
	i := slices.IndexFunc(s, func(list readingList) bool { return list[0].window.series == reading.window.series })
	if i >= 0 {
		s[i] = append(s[i], reading)
	} else if len(s) < maxSeries {
		s = append(s, readingList{reading})
	}
	return s
}

// addToWindows adds a request to its window in each series of one limit.
func (s seriesReadings) addToWindows(r *windowRequest, which uint64) {
	for _, list := range s {
		if w := list.windowOfRequest(r.At); w != nil && w.which == which && (r.block == nil || !w.lastsFiveHours()) {
			w.addRequest(r)
		}
	}
}

// sessionReadings is all of one session's readings, and those of the limits that it drew on.
type sessionReadings struct {
	all     readingList
	related seriesReadings
}

func (s sessionReadings) with(reading placedReading) sessionReadings {
	s.all = append(s.all, reading)
	if !reading.Unrelated {
		s.related = s.related.with(reading)
	}
	return s
}

// recordedWith returns the reading that came with a request, and true. If none came soon
// after it, it returns the last one before, or else the first, or else the zero value.
func (list readingList) recordedWith(at record.Instant) (reading placedReading, isNear bool) {
	next := sort.Search(len(list), func(i int) bool { return list[i].At >= at })
	switch {
	case next < len(list) && list[next].At-at <= span(longPause):
		return list[next], true
	case len(list) > 0:
		return list[max(0, next-1)], false
	}
	return placedReading{}, false
}

// windowOfRequest returns the window that was recorded with a session's request, or nil.
// Time alone cannot tell: a session may be on another account, or on an API key.
func (list readingList) windowOfRequest(at record.Instant) *window {
	next := sort.Search(len(list), func(i int) bool { return list[i].At >= at })
	if next < len(list) && at >= list[next].window.start-span(resetWander) {
		return list[next].window
	}
	if next > 0 && at < list[next-1].window.reset {
		return list[next-1].window
	}
	return nil
}

// nearlyFull is the percentage from which a window is taken to be what caused a refusal. Its
// last reading is from before the request that filled it.
const nearlyFull = 90

// placeAmong gives the refusal the open window whose reset its words give, or else the
// fullest, and reports whether any was open. A refusal does not say which limit was reached.
func (r *refusal) placeAmong(readings seriesReadings) bool {
	var best placedReading
	var bestRank float64
	for _, list := range readings {
		next := sort.Search(len(list), func(i int) bool { return list[i].At > r.At })
		if next == 0 || r.At >= list[next-1].window.reset {
			continue
		}
		latest := list[next-1]
		rank := latest.UsedPercent
		if r.namesReset(latest.ResetsAt) {
			rank += 100
		}
		// Of two that are full, the later reset is the one that lets the user in.
		if best.window == nil || cmp.Or(cmp.Compare(rank, bestRank), cmp.Compare(latest.ResetsAt, best.ResetsAt)) > 0 {
			best = latest
			bestRank = rank
		}
	}
	r.window = best.window
	if bestRank >= nearlyFull {
		r.limit = best.window.limitKind()
		r.reset = best.window.reset
	}
	return r.window != nil
}

// namesReset reports whether the refusal's words give a recorded reset. Words without a zone
// do if they would in some zone, since the client may have run in another.
func (r *refusal) namesReset(recorded record.Instant) bool {
	const zoneStep, widestZoneGap = 15 * time.Minute, 26 * time.Hour
	apart := r.reset.Time().Sub(recorded.Time()).Abs()
	if r.LocalReset != nil && apart <= widestZoneGap {
		apart = (apart - apart.Round(zoneStep)).Abs()
	}
	return apart <= resetWander
}

func (s series) limitKind() sessions.LimitKind {
	const week = 7 * 24 * 60
	switch {
	case s.which != 0:
	case s.lastsFiveHours():
		return sessions.FiveHourLimit
	case s.minutes == week || s.minutes == week-1:
		return sessions.WeeklyLimit
	}
	return sessions.OtherLimit
}
