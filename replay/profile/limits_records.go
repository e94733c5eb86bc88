package profile

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// account is one subscription. The folder is as sessions.File.Account.
type account struct {
	agent  agents.ID
	folder string
}

func (a account) compare(b account) int {
	return cmp.Or(cmp.Compare(a.agent, b.agent), cmp.Compare(a.folder, b.folder))
}

// records is all that one account's transcripts say, whatever the filter keeps, and the
// windows that follow from it. Requests, readings and refusals are in order of time.
type records struct {
	account
	requests []*request
	readings []history.LimitEvent
	refusals []*refusal
	// unplaced counts what is left out because no window can be found for it.
	unplaced int64
	windows  []*window
}

type request struct {
	*ledger.Billing
	thread *ledger.Thread
	cost   summary.Dollars
	// isThirdParty is set if it drew on no subscription.
	isThirdParty bool
	// block is its window of five hours, or nil if it is in none.
	block *window
}

type refusal struct {
	history.LimitEvent
	// limit and reset are the best that is known. The reset is zero if nothing is.
	limit sessions.LimitKind
	reset record.Instant
	// window is nil if it came in none that is known.
	window *window
}

func (r *refusal) isCounted() bool { return r.Scope == history.Counted }

// accountsOf returns the records of each account, in order, with their windows. Every report
// on windows or blocks starts here. A reset that names no zone is taken to be in that of now.
func accountsOf(l *ledger.Ledger, now time.Time) []*records {
	accounts := accountSet{}
	for _, t := range l.Threads {
		accounts.of(t.Agent, t.Account).addThread(t)
	}
	for _, e := range l.Readings {
		accounts.of(e.Agent, e.Account).addReading(e)
	}
	for _, e := range l.Refusals {
		accounts.of(e.Agent, e.Account).addRefusal(e, now.Location())
	}
	sorted := slices.SortedFunc(maps.Values(accounts), func(a, b *records) int { return a.compare(b.account) })
	for _, all := range sorted {
		all.sort()
		all.markThirdParties()
		all.dropThirdPartyRefusals()
		if all.agent.Info().HasBlocks {
			all.placeBlocksByRefusals()
		} else {
			all.placeRecordedWindows()
		}
		all.guessBlocks()
		all.addRefusalsToWindows()
		markCurrent(all.windows, record.InstantOf(now))
	}
	return sorted
}

type accountSet map[account]*records

func (s accountSet) of(agent agents.ID, folder string) *records {
	key := account{agent, folder}
	if s[key] == nil {
		s[key] = &records{account: key}
	}
	return s[key]
}

func (all *records) addThread(t *ledger.Thread) {
	for r := range t.OwnedRequests {
		if r.At == 0 {
			all.unplaced += r.Count()
		} else {
			all.requests = append(all.requests, &request{Billing: r, thread: t, cost: r.ListPrice()})
		}
	}
}

func (all *records) addReading(e history.LimitEvent) {
	if e.At == 0 || e.Minutes == 0 || e.ResetsAt == 0 {
		all.unplaced++
		return
	}
	all.readings = append(all.readings, e)
}

func (all *records) addRefusal(e history.LimitEvent, zone *time.Location) {
	if e.At == 0 {
		all.unplaced++
		return
	}
	r := &refusal{LimitEvent: e, limit: e.Refused, reset: e.ResetsAt}
	if e.LocalReset != nil {
		r.reset = record.InstantOf(e.LocalReset.After(e.At.Time(), zone))
	}
	if r.limit == sessions.FiveHourLimit && !r.resetsWithinBlock() {
		r.reset = 0 // It cannot be true, as when the client ran in another zone.
	}
	all.refusals = append(all.refusals, r)
}

func (all *records) sort() {
	slices.SortStableFunc(all.requests, func(a, b *request) int { return cmp.Compare(a.At, b.At) })
	slices.SortStableFunc(all.readings, func(a, b history.LimitEvent) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.UsedPercent, b.UsedPercent))
	})
	slices.SortStableFunc(all.refusals, func(a, b *refusal) int { return cmp.Compare(a.At, b.At) })
}

// markThirdParties has a run's totals, which show no provider, follow their session's last request.
func (all *records) markThirdParties() {
	wasThirdParty := map[record.SessionID]bool{}
	for _, r := range all.requests {
		if r.Role != sessions.Summed {
			wasThirdParty[r.Session] = r.ThirdParty
		}
		r.isThirdParty = wasThirdParty[r.Session] || r.Role == sessions.Summed && r.Vendor == cost.OtherVendor
	}
}

// dropThirdPartyRefusals leaves out the refusals that another vendor or a cloud gave. A refusal
// names no provider, so it follows its session's last request before it, or else the first.
// A session with readings is on the subscription, even through a proxy.
func (all *records) dropThirdPartyRefusals() {
	bySession := map[record.SessionID][]*request{}
	for _, r := range all.requests {
		bySession[r.Session] = append(bySession[r.Session], r)
	}
	for _, e := range all.readings {
		delete(bySession, e.Session)
	}
	all.refusals = slices.DeleteFunc(all.refusals, func(r *refusal) bool {
		requests := bySession[r.Session]
		later := sort.Search(len(requests), func(i int) bool { return requests[i].At > r.At })
		return len(requests) > 0 && requests[max(0, later-1)].isThirdParty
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
	// which is as in ingest.Limit.
	which   uint64
	minutes int64
}

// window is a recorded window or a block. Its lists are in order of time.
type window struct {
	series
	start, reset record.Instant
	// lastUsed is the time of its last reading or, in a block, of its last request.
	lastUsed record.Instant
	requests []*request
	// readings is empty in a block.
	readings []history.LimitEvent
	refusals []*refusal

	// guessed is set on a block whose reset is not recorded.
	guessed bool

	shown, current, recent bool
}

// addRequest takes requests in order of time.
func (w *window) addRequest(r *request) {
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
	return slices.ContainsFunc(w.requests, func(r *request) bool { return r.Counted() }) ||
		slices.ContainsFunc(w.readings, func(e history.LimitEvent) bool { return e.Scope == history.Counted }) ||
		slices.ContainsFunc(w.refusals, (*refusal).isCounted)
}

// costUntil returns what the window's requests had cost by some time.
func (w *window) costUntil(at record.Instant) summary.Dollars {
	return costOf(w.requests[:sort.Search(len(w.requests), func(i int) bool { return w.requests[i].At > at })])
}

func costOf(requests []*request) (sum summary.Dollars) {
	for _, r := range requests {
		sum += r.cost
	}
	return sum
}

// span returns a duration as the difference of two instants.
func span(d time.Duration) record.Instant { return record.Instant(d.Microseconds()) }
