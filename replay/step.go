package replay

import (
	"math"
	"reflect"
	"time"
	"unique"

	"session-replay/categories"
	"session-replay/replay/internal/overlap"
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

	body stepBody
}

// stepBody is a *request, a *result or a *marker.
type stepBody interface{ isBody() }

type marker struct{ sessions.Body }

func (*request) isBody() {}
func (*result) isBody()  {}
func (*marker) isBody()  {}

func (s *step) request() *request {
	r, _ := s.body.(*request)
	return r
}

func (s *step) result() *result {
	r, _ := s.body.(*result)
	return r
}

func (s *step) marker() sessions.Body {
	if m, ok := s.body.(*marker); ok {
		return m.Body
	}
	return nil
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

// instant is microseconds since the zero time.
type instant int64

var zeroTime = time.Time{}.UnixMicro()

func instantOf(t time.Time) instant { return instant(t.UnixMicro() - zeroTime) }
func (i instant) time() time.Time   { return time.UnixMicro(int64(i) + zeroTime).UTC() }

func clamped(n int) int32 { return int32(min(n, math.MaxInt32)) }

// result is a sessions.Result without its text.
type result struct {
	sizes
	overlap  overlap.Overlap
	media    uint16
	category categories.Category
	repeat   repetition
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
