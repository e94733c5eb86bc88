package jsonl

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// maxDepth is how deeply a line may nest objects and arrays.
const maxDepth = 1000

// Scanner walks JSON once, checking its structure and decoding nothing. Most of
// a transcript's bytes are strings that nobody needs, and it passes over those
// with a byte search; what is inside a string is not checked.
//
// After a fault it stays at the end of its input, so callers need to check only
// once, with Done.
type Scanner struct {
	data   []byte
	pos    int
	depth  int
	failed bool
	// faultAt is where the first fault was found.
	faultAt int
}

// NewScanner returns a scanner at the start of data.
func NewScanner(data []byte) *Scanner { return &Scanner{data: data} }

// WellFormed reports whether data is one JSON value, as far as a Scanner checks.
func WellFormed(data []byte) bool {
	s := NewScanner(data)
	s.Value()
	return s.Done()
}

// Fail marks the input as faulty, and moves to its end.
func (s *Scanner) Fail() {
	if !s.failed {
		s.faultAt = s.pos
	}
	s.failed = true
	s.pos = len(s.data)
}

// Done reports whether all of the input was one well-formed value.
func (s *Scanner) Done() bool {
	s.Peek()
	return !s.failed && s.pos == len(s.data)
}

// Peek moves past white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// Members calls yield with each key of the next value, with the scanner at that
// key's value. A value that yield leaves unread is skipped, and so is the whole
// of anything but an object. It cannot be stopped early.
func (s *Scanner) Members(yield func(key []byte) bool) {
	for more := s.enter('{'); more; more = s.next('}') {
		key := s.key()
		s.Peek()
		start := s.pos
		yield(key)
		if s.pos == start {
			s.Value()
		}
	}
}

// Elements is to an array what Members is to an object.
func (s *Scanner) Elements(yield func() bool) {
	for more := s.enter('['); more; more = s.next(']') {
		s.Peek()
		start := s.pos
		yield()
		if s.pos == start {
			s.Value()
		}
	}
}

// closerOf returns the bracket that closes '{' or '['. In ASCII each stands two after its opener.
func closerOf(open byte) byte { return open + 2 }

// enter steps into a container and reports whether it holds anything.
func (s *Scanner) enter(open byte) bool {
	if s.Peek() != open {
		s.Value()
		return false
	}
	if s.depth == maxDepth {
		s.Fail()
		return false
	}
	s.pos++
	if s.Peek() == closerOf(open) {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next steps past a comma, or out of the container, and reports which.
func (s *Scanner) next(closer byte) bool {
	switch s.Peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.Fail()
	}
	return false
}

// key returns the text of a key, and steps past its colon.
func (s *Scanner) key() (key []byte) {
	if s.Peek() != '"' {
		s.Fail()
		return nil
	}
	start := s.pos
	plain := s.skipString()
	if plain {
		key = s.data[start+1 : s.pos-1]
	} else if !s.failed {
		key = Value(s.data[start:s.pos]).Bytes()
	}
	if s.Peek() != ':' {
		s.Fail()
		return nil
	}
	s.pos++
	return key
}

// Value passes over the next value, without recursion, and returns its bytes.
func (s *Scanner) Value() Value {
	c := s.Peek()
	start := s.pos
	switch c {
	case '"':
		s.skipString()
	case '{', '[':
		s.skipContainer()
	default:
		s.skipScalar()
	}
	if s.failed {
		return nil
	}
	return s.data[start:s.pos]
}

// skipContainer passes over an object or array, keeping a stack of the brackets that are still to close.
func (s *Scanner) skipContainer() {
	var space [32]byte
	closers := space[:0]
	startDepth := s.depth
	for !s.failed {
		entered := false
		switch c := s.Peek(); c {
		case '"':
			s.skipString()
		case '{', '[':
			entered = s.enter(c)
			if entered {
				closers = append(closers, closerOf(c))
			}
		default:
			s.skipScalar()
		}
		for more := entered; !more && s.depth > startDepth && !s.failed; {
			more = s.next(closers[len(closers)-1])
			closers = closers[:s.depth-startDepth]
		}
		if s.depth == startDepth {
			return
		}
		if closers[len(closers)-1] == '}' {
			s.key()
		}
	}
}

// These masks serve to search eight bytes at once, as one 64-bit word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// matchByte returns a word whose lowest set bit lies in the first byte of word
// that equals c. It returns zero if no byte does.
func matchByte(word uint64, c byte) uint64 {
	word ^= lowBits * uint64(c)
	return (word - lowBits) &^ word & highBits
}

// shortString is the length up to which a call of IndexByte does not pay.
const shortString = 48

// skipString passes over a string, and reports whether it is known to have no escapes.
func (s *Scanner) skipString() (plain bool) {
	b := s.data
	i := s.pos + 1
	for end := min(i+shortString, len(b)-7); i < end; i += 8 {
		word := binary.LittleEndian.Uint64(b[i:])
		if found := matchByte(word, '"') | matchByte(word, '\\'); found != 0 {
			i += bits.TrailingZeros64(found) / 8
			if b[i] == '"' {
				s.pos = i + 1
				return true
			}
			break
		}
	}
	for {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			s.pos = len(b)
			s.Fail()
			return false
		}
		i += n + 1
		// The quote ends the string unless an odd number of backslashes precedes it.
		slashes := 0
		for b[i-2-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.pos = i
			return false
		}
	}
}

func (s *Scanner) skipScalar() {
	rest := s.data[s.pos:]
	n := numberLen(rest)
	if n == 0 {
		for _, word := range [...]string{"null", "false", "true"} {
			if len(rest) >= len(word) && string(rest[:len(word)]) == word {
				s.pos += len(word)
				return
			}
		}
		s.Fail()
	}
	s.pos += n
}

// numberLen returns the length of the JSON number that b starts with, or 0.
func numberLen(b []byte) int {
	start := 0
	if byteAt(b, 0) == '-' {
		start++
	}
	end := digitsEnd(b, start)
	if end == start {
		return 0
	}
	if b[start] == '0' { // No digit may follow a leading zero.
		end = start + 1
	}
	if byteAt(b, end) == '.' {
		start = end + 1
		end = digitsEnd(b, start)
		if end == start {
			return 0
		}
	}
	if c := byteAt(b, end); c == 'e' || c == 'E' {
		start = end + 1
		if sign := byteAt(b, start); sign == '+' || sign == '-' {
			start++
		}
		end = digitsEnd(b, start)
		if end == start {
			return 0
		}
	}
	return end
}

// byteAt returns b[i], or 0 beyond the end of b.
func byteAt(b []byte, i int) byte {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// digitsEnd returns where the run of digits that starts at i ends.
func digitsEnd(b []byte, i int) int {
	for i < len(b) && isDigit(b[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
