package tokens

import (
	"encoding/binary"
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

const (
	setBits   = 16
	countBits = 12
)

// pieceCache remembers the counts of pieces for any number of counters at once. An
// entry is 52 bits of a hash and a count, and a full set forgets one at random.
type pieceCache [1 << setBits][4]atomic.Uint64

func newPieceCache() *pieceCache {
	c := new(pieceCache)
	clear(c[:]) // The system maps a new page twice if it is read before it is written.
	return c
}

// pieceHash is two hashes of a piece: one finds its set, and one its entry.
type pieceHash struct{ set, tag uint64 }

// hashPiece hashes the piece that is the first size bytes of text.
func hashPiece(text []byte, size int) pieceHash {
	if size >= 16 {
		hash := xxh3.Hash128(text[:size])
		return pieceHash{hash.Hi, hash.Lo}
	}
	if len(text) < 16 {
		text = append(make([]byte, 0, 16), text...)[:16]
	}
	first := binary.LittleEndian.Uint64(text) & masks[size][0]
	second := binary.LittleEndian.Uint64(text[8:])&masks[size][1] | uint64(size)<<56
	// The constants are digits of pi. No piece can equal one and make the product zero:
	// the first is not UTF-8, and the second does not end in a possible size.
	hi, lo := bits.Mul64(first^0xa4093822299f31d0, second^0x243f6a8885a308d3)
	hi, lo = bits.Mul64(hi^0x13198a2e03707344, lo^mixer)
	return pieceHash{lo, hi ^ lo*mixer}
}

// masks[n] keeps the first n bytes of two words.
var masks = func() (m [16][2]uint64) {
	for n := range m {
		m[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

func (c *pieceCache) set(h pieceHash) *[4]atomic.Uint64 { return &c[h.set>>(64-setBits)] }

// prefetch starts to load a piece's set into the processor's cache.
func (c *pieceCache) prefetch(h pieceHash) { c.set(h)[0].Load() }

// get returns 0 for a piece that it does not know.
func (c *pieceCache) get(h pieceHash) int {
	set := c.set(h)
	tag := h.tag << countBits
	// Removing the tag from the matching entry leaves its count, and any other entry larger.
	if count := min(set[0].Load()^tag, set[1].Load()^tag, set[2].Load()^tag, set[3].Load()^tag); count < 1<<countBits {
		return int(count)
	}
	return 0
}

func (c *pieceCache) put(h pieceHash, count int) {
	if count >= 1<<countBits {
		return
	}
	set := c.set(h)
	entry := &set[h.tag>>62]
	for i := range set {
		if set[i].Load() == 0 {
			entry = &set[i]
		}
	}
	entry.Store(h.tag<<countBits | uint64(count))
}
