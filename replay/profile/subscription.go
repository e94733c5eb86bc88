package profile

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// account is one subscription. The folder is empty for an agent's default account.
type account struct {
	agent  agents.ID
	folder string
}

func (a account) compare(b account) int {
	return cmp.Or(cmp.Compare(a.agent, b.agent), cmp.Compare(a.folder, b.folder))
}

// subscription is all that one account's transcripts say, whatever the filter keeps, and the
// windows that follow from it. Requests, readings and refusals are in order of time.
type subscription struct {
	account
	requests []*windowRequest
	readings []history.LimitEvent
	refusals []*refusal
	// unplaced counts what is left out because no window can be found for it.
	unplaced int64
	// impossible counts the readings that cannot be true.
	impossible int64
	windows    []*window
}

// windowRequest is a request that a thread owns, whether the filter keeps it or not.
type windowRequest struct {
	*ledger.Billing
	thread *ledger.Thread
	// cost is its list price, or zero if it has none.
	cost summary.Dollars
	// weight is its cost, or what stands for that if it has no price.
	weight float64
	// isPastLimit is set if one of its windows was full already. It then draws on none of them.
	isPastLimit bool
	// isThirdParty is set if it drew on no subscription.
	isThirdParty bool
	// block is its window of five hours, or nil if it is in none.
	block *window
}

// refusal is a request that was turned down because a limit was reached.
type refusal struct {
	history.LimitEvent
	// limit and reset are the best that is known. The reset is zero if nothing is.
	limit sessions.LimitKind
	reset record.Instant
	// window is nil if it came in none that is known.
	window *window
	// markLiftedRefusals sets isLifted if it keeps nobody out, whatever its reset.
	isLifted bool
}

func (r *refusal) isCounted() bool { return r.Scope == history.Counted }

// subscriptionsOf returns each account's subscription, in order, with its windows. Every report on
// windows or blocks starts here, so they cannot disagree. A reset that names no zone is taken to be
// in that of now.
//
// Where an agent records percentages, the windows are the recorded ones, and each rise is
// shared among the sessions that were running. Where it records none, they are five-hour
// blocks with their list price, placed by the resets that refusals give, or else guessed.
func subscriptionsOf(l *ledger.Ledger, now time.Time) []*subscription {
	byAccount := map[account]*subscription{}
	of := func(agent agents.ID, folder string) *subscription {
		key := account{agent, folder}
		if byAccount[key] == nil {
			byAccount[key] = &subscription{account: key}
		}
		return byAccount[key]
	}
	for _, t := range l.Threads {
		s := of(t.Agent, t.Account)
		if t.Agent.Info().HasKnownLimits() {
			s.addThread(t)
		}
	}
	for _, e := range l.Readings {
		of(e.Agent, e.Account).addReading(e)
	}
	for _, e := range l.Refusals {
		of(e.Agent, e.Account).addRefusal(e, now.Location())
	}
	sorted := slices.SortedFunc(maps.Values(byAccount), func(a, b *subscription) int { return a.compare(b.account) })
	for _, s := range sorted {
		s.sort()
		s.markThirdParties()
		s.dropThirdPartyRefusals()
		if s.agent.Info().HasBlocks {
			s.placeStatusWindows(l.OnAPIKey)
			s.placeBlocksByRefusals()
		} else {
			s.placeRecordedWindows()
		}
		s.guessBlocks()
		s.findRises()
		s.findOverlaps()
		s.addRefusalsToWindows()
		markCurrent(s.windows, record.InstantOf(now))
	}
	return sorted
}

func (s *subscription) addThread(t *ledger.Thread) {
	for r := range t.OwnedRequests {
		if r.At == 0 {
			s.unplaced += r.Count()
		} else {
			s.requests = append(s.requests, &windowRequest{Billing: r, thread: t, cost: r.ListPrice()})
		}
	}
}

func (s *subscription) addReading(e history.LimitEvent) {
	if !isPossible(e) {
		s.impossible++
		return
	}
	if e.At == 0 || e.Minutes == 0 || e.ResetsAt == 0 {
		s.unplaced++
		return
	}
	s.readings = append(s.readings, e)
}

func (s *subscription) addRefusal(e history.LimitEvent, zone *time.Location) {
	if e.At == 0 {
		s.unplaced++
		return
	}
	r := &refusal{LimitEvent: e, limit: e.Refused, reset: e.ResetsAt}
	if e.LocalReset != nil {
		r.reset = record.InstantOf(e.LocalReset.After(e.At.Time(), zone))
	}
	if r.limit == sessions.FiveHourLimit && !r.resetsWithinBlock() {
		r.reset = 0 // It cannot be true, as when the client ran in another zone.
	}
	s.refusals = append(s.refusals, r)
}

func (s *subscription) sort() {
	slices.SortStableFunc(s.requests, func(a, b *windowRequest) int { return cmp.Compare(a.At, b.At) })
	slices.SortStableFunc(s.readings, func(a, b history.LimitEvent) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.UsedPercent, b.UsedPercent))
	})
	slices.SortStableFunc(s.refusals, func(a, b *refusal) int { return cmp.Compare(a.At, b.At) })
}

