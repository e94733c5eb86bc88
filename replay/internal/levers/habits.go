package levers

import (
	"maps"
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
		p.noteOccurrence(&r.Billing, r.MissPremium(warm-read))
		compacted, readAfterwards := p.compact(r, prompt, warm)
		return compacted, min(read, readAfterwards)
	}}
}

// keepOneModel refunds the misses that a change of model caused inside a context.
func keepOneModel(p *replayer) hooks {
	return hooks{afterRequest: func(r *ledger.Request) {
		i := p.index
		if r.Miss == summary.Switch && !r.StartsContext && p.recorded.Requests[i].Price != p.recorded.Requests[i-1].Price {
			p.refund(&r.Billing, r.MissPremium(float64(p.thread.MissedTokens(i))))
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

// plus joins those of two replays.
func (o occurrences) plus(others occurrences) occurrences {
	if len(o) == 0 {
		return others
	}
	sum := maps.Clone(o)
	for session, other := range others {
		worst := sum[session]
		inSession := worst.inSession + other.inSession
		if other.dollars > worst.dollars {
			worst = other
		}
		worst.inSession = inSession
		sum[session] = worst
	}
	return sum
}

// noteOccurrence records that a habit cost a request some dollars.
func (p *replayer) noteOccurrence(r *ledger.Billing, dollars float64) {
	if !r.Billed || dollars <= 0 {
		return
	}
	if p.spent.occurrences == nil {
		p.spent.occurrences = occurrences{}
	}
	p.spent.occurrences.note(r.Session, dollars, occurrence{at: r.At, dollars: dollars})
}

// note adds to what a habit cost a session. Largest is the most expensive time among those.
func (o occurrences) note(session record.SessionID, dollars float64, largest occurrence) {
	worst := o[session]
	worst.inSession += dollars
	if largest.dollars > worst.dollars {
		worst.at = largest.at
		worst.dollars = largest.dollars
	}
	o[session] = worst
}

// refund takes off the bill what a request would not have cost without a habit.
func (p *replayer) refund(r *ledger.Billing, dollars float64) {
	if r.Billed {
		p.charge(r, -dollars)
		p.noteOccurrence(r, dollars)
	}
}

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
