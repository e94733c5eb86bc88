package record

import (
	"math"
	"math/bits"
	"sync"
	"sync/atomic"
)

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

// table maps hashes to numbers from 1, such as runs of lines to the text that first had
// them. It is at most half full, and does a look-up and an insertion in one step.
type table struct {
	slots []slot
	used  int
}

// slot holds a hash in two halves, so that it takes 12 bytes and not 16. It is empty if number is 0.
type slot struct {
	lo, hi uint32
	number int32
}

// tablePools holds emptied tables by the logarithm of their size. They are reused
// because a replay has thousands of contexts.
var tablePools [bits.UintSize]sync.Pool

func newTable(size int) *table {
	if t, ok := tablePools[bits.Len(uint(size))].Get().(*table); ok {
		return t
	}
	t := &table{slots: make([]slot, size)}
	clear(t.slots) // The system maps a new page twice if it is read before it is written.
	return t
}

func (t *table) release() {
	if t != nil {
		clear(t.slots)
		t.used = 0
		tablePools[bits.Len(uint(len(t.slots)))].Put(t)
	}
}

// withRoom returns a table with room for more runs: this one, or a larger one that replaces it.
func (t *table) withRoom(more int) *table {
	if t == nil {
		t = newTable(1 << 6)
	}
	for 2*(t.used+more) > len(t.slots) {
		larger := newTable(4 * len(t.slots))
		for _, s := range t.slots {
			if s.number != 0 {
				larger.findOrAdd(uint64(s.hi)<<32|uint64(s.lo), s.number)
			}
		}
		t.release()
		t = larger
	}
	return t
}

// findOrAdd returns the text that first had a run. A new run is stored under the given text.
func (t *table) findOrAdd(run uint64, text int32) int32 {
	s := t.slotOf(run)
	if s.number == 0 {
		*s = slot{lo: uint32(run), hi: uint32(run >> 32), number: text}
		t.used++
	}
	return s.number
}

// slotOf returns the slot that has a hash, or else the empty one where it belongs.
func (t *table) slotOf(hash uint64) *slot {
	mask := uint64(len(t.slots) - 1)
	for i := hash; ; i++ {
		if s := &t.slots[i&mask]; s.number == 0 || s.lo == uint32(hash) && s.hi == uint32(hash>>32) {
			return s
		}
	}
}

// swap stores a number for a hash, and returns the one that it had, or zero.
func (t *table) swap(hash uint64, number int32) int32 {
	s := t.slotOf(hash)
	old := s.number
	if old == 0 {
		t.used++
	}
	*s = slot{lo: uint32(hash), hi: uint32(hash >> 32), number: number}
	return old
}

func (t *table) has(hash uint64) bool { return t != nil && t.slotOf(hash).number != 0 }

// prefetch starts to load the slot of a hash into the processor's cache. The load is atomic
// only so that the compiler keeps it.
func (t *table) prefetch(hash uint64) { atomic.LoadInt32(&t.slots[hash&uint64(len(t.slots)-1)].number) }
