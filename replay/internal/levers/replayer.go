package levers

import (
	"session-replay/cost"
	"session-replay/replay/internal/requests"
)

// extraTurnOutput is the response of a request that only fetches something again.
const extraTurnOutput = 200

// replayer takes threads through one plan.
type replayer struct {
	plan
	spent Saving
	t     *requests.Thread
	// entered counts the results of the thread so far.
	entered    int
	otherRates cost.Rates
	context
}

// context is what the plan has done to the current context.
type context struct {
	results resultStack
	// trimmed is what has been taken off the start of the prompt.
	trimmed float64
	// Since the plan's last compaction, a head of that size stands for the recorded
	// prompt up to from, and for the results below index summarised.
	head, from float64
	summarised int
	// heights holds the number of results at each request so far.
	heights []int
	// affected counts what the plan has cut since the last request.
	affected int
}

func (p *replayer) thread(t *requests.Thread) {
	p.t, p.entered = t, 0
	var lastPrompt, fetches float64
	before, counted, affected := p.spent.ByKind[t.Kind], 0, 0
	for i := range t.Requests {
		r := &t.Requests[i]
		if r.Starts {
			p.context = context{results: p.results.emptied(), heights: p.heights[:0]}
			p.trimPrefix(r)
		}
		p.enter(r)
		place, results := p.cacheRead(i, lastPrompt)
		cleared := p.clearStale(r)

		p.from = min(p.from, float64(r.Prompt()))
		prompt := max(1, p.head, p.moved(r, float64(r.Prompt()), float64(p.results.len())))
		read := min(prompt, p.moved(r, place, results))
		if cleared > 0 {
			kept := min(read, p.startup(r))
			if r.Counts { // fetching them again does not undo the rewrite, and writes them once more
				p.spent.Redo += (read - kept + cleared) * (r.Rates.FreshRate(r.Usage) - r.Rates.CacheRead) / 1e6
			}
			read = kept
		}
		prompt, read = p.compact(r, prompt, read)
		p.pay(r, prompt, read, float64(r.Usage.Output))
		if r.Counts {
			counted, affected = counted+1, affected+p.affected
			fetches += float64(p.affected) * (prompt*r.Rates.CacheRead + extraTurnOutput*r.Rates.Output) / 1e6
		}
		p.affected, lastPrompt = 0, prompt
	}
	p.pingAfterTheEnd(lastPrompt)
	if p.spent.Affected += int64(affected); affected > 0 && (p.on[CompactEarlier] || p.on[TrimPrefix]) {
		// Rework is ordinary work, so its turns cost what the thread's do on average.
		p.spent.Redo += float64(affected) * (p.spent.ByKind[t.Kind] - before) / float64(counted)
	} else {
		p.spent.Redo += fetches
	}
}

// startup returns what is left of a request's start-up prompt.
func (p *replayer) startup(r *requests.Request) float64 { return max(0, r.Startup-p.trimmed) }

// moved returns where a place in the recorded prompt is under the plan. Results
// is how many results lie before it.
func (p *replayer) moved(r *requests.Request, place, results float64) float64 {
	first := max(r.Gone, float64(p.summarised))
	removed := r.Scale * (p.results.removed(max(results, first)) - p.results.removed(first))
	if p.head == 0 {
		return max(0, place-p.trimmed-removed)
	}
	return max(min(max(0, place-p.trimmed), p.startup(r)), p.head+place-p.from-removed)
}

// pay prices a prompt of another size. Its fresh tokens have the recorded mix of
// rates, and any more than were recorded are written to the cache.
func (p *replayer) pay(r *requests.Request, prompt, read, output float64) {
	if !r.Counts {
		return
	}
	rates, u := p.rates(r, prompt), p.withLifetime(r)
	mix := rates.FreshRate(u)
	beyond := mix
	if r.Model.Vendor == cost.Anthropic && u.Input < r.Prompt() {
		beyond = p.writeRate(r, rates)
	}
	fresh := prompt - read
	usual := min(fresh, float64(r.Prompt()-u.CacheRead))
	input := read*rates.CacheRead + usual*mix + (fresh-usual)*beyond
	p.spent.ByKind[p.t.Kind] += (input + output*rates.Output) / 1e6
	p.spent.Input.Prompt += prompt
	if p.spent.Input.Read += read; rates.Input > 0 {
		p.spent.Input.Effective += input / rates.Input
	}
}

// rates tests a prompt of another size against the long-context limit.
func (p *replayer) rates(r *requests.Request, prompt float64) *cost.Rates {
	size := int64(prompt + 0.5)
	for i := range r.Model.Periods {
		if limit := r.Model.Periods[i].LongAbove; (size > limit) != (r.Prompt() > limit) {
			p.otherRates = r.RatesFor(size)
			return &p.otherRates
		}
	}
	return &r.Rates
}
