package ledger

import (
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

// carriedItem is how a thread stores an Item that its context carried.
type carriedItem struct {
	pricePerToken float64
	tokens        int32
	// request and result are indexes into the thread's Requests and Results.
	request, result int32
	source          summary.Source
	isStartup       bool
}

// Items yields what the thread's billed requests paid for. It leaves out what cost nothing.
func (t *Thread) Items(yield func(Item) bool) {
	for _, context := range t.carried {
		for _, c := range context {
			if !yield(t.itemOf(c)) {
				return
			}
		}
	}
	for i := range t.Requests {
		if !t.Requests[i].yieldOwnItems(i, yield) {
			return
		}
	}
	for r := range t.StandaloneRequests {
		if !r.yieldOwnItems(-1, yield) {
			return
		}
	}
}

func (t *Thread) itemOf(c carriedItem) Item {
	item := Item{
		Source:        c.source,
		Tokens:        int64(c.tokens),
		PricePerToken: c.pricePerToken,
		Request:       &t.Requests[c.request].Billing,
		Position:      int(c.request),
		IsStartup:     c.isStartup,
	}
	if c.source == summary.ToolResults {
		item.Result = &t.Results[c.result]
	}
	return item
}

// yieldOwnItems yields the items that no other request pays for: the response, and the
// prompt of a side call. They need no storage, since they follow from the usage.
func (r *Billing) yieldOwnItems(position int, yield func(Item) bool) bool {
	offer := func(source summary.Source, tokens int64, dollars float64) bool {
		if dollars == 0 {
			return true
		}
		return yield(Item{Source: source, Tokens: tokens, PricePerToken: dollars / float64(tokens), Request: r, Position: position})
	}
	charge := r.Charge()
	source := summary.SideCalls
	if r.Role == sessions.Summed {
		source = summary.Unexplained
	}
	if r.Role != sessions.Answer && !offer(source, r.Prompt(), charge.Input+charge.CacheWrite+charge.CacheRead) {
		return false
	}
	return offer(summary.Output, r.Usage.Output, charge.Output)
}

// IsUnpriced reports whether one of the thread's results came in a conversation whose cost is unknown.
func (t *Thread) IsUnpriced(r *Result) bool {
	return !t.HasUsage || r.Model != nil && r.Model.Price == nil
}
