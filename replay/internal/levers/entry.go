package levers

import "session-replay/replay/internal/requests"

// What stands for text that is gone, in counted tokens.
const (
	referenceTokens = 15
	markerTokens    = 10
	stubTokens      = 15
)

// enter adds a request's new results, at the size that the plan leaves of each.
// That happens before they are first sent, so it rewrites no cache.
func (p *replayer) enter(r *requests.Request) {
	p.results.truncate(r.Kept)
	p.summarised = min(p.summarised, r.Kept)
	for i := range r.Entering {
		result := &r.Entering[i]
		tokens := float64(result.Tokens)
		size := p.sizeOf(result)
		if size < tokens {
			p.affected++
		}
		p.results.push((tokens-size)*r.Carriage.Share, (tokens-min(size, stubTokens))*r.Carriage.Share)
	}
}

func (p *replayer) sizeOf(r *requests.Result) float64 {
	size := float64(r.Tokens)
	if p.on[Compress] {
		size = float64(r.After[p.compressor])
	}
	if p.on[LineNumbers] {
		size = max(0, size-float64(r.Numbers))
	}
	// A reference needs the earlier copy to be there still.
	if o := r.Overlap; p.on[Dedupe] && o.Runs > 0 && p.results.len()-int(o.Back) >= max(p.results.cleared, p.summarised) {
		size = min(size, size*float64(1-o.Share)+float64(o.Runs)*referenceTokens)
	}
	if p.on[OutputCap] && r.IsShell {
		size = min(size, float64(p.OutputCap+markerTokens))
	}
	return size
}

// resultStack holds running sums of the counted tokens that a plan takes from a
// context's results.
type resultStack struct {
	// sums[i] covers the results before i.
	sums []struct{ atEntry, ifCleared float64 }
	// cleared is how many of the oldest results are stubs.
	cleared int
}

func (s *resultStack) emptied() resultStack {
	return resultStack{sums: append(s.sums[:0], struct{ atEntry, ifCleared float64 }{})}
}

func (s *resultStack) len() int { return len(s.sums) - 1 }

func (s *resultStack) truncate(n int) { s.sums, s.cleared = s.sums[:n+1], min(s.cleared, n) }

func (s *resultStack) push(atEntry, ifCleared float64) {
	next := s.sums[s.len()]
	next.atEntry += atEntry
	next.ifCleared += ifCleared
	s.sums = append(s.sums, next)
}

// removed returns what is gone from the first results, the last of them in part.
func (s *resultStack) removed(results float64) float64 {
	whole := min(int(results), s.len())
	sum := func(n int) float64 {
		stubs := s.sums[min(n, s.cleared)]
		return stubs.ifCleared + s.sums[n].atEntry - stubs.atEntry
	}
	if part := results - float64(whole); part > 0 && whole < s.len() {
		return sum(whole) + part*(sum(whole+1)-sum(whole))
	}
	return sum(whole)
}
