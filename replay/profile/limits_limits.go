// Package limits finds a subscription's windows in a ledger, and what used them.
//
// Where an agent records percentages, the windows are the recorded ones, and each rise is
// shared among the sessions that were running. Where it records none, they are five-hour
// blocks with their list price, placed by the resets that refusals give, or else guessed.
// Each account has its own. No percentage and no quota is ever worked out from a price.
//
// Find describes the windows, and FindBlocks says which block each request is in. Both take
// them from accountsOf, so they cannot disagree.

package profile

import (
	"cmp"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/sessions/agents"
)

// LimitsInput is a ledger that has kept its history, and which of its windows to describe.
// A window is described whole, if the filter keeps any of its requests or refusals.
type LimitsInput struct {
	Ledger *ledger.Ledger
	// Zone is that of the times. Nil means UTC.
	Zone *time.Location
	// Now tells which windows are current. If it is zero, none is. Its zone is the machine's,
	// in which a reset is read whose words name none.
	Now time.Time
	// OpenFrom and OpenUntil, if set, keep the windows that were open at some time from
	// the one and before the other.
	OpenFrom, OpenUntil time.Time
}

// FindLimits returns the windows and the refusals.
func FindLimits(in LimitsInput) *Limits {
	in.Zone = cmp.Or(in.Zone, time.UTC)
	limits := &Limits{Windows: []Window{}, Refusals: []Refusal{}}
	var windows []*window
	var refusals []*refusal
	recorded := map[agents.ID]bool{}
	for _, all := range accountsOf(in.Ledger, in.Now) {
		limits.Unplaced += all.unplaced
		refusals = append(refusals, all.refusals...)
		hasBlocks := all.agent.Info().HasBlocks
		for _, w := range all.windows {
			// Where an agent records percentages, a session without any is on an API key.
			if w.hasReadings() || hasBlocks && len(w.requests) > 0 {
				windows = append(windows, w)
			}
		}
		for _, r := range all.requests {
			if r.isThirdParty && r.Counted() && in.wasOpen(r.At, r.At+1) {
				limits.ThirdParty += r.Count()
			}
		}
		if !hasBlocks {
			recorded[all.agent] = recorded[all.agent] || slices.ContainsFunc(all.windows, (*window).hasReadings)
		} else if refused, ok := compareRefusedBlocks(all); ok {
			limits.RefusedBlocks = append(limits.RefusedBlocks, refused)
		}
	}
	for _, agent := range agents.All() {
		if hasReadings, wasRead := recorded[agent]; wasRead && !hasReadings {
			limits.Unrecorded = append(limits.Unrecorded, agent)
		}
	}

	windows = in.choose(windows)
	for _, w := range windows {
		limits.Windows = append(limits.Windows, in.describe(w))
	}
	slices.SortStableFunc(refusals, func(a, b *refusal) int { return cmp.Compare(b.At, a.At) })
	for _, r := range refusals {
		if in.shows(r) {
			limits.Refusals = append(limits.Refusals, in.describeRefusal(r))
		}
	}
	return limits
}

func (w *window) hasReadings() bool { return len(w.readings) > 0 }

// Few windows are described in full, because the items of each take a pricing of its threads.
const (
	recentShortWindows = 3
	recentLongWindows  = 1
	longestShortWindow = 24 * 60
	mostRecentWindows  = 12
)

// choose returns the windows that were asked for, in order, and marks the recent ones.
func (in LimitsInput) choose(all []*window) []*window {
	slices.SortStableFunc(all, func(a, b *window) int {
		return cmp.Or(cmp.Compare(b.lastUsed, a.lastUsed), cmp.Compare(a.minutes, b.minutes))
	})
	var current, earlier []*window
	for _, w := range all {
		w.shown = w.isCounted() && in.wasOpen(w.start, w.reset)
		if w.shown && w.current {
			current = append(current, w)
		} else if w.shown {
			earlier = append(earlier, w)
		}
	}

	chosen := slices.Concat(current, earlier)
	inSeries := map[series]int{}
	recent := 0
	for _, w := range chosen {
		most := recentShortWindows
		if w.minutes > longestShortWindow {
			most = recentLongWindows
		}
		inSeries[w.series]++
		if recent < mostRecentWindows && (inSeries[w.series] <= most || !in.OpenFrom.IsZero()) {
			w.recent = true
			recent++
		}
	}
	return chosen
}

// wasOpen reports whether a span of time meets the one that was asked for, if any was.
func (in LimitsInput) wasOpen(start, end record.Instant) bool {
	return in.OpenFrom.IsZero() || start < record.InstantOf(in.OpenUntil) && end > record.InstantOf(in.OpenFrom)
}

// shows reports whether a refusal belongs to a window that is shown, or kept the user out
// at the time that was asked for.
func (in LimitsInput) shows(r *refusal) bool {
	inShownWindow := r.window != nil && r.window.shown
	return r.isCounted() && (inShownWindow || in.wasOpen(r.At, max(r.At+1, r.reset)))
}
