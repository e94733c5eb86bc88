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
	if r.Price == nil || !r.Price.DropsReasoning() {
		return isSmaller && !shrinksMuch(r, last)
	}
	turnStart := float64(p.thread.Requests[p.turnStart].Prompt())
	if isSmaller {
		return float64(r.Prompt()) >= turnStart
	}
	return float64(r.Usage.CacheRead) >= turnStart-r.Tolerance()
}
