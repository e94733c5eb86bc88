package profile

import (
	"cmp"
	"iter"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// fact is one thing that the ledger says: that a request was made, that a tool result appeared,
// or that an item was paid for. A stream reuses its memory, so a sum must not keep the pointer.
//
// Requests and items are two accounts of the same dollars, so no stream has both.
type fact struct {
	kind factKind
	origin
	// position is the request's index in its thread's Requests, or -1 if it is not among those.
	position int
	// result is the result that appeared or was paid for, if any.
	result *ledger.Result
	// item is set for an itemFact.
	item ledger.Item
	// name is set in a view by file, command or MCP server.
	name itemKey

	// cost is what the request or the item cost.
	cost summary.Dollars
	// tally is what the fact adds to the figures of tool results: a result adds its counts,
	// and a request or an item what was paid to carry results.
	tally summary.Tally
}

type factKind uint8

const (
	requestFact factKind = iota
	resultFact
	itemFact
)

// origin says where and when a fact arose. An item has the origin of its request.
type origin struct {
	thread *ledger.Thread
	// request is nil for a resultFact, and so is model if no request came before the result.
	request *ledger.Billing
	model   *ledger.Model
	session record.SessionID
	// at is zero if the time is not known.
	at     record.Instant
	labels record.Labels
}

func originOf(t *ledger.Thread, r *ledger.Billing) origin {
	o := origin{thread: t}
	o.setRequest(r)
	return o
}

func (o *origin) setRequest(r *ledger.Billing) {
	o.request, o.model, o.session, o.at, o.labels = r, r.Model, r.Session, r.At, r.Labels
}

func agentOf(f *fact) agents.ID { return f.thread.Agent }

func sessionOf(f *fact) record.SessionID { return f.session }

// factSource emits one kind of a thread's facts.
type factSource func(t *ledger.Thread, s *stream)

// stream is where a source emits facts. They are large, so it writes each in place.
type stream struct {
	fact
	// emit passes the fact on.
	emit func()
}

// begin starts a new fact, whose other fields are zero.
func (s *stream) begin(kind factKind, t *ledger.Thread, position int) {
	s.fact = fact{}
	s.kind, s.thread, s.position = kind, t, position
}

// factsOf returns the facts of each thread in turn, from each of the sources in turn.
func factsOf(threads []*ledger.Thread, sources ...factSource) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		wantsMore := true
		s := new(stream)
		s.emit = func() { wantsMore = wantsMore && yield(&s.fact) }
		for _, t := range threads {
			for _, source := range sources {
				source(t, s)
			}
		}
	}
}

// countedRequests emits the requests that belong in the totals.
var countedRequests = countedRequestsWhere(nil)

// countedRequestsWhere emits those of them that pass a test, if there is one. Where few do, that
// is much quicker than to test their facts.
func countedRequestsWhere(keep func(*ledger.Billing) bool) factSource {
	return func(t *ledger.Thread, s *stream) {
		emitIfCounted := func(r *ledger.Billing, position int) {
			if r.Counted() && (keep == nil || keep(r)) {
				s.begin(requestFact, t, position)
				s.setRequest(r)
				s.cost = r.Cost()
				s.tally.Cost, s.tally.Saved = r.ResultsCost, r.ResultsSaved
				s.emit()
			}
		}
		for i := range t.Requests {
			emitIfCounted(&t.Requests[i].Billing, i)
		}
		for r := range t.StandaloneRequests {
			emitIfCounted(r, -1)
		}
	}
}

// unrecordedRequests emits the counted responses whose cost is unknown. They add to no figure but their own.
// Some have no model.
func unrecordedRequests(t *ledger.Thread, s *stream) {
	for i := range t.Unrecorded {
		s.begin(requestFact, t, -1)
		s.setRequest(&t.Unrecorded[i])
		if s.model.Price == nil && s.model.UnpricedID == "" {
			s.model = nil
		}
		s.emit()
	}
}

