package replay

import (
	"math"
	"reflect"
	"time"
	"unique"

	"session-replay/categories"
	"session-replay/replay/internal/overlap"
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

// step is a request, a result, or a marker such as a compaction. A run holds all
// its steps at once, so their size is what bounds its memory.
type step struct {
	// id is the same in every copy. It is zero for a marker that nobody owns.
	id      sessions.ID
	session name
	at      instant
	ordinal uint32
	origin  sessions.Origin
	// counted is set on the owner's copy, if the filters keep it.
	owned, counted bool

	request *request
	result  *result
	body    *sessions.Body
}

// slab allocates steps a page at a time. Mixed with short-lived values they would
// keep the memory around them from being used again.
type slab[T request | result] struct{ free []bodied[T] }

type bodied[T request | result] struct {
	step step
	body T
}

func (s *slab[T]) add(id sessions.ID, body T) *bodied[T] {
	if len(s.free) == 0 {
		const page = 8<<10 - 8 // less the allocator's header
		s.free = make([]bodied[T], page/reflect.TypeFor[bodied[T]]().Size())
	}
	next := &s.free[0]
	next.step.id, next.body, s.free = id, body, s.free[1:]
	return next
}

// name is a string that many steps share.
type name = unique.Handle[string]

func (s *step) marker() sessions.Body {
	if s.body == nil {
		return nil
	}
	return *s.body
}

// instant is microseconds since the zero time.
type instant int64

var zeroTime = time.Time{}.UnixMicro()

func instantOf(t time.Time) instant { return instant(t.UnixMicro() - zeroTime) }
func (i instant) time() time.Time   { return time.UnixMicro(int64(i) + zeroTime).UTC() }

func clamped(n int) int32 { return int32(min(n, math.MaxInt32)) }

// request is a sessions.Request with its first pass in place.
type request struct {
	model                                          name
	input, write5m, write1h, read, output, written int32
	// prompt is that of its variant, or zero.
	totals, prompt                      uint64
	tier                                sessions.Tier
	usOnly, stopped, compacts, detached bool
	content                             requests.Content
	*rareRequest
}

// rareRequest is what most requests lack. It is never changed, so they share usualRequest.
type rareRequest struct {
	// maker is the session of its variant, unless that is the step's own.
	maker sessions.ID
	// split is set unless there is just one pass, which answers.
	split       []sessions.Pass
	webSearches int64
	subject     string
}

var usualRequest rareRequest

func newRequest(r *sessions.Request, session string, model name) request {
	u := r.Passes[0].Usage
	out := request{
		model, int32(u.Input), int32(u.CacheWrite5m), int32(u.CacheWrite1h), int32(u.CacheRead), int32(u.Output), clamped(r.Written),
		r.Totals.Short(), r.Variant.Prompt.Short(), r.Tier, r.USOnly, r.Stopped, r.Compacts, r.Detached, requests.Content{}, &usualRequest,
	}
	var maker sessions.ID
	if out.prompt != 0 && r.Variant.Session != sessions.IDOf(session) {
		maker = r.Variant.Session
	}
	if len(r.Passes) > 1 || r.Passes[0].Role != sessions.Answer {
		out.rareRequest = &rareRequest{maker, r.Passes, r.WebSearches, r.Subject}
	} else if maker != (sessions.ID{}) || r.WebSearches > 0 || r.Subject != "" {
		out.rareRequest = &rareRequest{maker, nil, r.WebSearches, r.Subject}
	}
	return out
}

func (r *request) firstPass() sessions.Pass {
	if r.split != nil {
		return r.split[0]
	}
	return sessions.Pass{Model: r.model.Value(), Usage: sessions.Usage{
		Input: int64(r.input), CacheWrite5m: int64(r.write5m), CacheWrite1h: int64(r.write1h), CacheRead: int64(r.read), Output: int64(r.output),
	}}
}

func (r *request) passes(yield func(sessions.Pass) bool) {
	for i, more := 1, yield(r.firstPass()); more && i < len(r.split); i++ {
		more = yield(r.split[i])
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
	if compacts := other.compacts && !other.detached; r.size() < other.size() || r.size() == other.size() && compacts {
		r.model, r.tier, r.usOnly, r.compacts = other.model, other.tier, other.usOnly, r.compacts || compacts
		r.input, r.write5m, r.write1h, r.read, r.output = other.input, other.write5m, other.write1h, other.read, other.output
		if r.rareRequest != other.rareRequest {
			r.rareRequest = &rareRequest{r.maker, other.split, other.webSearches, r.subject}
		}
	}
	r.stopped, r.written = r.stopped || other.stopped, max(r.written, other.written)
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

// result is a sessions.Result without its text.
type result struct {
	sizes
	overlap  overlap.Overlap
	media    uint16
	category categories.Category
	// These are only compared within a session, or counted.
	call, digest, gist uint64
	*rareResult
}

// rareResult is what most results lack. They share usualResult.
type rareResult struct {
	// trial is nil unless names are measured.
	trial *trial
	// loggedID is the id by which the file's own markers name it, if the step's has changed.
	loggedID uint64
	// issuer is the request that asked for it, if that has a variant: by its id, and
	// by the id that it gets if that turns out to be reused.
	issuer, scopedIssuer uint64
}

var usualResult rareResult

func newResult(r *sessions.Result, category categories.Category, withTrial bool) result {
	out := result{
		media: uint16(min(r.Media, math.MaxUint16)), category: category,
		call: r.Call.Short(), digest: r.Digest.Short(), gist: r.Gist.Short(), rareResult: &usualResult,
	}
	if withTrial || r.Issuer != (sessions.ID{}) {
		out.rareResult = &rareResult{issuer: r.Issuer.Short(), scopedIssuer: scoped(r.Issuer, r.IssuerVariant.Prompt.Short(), r.IssuerVariant.Session).Short()}
	}
	return out
}