// markThirdParties has a run's totals, which show no provider, follow their session's last request.
func (s *subscription) markThirdParties() {
	wasThirdParty := map[record.SessionID]bool{}
	for _, r := range s.requests {
		if r.Role != sessions.Summed {
			wasThirdParty[r.Session] = r.ThirdParty
		}
		r.isThirdParty = wasThirdParty[r.Session] || r.Role == sessions.Summed && r.Vendor.Rules().NoSubscription
	}
}

// dropThirdPartyRefusals leaves out the refusals that another vendor or a cloud gave. A refusal
// names no provider, so it follows its session's last request before it, or else the first.
// A session with readings is on the subscription, even through a proxy.
func (s *subscription) dropThirdPartyRefusals() {
	bySession := map[record.SessionID][]*windowRequest{}
	for _, r := range s.requests {
		bySession[r.Session] = append(bySession[r.Session], r)
	}
	for _, e := range s.readings {
		delete(bySession, e.Session)
	}
	s.refusals = slices.DeleteFunc(s.refusals, func(r *refusal) bool {
		requests := bySession[r.Session]
		return len(requests) > 0 && requestBefore(requests, r.At).isThirdParty
	})
}

// markCurrent marks the open windows. A limit can be reset early, so of one series only the
// latest to be used is current.
func markCurrent(windows []*window, now record.Instant) {
	latest := map[series]*window{}
	for _, w := range windows {
		if other := latest[w.series]; w.start <= now && now < w.reset && (other == nil || w.lastUsed >= other.lastUsed) {
			latest[w.series] = w
		}
	}
	for _, w := range latest {
		w.current = true
	}
}

// series is the windows of one limit, which follow each other.
type series struct {
	account
	// which is as in history.LimitEvent.
	which   uint64
	minutes int64
}

// window is a recorded window or a block. Its lists are in order of time.
type window struct {
	series
	start, reset record.Instant
	// lastUsed is the time of its last reading or, in a block, of its last request.
	lastUsed record.Instant
	requests []*windowRequest
	// readings is empty in a block.
	readings []history.LimitEvent
	refusals []*refusal
	// rises add up to the highest reading.
	rises []rise
	// overlapping is the next window of the series, if that began before this one's reset.
	overlapping *window
	// measureWeeks sets worth on a weekly window that can be measured, and change if that has changed.
	worth  *Worth
	change *WorthChange

	// guessed is set on a block whose reset is not recorded.
	guessed bool
	// current is set on the open window of a series.
	current bool
	// FindLimits sets shown on a window that was asked for, and recent on one that it describes in full.
	shown, recent bool
	// indexBlocks sets order to a block's place among all: by start, and then by account.
	order int
}

// addRequest takes requests in order of time.
func (w *window) addRequest(r *windowRequest) {
	w.requests = append(w.requests, r)
	if len(w.readings) == 0 {
		w.lastUsed = r.At
	}
	if w.lastsFiveHours() {
		r.block = w
	}
}

// lastsFiveHours allows for early clients, which recorded a length a minute short.
func (s series) lastsFiveHours() bool {
	return s.minutes == blockMinutes || s.minutes == blockMinutes-1
}

// isCounted reports whether the filter keeps anything of the window.
func (w *window) isCounted() bool {
	return slices.ContainsFunc(w.requests, func(r *windowRequest) bool { return r.Counted() }) ||
		slices.ContainsFunc(w.readings, func(e history.LimitEvent) bool { return e.Scope == history.Counted }) ||
		slices.ContainsFunc(w.refusals, (*refusal).isCounted)
}

func (w *window) hasReadings() bool { return len(w.readings) > 0 }

// refusedAt returns the time of the window's first refusal, or zero.
func (w *window) refusedAt() record.Instant {
	if len(w.refusals) == 0 {
		return 0
	}
	return w.refusals[0].At
}

// costUntil returns what the window's requests had cost by some time.
func (w *window) costUntil(at record.Instant) summary.Dollars {
	return costOf(requestsUntil(w.requests, at))
}

// requestsUntil returns those that were made by some time, of requests in order of time.
func requestsUntil(requests []*windowRequest, at record.Instant) []*windowRequest {
	return requests[:sort.Search(len(requests), func(i int) bool { return requests[i].At > at })]
}

// requestBefore returns the last of some requests that was made by some time, or else the first.
func requestBefore(requests []*windowRequest, at record.Instant) *windowRequest {
	return requests[max(0, len(requestsUntil(requests, at))-1)]
}

func costOf(requests []*windowRequest) (sum summary.Dollars) {
	for _, r := range requests {
		sum += r.cost
	}
	return sum
}

// span returns a duration as the difference of two instants.
func span(d time.Duration) record.Instant { return record.Instant(d.Microseconds()) }