// countedResults emits the results that belong in the totals, each where it appeared.
func countedResults(t *ledger.Thread, s *stream) {
	for r := range t.CountedResults {
		s.begin(resultFact, t, -1)
		s.result, s.model, s.session, s.at, s.labels = r, r.Model, r.Session, r.At, r.Labels
		tally := &s.tally
		tally.Results, tally.Tokens, tally.TokensAfter = 1, int64(r.Tokens), int64(r.TokensAfter)
		if t.IsUnpriced(r) {
			tally.UnpricedResults = 1
		}
		if r.Repeat != history.NoRepeat {
			tally.RepeatTokens = tally.Tokens
		}
		if r.Repeat == history.LiveRepeat {
			tally.LiveRepeatTokens = tally.Tokens
		}
		s.emit()
	}
}

// allItems emits all that the billed requests paid for.
func allItems(t *ledger.Thread, s *stream) {
	for item := range t.Items {
		s.emitItem(t, &item)
	}
}

// resultItems emits the items that are tool results.
func resultItems(t *ledger.Thread, s *stream) {
	t.ResultItems(func(item ledger.Item) { s.emitItem(t, &item) })
}

func (s *stream) emitItem(t *ledger.Thread, item *ledger.Item) {
	s.begin(itemFact, t, item.Position)
	s.setRequest(item.Request)
	s.result, s.item, s.cost = item.Result, *item, item.Cost()
	if r := item.Result; r != nil {
		s.tally.Cost, s.tally.Saved = s.cost, item.CostOf(int64(r.Tokens-r.TokensAfter))
	}
	s.emit()
}

// The sums below serve several reports. One that serves a single report stands beside it.

// tallySum adds up the figures of tool results.
type tallySum struct{ tally summary.Tally }

func (s *tallySum) add(f *fact) { s.tally = s.tally.Plus(f.tally) }

// spendSum adds up requests. It adds their tokens and prices them last, so that their order
// cannot move the bill.
type spendSum struct {
	counts summary.Spend
	bill   cost.Bill
}

func (s *spendSum) add(f *fact) {
	r := f.request
	if r.Role == sessions.Unrecorded {
		s.counts.ResponsesWithoutUsage++
	}
	s.counts.Requests += r.Count()
	s.counts.Usage = s.counts.Usage.Plus(r.Usage)
	if r.Billed {
		s.bill.Add(r.Rates, r.Usage)
	} else {
		s.counts.UnpricedRequests += r.Count()
	}
}

func (s *spendSum) spend() summary.Spend {
	spend := s.counts
	spend.Bill = billOf(&s.bill)
	return spend
}

func billOf(b *cost.Bill) summary.Bill { return billOfCharge(b.Charge()) }

func billOfCharge(c cost.Charge) summary.Bill {
	return summary.Bill{
		Input:      summary.Dollars(c.Input),
		CacheWrite: summary.Dollars(c.CacheWrite),
		CacheRead:  summary.Dollars(c.CacheRead),
		Output:     summary.Dollars(c.Output),
		Total:      summary.Dollars(c.Total()),
	}
}

// extent has the earliest and the latest of some facts: of those with a time, if any has one.
type extent struct{ first, last origin }

func (e *extent) add(f *fact) {
	isEmpty := e.first.thread == nil
	if isEmpty || f.at != 0 && (e.first.at == 0 || f.at < e.first.at) {
		e.first = f.origin
	}
	if isEmpty || f.at > e.last.at {
		e.last = f.origin
	}
}

// noSum is for a caller who wants only the keys.
type noSum struct{}

func (*noSum) add(*fact) {}

// formatTime writes a time in a zone, or in UTC if that is nil. An unknown time is empty.
func formatTime(at record.Instant, zone *time.Location, layout string) string {
	if at == 0 {
		return ""
	}
	return at.Time().In(cmp.Or(zone, time.UTC)).Format(layout)
}
