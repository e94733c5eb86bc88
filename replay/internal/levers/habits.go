package levers

import (
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// LargeAtBreak is the size of prompt from which compacting before a break is tried.
const LargeAtBreak = 100_000

// compactWhileWarm compacts a large prompt before each pause that cost it its cache. The
// request after the pause is still cold, and small.
func compactWhileWarm(p *replayer) hooks {
	return hooks{changePrompt: func(r *ledger.Request, prompt, read float64) (float64, float64) {
		if !p.recorded.MissedAfterPause(p.index) || prompt <= LargeAtBreak || !p.canCompact(r, prompt) {
			return prompt, read
		}
		warm := min(prompt, p.lastPrompt)
		p.noteOccurrence(r, r.MissPremium(warm-read))
		compacted, readAfterwards := p.compact(r, prompt, warm)
		return compacted, min(read, readAfterwards)
	}}
}

// waitOnce spares the second and later of the requests in a row that only wait.
func waitOnce(p *replayer) hooks {
	onlyWait := func(results []ledger.Result) bool {
		return !slices.ContainsFunc(results, func(r ledger.Result) bool { return !r.OnlyWaits() })
	}
	readAndOutput := func(r *ledger.Request) float64 { return readCost(r) + r.Charge().Output }
	return p.repeatedCalls(onlyWait, onlyWait, readAndOutput)
}

// batchLoneEdits spares a lone edit its cache read, if it follows another that succeeded.
// Its output would have been written anyway.
func batchLoneEdits(p *replayer) hooks {
	isLoneEdit := func(results []ledger.Result) bool {
		return len(results) == 1 && results[0].Category == categories.Edit
	}
	succeeded := func(results []ledger.Result) bool { return !results[0].Failed() }
	return p.repeatedCalls(isLoneEdit, succeeded, readCost)
}

// keepOneModel refunds the misses that a change of model caused inside a context.
func keepOneModel(p *replayer) hooks {
	return hooks{afterRequest: func(r *ledger.Request) {
		i := p.index
		if r.Miss == summary.Switch && !r.StartsContext && p.recorded.Requests[i].Price != p.recorded.Requests[i-1].Price {
			p.refund(r, r.MissPremium(float64(p.thread.MissedTokens(i))))
		}
	}}
}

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

// Worst returns the session in which a habit cost most, what it cost there, and the time of its
// most expensive occurrence in it.
func (o Outcome) Worst() (session string, dollars float64, at record.Instant) {
	for id, candidate := range o.occurrences {
		if candidate.inSession > dollars || candidate.inSession == dollars && id.Value() < session {
			session, dollars, at = id.Value(), candidate.inSession, candidate.at
		}
	}
	return session, dollars, at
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
