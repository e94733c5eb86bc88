package record

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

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
	return &table{slots: make([]slot, size)}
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
