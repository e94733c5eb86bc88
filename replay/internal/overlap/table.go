package overlap

import (
	"math/bits"
	"sync"
)

// table maps runs of lines to the text that first had them, counted from 1. It is
// at most half full, and does a look-up and an insertion in one step.
type table struct {
	slots []slot
	used  int
}

type slot struct {
	lo, hi uint32
	text   int32
}

// spare holds emptied tables by the logarithm of their size. Contexts come and go
// by the thousand.
var spare [bits.UintSize]sync.Pool

func newTable(size int) *table {
	if t, ok := spare[bits.Len(uint(size))].Get().(*table); ok {
		return t
	}
	return &table{slots: make([]slot, size)}
}

func (t *table) release() {
	if t != nil {
		clear(t.slots)
		t.used = 0
		spare[bits.Len(uint(len(t.slots)))].Put(t)
	}
}

// withRoom returns the table, or a larger one in its place, for some more runs.
func (t *table) withRoom(more int) *table {
	if t == nil {
		t = newTable(1 << 6)
	}
	for 2*(t.used+more) > len(t.slots) {
		larger := newTable(4 * len(t.slots))
		for _, s := range t.slots {
			if s.text != 0 {
				larger.first(uint64(s.hi)<<32|uint64(s.lo), s.text)
			}
		}
		t.release()
		t = larger
	}
	return t
}

// first returns the text that first had a run. If none had, that is now the given one.
func (t *table) first(run uint64, text int32) int32 {
	mask, entry := uint64(len(t.slots)-1), slot{uint32(run), uint32(run >> 32), text}
	for i := run; ; i++ {
		switch s := &t.slots[i&mask]; {
		case s.text == 0:
			*s = entry
			t.used++
			return text
		case s.lo == entry.lo && s.hi == entry.hi:
			return s.text
		}
	}
}
