package ledger

import (
	"math"
	"sync"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// Substitute is the terms on which a request is to be priced again.
type Substitute struct {
	// Price is the model, which may be the recorded one. It is of the same vendor.
	Price *cost.Model
	Tier  cost.Tier
	// Current asks for today's rates, in place of those of the request's day.
	Current bool
	// StartupGrowth is the tokens that the model adds to the client's instructions, in a thread that has those.
	StartupGrowth int64
}

// Repricer shows threads as they would have been billed on other terms. It serves one goroutine.
type Repricer struct {
	models *modelSet
	choose func(*Thread, *Attrs) Substitute
	// standIns has each model that has taken the place of a recorded one.
	standIns map[*cost.Model]*Model
	// last is the latest result of reprice, which the next request mostly shares.
	last struct{ from, to *Attrs }
	// lastHasBaseRates is set if last.to is known to have the rates of a short prompt, today.
	lastHasBaseRates bool
	// lastKeepsReasoning is set if last.to sends reasoning that last.from dropped.
	lastKeepsReasoning bool
	lastStartupGrowth  int64

	thread   Thread
	requests *[]Request
}

// spareRequests has the copies of Repricers that are done. A plan makes dozens, one after another.
var spareRequests = sync.Pool{New: func() any { return new([]Request) }}

// NewRepricer returns a Repricer that asks choose about each priced request.
func (l *Ledger) NewRepricer(choose func(*Thread, *Attrs) Substitute) *Repricer {
	return &Repricer{models: l.models, choose: choose, standIns: map[*cost.Model]*Model{}}
}

// Reprice returns a thread whose requests have the chosen terms, and sizes in the chosen
// model's tokens. Its items have no meaning, and it is valid until the next call.
func (p *Repricer) Reprice(t *Thread) *Thread {
	if p.requests == nil {
		p.requests, _ = spareRequests.Get().(*[]Request)
	}
	requests := append((*p.requests)[:0], t.Requests...)
	*p.requests = requests
	var reasoning keptReasoning
	for i := range requests {
		r := &requests[i]
		if r.Price == nil {
			continue
		}
		p.moveTo(t, r.Attrs)
		if p.lastKeepsReasoning {
			reasoning.addTo(r, t, i)
		} else {
			reasoning = keptReasoning{}
		}
		if p.lastStartupGrowth > 0 && t.hasInstructions {
			r.growStartup(p.lastStartupGrowth)
		}
		ratio := p.reprice(t, &r.Billing)
		if ratio != 1 {
			r.Startup *= ratio
			r.Shared = int32(math.Round(float64(r.Shared) * ratio))
		}
	}
	p.thread = *t
	p.thread.Requests = requests
	p.thread.standalone = nil
	for r := range t.StandaloneRequests {
		repriced := *r
		p.reprice(t, &repriced)
		p.thread.addStandalone(repriced)
	}
	return &p.thread
}

// Release lets another Repricer use this one's memory. The last thread is then no longer valid.
func (p *Repricer) Release() {
	if p != nil && p.requests != nil {
		spareRequests.Put(p.requests)
		p.requests = nil
	}
}

// moveTo works out the substitute for a priced request, unless it is that of the last one.
func (p *Repricer) moveTo(t *Thread, recorded *Attrs) {
	if p.last.from == recorded {
		return
	}
	p.last.from = recorded
	chosen := p.choose(t, recorded)
	p.last.to = p.substitute(recorded, chosen)
	p.lastStartupGrowth = chosen.StartupGrowth
	p.lastHasBaseRates = false
	p.lastKeepsReasoning = p.last.to.Price != recorded.Price && recorded.Price.DropsReasoning() && !p.last.to.Price.DropsReasoning()
}

// growStartup makes a request's start-up prompt longer. That is cached whenever anything is.
func (r *Request) growStartup(tokens int64) {
	r.Startup += float64(tokens)
	if r.Shared > 0 {
		r.Shared += int32(tokens)
	}
	if r.Usage.CacheRead > 0 {
		r.Usage.CacheRead += tokens
	} else {
		r.Usage.Input += tokens
	}
}

// reprice changes a request, and returns how many of its new tokens a recorded one comes to.
func (p *Repricer) reprice(t *Thread, r *Billing) float64 {
	if r.Price == nil {
		return 1
	}
	p.moveTo(t, r.Attrs)
	ratio := p.last.to.Scale / r.Scale
	if ratio != 1 {
		r.Usage = scaledUsage(r.Usage, ratio)
	}
	r.Attrs = p.last.to
	if !r.Billed {
		return ratio
	}
	paysBaseRates := r.paysBaseRates()
	if paysBaseRates && p.lastHasBaseRates {
		return ratio
	}
	p.lastHasBaseRates = paysBaseRates
	if rates := r.RatesFor(r.Prompt()); rates != r.Rates {
		attrs := *r.Attrs
		attrs.Rates = rates
		p.last.to = &attrs
		r.Attrs = &attrs
	}
	return ratio
}

// paysBaseRates reports whether neither its day nor the size of its prompt changes a request's rates.
func (r *Billing) paysBaseRates() bool {
	periods := r.Price.Periods
	longAbove := periods[len(periods)-1].LongAbove()
	return (r.current || len(periods) == 1) && (longAbove == 0 || r.Prompt() <= longAbove)
}

func (p *Repricer) substitute(recorded *Attrs, chosen Substitute) *Attrs {
	attrs := *recorded
	attrs.Tier = chosen.Tier
	attrs.current = chosen.Current
	if chosen.Price == recorded.Price {
		return &attrs
	}
	if p.standIns[chosen.Price] == nil {
		p.standIns[chosen.Price] = new(p.models.describe(chosen.Price))
	}
	attrs.Model = p.standIns[chosen.Price]
	attrs.Fit = &Fit{Scale: recorded.Scale * recorded.tokenRatio(attrs.Model)}
	return &attrs
}

func scaledUsage(u cost.Usage, ratio float64) cost.Usage {
	scale := func(tokens int64) int64 { return int64(math.Round(float64(tokens) * ratio)) }
	return cost.Usage{
		Input:        scale(u.Input),
		CacheWrite5m: scale(u.CacheWrite5m),
		CacheWrite1h: scale(u.CacheWrite1h),
		CacheRead:    scale(u.CacheRead),
		Output:       scale(u.Output),
	}
}

// keptReasoning follows a thread that was recorded on a model which drops its reasoning at
// each new turn, and is repriced on one which sends it again.
type keptReasoning struct {
	// tokens is the reasoning of the context's earlier turns, and inTurn all the output of the current one.
	tokens, inTurn int64
}

// addTo puts the earlier turns' reasoning back into r, which is a copy of request i.
func (k *keptReasoning) addTo(r *Request, t *Thread, i int) {
	if r.StartsContext {
		*k = keptReasoning{}
	}
	cached := k.tokens
	if r.NewTurn && !r.StartsContext {
		last := &t.Requests[i-1]
		if !r.Rewound {
			// What the prompt lacks of the last one and its answer was reasoning.
			k.tokens += min(k.inTurn, max(0, last.Prompt()+last.Usage.Output-r.Prompt()))
		}
		k.inTurn = 0
	}
	k.inTurn += r.Usage.Output
	if k.tokens == 0 {
		return
	}

	prompt := r.Prompt() + k.tokens
	readToTurn := float64(r.Usage.CacheRead) >= float64(r.Shared)-r.Tolerance()
	switch {
	case r.Miss == summary.NewTurn && readToTurn:
		// The miss came from dropping the reasoning, and no longer happens.
		r.Usage.CacheRead = min(prompt, t.Requests[i-1].Prompt()+cached)
		r.Read = float64(r.Kept)
		r.Miss = summary.Hit
	case r.Miss == summary.Hit:
		r.Usage.CacheRead += cached
	}
	r.Shared += int32(cached)
	r.Usage.Input = max(0, prompt-r.Usage.CacheRead-r.Usage.CacheWrite5m-r.Usage.CacheWrite1h)
}
