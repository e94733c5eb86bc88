// Package requests looks at whole requests: what each prompt was made of, why it
// missed the cache, and whether the emulator would have known. It works on counts,
// in time linear in the requests.
package requests

import (
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/overlap"
	"session-replay/sessions"
)

// Thread is the requests of a main thread or a subagent, with any that it inherits.
type Thread struct {
	Agent   sessions.Agent
	Project string
	Kind    Kind
	// Requests all have a prompt.
	Requests []Request
	// Outside holds what the outside compressors leave of each result.
	Outside []int32
}

// Request is one prompt. Unless it says otherwise, a size is in billed tokens.
type Request struct {
	// ID is the same in every thread that has the request.
	ID    uint64
	Usage cost.Usage
	// Model is nil if there is no price.
	Model *cost.Model
	Terms cost.Terms
	Scale float64
	// Owned is set if this thread made the request, Chosen if it is also within the
	// filters, and Counts if it also has a price.
	Owned, Chosen, Counts bool
	// Starts is set on a context's first request, Summarises on a compaction's call,
	// and Rewound where results have been taken out since the last request.
	Starts, Summarises, Rewound bool
	// Finished is set if the output count is the final one.
	Finished bool
	// Miss is set by Thread.Prepare.
	Miss Cause

	// Kept is how many results of the context stay from the last request. Entering
	// follows them.
	Kept     int
	Entering []Result
	Carriage cost.Carriage
	Content

	// The rest is set by Thread.Prepare.

	// Rates is zero unless the request counts.
	Rates *cost.Rates
	// Startup is the size of the system prompt, tools and instructions.
	Startup float64
	// Lifetime is that of the cache entry that the request left.
	Lifetime time.Duration
	// Gap is the time since the last request.
	Gap time.Duration
	// Shared is the start that the prompt has in common with an earlier one of its
	// thread, which holds SharedResults results.
	Shared        int64
	SharedResults int
}

// Content is what the transcript shows of a request besides results, in bytes.
type Content struct {
	// Added is what has joined the prompt since the last request, by source. For
	// Media it is a count.
	Added [Summaries + 1]int32
	// Text and Arguments are the request's own response.
	Text, Arguments int32
	// Positions is how many blocks have joined the prompt since the last request.
	Positions int32
	// UnusedSchemas is, on a context's first request, the definitions of tools that
	// the context never called. HasSchemas is set if they are known at all.
	UnusedSchemas int32
	HasSchemas    bool
	// NewTurn is set if the user has written since the last request.
	NewTurn bool
}

// Result is a tool result, in counted tokens.
type Result struct {
	// After is what the router leaves of it. Outside is an index into Thread.Outside.
	Tokens, After, Outside int32
	Overlap                overlap.Overlap
	// Numbers is what nine in ten line numbers take, if it is a file view.
	Numbers int32
	IsShell bool
}

// bytesPerToken is for prose and code in cl100k_base.
const bytesPerToken = 3.8

// Tokens returns about how many tokens the request's model bills for some bytes.
func (r *Request) Tokens(bytes int32) float64 { return float64(bytes) / bytesPerToken * r.Scale }

// Prepare derives the requests' rates, start-up sizes, lifetimes and misses.
func (t *Thread) Prepare() {
	var turnStart *Request
	shared := new(cost.Rates)
	for i := range t.Requests {
		r := &t.Requests[i]
		var rates cost.Rates
		if r.Counts {
			rates = r.Model.Rates(r.Terms)
		}
		if rates != *shared {
			shared = new(rates)
		}
		r.Rates, r.Gap = shared, t.gap(i)
		if i == 0 {
			r.Startup = r.firstStartup()
		} else {
			last := &t.Requests[i-1]
			r.Startup, r.Lifetime = last.Startup/last.Scale*r.Scale, last.Lifetime
		}
		r.Startup = min(r.Startup, max(0, float64(r.Usage.Prompt())-r.Carriage.Held))
		switch u := r.Usage; {
		case u.CacheWrite1h > u.CacheWrite5m:
			r.Lifetime = time.Hour
		case r.Model != nil && (u.CacheWrite5m > 0 || r.Lifetime != time.Hour):
			r.Lifetime = r.Model.CacheRules().Lifetime
		}
		// A prompt that is not the last one and more has lost the last turn's
		// reasoning, or all of that turn.
		switch r.Miss = t.missCause(i); {
		case t.Extends(i):
			r.Shared, r.SharedResults = t.Reusable(i), r.Kept
		case !r.Starts && turnStart.Usage.Prompt() <= r.Usage.Prompt():
			r.Shared, r.SharedResults = turnStart.Usage.Prompt(), min(r.Kept, turnStart.Kept+len(turnStart.Entering))
		case i > 0:
			r.Shared = int64(r.Startup)
		}
		if r.Starts || r.NewTurn {
			turnStart = r
		}
	}
}

// largestStartup is more than a start-up prompt usually takes. A transcript that
// does not open with a message may have lost its start, and is held to it.
const largestStartup = 30_000

// firstStartup sizes what no transcript records in full: a thread's first prompt,
// less all that is known to be something else.
func (r *Request) firstStartup() float64 {
	rest := float64(r.Usage.Prompt()) - r.Carriage.Held
	for source, tokens := range r.added() {
		if Source(source) != StartupPrompt {
			rest -= tokens
		}
	}
	if r.Added[UserText] == 0 || r.Added[Summaries] > 0 {
		rest = min(rest, largestStartup)
	}
	return max(rest, 0)
}

// mediaTokens is about the most that either vendor bills for one image.
const mediaTokens = 1600

func (r *Request) added() (a Parts) {
	for source, bytes := range r.Added {
		a[source] = r.Tokens(bytes)
	}
	a[Media] = float64(r.Added[Media]) * mediaTokens
	return a
}

// Tolerance is how far a cache read may be from another and still be the same.
func (r *Request) Tolerance() float64 { return 0.02*float64(r.Usage.Prompt()) + 128 }
