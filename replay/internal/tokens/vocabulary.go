package tokens

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
	"github.com/zeebo/xxh3"
)

const (
	rankBits = 17
	// noRank is the rank of bytes that are no token.
	noRank   = 1<<rankBits - 1
	slotBits = 18
	// filterBits makes a filter that stays in the processor's cache, and is a tenth full.
	filterBits = 20
	// longestToken is the length of cl100k's longest token.
	longestToken = 128
)

// vocabulary maps cl100k's tokens to their ranks. A look-up mostly waits for
// memory, so it reads one place and knows a token by 47 bits of its hash: other
// bytes are taken for a token once in some 10^14 look-ups.
type vocabulary struct {
	// pairs has the rank of every two bytes.
	pairs [1 << 16]uint32
	// slots is an open-addressed table of those bits, then the rank plus one.
	slots [1 << slotBits]uint64
	// filter has a bit set for each token's hash. It spares most other bytes the wait.
	filter [1 << filterBits / 64]uint64
}

var cl100k = sync.OnceValue(func() *vocabulary {
	file, err := assets.Assets.Open("cl100k_base.tiktoken")
	if err != nil {
		panic("tokens: the embedded vocabulary is missing")
	}
	v := new(vocabulary)
	clear(v.slots[:]) // as in newPieceCache
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	// There is one token a line, in order of rank.
	hashes := make([]uint64, 0, noRank)
	token := make([]byte, longestToken+8)
	for lines := bufio.NewScanner(file); lines.Scan(); {
		line := lines.Bytes()
		n, err := base64.StdEncoding.Decode(token, line[:bytes.IndexByte(line, ' ')])
		if err != nil {
			panic("tokens: the embedded vocabulary is damaged")
		}
		if n == 2 {
			v.pairs[binary.LittleEndian.Uint16(token)] = uint32(len(hashes))
		}
		hashes = append(hashes, tokenHash(token[:n]))
	}
	for rank, hash := range hashes {
		i := hash >> (64 - slotBits)
		for v.slots[i] != 0 {
			i = (i + 1) % uint64(len(v.slots))
		}
		v.slots[i] = hash<<rankBits | uint64(rank+1)
		word, bit := v.filterBit(hash)
		*word |= bit
	}
	return v
})

func (v *vocabulary) filterBit(hash uint64) (word *uint64, bit uint64) {
	return &v.filter[hash/64%uint64(len(v.filter))], 1 << (hash % 64)
}

func (v *vocabulary) rank(b []byte) uint32 {
	hash := tokenHash(b)
	if word, bit := v.filterBit(hash); *word&bit == 0 {
		return noRank
	}
	for i := hash >> (64 - slotBits); v.slots[i] != 0; i = (i + 1) % uint64(len(v.slots)) {
		if rank := v.slots[i] ^ hash<<rankBits; rank <= noRank {
			return uint32(rank - 1)
		}
	}
	return noRank
}

// mixer is 2^64 divided by the golden ratio, the usual multiplicative hash.
const mixer = 0x9e3779b97f4a7c15

func tokenHash(b []byte) uint64 {
	if len(b) >= 8 {
		return xxh3.Hash(b)
	}
	hash := (firstWord(b)<<3 | uint64(len(b))) * mixer
	hash = (hash ^ hash>>32) * mixer
	return hash ^ hash>>32
}

// firstWord returns fewer than eight bytes, padded with zeros.
func firstWord(b []byte) (word uint64) {
	if cap(b) >= 8 {
		return binary.LittleEndian.Uint64(b[:8]) & masks[len(b)][0]
	}
	for i, c := range b {
		word |= uint64(c) << (8 * i)
	}
	return word
}

// merge runs byte-pair encoding over piece and appends its tokens' lengths. It
// is quadratic, so long pieces reach it in windows.
func (v *vocabulary) merge(lengths []uint8, piece []byte) []uint8 {
	// A part is identified by where it starts. Its join holds the rank that it would have
	// if joined to the next part, above that start. So the smallest join is made first.
	type part struct {
		join         uint64
		before, next int
	}
	var buffer [32]part
	parts := append(buffer[:0], make([]part, len(piece))...)
	join := func(rank uint32, start int) uint64 { return uint64(rank)<<32 | uint64(start) }
	for i := range parts {
		parts[i] = part{join: join(noRank, i), before: i - 1, next: i + 1}
		if i > 0 {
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
		absorbed := &parts[p.next]
		p.next = absorbed.next
		p.join = join(noRank, 0)
		absorbed.join = join(noRank, 0)
		if p.next < len(parts) {
			parts[p.next].before = start
			p.join = join(v.rank(piece[start:parts[p.next].next]), start)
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
