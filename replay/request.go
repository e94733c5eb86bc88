package replay

import (
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

// request is a sessions.Request with its first pass in place.
type request struct {
	*circumstances
	input, write5m, write1h, read, output, written int32
	// prompt is that of its variant, or zero.
	totals, prompt uint64
	content        requests.Content
}

// circumstances are never changed, so that one request after another can share them.
type circumstances struct {
	model, subject                      string
	tier                                sessions.Tier
	usOnly, stopped, compacts, detached bool
	webSearches                         int64
	// maker is the session of the request's variant, unless that is the step's own.
	maker sessions.ID
	// split is set unless there is just one pass, which answers.
	split *[]sessions.Pass
}

// usual is the circumstances that a worker has met lately.
type usual map[circumstances]*circumstances

func (u usual) shared(c circumstances) *circumstances {
	known := u[c]
	if known == nil {
		if known = new(c); len(u) == 256 {
			clear(u)
		}
		u[c] = known
	}
	return known
}

func (u usual) newRequest(r *sessions.Request, session string) request {
	first := r.Passes[0]
	c := circumstances{first.Model, r.Subject, r.Tier, r.USOnly, r.Stopped, r.Compacts, r.Detached, r.WebSearches, sessions.ID{}, nil}
	if r.Variant != (sessions.Variant{}) && r.Variant.Session != sessions.IDOf(session) {
		c.maker = r.Variant.Session
	}
	if len(r.Passes) > 1 || first.Role != sessions.Answer {
		c.split = new(r.Passes)
	}
	n := first.Usage
	return request{
		u.shared(c), int32(n.Input), int32(n.CacheWrite5m), int32(n.CacheWrite1h), int32(n.CacheRead), int32(n.Output), clamped(r.Written),
		r.Totals.Short(), r.Variant.Prompt.Short(), requests.Content{},
	}
}

func (r *request) firstPass() sessions.Pass {
	if r.split != nil {
		return (*r.split)[0]
	}
	return sessions.Pass{Model: r.model, Usage: sessions.Usage{
		Input: int64(r.input), CacheWrite5m: int64(r.write5m), CacheWrite1h: int64(r.write1h), CacheRead: int64(r.read), Output: int64(r.output),
	}}
}

func (r *request) passes(yield func(sessions.Pass) bool) {
	for i, more := 1, yield(r.firstPass()); more && r.split != nil && i < len(*r.split); i++ {
		more = yield((*r.split)[i])
	}
}

// size is the sum of a request's usage.
func (r *request) size() (tokens int64) {
	for pass := range r.passes {
		tokens += pass.Usage.Prompt() + pass.Usage.Output
	}
	return tokens
}

// absorb takes in another account of the same request. The figures are those of
// the larger account, whole, since the others were written before it ended.
func (r *request) absorb(other *request) {
	c := *r.circumstances
	if compacts := other.compacts && !other.detached; r.size() < other.size() || r.size() == other.size() && compacts {
		c.model, c.split, c.tier, c.usOnly, c.webSearches, c.compacts = other.model, other.split, other.tier, other.usOnly, other.webSearches, r.compacts || compacts
		r.input, r.write5m, r.write1h, r.read, r.output = other.input, other.write5m, other.write1h, other.read, other.output
	}
	switch c.stopped, r.written = r.stopped || other.stopped, max(r.written, other.written); c {
	case *r.circumstances:
	case *other.circumstances:
		r.circumstances = other.circumstances
	default:
		r.circumstances = new(c)
	}
	if other.totals != 0 {
		r.totals = other.totals
	}
}

// unfinished reports whether the recorded output is too small for the response:
// some clients log only the count at which the stream began.
func (r *request) unfinished() bool {
	var output int64
	for pass := range r.passes {
		output += pass.Usage.Output
	}
	return !r.stopped && r.written > 200 && int64(r.written) > 10*output
}
