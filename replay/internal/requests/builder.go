package requests

import (
	"time"

	"session-replay/cost"
)

// Sent is a request with all that its transcript shows.
type Sent struct {
	ID    uint64
	Usage cost.Usage
	Model *cost.Model
	Terms cost.Terms
	Scale float64
	Flags
	// Kept is how many results of the context stay from the last request.
	Kept     int
	Entering []Result
	Carriage cost.Carriage
	Content
}

// Content is what the transcript shows of a request besides results, in bytes.
type Content struct {
	// Added is what has joined the prompt since the last request, by source. For
	// Media it is a count.
	Added [Summaries + 1]int32
	// Text and Arguments are the request's own response.
	Text, Arguments int32
	Blocks
}

// Builder makes threads, one after another, and adds up what they paid for.
type Builder struct {
	// Parts is what the prompts paid for everything but results.
	Parts  Parts
	Misses Misses

	thread *Thread
	// last is the latest request's, and turnStart the index of its turn's first.
	last      Content
	turnStart int
	layout    layout
}

// Start makes a thread the one that Add appends to.
func (b *Builder) Start(t *Thread) { b.thread = t }

// Add appends a request, and derives its rates, start-up size, lifetime and miss.
func (b *Builder) Add(s *Sent) {
	t, i := b.thread, len(b.thread.Requests)
	t.Results = append(t.Results, s.Entering...)
	t.Requests = append(t.Requests, Request{
		ID: s.ID, Usage: s.Usage, Setting: t.setting(s), Share: s.Carriage.Share, Gone: s.Carriage.Gone, Read: s.Carriage.Read,
		at: s.Terms.At.UnixMicro() - zeroTime, Kept: int32(s.Kept), Entering: int32(len(s.Entering)), Blocks: s.Blocks, Flags: s.Flags,
	})
	r, turnStart := &t.Requests[i], &t.Requests[min(i, b.turnStart)]
	if i == 0 {
		r.Startup = r.firstStartup(s)
	} else {
		r.Startup = t.Requests[i-1].Startup / t.Requests[i-1].Scale * r.Scale
	}
	r.Startup = min(r.Startup, max(0, float64(r.Prompt())-s.Carriage.Held))
	// A prompt that is not the last one and more has lost the last turn's
	// reasoning, or all of that turn.
	switch r.Miss = t.missCause(i); {
	case t.Extends(i):
		r.Shared, r.SharedResults = int32(t.Reusable(i)), r.Kept
	case !r.Starts && turnStart.Prompt() <= r.Prompt():
		r.Shared, r.SharedResults = int32(turnStart.Prompt()), min(r.Kept, turnStart.Kept+turnStart.Entering)
	case i > 0:
		r.Shared = int32(r.Startup)
	}
	if r.Starts || r.NewTurn {
		b.turnStart = i
	}
	b.attribute(r, s)
	b.Misses.count(t, i)
	b.last = s.Content
}

// setting returns that of the thread's next request.
func (t *Thread) setting(s *Sent) *Setting {
	next, last := Setting{Model: s.Model, Tier: s.Terms.Tier, USOnly: s.Terms.USOnly, Scale: s.Scale}, (*Setting)(nil)
	if n := len(t.Requests); n > 0 {
		last = t.Requests[n-1].Setting
		next.Lifetime = last.Lifetime
	}
	if s.Counts {
		next.Rates = s.Model.Rates(s.Terms)
	}
	switch u := s.Usage; {
	case u.CacheWrite1h > u.CacheWrite5m:
		next.Lifetime = time.Hour
	case s.Model != nil && (u.CacheWrite5m > 0 || next.Lifetime != time.Hour):
		next.Lifetime = s.Model.CacheRules().Lifetime
	}
	if last != nil && *last == next {
		return last
	}
	return new(next)
}

// largestStartup is more than a start-up prompt usually takes. A transcript that
// does not open with a message may have lost its start, and is held to it.
const largestStartup = 30_000

// firstStartup sizes what no transcript records in full: a thread's first prompt,
// less all that is known to be something else.
func (r *Request) firstStartup(s *Sent) float64 {
	rest := float64(r.Prompt()) - s.Carriage.Held
	for source, tokens := range r.added(s) {
		if Source(source) != StartupPrompt {
			rest -= tokens
		}
	}
	if s.Added[UserText] == 0 || s.Added[Summaries] > 0 {
		rest = min(rest, largestStartup)
	}
	return max(rest, 0)
}

// mediaTokens is about the most that either vendor bills for one image.
const mediaTokens = 1600

func (r *Request) added(s *Sent) (a Parts) {
	for source, bytes := range s.Added {
		a[source] = r.Tokens(bytes)
	}
	a[Media] = float64(s.Added[Media]) * mediaTokens
	return a
}
