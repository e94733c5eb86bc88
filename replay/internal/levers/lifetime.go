package levers

import (
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/requests"
)

var lifetimes = map[Lever]time.Duration{TTL5m: 5 * time.Minute, TTL1h: time.Hour}

// lifetime returns that of the entry which a request leaves under the plan. Only
// Anthropic lets a client choose it.
func (p *replayer) lifetime(r *requests.Request) time.Duration {
	if chosen := p.lifetimes[p.t.Kind]; chosen > 0 && r.Model != nil && r.Model.Vendor == cost.Anthropic {
		return chosen
	}
	return r.Lifetime
}

// withLifetime returns a request's usage with its writes at the plan's lifetime.
func (p *replayer) withLifetime(r *requests.Request) cost.Usage {
	u := r.Usage
	if chosen := p.lifetimes[p.t.Kind]; chosen > 0 && r.Model.Vendor == cost.Anthropic {
		if u.CacheWrite5m, u.CacheWrite1h = u.CacheWrite5m+u.CacheWrite1h, 0; chosen == time.Hour {
			u.CacheWrite5m, u.CacheWrite1h = 0, u.CacheWrite5m
		}
	}
	return u
}

func (p *replayer) writeRate(r *requests.Request, rates *cost.Rates) float64 {
	if p.lifetime(r) == time.Hour {
		return rates.CacheWrite1h
	}
	return rates.CacheWrite5m
}

// cacheRead returns where in the recorded prompt the cache read of request i
// would have ended, and how many results lie before that. It differs from the
// record only where the plan changes whether the last entry outlasts the gap.
func (p *replayer) cacheRead(i int, lastPrompt float64) (place, results float64) {
	r := &p.t.Requests[i]
	if i > 0 {
		last, gap := &p.t.Requests[i-1], p.t.Gap(i)
		lasted, lasts := gap <= last.Lifetime, gap <= p.lifetime(last)+p.ping(last, lastPrompt, gap, r.Counts)
		switch {
		case lasts && !lasted && r.Miss == requests.Idle && int64(r.Shared) > r.Usage.CacheRead:
			return float64(r.Shared), float64(r.SharedResults)
		case lasted && !lasts:
			return 0, 0
		}
	}
	return float64(r.Usage.CacheRead), r.Read
}
