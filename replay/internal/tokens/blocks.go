package tokens

import (
	"math/bits"
	"unicode/utf8"
)

// blockSize is how many bytes are split at once, one for each bit of a word.
const blockSize = 64

// classMasks has a bit for each byte of a block that is of a class. A character
// of several bytes has all of them.
type classMasks struct {
	letters, digits, symbols, newlines uint64
	// blanks is white space other than newlines, and spaces the plain ones among it.
	blanks, spaces uint64
	apostrophes    uint64
	// inner is the bytes of a character after its first.
	inner uint64
}

// laneOf has a byte for each field of classMasks, which is 1 where that holds. The
// last is 1 for all that is not ASCII.
var laneOf = func() (lanes [256]uint64) {
	for c := range lanes {
		is := byteClass[c]
		for lane, holds := range [...]bool{is == letter, is == number, is == symbol, is == newline, is == space, c == ' ', c == '\'', is == wide} {
			if holds {
				lanes[c] |= 1 << (8 * lane)
			}
		}
	}
	return lanes
}()

func lanes(b *[8]byte) uint64 {
	t := &laneOf
	return t[b[0]] | t[b[1]]<<1 | t[b[2]]<<2 | t[b[3]]<<3 | t[b[4]]<<4 | t[b[5]]<<5 | t[b[6]]<<6 | t[b[7]]<<7
}

// exchange swaps the part of b under a mask with the part of a that lies above it.
func exchange(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differs := (a>>shift ^ b) & mask
	return a ^ differs<<shift, b ^ differs
}

// classify reads eight bytes into each of eight words, and transposes those.
func (m *classMasks) classify(b *[blockSize]byte) {
	const bytes, pairs, halves = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	w0, w1 := exchange(lanes((*[8]byte)(b[0:])), lanes((*[8]byte)(b[8:])), 8, bytes)
	w2, w3 := exchange(lanes((*[8]byte)(b[16:])), lanes((*[8]byte)(b[24:])), 8, bytes)
	w4, w5 := exchange(lanes((*[8]byte)(b[32:])), lanes((*[8]byte)(b[40:])), 8, bytes)
	w6, w7 := exchange(lanes((*[8]byte)(b[48:])), lanes((*[8]byte)(b[56:])), 8, bytes)
	w0, w2 = exchange(w0, w2, 16, pairs)
	w1, w3 = exchange(w1, w3, 16, pairs)
	w4, w6 = exchange(w4, w6, 16, pairs)
	w5, w7 = exchange(w5, w7, 16, pairs)
	m.letters, m.blanks = exchange(w0, w4, 32, halves)
	m.digits, m.spaces = exchange(w1, w5, 32, halves)
	m.symbols, m.apostrophes = exchange(w2, w6, 32, halves)
	m.newlines, m.inner = exchange(w3, w7, 32, halves)
}

// addWide classifies the letters and symbols beyond ASCII. It returns the bytes
// that are then known: all, or those before any other such character.
func (m *classMasks) addWide(b []byte) (known uint64) {
	for left := m.inner; left != 0; {
		i := bits.TrailingZeros64(left)
		r, size := utf8.DecodeRune(b[i:])
		all := uint64(1<<size-1) << i
		switch runeClass(r) {
		case letter:
			m.letters |= all
		case symbol:
			m.symbols |= all
		default:
			return 1<<i - 1
		}
		m.inner, left = m.inner&^(1<<i), left&^all
	}
	return 1<<blockSize - 1
}

// after returns the bit that follows each of some runs, given their first bits.
// Adding makes the carry travel along them.
func after(runs, firsts uint64) uint64 { return (runs + firsts) &^ runs }

// pieceEnds is pieceEnd for a block that starts with a piece: it has a bit for each
// place where one is known to end. It hardly branches, where pieceEnd makes the
// processor guess at every word. The text has to go on for a character beyond it.
func pieceEnds(b []byte) uint64 {
	var m classMasks
	m.classify((*[blockSize]byte)(b))
	known := m.addWide(b)
	solid := (m.letters | m.digits | m.symbols) & known

	// A run of symbols takes a space before it. A word takes a blank, or a symbol
	// that stands alone.
	symbols := m.symbols &^ ((m.symbols | m.spaces) << 1)
	words := m.letters &^ ((m.letters | m.blanks) << 1) &^ after(m.inner, symbols<<1)
	starts := symbols | words
	for quotes := symbols & m.apostrophes & (m.letters >> 1); quotes != 0; quotes &= quotes - 1 {
		i := bits.TrailingZeros64(quotes) + 1
		if n := contraction(b[i:]); n > 0 {
			starts |= m.letters & (1 << (i + n))
		}
	}
	fourth := m.digits & (m.digits << 1) & (m.digits << 2) & (m.digits << 3)
	for group := m.digits &^ (m.digits << 1); group != 0; group = group << 3 & fourth {
		starts |= group
	}

	// White space ends after its last newline, and before its last blank. Symbols
	// take the newlines that follow them.
	indents := m.blanks & (m.newlines << 1)
	if m.blanks<<1&m.newlines != 0 {
		blanks := bits.Reverse64(m.blanks)
		indents &^= bits.Reverse64(after(blanks, blanks&(bits.Reverse64(m.newlines)<<1)) >> 1)
	}
	starts |= indents | m.blanks&(solid<<1|solid>>1) | m.newlines&((m.letters|m.digits)<<1) | after(m.newlines, m.newlines&(m.symbols<<1))

	// How the white space at the end is split depends on what follows the block.
	return starts & (1<<bits.Len64(solid) - 1) &^ 1
}

// plainPieceEnds is pieceEnds for any text, a piece at a time.
func plainPieceEnds(b []byte) (ends uint64) {
	for i := 0; i < len(b); ends |= 1 << i {
		if i = pieceEnd(b, i); i >= blockSize {
			break
		}
	}
	return ends
}
