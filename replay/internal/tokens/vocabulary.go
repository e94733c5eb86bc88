package tokens

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

// noRank is the rank of bytes that are no token.
const noRank = math.MaxInt32

const (
	vocabularyBits = 18
	// longestToken is the length of cl100k's longest token.
	longestToken = 128
)

// vocabulary maps cl100k's tokens to their ranks. Most look-ups are for a few
// bytes, so those are compared as one word inside an open-addressed table.
type vocabulary struct {
	pairs [1 << 16]int32
	slots [1 << vocabularyBits]slot
	// text holds the tokens back to back; rank r ends at ends[r+1].
	text []byte
	ends []int32
}

type slot struct {
	head uint64
	rank int32
	size int32
}

var cl100k = sync.OnceValue(func() *vocabulary {
	file, err := assets.Assets.ReadFile("cl100k_base.tiktoken")
	if err != nil {
		panic("tokens: the embedded vocabulary is missing")
	}
	v := &vocabulary{text: make([]byte, 0, len(file)/2), ends: make([]int32, 1, 1<<17)}
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	for line := range bytes.Lines(file) { // one token a line, in order of rank
		encoded, _, _ := bytes.Cut(line, []byte(" "))
		start := len(v.text)
		if v.text, err = base64.StdEncoding.AppendDecode(v.text, encoded); err != nil {
			panic("tokens: the embedded vocabulary is damaged")
		}
		v.add(v.text[start:], int32(len(v.ends)-1))
		v.ends = append(v.ends, int32(len(v.text)))
	}
	return v
})

func (v *vocabulary) add(token []byte, rank int32) {
	if len(token) == 2 {
		v.pairs[binary.LittleEndian.Uint16(token)] = rank
		return
	}
	head, i := locate(token)
	for v.slots[i].size != 0 {
		i = (i + 1) % uint64(len(v.slots))
	}
	v.slots[i] = slot{head, rank, int32(len(token))}
}

func (v *vocabulary) rank(b []byte) int32 {
	switch {
	case len(b) == 2:
		return v.pairs[binary.LittleEndian.Uint16(b)]
	case len(b) > longestToken:
		return noRank
	}
	head, i := locate(b)
	for ; v.slots[i].size != 0; i = (i + 1) % uint64(len(v.slots)) {
		if s := &v.slots[i]; s.head == head && int(s.size) == len(b) &&
			(len(b) <= 8 || bytes.Equal(b, v.text[v.ends[s.rank]:v.ends[s.rank+1]])) {
			return s.rank
		}
	}
	return noRank
}

// locate returns the first bytes of b as a word, and its first slot.
func locate(b []byte) (head, index uint64) {
	head = word(b)
	h := head + uint64(len(b))
	if len(b) > 8 {
		h ^= binary.LittleEndian.Uint64(b[len(b)-8:]) * mixer
	}
	return head, (h ^ h>>29) * mixer >> (64 - vocabularyBits)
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
	// Part i starts at starts[i]; joined to the next it has rank ranks[i].
	var startSpace, rankSpace [2 * window]int32
	starts, ranks := startSpace[:0], rankSpace[:0]
	for i := range piece {
		starts, ranks = append(starts, int32(i)), append(ranks, noRank)
		if i > 0 {
			ranks[i-1] = v.pairs[uint16(piece[i-1])|uint16(piece[i])<<8]
		}
	}
	starts = append(starts, int32(len(piece)))
	for {
		best, lowest := -1, int32(noRank)
		for i, rank := range ranks {
			if rank < lowest {
				best, lowest = i, rank
			}
		}
		if best < 0 {
			break
		}
		starts = append(starts[:best+1], starts[best+2:]...)
		ranks = append(ranks[:best+1], ranks[best+2:]...)
		ranks[best] = noRank
		if best+1 < len(ranks) {
			ranks[best] = v.rank(piece[starts[best]:starts[best+2]])
		}
		if best > 0 {
			ranks[best-1] = v.rank(piece[starts[best-1]:starts[best+1]])
		}
	}
	for i := range ranks {
		lengths = append(lengths, uint8(starts[i+1]-starts[i]))
	}
	return lengths
}
