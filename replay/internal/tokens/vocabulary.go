package tokens

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	rankBits = 17
	// noRank is the rank of bytes that are no token.
	noRank   = 1<<rankBits - 1
	slotBits = 18
	// longestToken is the length of cl100k's longest token.
	longestToken = 128
)

// vocabulary maps cl100k's tokens to their ranks. A look-up mostly waits for
// memory, so the tables are small.
type vocabulary struct {
	pairs [1 << 16]uint32
	// slots is an open-addressed table of some bits of a token's hash, then its rank.
	slots [1 << slotBits]uint32
	// text holds the tokens back to back; rank r ends at ends[r+1].
	ends [1 << rankBits]uint32
	text []byte
}

var cl100k = sync.OnceValue(func() *vocabulary {
	file, err := assets.Assets.Open("cl100k_base.tiktoken")
	if err != nil {
		panic("tokens: the embedded vocabulary is missing")
	}
	return readVocabulary(file)
})

// readVocabulary takes one token a line, in order of rank.
func readVocabulary(file io.Reader) *vocabulary {
	v := &vocabulary{text: make([]byte, 0, 1<<20)}
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	for lines, rank := bufio.NewScanner(file), uint32(0); lines.Scan(); rank++ {
		line := lines.Bytes()
		token := v.text[len(v.text):cap(v.text)]
		n, err := base64.StdEncoding.Decode(token, line[:bytes.IndexByte(line, ' ')])
		if err != nil {
			panic("tokens: the embedded vocabulary is damaged")
		}
		v.text = v.text[:len(v.text)+n]
		if v.ends[rank+1] = uint32(len(v.text)); n == 2 {
			v.pairs[binary.LittleEndian.Uint16(token)] = rank
			continue
		}
		tag, i := locate(token[:n])
		for v.slots[i] != 0 {
			i = (i + 1) % uint32(len(v.slots))
		}
		v.slots[i] = tag | rank
	}
	return v
}

func (v *vocabulary) rank(b []byte) uint32 {
	switch {
	case len(b) == 2:
		return v.pairs[binary.LittleEndian.Uint16(b)]
	case len(b) > longestToken:
		return noRank
	}
	for tag, i := locate(b); v.slots[i] != 0; i = (i + 1) % uint32(len(v.slots)) {
		if rank := v.slots[i] ^ tag; rank < noRank && bytes.Equal(b, v.text[v.ends[rank]:v.ends[rank+1]]) {
			return rank
		}
	}
	return noRank
}

// locate returns the tag of b, which is never zero, and its first slot.
func locate(b []byte) (tag, index uint32) {
	h := word(b) + uint64(len(b))
	if len(b) > 8 {
		h ^= binary.LittleEndian.Uint64(b[len(b)-8:]) * mixer
	}
	h = (h ^ h>>29) * mixer
	return (uint32(h>>32) | 1) << rankBits, uint32(h >> (64 - slotBits))
}

// mixer is 2^64 divided by the golden ratio, the usual multiplicative hash.
const mixer = 0x9e3779b97f4a7c15

// word returns up to eight bytes of b, padded with zeros.
func word(b []byte) uint64 {
	if cap(b) >= 8 {
		w := binary.LittleEndian.Uint64(b[:8])
		if len(b) < 8 {
			w &= 1<<(8*uint(len(b))) - 1
		}
		return w
	}
	var w uint64
	for i, c := range b {
		w |= uint64(c) << (8 * uint(i))
	}
	return w
}

// merge runs byte-pair encoding over piece and appends its tokens' lengths. It
// is quadratic, so long pieces reach it in windows.
func (v *vocabulary) merge(lengths []uint8, piece []byte) []uint8 {
	// A part is known by its start. Its join is the rank that it would have if joined
	// to the next, and then that start, so that the least is the one to join.
	type part struct {
		join         uint64
		before, next int
	}
	var space [32]part
	parts := append(space[:0], make([]part, len(piece))...)
	join := func(rank uint32, start int) uint64 { return uint64(rank)<<32 | uint64(start) }
	for i := range parts {
		if parts[i] = (part{join(noRank, i), i - 1, i + 1}); i > 0 {
			parts[i-1].join = join(v.pairs[uint16(piece[i-1])|uint16(piece[i])<<8], i-1)
		}
	}
	for {
		least := join(noRank, 0)
		for i := range parts {
			least = min(least, parts[i].join)
		}
		if least == join(noRank, 0) {
			break
		}
		start := int(uint32(least))
		p := &parts[start]
		gone := &parts[p.next]
		p.next, p.join, gone.join = gone.next, join(noRank, 0), join(noRank, 0)
		if p.next < len(parts) {
			parts[p.next].before, p.join = start, join(v.rank(piece[start:parts[p.next].next]), start)
		}
		if p.before >= 0 {
			parts[p.before].join = join(v.rank(piece[p.before:p.next]), p.before)
		}
	}
	for i := 0; i < len(parts); i = parts[i].next {
		lengths = append(lengths, uint8(parts[i].next-i))
	}
	return lengths
}
