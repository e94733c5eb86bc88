package tokens

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

const (
	nearBits = 13
	farBits  = 15
	farWays  = 4
	longBits = 13
	// shortPiece is the longest piece that fits an entry beside its length and count.
	shortPiece = entrySize - 1
	entrySize  = 16
	// paddedBlock has room for an entry to be read at any place of a block.
	paddedBlock = blockSize + entrySize
)

// CL100K counts cl100k_base tokens. Tool output uses few distinct pieces, so nearly
// all are answered by caches, which forget when they are full.
type CL100K struct {
	// far has sets of entries, the most recently used first. Near has the commonest
	// again, and is small enough to stay in the processor's cache.
	far  [1 << farBits][farWays]entry
	near [1 << nearBits]entry
	long [1 << longBits]struct {
		hash  xxh3.Uint128
		count int
	}
	// missed holds the first misses pieces that near did not know. They are looked
	// up together, so that their waits for memory overlap.
	missed [4 * blockSize]entry
	misses uint8
	// fetched keeps the compiler from dropping the reads that start those waits.
	fetched uint64

	vocabulary *vocabulary
	stitcher   stitcher
	lengths    []uint8
	text       [entrySize + 8]byte
}

// entry holds a piece's bytes, then four bits of length and four of count.
type entry struct{ lo, hi uint64 }

func (e entry) hash() uint64 { return (e.lo ^ e.lo>>32 ^ e.hi*mixer) * mixer }
func (e entry) count() int   { return int(e.hi >> 60) }

// difference is zero if two entries are of one piece.
func (e entry) difference(other entry) uint64 { return (e.lo ^ other.lo) | (e.hi^other.hi)<<4 }

// masks[n] keeps the first n bytes of an entry.
var masks = func() (m [entrySize]entry) {
	for n := range m {
		m[n] = entry{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

// NewCL100K returns a counter with empty caches.
func NewCL100K() *CL100K {
	v := cl100k()
	return &CL100K{vocabulary: v, stitcher: stitcher{encode: v.merge, step: window}}
}

// Count returns the number of tokens in text.
func (c *CL100K) Count(text []byte) (total int) {
	var last [paddedBlock]byte
	for len(text) > 0 {
		block, ends := &last, uint64(0)
		if len(text) >= paddedBlock {
			block, ends = (*[paddedBlock]byte)(text), pieceEnds(text)
		} else {
			copy(last[:], text)
		}
		if ends == 0 {
			ends = plainPieceEnds(text)
		}
		if ends == 0 {
			n := pieceEnd(text, 0)
			total, text = total+c.countLong(text[:n]), text[n:]
			continue
		}
		total += c.countShort(block, ends)
		for long := longPieceEnds(ends); long != 0; long &= long - 1 {
			end := bits.TrailingZeros64(long)
			total += c.countLong(text[bits.Len64(ends&(1<<end-1)|1)-1 : end])
		}
		if text = text[bits.Len64(ends)-1:]; int(c.misses) >= len(c.missed)/2 {
			total += c.countMissed()
		}
	}
	return total + c.countMissed()
}

// longPieceEnds keeps the ends that have no other in the shortPiece places before them.
func longPieceEnds(ends uint64) uint64 {
	covered := (ends | 1) << 1
	covered |= covered << 1
	covered |= covered << 2
	covered |= covered << 4
	return ends &^ (covered | covered<<7)
}

// countShort counts those pieces of a block that near knows, and puts the other
// short ones aside. They end at the bits that are set.
func (c *CL100K) countShort(block *[paddedBlock]byte, ends uint64) (total int) {
	misses := c.misses
	for start := uint(0); ends != 0; ends &= ends - 1 {
		end := uint(bits.TrailingZeros64(ends))
		n, at := end-start, start%blockSize
		if start = end; n > shortPiece {
			continue
		}
		piece := entry{binary.LittleEndian.Uint64(block[at:]) & masks[n].lo, binary.LittleEndian.Uint64(block[at+8:])&masks[n].hi | uint64(n)<<56}
		known := c.near[piece.hash()>>(64-nearBits)]
		// A branch here would often be guessed wrong.
		_, missed := bits.Sub64(0, known.difference(piece), 0)
		c.missed[misses] = piece
		misses += uint8(missed)
		total += known.count() & int(missed-1)
	}
	c.misses = misses
	return total
}

func (c *CL100K) countMissed() (total int) {
	missed, fetched := c.missed[:c.misses], uint64(0)
	for _, piece := range missed {
		fetched += c.far[piece.hash()>>(64-farBits)][0].lo
	}
	for _, piece := range missed {
		total += c.recall(piece)
	}
	c.misses, c.fetched = 0, fetched
	return total
}

// recall counts a piece, and makes it the most recently used.
func (c *CL100K) recall(piece entry) int {
	hash := piece.hash()
	set, way := &c.far[hash>>(64-farBits)], 0
	for way < farWays-1 && set[way].difference(piece) != 0 {
		way++
	}
	if set[way].difference(piece) == 0 {
		piece = set[way]
	} else {
		text := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(c.text[:0], piece.lo), piece.hi)
		count := c.encode(text[:text[shortPiece]])
		if count > shortPiece { // only what is not UTF-8 could have more tokens than bytes
			return count
		}
		piece.hi |= uint64(count) << 60
	}
	for ; way > 0; way-- {
		set[way] = set[way-1]
	}
	set[0], c.near[hash>>(64-nearBits)] = piece, piece
	return piece.count()
}

func (c *CL100K) countLong(piece []byte) int {
	hash := xxh3.Hash128(piece)
	entry := &c.long[hash.Lo>>(64-longBits)]
	if entry.hash != hash {
		entry.hash, entry.count = hash, c.encode(piece)
	}
	return entry.count
}

func (c *CL100K) encode(piece []byte) int {
	switch piece = validText(piece); {
	case c.vocabulary.rank(piece) != noRank:
		return 1
	case len(piece) > 2*window-1:
		return c.stitcher.count(piece)
	}
	c.lengths = c.vocabulary.merge(c.lengths[:0], piece)
	return len(c.lengths)
}

func validText(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return []byte(string(bytes.Runes(text)))
}
