package profile

import (
	"slices"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// FreshFor is the age up to which a reading tells how much of a window is used now.
const FreshFor = 30 * time.Minute

// IsOpen reports whether the window is the current one of its limit.
func (w Window) IsOpen() bool { return w.MinutesLeft > 0 }

// IsOver reports whether more than a percentage of an open window is known to be used. A reading of
// any age shows that, since a percentage does not fall before the reset.
func (w Window) IsOver(percent float64) bool {
	return w.IsOpen() && (w.Percentages != nil && w.To > percent || w.UsedUpAt != "" && percent < full)
}

// IsFresh reports whether the window is open, and has a reading that is no older than FreshFor.
func (w Window) IsFresh() bool {
	return w.IsOpen() && w.Percentages != nil && float64(w.AgeMinutes) <= FreshFor.Minutes()
}

// Unchecked returns an open window that may have risen since it was read, or that was never read.
// A separate limit is only read while it is in use, so a fresh reading of its account will do.
func (l Limits) Unchecked() (unchecked Window, found bool) {
	for _, w := range l.Windows {
		isFreshAndOfAccount := func(other Window) bool {
			return other.IsFresh() && other.Agent == w.Agent && other.Account == w.Account
		}
		isAtRest := w.Separate && slices.ContainsFunc(l.Windows, isFreshAndOfAccount)
		if w.IsOpen() && !w.IsFresh() && !isAtRest {
			return w, true
		}
	}
	return Window{}, false
}

// IsOver reports whether the refusal shows that more than a percentage of a window is used. One of
// another limit, such as that on spending, tells of no window.
func (r Refusal) IsOver(percent float64) bool {
	return r.InForce && r.Limit != limitNames[sessions.OtherLimit] && percent < full
}

// describeReadings returns all of a recorded window's percentages but the sessions' shares.
func (o LimitsOptions) describeReadings(w *window, outside float64) *Percentages {
	p := &Percentages{
		From:       w.readings[0].UsedPercent,
		To:         summary.Ratio(w.used()),
		Elsewhere:  summary.Ratio(outside),
		ReadAt:     o.format(w.readAt()),
		PerPercent: w.worth,
		Change:     w.change,
	}
	if !o.Now.IsZero() {
		p.AgeMinutes = max(0, int64(o.Now.Sub(w.readAt().Time()).Minutes()))
	}
	if first := w.rises[0]; first.isUnjudged {
		p.Unjudged = summary.Ratio(first.outside)
	}
	unshared := w.requests
	if last := w.rises[len(w.rises)-1]; last.to > 0 {
		p.LastRiseAt = o.format(last.at)
		unshared = w.requestsAfter(last.at)
	}
	p.Unshared = costOf(withinLimits(unshared))
	p.PastLimit = costOf(w.requests) - costOf(withinLimits(w.requests))
	if w.overlapping != nil {
		p.Overlap = &Overlap{StartsAt: o.format(w.overlapping.start), UsedByTurns: w.lastUsed > w.overlapping.readings[0].At}
	}
	hasUnreadWork := len(w.requestsAfter(w.readings[len(w.readings)-1].At+span(longPause))) > 0
	if w.current && w.usedUpAt() == 0 && !hasUnreadWork {
		pace := w.pace(record.InstantOf(o.Now))
		p.Pace = new(summary.Ratio(pace))
		if hours := (full - p.To) / pace; hours < w.reset.Time().Sub(o.Now).Hours() {
			p.RunsOutAt = o.format(record.InstantOf(o.Now.Add(time.Duration(hours * float64(time.Hour))).Truncate(time.Minute)))
		}
	}
	return p
}

// readAt returns the time of the last reading that is not stale.
func (w *window) readAt() record.Instant {
	used := w.used()
	for _, e := range slices.Backward(w.readings) {
		if e.UsedPercent == used {
			return e.At
		}
	}
	return 0
}

// usedUpAt returns when the window was first seen to be full, by a reading or by a refusal
// that lasts until its reset. It returns zero if it never was.
func (w *window) usedUpAt() record.Instant {
	var times []record.Instant
	for _, r := range w.rises {
		if r.to >= full {
			times = append(times, r.at)
		}
	}
	for _, r := range w.refusals {
		if max(r.reset-w.reset, w.reset-r.reset) <= span(resetWander) {
			times = append(times, r.At)
		}
	}
	if len(times) == 0 {
		return 0
	}
	return slices.Min(times)
}

// pace returns the percent an hour that was used in the last hour. For a window of more than a day it
// goes by the last whole day, since nobody works round the clock.
func (w *window) pace(now record.Instant) float64 {
	const shortestSpan = 10 * time.Minute
	first := w.rises[0]
	length := time.Hour
	if w.minutes > longestShortWindow {
		length = 24 * time.Hour
	} else {
		length = min(length, max(shortestSpan, now.Time().Sub(w.start.Time())))
	}
	since := now - span(length)
	risen := w.usedAt(now) - w.usedAt(since)
	// What was used before the first reading can have been used at any time since the start.
	if first.at > since && w.start < since {
		risen -= first.to * float64(since-w.start) / float64(first.at-w.start)
	}
	return max(0, risen) / length.Hours()
}

// findOverlaps gives each recorded window the next of its series, if that began before its reset.
func (s *subscription) findOverlaps() {
	// groupReadings has put the windows of a series in order.
	last := map[series]*window{}
	for _, w := range s.windows {
		if !w.hasReadings() {
			continue
		}
		if before := last[w.series]; before != nil && w.start < before.reset-span(resetWander) {
			before.overlapping = w
		}
		last[w.series] = w
	}
}
