package levers

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// replayer takes threads through one set of changes, and adds up what they would have cost.
type replayer struct {
	*Runner
	hooks []hooks
	// withRework is as in trial.
	withRework bool
	// terms has all that change the terms of requests, in order.
	terms []Terms
	// changesResults is set if a lever can take anything from a result.
	changesResults bool
	// capsOutput is set if a lever caps the output of shell commands.
	capsOutput bool
	// reworkInTurns is set if a lever affects whole contexts.
	reworkInTurns bool
	// lifetimes replace the recorded ones by kind of thread, unless they are zero.
	lifetimes Lifetimes
	// isFree, if set, picks the requests that are replayed and not paid for.
	isFree func(*ledger.Billing) bool

	spent Outcome
	// charges, if set, is given each amount that is added to spent.
	charges *[]charge
	// slot is that of lastSession.
	lastSession record.SessionID
	slot        int

	// thread is the recorded one, on the terms of this replay.
	thread, recorded *ledger.Thread
	client           *sessions.Settings
	// index is that of the current request.
	index int
	// lastPrompt is the size that the thread's last prompt would have had.
	lastPrompt float64
	// largestPrompt is the thread's largest so far, before any hook has changed it.
	largestPrompt float64
	// extraRequests is the rework that has not been paid for yet.
	extraRequests float64
	// entered counts the results of the thread so far.
	entered int
	contextState
}

// contextState is what the levers have done to the current context.
type contextState struct {
	results resultStack
	// trimmed is what has been taken off the start of the prompt.
	trimmed Trim
	// After a lever has compacted, a prompt of compactedSize stands for the first
	// compactedTokens of the recorded one, and for its first compactedResults results.
	compactedSize, compactedTokens float64
	compactedResults               int
	// compactedAt is the index of the request at which it did so.
	compactedAt int
	// affected counts what has been cut since the last request.
	affected int
}

// newReplayer applies the choices in the order given, and runs their hooks in the order of the levers.
func newReplayer(r *Runner, t trial) *replayer {
	type placed struct {
		hooks
		place int
	}
	p := &replayer{Runner: r, withRework: t.withRework, terms: slices.Clone(t.terms), lifetimes: t.lifetimes}
	p.spent.bySession = make([]float64, r.sessions.count)
	var all []placed
	for _, c := range t.choices {
		all = append(all, placed{c.change(p), r.placeOf(c.key)})
		p.reworkInTurns = p.reworkInTurns || c.key.AffectsContexts()
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Compare(a.place, b.place) })
	for _, h := range all {
		p.hooks = append(p.hooks, h.hooks)
		p.changesResults = p.changesResults ||
			h.rewriteResult != nil || h.cutResult != nil || h.referToEarlier != nil || h.editContext != nil
		if h.reprice != nil {
			p.terms = append(p.terms, h.reprice)
		}
	}
	return p
}

// newRepricer returns nil unless a lever changes the terms of requests.
func (p *replayer) newRepricer() *ledger.Repricer {
	if len(p.terms) == 0 {
		return nil
	}
	return p.Ledger.NewRepricer(func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		for _, change := range p.terms {
			terms = change(t, terms)
		}
		return terms
	})
}

// replayThread takes a recorded thread, and the same on the terms of this replay.
func (p *replayer) replayThread(recorded, t *ledger.Thread) {
	p.recorded = recorded
	p.largestPrompt = 0
	p.thread = t
	p.client = t.Agent.Settings()
	for r := range t.StandaloneRequests {
		if r.Billed {
			p.charge(r, r.Charge().Total())
		}
	}
	if len(t.Requests) > 0 {
		p.replayContexts(t)
	}
}

func (p *replayer) replayContexts(t *ledger.Thread) {
	p.entered = 0
	p.lastPrompt = 0
	spentBefore := p.spent.dollars[t.Kind]
	var refetching float64
	var billed, affected int
	for i := range t.Requests {
		r := &t.Requests[i]
		p.replayRequest(i)
		if r.Billed {
			billed++
			affected += p.affected
			refetching += float64(p.affected) * (p.lastPrompt*r.Rates.CacheRead + extraTurnOutput*r.Rates.Output) / 1e6
		}
		p.affected = 0
	}
	// Nobody knows that a thread has ended, so it is kept warm for as long as a lever tries.
	last := &t.Requests[len(t.Requests)-1]
	p.keepWarm(last, p.lastPrompt, math.MaxInt64, last.Billed)

	p.spent.affected += int64(affected)
	if affected > 0 && p.reworkInTurns {
		// Rework is ordinary work, so its turns cost what the thread's do on average.
		p.spent.redo += float64(affected) * (p.spent.dollars[t.Kind] - spentBefore) / float64(billed)
	} else {
		p.spent.redo += refetching
	}
}

