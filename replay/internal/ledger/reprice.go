package ledger

import (
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// RequestFilter says whether a request counts.
type RequestFilter func(session record.SessionID, at record.Instant) bool

// Reprice returns the ledger of some threads, at the same scales, in which only the requests
// that a filter accepts are counted. It replaces the dates of the history's filter, and not
// its choice of sessions. The ledger has to have been made with Input.KeepHistory.
func (l *Ledger) Reprice(threads []*Thread, counts RequestFilter) *Ledger {
	part := &Ledger{BillOnly: l.BillOnly, Facts: l.Facts, Origin: l.Origin}
	pricer := newThreadPricer(l.models, nil, l.BillOnly)
	pricer.counts = counts
	for _, t := range threads {
		part.Threads = append(part.Threads, pricer.price(l.sources[t]))
	}
	return part
}

func (counts RequestFilter) scopeOf(c history.Change) history.Scope {
	switch {
	case counts == nil || !c.Scope.InKeptSession():
		return c.Scope
	case c.Kind == history.Send && counts(c.Session(), c.At()):
		return history.Counted
	}
	return history.OtherDate
}

// ListPrice returns what a request cost, also if the filter leaves it out. It is zero for
// a model with no price.
func (r *Billing) ListPrice() summary.Dollars {
	if r.Price == nil {
		return 0
	}
	return summary.Dollars(r.RatesFor(r.Prompt()).Charge(r.Usage).Total())
}
