package levers

import (
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// pay prices a request with a prompt of another size. Its fresh tokens have the
// recorded mix of rates, and any more than were recorded are written to the cache.
func (p *replayer) pay(r *ledger.Request, prompt, read, output float64) {
	if !r.Billed {
		return
	}
	rates := ratesAt(r, prompt)
	usage := r.Usage
	moveWrites(&usage, p.chosenLifetime(r))
	usualRate := rates.FreshRate(&usage)
	extraRate := usualRate
	if r.Price.Vendor.Rules().ChoosesLifetime && usage.Input < r.Prompt() {
		extraRate = rates.CacheWrite5m
		if p.lifetime(r) == time.Hour {
			extraRate = rates.CacheWrite1h
		}
	}
	fresh := prompt - read
	usual := min(fresh, float64(r.Prompt()-usage.CacheRead))
	input := read*rates.CacheRead + usual*usualRate + (fresh-usual)*extraRate

	p.charge(&r.Billing, (input+output*rates.Output)/1e6)
	p.spent.promptTokens += prompt
	p.spent.readTokens += read
	if rates.Input > 0 {
		p.spent.effectiveTokens += input / rates.Input
	}
}

// charge adds dollars to what the session of a billed request has spent.
func (p *replayer) charge(r *ledger.Billing, dollars float64) {
	if p.isFree != nil && p.isFree(r) {
		return
	}
	if r.Session != p.lastSession {
		p.lastSession = r.Session
		p.slot = p.sessions.slots[r.Session]
	}
	p.spent.add(p.thread.Kind, charge{p.slot, dollars})
	if p.charges != nil {
		*p.charges = append(*p.charges, charge{p.slot, dollars})
	}
}

// charge is some dollars that the session in a slot has spent.
type charge struct {
	slot    int
	dollars float64
}

func (o *Outcome) add(kind summary.ThreadKind, c charge) {
	o.dollars[kind] += c.dollars
	o.bySession[c.slot] += c.dollars
}

// ratesAt returns the rates that a billed request would have with a prompt of some size.
func ratesAt(r *ledger.Request, prompt float64) *cost.Rates {
	if size := int64(prompt + 0.5); crossesLongContextLimit(r, size) {
		return new(r.RatesFor(size))
	}
	return &r.Rates
}

// cachesNothing reports whether a request shows that its client does not use the cache.
func cachesNothing(r *ledger.Request) bool {
	return r.Usage.Input == r.Prompt() && r.Price != nil && !r.Price.CacheRules().Automatic
}

// crossesLongContextLimit reports whether a prompt of another size may have other rates.
func crossesLongContextLimit(r *ledger.Request, size int64) bool {
	for i := range r.Price.Periods {
		// Any further steps lie above the first.
		if limit := r.Price.Periods[i].LongAbove(); limit > 0 && size != r.Prompt() && max(size, r.Prompt()) > limit {
			return true
		}
	}
	return false
}

// chosenLifetime returns the lifetime that a lever has set for a request, or zero. Not every
// vendor lets a client choose it.
func (p *replayer) chosenLifetime(r *ledger.Request) time.Duration {
	chosen := p.lifetimes[p.thread.Kind]
	if chosen == 0 || r.Price == nil || !r.Price.Vendor.Rules().ChoosesLifetime {
		return 0
	}
	return chosen
}

// lifetime returns that of the cache entry which a request would leave.
func (p *replayer) lifetime(r *ledger.Request) time.Duration {
	if chosen := p.chosenLifetime(r); chosen > 0 {
		return chosen
	}
	return r.Lifetime
}

// moveWrites gives all the writes of a usage one lifetime, unless that is zero.
func moveWrites(u *cost.Usage, lifetime time.Duration) {
	writes := u.CacheWrite5m + u.CacheWrite1h
	switch lifetime {
	case 0:
	case time.Hour:
		u.CacheWrite5m = 0
		u.CacheWrite1h = writes
	default:
		u.CacheWrite5m = writes
		u.CacheWrite1h = 0
	}
}

// cacheRead returns where in the recorded prompt the cache read of request i would
// have ended, and how many results lie before that. It differs from the record only
// where a lever changes whether the last entry outlasts the gap.
func (p *replayer) cacheRead(i int) (end, results float64) {
	r := &p.thread.Requests[i]
	if i > 0 {
		last := &p.thread.Requests[i-1]
		gap := p.thread.Gap(i)
		extension := p.keepWarm(last, p.lastPrompt, gap, r.Billed)
		wasWarm := gap <= last.Lifetime
		isWarm := gap <= p.lifetime(last)+extension
		switch {
		case isWarm && !wasWarm && p.recorded.MissedAfterPause(i) && int64(r.Shared) > r.Usage.CacheRead:
			return float64(r.Shared), float64(r.SharedResults)
		case wasWarm && !isWarm:
			return 0, 0
		}
	}
	return float64(r.Usage.CacheRead), r.Read
}

// keepWarm runs the hooks of that name, and returns the longest extension.
func (p *replayer) keepWarm(last *ledger.Request, prompt float64, gap time.Duration, billed bool) time.Duration {
	var extension time.Duration
	for i := range p.hooks {
		if keepWarm := p.hooks[i].keepWarm; keepWarm != nil {
			extension = max(extension, keepWarm(last, prompt, gap, billed))
		}
	}
	return extension
}
