package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// ceiling ends the description of a habit.
const ceiling = " The figure is a ceiling."

// occurrences has, for each session, the most expensive time that a habit showed in it.
type occurrences map[record.SessionID]occurrence

type occurrence struct {
	at      record.Instant
	dollars float64
	// inSession is what all the session's occurrences cost.
	inSession float64
}

// noteOccurrence records that a habit cost a request some dollars.
func (p *replayer) noteOccurrence(r *ledger.Request, dollars float64) {
	if !r.Billed || dollars <= 0 {
		return
	}
	if p.spent.occurrences == nil {
		p.spent.occurrences = occurrences{}
	}
	worst := p.spent.occurrences[r.Session]
	worst.inSession += dollars
	if dollars > worst.dollars {
		worst.at = r.At
		worst.dollars = dollars
	}
	p.spent.occurrences[r.Session] = worst
}

// refund takes off the bill what a request would not have cost without a habit.
func (p *replayer) refund(r *ledger.Request, dollars float64) {
	if r.Billed {
		p.charge(&r.Billing, -dollars)
		p.noteOccurrence(r, dollars)
	}
}

// readCost returns what a request paid for its cache read.
func readCost(r *ledger.Request) float64 { return r.Charge().CacheRead }

// worst returns the session in which the habit cost most.
func (o occurrences) worst() (session string, worst occurrence) {
	for id, candidate := range o {
		if candidate.inSession > worst.inSession || candidate.inSession == worst.inSession && id.Value() < session {
			session = id.Value()
			worst = candidate
		}
	}
	return session, worst
}

// answers returns the results that the last request asked for, which are those that enter
// with this one. It returns nothing across the start of a context or a rewind.
func (p *replayer) answers(r *ledger.Request) []ledger.Result {
	if r.StartsContext || r.Rewound {
		return nil
	}
	return p.thread.Results[p.entered-int(r.Entering) : p.entered]
}

// repeatedCalls returns the hook of a habit that makes the same kind of calls with one
// request after another. A request whose results match is refunded if the results of the
// request before it matched too, and allowed it.
func (p *replayer) repeatedCalls(matches, allows func([]ledger.Result) bool, waste func(*ledger.Request) float64) hooks {
	// allowed is about the results of the request before the last one.
	allowed := false
	return hooks{afterRequest: func(r *ledger.Request) {
		results := p.answers(r)
		matched := len(results) > 0 && matches(results)
		if matched && allowed {
			if caller := &p.thread.Requests[p.index-1]; !caller.NewTurn {
				p.refund(caller, waste(caller))
			}
		}
		allowed = matched && allows(results)
	}}
}
