package profile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// LimitsOptions says which of a ledger's windows to describe.
type LimitsOptions struct {
	// Zone is that of the times. Nil means UTC.
	Zone *time.Location
	// Now tells which windows are current. If it is zero, none is. Its zone is the machine's,
	// in which a reset is read whose words name none.
	Now time.Time
	// OpenFrom and OpenUntil, if set, keep the windows that were open at some time from
	// the one and before the other.
	OpenFrom, OpenUntil time.Time
}

// FindLimits returns the windows and the refusals. A window is described whole, if the filter
// keeps any of its requests or refusals. It has no items if the ledger is BillOnly.
func FindLimits(l *ledger.Ledger, o LimitsOptions) *Limits {
	limits := &Limits{Windows: []Window{}, Refusals: []Refusal{}, Impossible: l.DamagedReadings}
	var windows []*window
	var refusals []*refusal
	recorded := map[agents.ID]bool{}
	for _, s := range subscriptionsOf(l, o.Now) {
		s.measureWeeks()
		s.markLiftedRefusals()
		limits.Unplaced += s.unplaced
		limits.Impossible += s.impossible
		if s.agent.Info().HasStatusLine && s.lacksReadings() {
			limits.WithoutReadings = append(limits.WithoutReadings, Account{s.agent, s.folder})
		}
		refusals = append(refusals, s.refusals...)
		hasBlocks := s.agent.Info().HasBlocks
		for _, w := range s.windows {
			// Where an agent records percentages, a session without any is on an API key.
			if w.hasReadings() || hasBlocks && len(w.requests) > 0 {
				windows = append(windows, w)
			}
		}
		for _, r := range s.requests {
			if r.isThirdParty && r.Counted() && o.wasOpen(r.At, r.At+1) {
				limits.ThirdParty += r.Count()
			}
		}
		if !hasBlocks {
			recorded[s.agent] = recorded[s.agent] || slices.ContainsFunc(s.windows, (*window).hasReadings)
		} else if refused, ok := s.compareRefusedBlocks(); ok {
			limits.RefusedBlocks = append(limits.RefusedBlocks, refused)
		}
	}
	for _, agent := range agents.All() {
		if hasReadings, wasRead := recorded[agent]; wasRead && !hasReadings {
			limits.Unrecorded = append(limits.Unrecorded, agent)
		}
	}

	windows = o.choose(windows)
	for _, w := range windows {
		limits.Windows = append(limits.Windows, o.describe(l, w))
	}
	slices.SortStableFunc(refusals, func(a, b *refusal) int { return cmp.Compare(b.At, a.At) })
	for _, r := range refusals {
		if o.shows(r) {
			limits.Refusals = append(limits.Refusals, o.describeRefusal(r))
		}
	}
	return limits
}

// lacksReadings reports whether the account is in use without any reading, or without one for now.
func (s *subscription) lacksReadings() bool {
	open := slices.DeleteFunc(slices.Clone(s.windows), func(w *window) bool { return !w.current })
	if len(open) == 0 {
		return len(s.windows) > 0 && len(s.readings) == 0
	}
	return !slices.ContainsFunc(open, (*window).hasReadings)
}

// markLiftedRefusals marks those whose limit has a new window, as after an early reset.
func (s *subscription) markLiftedRefusals() {
	for _, r := range s.refusals {
		r.isLifted = slices.ContainsFunc(s.windows, func(w *window) bool {
			isNew := w.hasReadings() && w.readings[0].At > r.At && w.reset > r.reset+span(resetWander)
			return w.current && isNew && r.limit != sessions.OtherLimit && w.limitKind() == r.limit
		})
	}
}

// Few windows are described in full, because the items of each take a pricing of its threads.
const (
	recentShortWindows = 3
	recentLongWindows  = 1
	longestShortWindow = 24 * 60
	mostRecentWindows  = 12
)

// choose returns the windows that were asked for, in order, and marks the recent ones.
func (o LimitsOptions) choose(all []*window) []*window {
	slices.SortStableFunc(all, func(a, b *window) int {
		return cmp.Or(cmp.Compare(b.lastUsed, a.lastUsed), cmp.Compare(a.minutes, b.minutes))
	})
	var current, earlier []*window
	for _, w := range all {
		w.shown = w.isCounted() && o.wasOpen(w.start, w.reset)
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
		if w.current || recent < mostRecentWindows && (inSeries[w.series] <= most || !o.OpenFrom.IsZero()) {
			w.recent = true
			recent++
		}
	}
	return chosen
}

// wasOpen reports whether a span of time meets the one that was asked for, if any was.
func (o LimitsOptions) wasOpen(start, end record.Instant) bool {
	return o.OpenFrom.IsZero() || start < record.InstantOf(o.OpenUntil) && end > record.InstantOf(o.OpenFrom)
}

// shows reports whether a refusal belongs to a window that is shown, or kept the user out
// at the time that was asked for.
func (o LimitsOptions) shows(r *refusal) bool {
	inShownWindow := r.window != nil && r.window.shown
	return r.isCounted() && (inShownWindow || o.wasOpen(r.At, max(r.At+1, r.reset)))
}

