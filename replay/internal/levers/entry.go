package levers

import (
	"cmp"
	"math"

	"session-replay/replay/internal/requests"
)

// What stands for text that is gone, in counted tokens.
const (
	referenceTokens = 15
	markerTokens    = 10
	stubTokens      = 15
)

// enter adds a request's new results, at the size that the plan leaves of each.
// That happens before they are first sent, so it rewrites no cache.
func (p *replayer) enter(r *requests.Request) {
	p.results.truncate(int(r.Kept))
	p.summarised = min(p.summarised, int(r.Kept))
	for range r.Entering {
		result := &p.t.Results[p.entered]
		p.entered++
		tokens := float64(result.Tokens)
		alone, capped := p.sizeOf(result)
		size := min(alone, p.asReference(result))
		if size < tokens {
			p.affected++
		}
		if size < alone {
			at := p.results.len()
			p.results.references = append(p.results.references, reference{at, at - int(result.Overlap.Back), (alone - size) * r.Share})
		}
		p.results.push((tokens-size)*r.Share, (tokens-min(size, stubTokens))*r.Share, capped)
	}
}

// rewritten returns the size of a result with all of its lines still in it.
func (p *replayer) rewritten(r *requests.Result) float64 {
	size := float64(r.Tokens)
	if p.on[Compress] && p.compressor > 0 {
		size = float64(p.t.Outside[int(r.Outside)+p.compressor-1])
	} else if p.on[Compress] {
		size = float64(r.After)
	}
	if p.on[LineNumbers] {
		size = max(0, size-float64(r.Numbers))
	}
	return size
}

// sizeOf returns the size of a result that refers to no other.
func (p *replayer) sizeOf(r *requests.Result) (size float64, capped bool) {
	size, limit := p.rewritten(r), float64(p.OutputCap+markerTokens)
	if p.on[OutputCap] && r.IsShell && size > limit {
		return limit, true
	}
	return size, false
}

// asReference returns the size of a result that refers to the earlier copies of
// its lines. They have to be there still: not cleared, summarised or capped. A
// repeat that would be capped alike loses nothing by referring to what is left.
func (p *replayer) asReference(r *requests.Result) float64 {
	o, s := r.Overlap, &p.results
	oldest, newest := s.len()-int(o.Back), s.len()-int(cmp.Or(o.Near, o.Back))
	if !p.on[Dedupe] || o.Runs == 0 || oldest < max(s.cleared, p.summarised) ||
		s.sums[newest+1].capped > s.sums[oldest].capped && (o.Near > 0 || !r.IsShell) {
		return math.Inf(1)
	}
	return p.rewritten(r)*float64(1-o.Share) + float64(o.Runs)*referenceTokens
}
