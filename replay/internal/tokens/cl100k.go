package tokens

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

const (
	shortBits = 16
	longBits  = 13
	// shortPiece is the longest piece that fits a cache entry beside its length
	// and count.
	shortPiece = 15
)

// CL100K counts cl100k_base tokens. Tool output uses few distinct pieces, so
// nearly all are answered by two small caches that forget on collision.
type CL100K struct {
	vocabulary *vocabulary
	// short holds a piece's bytes, then four bits of length and four of count.
	short [1 << shortBits][2]uint64
	long  [1 << longBits]struct {
		hash  xxh3.Uint128
		count int
	}
	stitcher stitcher
	lengths  []uint8
}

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
func (c *CL100K) Count(text []byte) int {
	text = validText(text)
	total := 0
	var next int
	for i := 0; i < len(text); i = next {
		next = pieceEnd(text, i)
		n := next - i
		if n > shortPiece {
			total += c.countLong(text[i:next])
			continue
		}
		var padded [16]byte
		b := text[i:]
		if len(b) < len(padded) {
			copy(padded[:], b)
			b = padded[:]
		}
		lo := binary.LittleEndian.Uint64(b) & masks[n][0]
		hi := binary.LittleEndian.Uint64(b[8:])&masks[n][1] | uint64(n)<<56
		entry := &c.short[(lo^lo>>32^hi*mixer)*mixer>>(64-shortBits)]
		if entry[0] != lo || entry[1]<<4 != hi<<4 {
			*entry = [2]uint64{lo, hi | uint64(c.encode(text[i:next]))<<60}
		}
		total += int(entry[1] >> 60)
	}
	return total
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
	switch {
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
