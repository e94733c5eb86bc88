package tokens

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

const (
	shortBits = 15
	ways      = 4
	longBits  = 13
	// shortPiece is the longest piece that fits a cache entry beside its length
	// and count.
	shortPiece = keySize - 1
	keySize    = 16
)

// CL100K counts cl100k_base tokens. Tool output uses few distinct pieces, so
// nearly all are answered by two small caches that forget on collision.
type CL100K struct {
	// short has sets of entries, the most recently used first.
	short [1 << shortBits][ways]shortEntry
	long  [1 << longBits]struct {
		hash  xxh3.Uint128
		count int
	}
	vocabulary *vocabulary
	stitcher   stitcher
	lengths    []uint8
	padded     [blockSize + keySize]byte
}

// shortEntry holds a piece's bytes, then four bits of length and four of count.
type shortEntry struct{ lo, hi uint64 }

func (e *shortEntry) is(lo, hi uint64) bool { return (e.lo^lo)|(e.hi^hi)<<4 == 0 }
func (e *shortEntry) count() int            { return int(e.hi >> 60) }

// NewCL100K returns a counter with empty caches.
func NewCL100K() *CL100K {
	v := cl100k()
	return &CL100K{vocabulary: v, stitcher: stitcher{encode: v.merge, step: window}}
}

// masks[n] keeps the first n bytes of two words.
var masks = func() (m [shortPiece + 1][2]uint64) {
	for n := range m {
		m[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return m
}()

// Count returns the number of tokens in text.
func (c *CL100K) Count(text []byte) (total int) {
	for len(text) > 0 {
		var ends uint64
		if len(text) >= blockSize+keySize {
			ends = pieceEnds(text)
		}
		if ends != 0 {
			total, text = total+c.countPieces((*[blockSize + keySize]byte)(text), ends), text[bits.Len64(ends)-1:]
			continue
		}
		n := pieceEnd(text, 0)
		if n > shortPiece {
			total += c.countLong(text[:n])
		} else {
			copy(c.padded[:], text[:n])
			total += c.countPieces(&c.padded, 1<<n)
		}
		text = text[n:]
	}
	return total
}

// countPieces counts the pieces of a block, which end at the bits that are set.
func (c *CL100K) countPieces(block *[blockSize + keySize]byte, ends uint64) (total int) {
	for start, end := uint(0), uint(0); ends != 0; start, ends = end, ends&(ends-1) {
		end = uint(bits.TrailingZeros64(ends)) % blockSize
		n := end - start
		if n > shortPiece {
			total += c.countLong(block[start:end])
			continue
		}
		lo := binary.LittleEndian.Uint64(block[start%blockSize:]) & masks[n][0]
		hi := binary.LittleEndian.Uint64(block[start%blockSize+8:])&masks[n][1] | uint64(n)<<56
		set := &c.short[(lo^lo>>32^hi*mixer)*mixer>>(64-shortBits)]
		if !set[0].is(lo, hi) {
			total += c.recall(set, shortEntry{lo, hi}, block[start:end])
			continue
		}
		total += set[0].count()
	}
	return total
}

// recall counts a piece that is not the first of its set, and makes it that.
func (c *CL100K) recall(set *[ways]shortEntry, entry shortEntry, piece []byte) int {
	way := 1
	for way < ways-1 && !set[way].is(entry.lo, entry.hi) {
		way++
	}
	if set[way].is(entry.lo, entry.hi) {
		entry = set[way]
	} else if count := c.encode(piece); count <= shortPiece {
		entry.hi |= uint64(count) << 60
	} else { // only what is not UTF-8 could have more tokens than bytes
		return count
	}
	for ; way > 0; way-- {
		set[way] = set[way-1]
	}
	set[0] = entry
	return entry.count()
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
