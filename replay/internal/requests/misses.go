package requests

import (
	"session-replay/cost"
	"session-replay/sessions"
)

// Reusable returns how much of request i a warm cache would have held. For a
// context's first request that is taken to be all of it.
func (t *Thread) Reusable(i int) int64 {
	r := &t.Requests[i]
	if r.Starts {
		return r.Prompt()
	}
	return min(r.Prompt(), t.Requests[i-1].Prompt())
}

// Extends reports whether the prompt of request i is the last one and more.
func (t *Thread) Extends(i int) bool {
	r := &t.Requests[i]
	return !r.Starts && !r.Rewound && r.Prompt() >= t.Requests[i-1].Prompt()
}

func (t *Thread) missCause(i int) Cause {
	r := &t.Requests[i]
	lost := float64(t.Reusable(i) - r.Usage.CacheRead)
	if !r.Starts && t.Agent == sessions.ClaudeCode {
		// What the last request sent after its last breakpoint was never stored.
		lost -= float64(t.Requests[i-1].Usage.Input)
	}
	switch {
	case lost <= r.Tolerance(), i == 0 && t.Kind == Main:
		return Hit
	case i == 0:
		return ColdSubagent
	case r.Starts:
		return Compaction
	}
	switch last := &t.Requests[i-1]; {
	case r.Model != last.Model, (r.Tier == cost.Fast) != (last.Tier == cost.Fast):
		return Switch
	case last.Lifetime > 0 && t.Gap(i) > last.Lifetime:
		return Idle
	}
	return Changed
}

// Miss is some cache misses: the tokens that were sent afresh, and what they cost
// beyond reading them.
type Miss struct {
	Count, Tokens int64
	Dollars       float64
}

// Misses is a run's misses by kind of thread and by cause.
type Misses [Kinds][causes]Miss

func (misses *Misses) count(t *Thread, i int) {
	if r := &t.Requests[i]; r.Counts && r.Miss != Hit {
		m, lost := &misses[t.Kind][r.Miss], t.Reusable(i)-r.Usage.CacheRead
		m.Count, m.Tokens = m.Count+1, m.Tokens+lost
		m.Dollars += float64(lost) * (r.Rates.FreshRate(r.Usage) - r.Rates.CacheRead) / 1e6
	}
}
