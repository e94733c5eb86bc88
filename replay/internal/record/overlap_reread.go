package record

import "math"

const (
	// MaxAge is the number of requests up to which a line's age is counted.
	MaxAge = 40
	// minLineBytes keeps lines that any text may have from counting.
	minLineBytes = 20
	// maxLines is several times what a context of a million tokens holds. A context with
	// more forgets them.
	maxLines = 1 << 18
)

// Reread is how much of a text its thread had been shown before, line by line.
type Reread struct {
	// BeforeCut is the part that was last in view in the context which the latest
	// compaction ended.
	BeforeCut OverlapPart
	// InContext is the part that an earlier request of the same context had been sent.
	// Age is how many requests ago it was last shown: the mean, of at most MaxAge each.
	InContext OverlapPart
	Age       uint8
}

// OverlapPart is a part of a text's bytes, in 255ths.
type OverlapPart uint8

// Share returns the part as a number from 0 to 1.
func (p OverlapPart) Share() float64 { return float64(p) / math.MaxUint8 }

func partOf(bytes, whole int) OverlapPart {
	return OverlapPart(math.Round(math.MaxUint8 * float64(bytes) / float64(max(whole, 1))))
}

// sightings remembers when a thread was last shown each line.
type sightings struct {
	// current has the lines of this context, with the request that first carried their
	// latest copy. Cut has those of the context before it.
	current, cut *table
	// requests is how many the thread has made.
	requests int32
	tally
	// waiting has the lines that are still to be looked up, together.
	waiting []sighting
}

// sighting is a line that takes some bytes of its text.
type sighting struct {
	hash  uint64
	bytes int
}

// tally is what has been found in one text, in bytes.
type tally struct {
	beforeCut, inContext int
	// ages adds up the age of each byte in inContext.
	ages int64
}

// see notes a line, which takes some bytes of its text.
func (s *sightings) see(hash uint64, bytes int) {
	s.waiting = append(s.waiting, sighting{hash, bytes})
	if len(s.waiting) == chunk {
		s.lookUpWaiting()
	}
}

func (s *sightings) lookUpWaiting() {
	for _, t := range [...]*table{s.current, s.cut} {
		for i := 0; t != nil && i < len(s.waiting); i++ {
			t.prefetch(s.waiting[i].hash)
		}
	}
	for _, line := range s.waiting {
		s.lookUp(line.hash, line.bytes)
	}
	s.waiting = s.waiting[:0]
}

func (s *sightings) lookUp(hash uint64, bytes int) {
	if s.current != nil && s.current.used >= maxLines {
		s.current.release()
		s.current = nil
	}
	s.current = s.current.withRoom(1)
	now := s.requests + 1
	switch last := s.current.swap(hash, now); {
	case last == now:
	case last != 0:
		s.inContext += bytes
		s.ages += int64(bytes) * int64(min(now-last, MaxAge))
	case s.cut.has(hash):
		s.beforeCut += bytes
	}
}

// endText returns what has been found in a text of some size.
func (s *sightings) endText(size int) Reread {
	s.lookUpWaiting()
	found := s.tally
	s.tally = tally{}
	return Reread{
		BeforeCut: partOf(found.beforeCut, size),
		InContext: partOf(found.inContext, size),
		Age:       uint8(math.Round(float64(found.ages) / float64(max(found.inContext, 1)))),
	}
}

// compact ends a context. One that had no lines, as between two records of the same
// compaction, leaves those of the context before it.
func (s *sightings) compact() {
	if s.current != nil {
		s.cut.release()
		s.cut = s.current
		s.current = nil
	}
}

func (s *sightings) release() {
	s.current.release()
	s.cut.release()
	*s = sightings{}
}
