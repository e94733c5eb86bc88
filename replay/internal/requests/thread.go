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
	// Requests all have a prompt. Results are those that enter with each, in turn.
	Requests []Request
	Results  []Result
	// Outside holds what the outside compressors leave of each result.
	Outside []int32
}

// Request is what the backtest and the levers need of one prompt. A run holds all of
// them at once. Unless it says otherwise, a size is in billed tokens.
type Request struct {
	// ID is the same in every thread that has the request.
	ID    uint64
	Usage cost.Usage
	*Setting
	// Startup is the size of the system prompt, tools and instructions.
	Startup float64
	// Share, Gone and Read are as in cost.Carriage.
	Share, Gone, Read float64
	// at is in microseconds since the zero time.
	at int64

	// Kept is how many results of the context stay from the last request, and
	// Entering how many follow them.
	Kept, Entering int32
	// Shared is the start that the prompt has in common with an earlier one of its
	// thread, which holds SharedResults results.
	Shared, SharedResults int32
	Blocks
	Flags
	Miss Cause
}

// Setting is what a request mostly has in common with the one before it.
type Setting struct {
	// Model is nil if there is no price.
	Model  *cost.Model
	Tier   cost.Tier
	USOnly bool
	Scale  float64
	// Rates is zero unless the request counts.
	Rates cost.Rates
	// Lifetime is that of the cache entry that the request left.
	Lifetime time.Duration
}

// Flags are a request's place in the totals and in its context.
type Flags struct {
	// Owned is set if this thread made the request, Chosen if it is also within the
	// filters, and Counts if it also has a price.
	Owned, Chosen, Counts bool
	// Starts is set on a context's first request, Summarises on a compaction's call,
	// and Rewound where results have been taken out since the last request.
	Starts, Summarises, Rewound bool
	// Finished is set if the output count is the final one.
	Finished bool
}

// Blocks is what a transcript shows of the form of a prompt.
type Blocks struct {
	// Positions is how many blocks have joined the prompt since the last request.
	Positions int32
	// UnusedSchemas is, on a context's first request, the bytes that define tools
	// which the context never called. HasSchemas is set if they are known at all.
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

// Prompt is Usage.Prompt without the copies that a call of that makes.
func (r *Request) Prompt() int64 {
	u := &r.Usage
	return u.Input + u.CacheWrite5m + u.CacheWrite1h + u.CacheRead
}

// Tolerance is how far a cache read may be from another and still be the same.
func (r *Request) Tolerance() float64 { return 0.02*float64(r.Prompt()) + 128 }

var zeroTime = time.Time{}.UnixMicro()

// At returns when the request was made, or the zero time.
func (r *Request) At() time.Time { return time.UnixMicro(r.at + zeroTime) }

// RatesFor returns the rates that the request would have had with another prompt.
func (r *Request) RatesFor(prompt int64) cost.Rates {
	return r.Model.Rates(cost.Terms{At: r.At(), Prompt: prompt, Tier: r.Tier, USOnly: r.USOnly})
}

// Gap returns the time from the request before i to it.
func (t *Thread) Gap(i int) time.Duration {
	if i == 0 || t.Requests[i].at == 0 || t.Requests[i-1].at == 0 {
		return 0
	}
	const longest = 100 * 365 * 24 * time.Hour
	return time.Duration(min(max(0, t.Requests[i].at-t.Requests[i-1].at), longest.Microseconds())) * time.Microsecond
}
