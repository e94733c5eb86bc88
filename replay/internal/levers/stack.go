package levers

// resultStack holds running sums of the counted tokens that a plan takes from a
// context's results.
type resultStack struct {
	// sums[i] covers the results before i.
	sums []runningSum
	// cleared is how many of the oldest results are stubs.
	cleared int
	// references are in the order of their results.
	references []reference
}

type runningSum struct {
	atEntry, ifCleared float64
	capped             int
}

// reference is a result that spares some tokens as long as its source is there.
type reference struct {
	result, source int
	spares         float64
}

func (s *resultStack) emptied() resultStack {
	return resultStack{sums: append(s.sums[:0], runningSum{}), references: s.references[:0]}
}

func (s *resultStack) len() int { return len(s.sums) - 1 }

func (s *resultStack) truncate(n int) {
	s.sums, s.cleared = s.sums[:n+1], min(s.cleared, n)
	for len(s.references) > 0 && s.references[len(s.references)-1].result >= n {
		s.references = s.references[:len(s.references)-1]
	}
}

func (s *resultStack) push(atEntry, ifCleared float64, capped bool) {
	next := s.sums[s.len()]
	next.atEntry += atEntry
	if next.ifCleared += ifCleared; capped {
		next.capped++
	}
	s.sums = append(s.sums, next)
}

// clear turns the first results into stubs. Later ones that referred to them get
// their own text back.
func (s *resultStack) clear(n int) {
	s.cleared = n
	standing, restored, next := s.references[:0], 0.0, 0
	restoreUpTo := func(end int) {
		for ; restored > 0 && next < end; next++ {
			s.sums[next].atEntry -= restored
		}
		next = end
	}
	for _, r := range s.references {
		if r.source >= n {
			standing = append(standing, r)
		} else if r.result >= n {
			restoreUpTo(r.result + 1)
			restored += r.spares
		}
	}
	restoreUpTo(len(s.sums))
	s.references = standing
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
