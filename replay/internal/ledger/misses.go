package ledger

import (
	"cmp"
	"time"

	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const (
	// largeShrink is the share of a prompt that has to go before that counts as a cause.
	largeShrink = 0.05
	// shortestGap is less than any real request takes. Times that are closer were rewritten.
	shortestGap = time.Second
)

// Tolerance is how far a cache read may be from another and still be the same.
func (r *Request) Tolerance() float64 { return 0.02*float64(r.Prompt()) + float64(r.Price.CacheStep()) }

// reusable returns how much of request i a warm cache would have held. For a
// context's first request that is taken to be all of it.
func (t *Thread) reusable(i int) int64 {
	r := &t.Requests[i]
	if r.StartsContext {
		return r.Prompt()
	}
	return min(r.Prompt(), t.Requests[i-1].Prompt())
}

// MissedTokens returns how much less request i read than a warm cache would have held.
func (t *Thread) MissedTokens(i int) int64 {
	return t.reusable(i) - t.Requests[i].Usage.CacheRead
}

// MissCost returns what the cache miss of request i cost beyond a read, or zero if it had none.
func (t *Thread) MissCost(i int) summary.Dollars {
	r := &t.Requests[i]
	if r.Miss == summary.Hit {
		return 0
	}
	return summary.Dollars(r.MissPremium(float64(t.MissedTokens(i))))
}

// Extends reports whether the prompt of request i is the last one and more.
func (t *Thread) Extends(i int) bool {
	r := &t.Requests[i]
	return !r.StartsContext && !r.Rewound && r.Prompt() >= t.Requests[i-1].Prompt()
}

// sharedStart returns the start that the prompt of request i has in common with an
// earlier one, and how many results that holds. A prompt that is not the last one and
// more has lost the last turn's reasoning, or all of that turn.
func (p *threadPricer) sharedStart(i int) (tokens, results int32) {
	t := p.thread
	r, turnStart := &t.Requests[i], &t.Requests[p.turnStart]
	switch {
	case t.Extends(i):
		return int32(t.reusable(i)), r.Kept
	case !r.StartsContext && turnStart.Prompt() <= r.Prompt():
		return int32(turnStart.Prompt()), min(r.Kept, turnStart.Kept+turnStart.Entering)
	case i > 0:
		return int32(r.Startup), 0
	}
	return 0, 0
}

// missCause returns the first cause of which request i has evidence.
func (p *threadPricer) missCause(i int) summary.MissCause {
	t := p.thread
	r := &t.Requests[i]
	missed := float64(t.MissedTokens(i))
	if !r.StartsContext && p.traits.CachesToBreakpoint {
		// What the last request sent after its last breakpoint was never stored.
		missed -= float64(t.Requests[i-1].Usage.Input)
	}
	switch {
	case missed <= r.Tolerance(), i == 0 && t.Kind == summary.MainThread:
		return summary.Hit
	case i == 0:
		return summary.ColdSubagent
	case r.StartsContext:
		return summary.Compaction
	case t.switches(i):
		return summary.Switch
	}
	return cmp.Or(loggedCause(r.Clues), p.inferredCause(i))
}

// switches reports whether request i has another model or speed than the one before it.
func (t *Thread) switches(i int) bool {
	r, last := &t.Requests[i], &t.Requests[i-1]
	return r.Price != last.Price || (r.Tier == cost.Fast) != (last.Tier == cost.Fast)
}

// MissedAfterPause reports whether request i missed, on the same model, after a pause longer
// than the cache's lifetime. Its cause is then Idle, unless the client logged another.
func (t *Thread) MissedAfterPause(i int) bool {
	r := &t.Requests[i]
	return r.Miss != summary.Hit && !r.StartsContext && !t.switches(i) && t.expired(i)
}

func (t *Thread) expired(i int) bool {
	return t.Requests[i-1].Lifetime > 0 && t.Gap(i) > t.Requests[i-1].Lifetime
}

// loggedCause returns the reason that the client gives, or Hit if it gives none.
func loggedCause(clues sessions.Clues) summary.MissCause {
	switch {
	case clues.Has(sessions.ModelChanged):
		return summary.Switch
	case clues.Has(sessions.ToolsChanged) && clues.Has(sessions.ToolLoaded):
		return summary.ToolLoaded
	case clues.Has(sessions.ToolsChanged):
		return summary.ToolsChanged
	case clues.Has(sessions.SystemChanged):
		return summary.SystemChanged
	case clues.Has(sessions.MessagesChanged):
		return summary.MessagesChanged
	}
	return summary.Hit
}

// inferredCause returns the cause that follows from what happened before request i.
func (p *threadPricer) inferredCause(i int) summary.MissCause {
	t := p.thread
	r, last := &t.Requests[i], &t.Requests[i-1]
	switch {
	case t.expired(i):
		return summary.Idle
	case r.Clues.Has(sessions.ToolLoaded):
		return summary.ToolLoaded
	case r.Clues.Has(sessions.Restarted):
		return summary.Restart
	case r.Clues.Has(sessions.SettingsChanged):
		return summary.SettingsChanged
	case p.rewritesLastTurn(r, last):
		return summary.NewTurn
	case r.Rewound, shrinksMuch(r, last):
		return summary.PromptShrank
	case r.Clues.Has(sessions.TimesUnreliable) && (r.NewTurn || t.Gap(i) < shortestGap):
		return summary.TimesUnreliable
	case p.traits.LogsPromptChanges && !r.NewTurn:
		return summary.NoChangeVisible
	}
	return summary.ChangedOrUnknown
}

func shrinksMuch(r, last *Request) bool {
	return float64(r.Prompt()) < (1-largeShrink)*float64(last.Prompt())
}

// rewritesLastTurn reports whether a request opens a turn, and shows that the one before
// it has lost its reasoning: the prompt is smaller, or the read ends inside that turn.
func (p *threadPricer) rewritesLastTurn(r, last *Request) bool {
	if !r.NewTurn || r.Rewound {
		return false
	}
	isSmaller := r.Prompt() < last.Prompt()
	if !r.dropsReasoning {
		return isSmaller && !shrinksMuch(r, last)
	}
	turnStart := float64(p.thread.Requests[p.turnStart].Prompt())
	if isSmaller {
		return float64(r.Prompt()) >= turnStart
	}
	return float64(r.Usage.CacheRead) >= turnStart-r.Tolerance()
}
