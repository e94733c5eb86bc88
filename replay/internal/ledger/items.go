package ledger

import (
	"slices"
	"sync"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Item is some tokens that were paid for together: a result while it was in a context,
// one source's part of what a prompt grew by, a response, or a side call's prompt.
// Every dollar of the bill belongs to exactly one item, unless the ledger is unscaled
// or BillOnly.
type Item struct {
	Source summary.Source
	// Tokens is its size. That is in counted tokens for what a context carried, and in
	// billed tokens for a response or a side call.
	Tokens int64
	// PricePerToken is what each token cost in all, over the billed requests that carried it.
	PricePerToken float64
	// Request is the first to carry it, or the one that wrote it. Position is its index
	// in the thread's Requests, or -1 if it is standalone.
	Request  *Billing
	Position int
	// IsStartup is set on the start-up prompt that a context opens with, and not on
	// instructions that are added later.
	IsStartup bool
	// Result is nil unless the source is summary.ToolResults.
	Result *Result
}

// Cost returns what the item cost.
func (i Item) Cost() summary.Dollars { return i.CostOf(i.Tokens) }

// CostOf returns what some of the item's tokens cost.
func (i Item) CostOf(tokens int64) summary.Dollars {
	return summary.Dollars(float64(tokens) * i.PricePerToken)
}

// Items yields what the thread's billed requests paid for: first what they carried, in the
// order in which it left the context, and then their responses. It leaves out what cost nothing.
func (t *Thread) Items(yield func(Item) bool) {
	wantsMore := true
	visit := func(item Item) { wantsMore = wantsMore && yield(item) }
	t.carriedItems(visit)
	for i := range t.Requests {
		t.Requests[i].ownItems(i, visit)
	}
	for r := range t.StandaloneRequests {
		r.ownItems(-1, visit)
	}
}

// carriedItems visits the items that the thread's prompts held.
func (t *Thread) carriedItems(visit func(Item)) {
	if !t.isAnyBilled() {
		return
	}
	results := newResultStack(t, visit)
	defer spareStacks.Put(results)
	layers := layerStack{thread: t, visit: visit, pending: t.growth, layers: make([]layer, 0, len(t.Requests)+1)}
	for i := range t.Requests {
		r := &t.Requests[i]
		layers.send(i, results.send(i, r.Usage, r.Rates))
	}
	results.keep(0)
	layers.keep(0)
}

// ResultItems visits the Items that are tool results, in less time.
func (t *Thread) ResultItems(visit func(Item)) {
	t.resultItemsAt(func(r *Billing) (cost.Rates, cost.Usage) { return r.Rates, r.Usage }, visit)
}

// resultItemsAt is ResultItems with the rates and usage that bill gives each request.
func (t *Thread) resultItemsAt(bill func(*Billing) (cost.Rates, cost.Usage), visit func(Item)) {
	if !t.isAnyBilled() {
		return
	}
	results := newResultStack(t, visit)
	defer spareStacks.Put(results)
	for i := range t.Requests {
		rates, usage := bill(&t.Requests[i].Billing)
		results.send(i, usage, rates)
	}
	results.keep(0)
}

func (t *Thread) isAnyBilled() bool {
	return slices.ContainsFunc(t.Requests, func(r Request) bool { return r.Billed })
}

// ownItems visits the items that no other request pays for: the response, and the prompt of a side call.
func (r *Billing) ownItems(position int, visit func(Item)) {
	offer := func(source summary.Source, tokens int64, dollars float64) {
		if dollars != 0 {
			visit(Item{Source: source, Tokens: tokens, PricePerToken: dollars / float64(tokens), Request: r, Position: position})
		}
	}
	charge := r.Charge()
	prompt := charge.Input + charge.CacheWrite + charge.CacheRead
	if r.Role.IsFromTotals() {
		offer(summary.Unexplained, r.Prompt(), prompt)
	} else if r.Role != sessions.Answer {
		offer(summary.SideCalls, r.Prompt(), prompt)
	}
	offer(summary.Output, r.Usage.Output, charge.Output)
}

// resultStack follows the results in a thread's context from one request to the next.
type resultStack struct {
	thread *Thread
	// visit, if set, is given the item of each result that leaves and has cost something.
	visit   func(Item)
	context cost.Context
	held    []resultPlace
	// entered counts the thread's Results that have entered so far.
	entered int32
}

// spareStacks has those that are done, for the sake of their memory.
var spareStacks = sync.Pool{New: func() any { return new(resultStack) }}

func newResultStack(t *Thread, visit func(Item)) *resultStack {
	s, _ := spareStacks.Get().(*resultStack)
	s.reset(t, visit)
	return s
}

// reset starts another thread, and keeps the stack's memory.
func (s *resultStack) reset(t *Thread, visit func(Item)) {
	*s = resultStack{thread: t, visit: visit, context: s.context, held: s.held[:0]}
}

// resultPlace is a result's index in the thread's Results, and that of the first
// request to carry it.
type resultPlace struct{ result, request int32 }

// send moves on to the prompt of request i, and charges the results in it.
func (s *resultStack) send(i int, usage cost.Usage, rates cost.Rates) cost.Carriage {
	r := &s.thread.Requests[i]
	s.keep(int(r.Kept))
	if r.StartsContext {
		s.context.Unbounded = s.thread.isUnscaled
		s.context.Clear()
	}
	for range r.Entering {
		result := &s.thread.Results[s.entered]
		s.context.AddRemovable(int(result.Tokens), int(result.Tokens-result.TokensAfter), result.mayBeCached)
		s.held = append(s.held, resultPlace{result: s.entered, request: int32(i)})
		s.entered++
	}
	return s.context.Send(usage, rates, r.Scale)
}

// keep takes out all but the oldest results, the newest first.
func (s *resultStack) keep(count int) {
	for _, place := range slices.Backward(s.held[count:]) {
		if price := s.context.Remove(); price > 0 && s.visit != nil {
			s.visit(s.thread.resultItem(&s.thread.Results[place.result], int(place.request), price))
		}
	}
	s.held = s.held[:count]
}

func (t *Thread) resultItem(r *Result, position int, pricePerToken float64) Item {
	return Item{
		Source:        summary.ToolResults,
		Tokens:        int64(r.Tokens),
		PricePerToken: pricePerToken,
		Request:       &t.Requests[position].Billing,
		Position:      position,
		Result:        r,
	}
}

// CountOnly returns a copy of the thread in which only the owned requests that pass a test are
// counted, whatever the filter made of them. Its Items are what those requests paid for. It has
// no counted results, and no request has a ResultsCost.
func (t *Thread) CountOnly(counts func(*Billing) bool) *Thread {
	var last *Attrs
	recount := func(original *Billing) Billing {
		r := *original
		attrs := *r.Attrs
		r.ResultsCost, r.ResultsSaved = 0, 0
		r.Scope = min(r.Scope, history.OtherDate)
		if r.Scope.Owned() && counts(original) {
			r.Scope = history.Counted
		}
		r.Billed = r.Counted() && r.Price != nil
		attrs.Rates = cost.Rates{}
		if r.Billed {
			attrs.Rates = r.RatesFor(r.Prompt())
		}
		last = shared(last, attrs)
		r.Attrs = last
		return r
	}
	part := *t
	part.Requests = slices.Clone(t.Requests)
	for i := range t.Requests {
		part.Requests[i].Billing = recount(&t.Requests[i].Billing)
	}
	part.standalone = nil
	for r := range t.StandaloneRequests {
		part.addStandalone(recount(r))
	}
	part.Results = slices.Clone(t.Results)
	for i := range part.Results {
		part.Results[i].Counted = false
	}
	part.Unsent = nil
	return &part
}
