package ledger

import (
	"math"
	"sync"

	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions"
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
	// Effort is the recorded level, or else the recorded model's default. ThinksLess is the share
	// of its thinking that the request does without.
	Effort     sessions.Effort
	ThinksLess float64
}

// Repricer shows threads as they would have been billed on other terms. It serves one goroutine.
type Repricer struct {
	models *modelSet
	choose func(*Thread, Substitute) Substitute
	// standIns has each model that has taken the place of a recorded one.
	standIns map[*cost.Model]*Model
	// replaced is the latest choice in this thread, which the next request mostly shares.
	replaced replacement
	// last is the latest result of reprice.
	last struct{ from, to *Attrs }
	// lastHasBaseRates is set if last.to is known to have the rates of a short prompt, today.
	lastHasBaseRates bool

	thread Thread
	*copies
}

// replacement is what takes the place of a recorded model, scale, tier and effort.
type replacement struct {
	// recorded is the first to have those.
	recorded *Attrs
	Substitute
	model *Model
	fit   *Fit
	// keepsReasoning is set if the model sends reasoning that the recorded one dropped.
	keepsReasoning bool
}

// copies is the memory of a repriced thread.
type copies struct {
	requests []Request
	// attrs has usedAttrs in use, and then spare ones.
	attrs     []*Attrs
	usedAttrs int
}

func (c *copies) copyOf(attrs *Attrs) *Attrs {
	if c.usedAttrs == len(c.attrs) {
		c.attrs = append(c.attrs, new(Attrs))
	}
	next := c.attrs[c.usedAttrs]
	c.usedAttrs++
	*next = *attrs
	return next
}

// spareCopies has those of Repricers that are done. A plan makes many, one after another.
var spareCopies = sync.Pool{New: func() any { return new(copies) }}

// NewRepricer returns a Repricer that asks choose about the recorded terms of priced requests.
func (l *Ledger) NewRepricer(choose func(*Thread, Substitute) Substitute) *Repricer {
	p := &Repricer{models: l.models, choose: choose, standIns: map[*cost.Model]*Model{}}
	p.copies, _ = spareCopies.Get().(*copies)
	return p
}

// Reprice returns a thread whose requests have the chosen terms, and sizes in the chosen
// model's tokens. Its items have no meaning, and it is valid until the next call.
// A nil Repricer changes nothing.
func (p *Repricer) Reprice(t *Thread) *Thread {
	if p == nil {
		return t
	}
	p.usedAttrs = 0
	p.last.from = nil
	p.replaced = replacement{}
	p.requests = append(p.requests[:0], t.Requests...)
	var reasoning keptReasoning
	var thinking spared
	for i := range p.requests {
		r := &p.requests[i]
		if r.Price == nil {
			continue
		}
		p.moveTo(t, r.Attrs)
		if p.replaced.keepsReasoning {
			reasoning.addTo(r, t, i)
		} else {
			reasoning = keptReasoning{}
		}
		if p.replaced.ThinksLess > 0 || thinking != (spared{}) {
			thinking.takeFrom(r, p.replaced.ThinksLess, p.replaced.model.dropsReasoning)
		}
		if p.replaced.StartupGrowth != 0 && t.hasInstructions {
			r.growStartup(p.replaced.StartupGrowth)
		}
		ratio := p.reprice(t, &r.Billing)
		if ratio != 1 {
			r.Startup *= ratio
			r.Shared = int32(math.Round(float64(r.Shared) * ratio))
		}
	}
	p.thread = *t
	p.thread.Requests = p.requests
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
	if p != nil {
		spareCopies.Put(p.copies)
		p.copies = nil
	}
}

// moveTo works out the substitute for a priced request, unless it is that of the last one.
func (p *Repricer) moveTo(t *Thread, recorded *Attrs) {
	if p.last.from == recorded {
		return
	}
	known := p.replaced.recorded
	if known == nil || known.Model != recorded.Model || known.Fit != recorded.Fit || known.Tier != recorded.Tier || known.Effort != recorded.Effort {
		p.replaced = p.replace(t, recorded)
	}
	to := p.copyOf(recorded)
	to.Model = p.replaced.model
	to.Fit = p.replaced.fit
	to.Tier = p.replaced.Tier
	to.current = p.replaced.Current
	p.last.from, p.last.to = recorded, to
	p.lastHasBaseRates = false
}

// growStartup makes a request's start-up prompt longer, or shorter. That is cached whenever anything is.
func (r *Request) growStartup(tokens int64) {
	if tokens < 0 {
		lost := min(-tokens, int64(r.Startup))
		read := min(lost, r.Usage.CacheRead)
		r.Startup -= float64(lost)
		r.Shared = max(0, r.Shared-int32(lost))
		r.shorten(read, lost-read)
		return
	}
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
		r.Thinking = int32(float64(r.Thinking) * ratio)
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
		r.Attrs = p.copyOf(r.Attrs)
		r.Rates = rates
		p.last.to = r.Attrs
	}
	return ratio
}

// paysBaseRates reports whether neither its day nor the size of its prompt changes a request's rates.
func (r *Billing) paysBaseRates() bool {
	periods := r.Price.Periods
	longAbove := periods[len(periods)-1].LongAbove()
	return (r.current || len(periods) == 1) && (longAbove == 0 || r.Prompt() <= longAbove)
}

func (p *Repricer) replace(t *Thread, recorded *Attrs) replacement {
	effort := t.Agent.Settings().Efforts.Level(recorded.Effort, recorded.Price)
	chosen := p.choose(t, Substitute{Price: recorded.Price, Tier: recorded.Tier, Effort: effort})
	r := replacement{recorded: recorded, Substitute: chosen, model: recorded.Model, fit: recorded.Fit}
	if chosen.Price == recorded.Price {
		return r
	}
	if p.standIns[chosen.Price] == nil {
		p.standIns[chosen.Price] = new(p.models.describe(chosen.Price))
	}
	r.model = p.standIns[chosen.Price]
	r.fit = &Fit{Scale: recorded.Scale * recorded.tokenRatio(r.model)}
	r.keepsReasoning = recorded.dropsReasoning && !r.model.dropsReasoning
	return r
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
