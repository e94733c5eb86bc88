package sessions

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// maxDepth is how deeply a line may nest objects and arrays.
const maxDepth = 1000

// scanner walks JSON once, checking its structure and decoding nothing. Most of
// a transcript's bytes are strings that nobody needs, and it passes over those
// with a byte search; what is inside a string is not checked.
//
// Once it meets a fault it is broken and at the end of its input, so callers
// check once, with done.
type scanner struct {
	b      []byte
	i      int
	depth  int
	broken bool
}

func (s *scanner) fail() {
	s.broken = true
	s.i = len(s.b)
}

// done reports whether all of the input was one well-formed value.
func (s *scanner) done() bool {
	s.peek()
	return !s.broken && s.i == len(s.b)
}

// peek moves past white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.i < len(s.b); s.i++ {
		if c := s.b[s.i]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// members calls yield with each key of the next value, with the scanner at that
// key's value. A value that yield leaves unread is skipped, and so is the whole
// of anything but an object. It cannot be stopped early.
func (s *scanner) members(yield func(key []byte) bool) {
	for more := s.enter('{'); more; more = s.next('}') {
		key := s.key()
		s.peek()
		at := s.i
		yield(key)
		if s.i == at {
			s.value()
		}
	}
}

// elements is to an array what members is to an object.
func (s *scanner) elements(yield func() bool) {
	for more := s.enter('['); more; more = s.next(']') {
		s.peek()
		at := s.i
		yield()
		if s.i == at {
			s.value()
		}
	}
}

// enter steps into a container and reports whether it holds anything.
func (s *scanner) enter(open byte) bool {
	if s.peek() != open {
		s.value()
		return false
	}
	if s.depth == maxDepth {
		s.fail()
		return false
	}
	s.i++
	if s.peek() == open+2 { // '}' and ']' each stand two after their opener
		s.i++
		return false
	}
	s.depth++
	return true
}

// next steps past a comma, or out of the container, and reports which.
func (s *scanner) next(closer byte) bool {
	switch s.peek() {
	case ',':
		s.i++
		return true
	case closer:
		s.i++
		s.depth--
	default:
		s.fail()
	}
	return false
}

// key returns the text of a key, and steps past its colon.
func (s *scanner) key() (key []byte) {
	if s.peek() != '"' {
		s.fail()
		return nil
	}
	if start := s.i; s.skipString() {
		key = s.b[start+1 : s.i-1]
	} else if !s.broken {
		key = value(s.b[start:s.i]).bytes()
	}
	if s.peek() != ':' {
		s.fail()
		return nil
	}
	s.i++
	return key
}

// value passes over the next value, without recursion, and returns its bytes.
func (s *scanner) value() value {
	c := s.peek()
	start := s.i
	switch c {
	case '"':
		s.skipString()
	case '{', '[':
		s.skipContainer()
	default:
		s.skipScalar()
	}
	if s.broken {
		return nil
	}
	return s.b[start:s.i]
}

func (s *scanner) skipContainer() {
	var space [32]byte
	closers := space[:0]
	floor := s.depth
	for !s.broken {
		entered := false
		switch c := s.peek(); c {
		case '"':
			s.skipString()
		case '{', '[':
			if entered = s.enter(c); entered {
				closers = append(closers, c+2)
			}
		default:
			s.skipScalar()
		}
		for more := entered; !more && s.depth > floor && !s.broken; {
			more = s.next(closers[len(closers)-1])
			closers = closers[:s.depth-floor]
		}
		if s.depth == floor {
			return
		}
		if closers[len(closers)-1] == '}' {
			s.key()
		}
	}
}

// Eight bytes are searched at once as a word.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// find has the high bit of the first byte of a word that is c, and none before it.
func find(word uint64, c byte) uint64 {
	word ^= ones * uint64(c)
	return (word - ones) &^ word & highs
}

// shortString is the length up to which a call of IndexByte does not pay.
const shortString = 48

// skipString reports whether the string is known to have no escapes.
func (s *scanner) skipString() (plain bool) {
	b, i := s.b, s.i+1
	for end := min(i+shortString, len(b)-7); i < end; i += 8 {
		word := binary.LittleEndian.Uint64(b[i:])
		if found := find(word, '"') | find(word, '\\'); found != 0 {
			if i += bits.TrailingZeros64(found) / 8; b[i] == '"' {
				s.i = i + 1
				return true
			}
			break
		}
	}
	for {
		n := bytes.IndexByte(b[i:], '"')
		if n < 0 {
			s.fail()
			return false
		}
		i += n + 1
		slashes := 0
		for b[i-2-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			s.i = i
			return false
		}
	}
}

func (s *scanner) skipScalar() {
	rest := s.b[s.i:]
	n := numberLen(rest)
	if n == 0 {
		for _, word := range [...]string{"null", "false", "true"} {
			if len(rest) >= len(word) && string(rest[:len(word)]) == word {
				s.i += len(word)
				return
			}
		}
		s.fail()
	}
	s.i += n
}

// numberLen returns the length of the JSON number that b starts with, or 0.
func numberLen(b []byte) int {
	i := 0
	skip := func(one, other byte) bool {
		ok := i < len(b) && (b[i] == one || b[i] == other)
		if ok {
			i++
		}
		return ok
	}
	digits := func() bool {
		start := i
		for i < len(b) && b[i]-'0' <= 9 {
			i++
		}
		return i > start
	}
	skip('-', '-')
	if !skip('0', '0') && !digits() || skip('.', '.') && !digits() {
		return 0
	}
	if skip('e', 'E') {
		skip('+', '-')
		if !digits() {
			return 0
		}
	}
	return i
}