// topItems is how many items a recent window lists.
const topItems = 5

var limitNames = map[sessions.LimitKind]string{
	sessions.FiveHourLimit: "five-hour",
	sessions.WeeklyLimit:   "weekly",
	sessions.OtherLimit:    "other",
}

func (o LimitsOptions) format(at record.Instant) string { return formatTime(at, o.Zone, time.RFC3339) }

func (o LimitsOptions) describeRefusal(r *refusal) Refusal {
	return Refusal{
		Agent:    r.Agent,
		Account:  r.Account,
		At:       o.format(r.At),
		Session:  r.Session.Value(),
		Limit:    limitNames[r.limit],
		ResetsAt: o.format(r.reset),
		InForce:  !r.isLifted && r.At <= record.InstantOf(o.Now) && record.InstantOf(o.Now) < r.reset,
	}
}

func (o LimitsOptions) describe(l *ledger.Ledger, w *window) Window {
	whole := total[useSum](slices.Values(w.requests))
	described := Window{
		Agent:     w.agent,
		Account:   w.folder,
		Guessed:   w.guessed,
		Minutes:   w.minutes,
		StartsAt:  o.format(w.start),
		ResetsAt:  o.format(w.reset),
		Separate:  w.which != 0,
		Bill:      whole.use.Bill,
		Unpriced:  whole.use.Unpriced,
		RefusedAt: o.format(w.refusedAt()),
		UsedUpAt:  o.format(w.usedUpAt()),
		Recent:    w.recent,
	}
	if w.current {
		described.MinutesLeft = int64(math.Ceil(w.reset.Time().Sub(o.Now).Minutes()))
	}
	if len(w.refusals) > 0 {
		described.BillAtRefusal = w.costUntil(w.refusedAt())
	}
	var percents map[record.SessionID]float64
	if w.hasReadings() {
		var elsewhere float64
		percents, elsewhere = w.shareRises()
		described.Percentages = o.describeReadings(w, elsewhere)
	}
	described.Sessions, described.Others = sessionsOfWindow(l, w, percents)
	if w.recent && !l.BillOnly {
		described.Items = itemsOfWindow(l, w)
	}
	return described
}

// useSum adds up some of a window's requests.
type useSum struct {
	use Use
	// isKept is set if the filter keeps their session.
	isKept bool
}

func (s *useSum) add(r *windowRequest) {
	s.use.Bill += r.cost
	if r.Price == nil {
		s.use.Unpriced += r.Count()
	}
	s.isKept = r.Scope.InKeptSession()
}

// sessionsOfWindow returns the use of each session that the filter keeps, and of the others if
// there are any. Percents is nil for a block.
func sessionsOfWindow(l *ledger.Ledger, w *window, percents map[record.SessionID]float64) (kept []SessionUse, others *Use) {
	kept = []SessionUse{}
	var leftOut []SessionUse
	for _, g := range groupBy[useSum](slices.Values(w.requests), func(r *windowRequest) record.SessionID { return r.Session }) {
		s := SessionUse{Session: g.key.Value(), Project: l.Projects[g.key], Use: g.sum.use}
		if percents != nil {
			s.Percent = new(percents[g.key])
		}
		if g.sum.isKept {
			s.Use = s.rounded()
			kept = append(kept, s)
		} else {
			leftOut = append(leftOut, s)
		}
	}
	if len(leftOut) > 0 {
		others = new(SumOfUses(leftOut).rounded())
	}
	slices.SortFunc(kept, func(a, b SessionUse) int {
		byCost := cmp.Or(cmp.Compare(b.Bill, a.Bill), cmp.Compare(a.Session, b.Session))
		if percents == nil {
			return byCost
		}
		return cmp.Or(cmp.Compare(*b.Percent, *a.Percent), byCost)
	})
	return kept, others
}

// rounded returns the use with its percentage as it is written.
func (u Use) rounded() Use {
	if u.Percent != nil {
		u.Percent = new(summary.Ratio(*u.Percent))
	}
	return u
}

// itemsOfWindow returns the most expensive items of a window. They are what its own requests paid,
// also to carry what entered a context before it.
func itemsOfWindow(l *ledger.Ledger, w *window) (items []WindowItem) {
	inWindow := map[*ledger.Billing]bool{}
	for _, r := range w.requests {
		inWindow[r.Billing] = r.Scope.InKeptSession()
	}
	part := *l
	part.Threads = nil
	for _, g := range groupBy[useSum](slices.Values(w.requests), func(r *windowRequest) *ledger.Thread { return r.thread }) {
		part.Threads = append(part.Threads, g.key.CountOnly(func(r *ledger.Billing) bool { return inWindow[r] }))
	}
	byProject := groupBy[figures](newNamer(&part).shares(part.Threads), keyOfShare)
	for _, item := range rankItems(joinProjects(byProject)) {
		if item.Cost > 0 && len(items) < topItems {
			items = append(items, WindowItem{Kind: item.Kind, Name: item.Name, Project: item.Project, Cost: item.Cost})
		}
	}
	return items
}
