package history

import (
	"math/bits"
	"slices"
)

// duplicates is the keys that occur more than once in a list. Keys are hashes and few of them
// repeat, so one bit rules out most, in a fraction of the time and memory of a map of them all.
type duplicates struct {
	// possible has the bit of each key that shares it with another.
	possible bitTable
	keys     map[uint64]bool
	// copies counts the keys in the list that repeat an earlier one.
	copies int
}

func (d *duplicates) has(key uint64) bool { return d.possible.has(key) && d.keys[key] }

// duplicatesIn overwrites the list.
func duplicatesIn(keys []uint64) *duplicates {
	d := &duplicates{possible: newBitTable(len(keys)), keys: map[uint64]bool{}}
	seen := newBitTable(len(keys))
	for _, key := range keys {
		if seen.has(key) {
			d.possible.add(key)
		}
		seen.add(key)
	}
	keys = slices.DeleteFunc(keys, func(key uint64) bool { return !d.possible.has(key) })
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			d.keys[keys[i]] = true
			d.copies++
		}
	}
	return d
}

// duplicatedIDs returns the short ids that several entries have.
func duplicatedIDs(threads []*Thread) *duplicates {
	return duplicatedKeys(threads, func(t *Thread, e *entry) uint64 { return t.ids.of(e).Short() })
}

// duplicatedKeys returns the keys, other than zero, that several entries have.
func duplicatedKeys(threads []*Thread, keyOf func(*Thread, *entry) uint64) *duplicates {
	keys := make([]uint64, 0, countEntries(threads))
	for _, t := range threads {
		for i := range t.entries {
			if key := keyOf(t, &t.entries[i]); key != 0 {
				keys = append(keys, key)
			}
		}
	}
	return duplicatesIn(keys)
}

func countEntries(threads []*Thread) (count int) {
	for _, t := range threads {
		count += len(t.entries)
	}
	return count
}

// bitTable has one bit for all keys that end alike. Its length is a power of two.
type bitTable []uint64

// newBitTable has 8 to 16 bits for each of so many keys.
func newBitTable(keys int) bitTable { return make(bitTable, 1<<bits.Len(uint(keys/8))) }

func (t bitTable) word(key uint64) *uint64 { return &t[key/64&uint64(len(t)-1)] }

func (t bitTable) add(key uint64) { *t.word(key) |= 1 << (key % 64) }

func (t bitTable) has(key uint64) bool { return *t.word(key)&(1<<(key%64)) != 0 }
