package tokens

import (
	"unicode"
	"unicode/utf8"
)

// class is what cl100k's pattern sees in a character.
type class uint8

const (
	symbol class = iota
	letter
	number
	space
	newline
	// wide is the first byte of a character that has to be decoded.
	wide
	end
)

var byteClass = func() (classes [256]class) {
	for c := range classes {
		if classes[c] = wide; c < utf8.RuneSelf {
			classes[c] = runeClass(rune(c))
		}
	}
	return classes
}()

func runeClass(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return newline
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return symbol
}

// classAt returns the class of the character at i and where the next one starts.
func classAt(b []byte, i int) (class, int) {
	if i < len(b) && b[i] < utf8.RuneSelf {
		return byteClass[b[i]], i + 1
	}
	return wideClassAt(b, i)
}

func wideClassAt(b []byte, i int) (class, int) {
	if i >= len(b) {
		return end, i
	}
	r, size := utf8.DecodeRune(b[i:])
	return runeClass(r), i + size
}

// runEnd returns the end of the characters of one class that start at i.
func runEnd(b []byte, i int, want class) int {
	for i < len(b) {
		switch byteClass[b[i]] {
		case want:
			i++
		case wide:
			c, next := wideClassAt(b, i)
			if c != want {
				return i
			}
			i = next
		default:
			return i
		}
	}
	return i
}

// pieceEnd returns the end of the piece that starts at i. It is cl100k's pattern:
//
//	(?i:'s|'t|'re|'ve|'m|'ll|'d) | [^\r\n\p{L}\p{N}]?\p{L}+ | \p{N}{1,3} |
//	 ?[^\s\p{L}\p{N}]+[\r\n]* | \s*[\r\n]+ | \s+(?!\S) | \s+
func pieceEnd(b []byte, i int) int {
	first, j := classAt(b, i)
	if first == letter {
		return runEnd(b, j, letter)
	}
	second, k := classAt(b, j)
	switch {
	case first == number:
		if second != number {
			return j
		}
		if third, l := classAt(b, k); third == number {
			return l
		}
		return k
	case second == letter && first != newline:
		if b[i] == '\'' {
			if n := contraction(b[j:]); n > 0 {
				return j + n
			}
		}
		return runEnd(b, k, letter)
	case first == symbol || second == symbol && b[i] == ' ':
		j = runEnd(b, j, symbol)
		for j < len(b) && byteClass[b[j]] == newline {
			j++
		}
		return j
	}
	return spaceEnd(b, i)
}

// contraction returns the length of the English ending that b starts with, or 0.
func contraction(b []byte) int {
	const lower = 0x20
	var next byte
	if len(b) > 1 {
		next = b[1] | lower
	}
	switch c := b[0] | lower; {
	case c == 's' || c == 't' || c == 'm' || c == 'd':
		return 1
	case (c == 'r' || c == 'v') && next == 'e' || c == 'l' && next == 'l':
		return 2
	}
	return 0
}

// spaceEnd ends white space after its last line break or, without one, leaves
// its last character to the word that follows.
func spaceEnd(b []byte, start int) int {
	afterBreak, last := 0, start
	for i := start; ; {
		c, next := classAt(b, i)
		switch {
		case c == newline:
			afterBreak = next
		case c == space:
		case afterBreak > 0:
			return afterBreak
		case c == end || last == start:
			return i
		default:
			return last
		}
		last, i = i, next
	}
}
