package tokens

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	// localBits keeps that cache at 16 KiB, so it stays in the processor's fastest one between
	// results. A larger one is quicker only where nothing else runs between them.
	localBits = 11
	// shortPiece is the longest piece that fits a word beside its length and count.
	shortPiece = 7
	// paddedBlock has room for two words to be read at any place of a block.
	paddedBlock = blockSize + 16
)

// CL100K counts cl100k_base tokens. Tool output uses few distinct pieces, so nearly
// all are answered by two caches.
type CL100K struct {
	// local has the latest short pieces, and stays in the processor's cache. An entry
	// is a piece's key plus its count less one.
	local [1 << localBits]uint64
	// shared has pieces of any length, and serves all the counters of one Open.
	shared *pieceCache
	// missed holds the pieces that local did not know. They are looked up together,
	// so that their waits for memory overlap.
	missed [256]span
	hashes [256]pieceHash
	misses uint8

	vocabulary *vocabulary
	stitcher   stitcher
	lengths    []uint8
}

type span struct{ start, size int }

// NewCL100K returns a counter with empty caches.
func NewCL100K() *CL100K { return newCL100K(new(pieceCache)) }

func newCL100K(shared *pieceCache) *CL100K {
	v := cl100k()
	return &CL100K{shared: shared, vocabulary: v, stitcher: stitcher{encode: v.merge, step: window / 3}}
}

// Count returns the number of tokens in text.
func (c *CL100K) Count(text []byte) (total int) {
	var last [paddedBlock]byte
	for at := 0; at < len(text); {
		rest := text[at:]
		block := &last
		var ends uint64
		if len(rest) >= paddedBlock {
			block = (*[paddedBlock]byte)(rest)
			ends = pieceEnds(rest)
		} else {
			copy(last[:], rest)
		}
		if ends == 0 {
			ends = plainPieceEnds(rest)
		}
		if ends == 0 { // the piece is longer than a block
			n := pieceEnd(rest, 0)
			c.missed[c.misses] = span{at, n}
			c.misses++
			at += n
		} else {
			total += c.countLocal(block, at, ends)
			at += bits.Len64(ends) - 1
		}
		if int(c.misses) >= len(c.missed)/2 {
			total += c.countMissed(text)
		}
	}
	return total + c.countMissed(text)
}

// keyOf packs a piece's bytes, six bits of size and two zero bits into one word. The
// key identifies the piece only if that has at most shortPiece bytes.
func keyOf(word uint64, size uint) uint64 { return word<<((64-8*size)%64)&^0xff | uint64(size)<<2 }

func (c *CL100K) localEntry(key uint64) *uint64 { return &c.local[key*mixer>>(64-localBits)] }

// countLocal counts those pieces of a block that local knows, and puts the others
// aside. They end at the bits that are set.
func (c *CL100K) countLocal(block *[paddedBlock]byte, at int, ends uint64) (total int) {
	misses := c.misses
	for start := uint(0); ends != 0; ends &= ends - 1 {
		end := uint(bits.TrailingZeros64(ends))
		key := keyOf(binary.LittleEndian.Uint64(block[start%blockSize:]), end-start)
		c.missed[misses] = span{at + int(start), int(end - start)}
		start = end
		// This becomes conditional moves. A branch would often be guessed wrong.
		count := *c.localEntry(key) ^ key
		var missed uint8
		if count > 3 {
			count = 1<<64 - 1 // minus one, so that nothing is added
			missed = 1
		}
		total += int(count) + 1
		misses += missed
	}
	c.misses = misses
	return total
}

// countMissed counts the pieces that were put aside, and stores them in both caches.
func (c *CL100K) countMissed(text []byte) (total int) {
	missed := c.missed[:c.misses]
	for i, s := range missed {
		c.hashes[i] = hashPiece(text[s.start:], s.size)
	}
	for _, hash := range c.hashes[:len(missed)] { // With nothing else in this loop, more waits overlap.
		c.shared.prefetch(hash)
	}
	for i, s := range missed {
		piece := text[s.start : s.start+s.size]
		count := c.shared.get(c.hashes[i])
		if count == 0 {
			count = c.encode(piece)
			c.shared.put(c.hashes[i], count)
		}
		total += count
		if s.size <= shortPiece && count <= 4 {
			key := keyOf(firstWord(piece), uint(s.size))
			*c.localEntry(key) = key + uint64(count-1)
		}
	}
	c.misses = 0
	return total
}

func (c *CL100K) encode(piece []byte) int {
	piece = validText(piece)
	switch {
	case len(piece) <= longestToken && c.vocabulary.rank(piece) != noRank:
		return 1
	case len(piece) > 2*window-1:
		return c.stitcher.count(piece)
	}
	c.lengths = c.vocabulary.merge(c.lengths[:0], piece)
	return len(c.lengths)
}

// validText replaces each byte that is not UTF-8 with U+FFFD.
func validText(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return []byte(string(bytes.Runes(text)))
}