// replayRequest pays for request i.
func (p *replayer) replayRequest(i int) {
	p.index = i
	r := &p.thread.Requests[i]
	if r.StartsContext {
		p.startContext(r)
	}
	p.enterResults(r)
	readEnd, readResults := p.cacheRead(i)
	for i := range p.hooks {
		if edit := p.hooks[i].editContext; edit != nil {
			edit(r)
		}
	}

	recorded := float64(r.Prompt())
	p.compactedTokens = min(p.compactedTokens, recorded)
	prompt := max(1, p.compactedSize, p.newPlace(r, recorded, float64(p.results.len())))
	read := min(prompt, p.newPlace(r, readEnd, readResults))
	p.largestPrompt = max(p.largestPrompt, prompt)
	for i := range p.hooks {
		if change := p.hooks[i].changePrompt; change != nil {
			prompt, read = change(r, prompt, read)
		}
	}
	p.pay(r, prompt, read, float64(r.Usage.Output))
	p.payForExtraRequests(r, prompt)
	p.lastPrompt = prompt
	for h := range p.hooks {
		if after := p.hooks[h].afterRequest; after != nil {
			after(r)
		}
	}
}

func (p *replayer) startContext(r *ledger.Request) {
	p.contextState = contextState{results: p.results.emptied()}
	for i := range p.hooks {
		if start := p.hooks[i].startContext; start != nil {
			start(r)
		}
	}
}

// enterResults adds a request's new results, at the size that the levers leave of each.
// That happens before they are first sent, so it rewrites no cache.
func (p *replayer) enterResults(r *ledger.Request) {
	p.results.truncate(int(r.Kept))
	p.compactedResults = min(p.compactedResults, int(r.Kept))
	if !p.changesResults {
		p.entered += int(r.Entering)
		p.results.pushUnchanged(int(r.Entering))
		return
	}
	for range r.Entering {
		result := &p.thread.Results[p.entered]
		p.entered++
		tokens := float64(result.Tokens)
		rewritten, cut, size := p.sizesOf(result)
		if size < tokens {
			p.affected++
		}
		if size < cut {
			p.results.addReference(int(result.Overlap.Back), (cut-size)*r.Share)
		}
		p.results.push((tokens-size)*r.Share, (tokens-p.sizeOnceCleared(size))*r.Share, cut < rewritten)
	}
}

// sizesOf returns a result's size once it is rewritten, once it is also cut, and at
// its smallest, which may be as a reference to earlier results.
func (p *replayer) sizesOf(result *ledger.Result) (rewritten, cut, smallest float64) {
	rewritten = float64(result.Tokens)
	for i := range p.hooks {
		if rewrite := p.hooks[i].rewriteResult; rewrite != nil {
			rewritten = rewrite(result, rewritten)
		}
	}
	cut = rewritten
	asReference := math.Inf(1)
	for i := range p.hooks {
		h := &p.hooks[i]
		if h.cutResult != nil {
			cut = h.cutResult(result, cut)
		}
		if h.referToEarlier == nil {
			continue
		}
		if size, ok := h.referToEarlier(result, rewritten); ok {
			asReference = min(asReference, size)
		}
	}
	return rewritten, cut, min(cut, asReference)
}

// startup returns what is left of a request's start-up prompt.
func (p *replayer) startup(r *ledger.Request) float64 { return max(0, r.Startup-p.trimmed.Tokens) }

// newPlace returns where a place in the recorded prompt is after the changes. Results
// is how many results lie before it.
func (p *replayer) newPlace(r *ledger.Request, place, results float64) float64 {
	var removed float64
	if p.changesResults {
		first := max(r.Gone, float64(p.compactedResults))
		removed = r.Scale * (p.results.removedFromFirst(max(results, first)) - p.results.removedFromFirst(first))
	}
	if p.compactedSize == 0 {
		return max(0, place-p.trimmed.before(place)-removed)
	}
	inStartup := min(max(0, place-p.trimmed.before(place)), p.startup(r))
	return max(inStartup, p.compactedSize+place-p.compactedTokens-removed)
}
