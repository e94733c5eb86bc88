package history

import (
	"iter"
	"math/bits"
	"slices"
)

// duplicates is the keys that occur more than once in a list. Keys are hashes and few of them
// repeat, so one bit rules out most, in a fraction of the time and memory of a map of them all.
type duplicates struct {
	// possible has the bit of each key that shares it with another.
	possible bitTable
	keys     map[uint64]bool
	// distinct counts the different keys of the whole list.
	distinct int
}

func (d *duplicates) has(key uint64) bool { return d.possible.has(key) && d.keys[key] }

// duplicatedIDs returns the short ids that several entries have.
func duplicatedIDs(threads []*Thread) *duplicates {
	return duplicatedKeys(threads, func(t *Thread, e *entry) uint64 { return t.ids.of(e).Short() })
}

// duplicatedKeys returns the keys, other than zero, that several entries have. It goes
// through them twice, since a list of all keys would raise a run's peak of memory.
func duplicatedKeys(threads []*Thread, keyOf func(*Thread, *entry) uint64) *duplicates {
	count := 0
	for _, t := range threads {
		count += len(t.entries)
	}
	keys := func(yield func(uint64) bool) {
		for _, t := range threads {
			for i := range t.entries {
				if key := keyOf(t, &t.entries[i]); key != 0 && !yield(key) {
					return
				}
			}
		}
	}
	return duplicatesIn(keys, count)
}

// duplicatesIn takes up to so many keys.
func duplicatesIn(keys iter.Seq[uint64], most int) *duplicates {
	d := &duplicates{possible: newBitTable(most), keys: map[uint64]bool{}}
	seen := newBitTable(most)
	for key := range keys {
		d.distinct++
		if seen.has(key) {
			d.possible.add(key)
		}
		seen.add(key)
	}
	var candidates []uint64
	for key := range keys {
		if d.possible.has(key) {
			candidates = append(candidates, key)
		}
	}
	slices.Sort(candidates)
	for i := 1; i < len(candidates); i++ {
		if candidates[i] == candidates[i-1] {
			d.keys[candidates[i]] = true
			d.distinct--
		}
	}
	return d
}

// bitTable has one bit for all keys that end alike. Its length is a power of two.
type bitTable []uint64

// newBitTable has 8 to 16 bits for each of so many keys.
func newBitTable(keys int) bitTable { return make(bitTable, 1<<bits.Len(uint(keys/8))) }

func (t bitTable) word(key uint64) *uint64 { return &t[key/64&uint64(len(t)-1)] }

func (t bitTable) add(key uint64) { *t.word(key) |= 1 << (key % 64) }

func (t bitTable) has(key uint64) bool { return *t.word(key)&(1<<(key%64)) != 0 }
