package ledger

import (
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Thread is the records of a main thread or a subagent.
type Thread struct {
	Agent   agents.ID
	Project string
	Kind    summary.ThreadKind
	// Account, Input, Name and Type are as in history.Thread.
	Account, Input, Name string
	Type                 record.NameID
	// isBackground and lacksStart are as in history.Thread.
	isBackground, lacksStart bool
	// HasUsage is false if the transcript records no request, so that what its results
	// cost is unknown.
	HasUsage bool
	// IsScripted is as in sessions.Transcript, and InApp as in sessions.SourceInfo.
	IsScripted, InApp bool
	// hasInstructions is set if the transcript records any of the client's own instructions.
	hasInstructions bool
	// isUnscaled is Input.Unscaled.
	isUnscaled bool
	// MissingOutput estimates the cost of the output that its Unfinished requests did not
	// record. It is no part of the bill.
	MissingOutput summary.Dollars

	// Requests were sent the thread's context. They include those that it inherits,
	// and those that the filter leaves out, since later ones build on their prompts.
	Requests []Request
	// Results has those that enter with each of the Requests, in turn. A result that
	// outlives a cut enters again.
	Results []Result
	// Unsent has the counted results that left before any request carried them.
	Unsent []Result
	// Unrecorded has the counted responses that left no usage. They are in no other list.
	Unrecorded []Billing

	// standalone has the owned requests that carried none of the context: advisors,
	// declined attempts, any without a prompt, and all if the ledger is BillOnly. They
	// are kept in pages, which fit into the memory that reading has left free.
	standalone [][]Billing
	// expectedStandalone only sizes the first page.
	expectedStandalone int
	// growth has what the Requests' prompts grew by besides results, in order.
	growth []addition
}

func (t *Thread) isEmpty() bool {
	return len(t.Requests)+len(t.standalone)+len(t.Unsent)+len(t.Unrecorded) == 0
}

// CountedRequests yields the requests that belong in the totals.
func (t *Thread) CountedRequests(yield func(*Billing) bool) {
	for i := range t.Requests {
		if t.Requests[i].Counted() && !yield(&t.Requests[i].Billing) {
			return
		}
	}
	for r := range t.StandaloneRequests {
		if r.Counted() && !yield(r) {
			return
		}
	}
}

// OwnedRequests yields the requests that the thread made, whether the filter keeps them or not.
func (t *Thread) OwnedRequests(yield func(*Billing) bool) {
	for i := range t.Requests {
		if t.Requests[i].Scope.Owned() && !yield(&t.Requests[i].Billing) {
			return
		}
	}
	t.StandaloneRequests(yield)
}

// StandaloneRequests yields the owned requests that carried none of the context.
func (t *Thread) StandaloneRequests(yield func(*Billing) bool) {
	for _, page := range t.standalone {
		for i := range page {
			if !yield(&page[i]) {
				return
			}
		}
	}
}

func (t *Thread) addStandalone(r Billing) {
	const pageLength = 64
	if len(t.standalone) == 0 {
		t.standalone = append(t.standalone, make([]Billing, 0, min(t.expectedStandalone, pageLength))) // Most threads need only part of a page.
	} else if len(t.standalone[len(t.standalone)-1]) == pageLength {
		t.standalone = append(t.standalone, make([]Billing, 0, pageLength))
	}
	last := &t.standalone[len(t.standalone)-1]
	*last = append(*last, r)
}

// CountedResults yields the results that belong in the totals, each once.
func (t *Thread) CountedResults(yield func(*Result) bool) {
	for _, results := range [...][]Result{t.Results, t.Unsent} {
		for i := range results {
			if results[i].Counted && !yield(&results[i]) {
				return
			}
		}
	}
}

// IsUnpriced reports whether one of the thread's results came in a conversation whose cost is unknown.
func (t *Thread) IsUnpriced(r *Result) bool {
	return !t.HasUsage || r.LacksPrompt || r.Model != nil && r.Model.Price == nil
}

// Gap returns the time from the request before i to it, or zero if that is not known.
func (t *Thread) Gap(i int) time.Duration {
	if i == 0 || t.Requests[i].At == 0 || t.Requests[i-1].At == 0 {
		return 0
	}
	const longest = 100 * 365 * 24 * time.Hour // A Duration overflows at three times this.
	microseconds := max(0, int64(t.Requests[i].At-t.Requests[i-1].At))
	return time.Duration(min(microseconds, longest.Microseconds())) * time.Microsecond
}

// Billing is what the bill needs of one pass of a model over one prompt.
type Billing struct {
	// Digest is the history's for the request, and is made from that for each later pass.
	Digest sessions.ID
	At     record.Instant
	Usage  cost.Usage
	*Attrs
	// ResultsCost is what the request paid to carry results, and ResultsSaved the part
	// of it that the router would have spared.
	ResultsCost, ResultsSaved summary.Dollars

	// Thinking is the part of the output that was thinking. It is recorded if ThinkingSign is
	// ThinkingCounted, estimated if that is ThinkingSeen, and otherwise zero.
	Thinking     int32
	ThinkingSign sessions.ThinkingSign

	Scope history.Scope
	// Billed is set if the request is counted and has a price.
	Billed bool
	// ExtraPass is set on the second and later passes of one answer, and on a sum that
	// supplements other requests. They add to the usage and not to the number of requests.
	ExtraPass bool
	// Stopped is set if the output count is known to be the final one. Unfinished is
	// set, on a call's first pass, if it is too small to be.
	Stopped, Unfinished bool
	// IsStoreOnly is set if no transcript has the request any more.
	IsStoreOnly bool
	// Summarises is set on a compaction's call.
	Summarises bool
}

// Request is a pass that was sent a thread's context. A run holds all of them at once.
// Unless a comment says otherwise, a size is in billed tokens.
type Request struct {
	Billing

	// StartsContext is set on a context's first request, and Rewound where results have been
	// taken out since the last request.
	StartsContext, Rewound bool
	Miss                   summary.MissCause
	record.Shape

	// Kept is how many results of the context stay from the last request, and
	// Entering how many follow them.
	Kept, Entering int32
	// Shared is the start that the prompt has in common with an earlier one of its
	// thread, which holds SharedResults results.
	Shared, SharedResults int32
	// Startup is the size of the system prompt, tools and instructions.
	Startup float64
	// Share, Gone and Read are as in cost.Carriage.
	Share, Gone, Read float64
	// Parts is as in record.Content. Requests share them, so they are never changed.
	Parts *record.Parts
}

// Attrs is what a request mostly has in common with the one before it. They then
// share one copy.
type Attrs struct {
	Session record.SessionID
	record.Labels
	*Model
	*Fit
	// Vendor is who billed the request: the model's vendor, or else the agent's usual one.
	Vendor cost.Vendor
	Role   sessions.Role
	Tier   cost.Tier
	USOnly bool
	Region cost.Region
	// ThirdParty is as in sessions.Request. Routed is set if the model's id had a router's or a cloud's prefix.
	ThirdParty, Routed bool
	// WebSearches is set on a call's first pass.
	WebSearches int64
	// Rates is zero unless the request is Billed.
	Rates cost.Rates
	// RecordedRate is as in cost.Terms. It is above zero if the request costs what its agent recorded.
	RecordedRate float64
	// Lifetime is that of the cache entry that the request left.
	Lifetime time.Duration
	// current is set if the request has been repriced at today's rates.
	current bool
}

// IsDirect reports whether the request went to its vendor's own service, under the vendor's id.
func (a *Attrs) IsDirect() bool { return !a.ThirdParty && !a.Routed }

// Counted reports whether the request belongs in the totals.
func (r *Billing) Counted() bool { return r.Scope == history.Counted }

// Count returns how many requests the record stands for.
func (r *Billing) Count() int64 {
	if r.ExtraPass {
		return 0
	}
	return 1
}

// Prompt is Usage.Prompt without the copy that a call of that makes.
func (r *Billing) Prompt() int64 {
	u := &r.Usage
	return u.Input + u.CacheWrite5m + u.CacheWrite1h + u.CacheRead
}

// tierPrompt returns the size of prompt that decides the rates. A sum of prompts has the
// base rates, since nothing shows that any one of them was long.
func tierPrompt(role sessions.Role, prompt int64) int64 {
	if role.IsFromTotals() {
		return 0
	}
	return prompt
}

// Charge returns what the request cost, which is zero unless it is Billed.
func (r *Billing) Charge() cost.Charge { return r.Rates.Charge(r.Usage) }

// Cost returns the total of the Charge.
func (r *Billing) Cost() summary.Dollars { return summary.Dollars(r.Charge().Total()) }

// ListPrice returns what a request cost, also if the filter leaves it out. It is zero for
// a model with no price.
func (r *Billing) ListPrice() summary.Dollars { return r.ListPriceAt(r.At.Time()) }

// ListPriceAt is ListPrice at the prices of some time.
func (r *Billing) ListPriceAt(at time.Time) summary.Dollars {
	if r.Price == nil {
		return 0
	}
	return summary.Dollars(r.Price.Rates(r.terms(at, r.Prompt())).Charge(r.Usage).Total())
}

// MissPremium returns what some tokens cost the request beyond reading them from the cache.
func (r *Billing) MissPremium(tokens float64) float64 {
	return tokens * (r.Rates.FreshRate(&r.Usage) - r.Rates.CacheRead) / 1e6
}

// RatesFor returns the rates that a priced request would have with a prompt of some size.
func (r *Billing) RatesFor(prompt int64) cost.Rates {
	return r.Price.Rates(r.terms(r.At.Time(), prompt))
}

// terms returns what decides the rates of a request with these attributes.
func (a *Attrs) terms(at time.Time, prompt int64) cost.Terms {
	if a.current {
		at = time.Time{}
	}
	return cost.Terms{At: at, Prompt: tierPrompt(a.Role, prompt), Tier: a.Tier, USOnly: a.USOnly, Region: a.Region, RecordedRate: a.RecordedRate}
}

// bytesPerToken is for prose and code in cl100k_base.
const bytesPerToken = 3.8

// TokensOf returns about how many tokens the request's model bills for some bytes.
func (r *Billing) TokensOf(bytes int32) float64 { return float64(bytes) / bytesPerToken * r.Scale }

// Result is a tool result, from when it enters a context until it leaves. One that enters
// again has another record.
type Result struct {
	record.Measures
	// Counted is set on the one record by which the result belongs in the totals.
	Counted bool
	// mayBeCached is as in history.Change.
	mayBeCached bool
	Repeat      history.Repeat
	// Serial is the same in each record of one file's result.
	Serial uint32
	At     record.Instant
	*Caller
	*record.ResultExtras
}

// Caller is the session that had a result, and the model and labels of the last request
// before it. Model is nil if there was no such request.
type Caller struct {
	Session record.SessionID
	Model   *Model
	record.Labels
	// LacksPrompt is set if the size of that request's prompt was not recorded.
	LacksPrompt bool
}
