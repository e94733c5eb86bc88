package summary

import "slices"

// Overlap is the error of a merge that would count some requests twice. The numbers are
// indexes of the summaries.
type Overlap struct {
	Summary int
	// Others has one summary with which it shares requests, or several of which it is the sum.
	Others []int
}

func (Overlap) Error() string {
	return "the summaries overlap, so their sum would count requests twice"
}

// findOverlap goes by the fingerprints, and by the figures where those are missing.
func findOverlap(summaries []Summary) (Overlap, bool) {
	holders := map[Fingerprint]int{}
	for i, s := range summaries {
		for _, fingerprint := range slices.Concat(s.fingerprints().Requests, s.fingerprints().Parts) {
			if holder, isHeld := holders[fingerprint]; isHeld && holder != i {
				return Overlap{Summary: holder, Others: []int{i}}, true
			}
			holders[fingerprint] = i
		}
	}
	if overlap, isFound := findTotalBesideRequests(summaries); isFound {
		return overlap, true
	}
	if !slices.ContainsFunc(summaries, Summary.LacksFingerprints) {
		return Overlap{}, false
	}
	return findEqualFigures(summaries)
}

// findTotalBesideRequests looks for a session that one summary has as a run's total, and
// another request by request.
func findTotalBesideRequests(summaries []Summary) (Overlap, bool) {
	holders := map[Fingerprint]int{}
	for i, s := range summaries {
		for _, session := range s.fingerprints().Totals {
			holders[session] = i
		}
	}
	for i, s := range summaries {
		for _, session := range s.fingerprints().Sessions {
			if holder, isHeld := holders[session]; isHeld && holder != i {
				return Overlap{Summary: min(holder, i), Others: []int{max(holder, i)}}, true
			}
		}
	}
	return Overlap{}, false
}

// searchSteps bounds the search: once for the summaries that say that they are sums,
// and once for the others.
const searchSteps = 10_000_000

// findEqualFigures looks for a summary whose figures are exactly those of another, or the sum of
// several others'. It tries all the others, then runs of neighbours, and then subsets from the
// smallest up for a bounded number of steps. So among many summaries it can miss one.
func findEqualFigures(summaries []Summary) (Overlap, bool) {
	// Equal figures are chance if the fingerprints show that the requests differ.
	isInDoubt := func(i int) bool { return summaries[i].LacksFingerprints() }
	search := overlapSearch{last: map[counts]int{}}
	inDollars := !slices.ContainsFunc(summaries, func(s Summary) bool { return s.Costs != InDollars })
	sums := 0
	for i, s := range summaries {
		c := countsOf(s, inDollars)
		if same, isKnown := search.last[c]; isKnown && !c.isZero() && (isInDoubt(same) || isInDoubt(i)) {
			return Overlap{Summary: same, Others: []int{i}}, true
		}
		search.counts = append(search.counts, c)
		search.total = search.total.plus(c)
		search.last[c] = i
		if s.Merged > 1 {
			sums++
		}
	}
	for i, s := range summaries {
		switch {
		case s.Merged > 1:
			search.steps = searchSteps / sums
		case inDollars:
			search.steps = searchSteps / len(summaries)
		default:
			continue // Without usage there are so few figures that some subset may fit by chance.
		}
		if parts := search.partsOf(i); len(parts) > 1 && (isInDoubt(i) || slices.ContainsFunc(parts, isInDoubt)) {
			return Overlap{Summary: i, Others: parts}, true
		}
	}
	return Overlap{}, false
}

// counts are figures of a summary that add up exactly.
type counts [5]int64

// countsOf returns zero where a summary has too few figures to be recognised by.
func countsOf(s Summary, inDollars bool) counts {
	u := s.Usage
	switch {
	case inDollars && u.Prompt()+u.Output > 0:
		return counts{s.Requests, u.Input, u.CacheWrite5m + u.CacheWrite1h, u.CacheRead, u.Output}
	case !inDollars && s.Total != nil && s.Total.Tokens > 0:
		return counts{s.Requests, s.Total.Results, s.Total.Tokens}
	}
	return counts{}
}

func (c counts) isZero() bool { return c == counts{} }

func (c counts) plus(other counts) counts {
	for i := range c {
		c[i] += other[i]
	}
	return c
}

func (c counts) minus(other counts) counts {
	for i := range c {
		c[i] -= other[i]
	}
	return c
}

func (c counts) fitsIn(whole counts) bool {
	for i := range c {
		if c[i] > whole[i] {
			return false
		}
	}
	return true
}

type overlapSearch struct {
	counts []counts
	total  counts
	// last is the index of the last summary that has these counts.
	last map[counts]int
	// steps is what is left for the summary whose parts are being looked for.
	steps int
}

func (s *overlapSearch) partsOf(whole int) []int {
	want := s.counts[whole]
	if want.isZero() {
		return nil
	}
	if s.total.minus(want) == want {
		return s.between(0, len(s.counts), whole)
	}
	if parts := s.findRun(whole); len(parts) > 1 {
		return parts
	}
	for size := 2; size < len(s.counts) && s.steps > 0; size++ {
		if parts := s.findSubset(want, 0, size); parts != nil {
			return parts
		}
	}
	return nil
}

// between lists the summaries from start up to end, without the whole and the empty ones.
func (s *overlapSearch) between(start, end, whole int) (parts []int) {
	for i := start; i < end; i++ {
		if i != whole && !s.counts[i].isZero() {
			parts = append(parts, i)
		}
	}
	return parts
}

// findRun looks for neighbours that add up to the whole, which may stand among them.
func (s *overlapSearch) findRun(whole int) []int {
	want := s.counts[whole]
	var sum counts
	start := 0
	for end := 0; end < len(s.counts) && s.steps > 0; end++ {
		s.steps--
		if end != whole {
			sum = sum.plus(s.counts[end])
		}
		for ; !sum.fitsIn(want); start++ {
			if start != whole {
				sum = sum.minus(s.counts[start])
			}
		}
		if sum == want {
			return s.between(start, end+1, whole)
		}
	}
	return nil
}

// findSubset looks for size summaries, from start on, that add up to want.
func (s *overlapSearch) findSubset(want counts, start, size int) []int {
	if size == 1 {
		if i, found := s.last[want]; found && i >= start {
			return []int{i}
		}
		return nil
	}
	for i := start; i+size <= len(s.counts) && s.steps > 0; i++ {
		s.steps--
		part := s.counts[i]
		if part.isZero() || part == want || !part.fitsIn(want) {
			continue
		}
		if rest := s.findSubset(want.minus(part), i+1, size-1); rest != nil {
			return slices.Insert(rest, 0, i)
		}
	}
	return nil
}
