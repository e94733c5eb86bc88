package jsonl

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Value is the undecoded bytes of one JSON value, or nil if it is absent. Asked
// for a type that it does not have, it answers with that type's zero.
type Value []byte

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) >= 2 && v[0] == '"' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsTrue reports whether v is the literal true.
func (v Value) IsTrue() bool { return string(v) == "true" }

// IsSet reports whether v is present, and neither null nor the empty string.
func (v Value) IsSet() bool { return len(v) > 0 && string(v) != "null" && string(v) != `""` }

// Bytes returns a string's text, which may share the line's memory.
func (v Value) Bytes() []byte {
	if !v.IsString() {
		return nil
	}
	if text := v[1 : len(v)-1]; bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return v.AppendText(nil)
}

// Text returns a copy of a string's text.
func (v Value) Text() string { return string(v.Bytes()) }

// Is reports whether v is a string whose text is s.
func (v Value) Is(s string) bool {
	if len(v) <= len(s)+2 { // With an escape in it, its text would be shorter than s.
		return v.IsString() && string(v[1:len(v)-1]) == s && !strings.Contains(s, `\`)
	}
	return string(v.Bytes()) == s
}

// Identifier returns an identifier that may be written as a string or a number.
func (v Value) Identifier() string {
	if numberLen(v) > 0 {
		return string(v)
	}
	return v.Text()
}

// Size returns the length of a string's text. Any other value is taken as it would
// be written with no layout and no escapes, so that saving it anew changes nothing.
func (v Value) Size() (size int) {
	if v.IsString() {
		return v.textSize()
	}
	s := NewScanner(v)
	for s.Peek() != 0 {
		if v[s.pos] == '"' {
			size += len(`""`) + s.Value().Size()
		} else {
			size++
			s.pos++
		}
	}
	return size
}

func (v Value) textSize() int {
	rest := v[1 : len(v)-1]
	size := len(rest)
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return size
		}
		r, n := unescape(rest[i:])
		size += utf8.RuneLen(r) - n
		rest = rest[i+n:]
	}
}

// Count returns a whole number from 0 to limit. An absent or null value is 0.
func (v Value) Count(limit int64) (n int64, ok bool) {
	if len(v) == 0 || string(v) == "null" {
		return 0, true
	}
	for _, c := range v {
		if !isDigit(c) || n > limit {
			f, err := strconv.ParseFloat(string(v), 64)
			if err != nil || f < 0 || f > float64(limit) || f != math.Trunc(f) {
				return 0, false
			}
			return int64(f), true
		}
		n = n*10 + int64(c-'0')
	}
	if n > limit {
		return 0, false
	}
	return n, true
}

// Get returns the value at a path of object keys.
func (v Value) Get(path ...string) Value {
	for _, want := range path {
		s := NewScanner(v)
		v = nil
		for key := range s.Members {
			if string(key) == want {
				v = s.Value()
			}
		}
	}
	return v
}

// Pick sets each value to what Get returns for its key, in one pass over an object.
func (v Value) Pick(keys []string, values ...*Value) {
	s := NewScanner(v)
	for key := range s.Members {
		for i, want := range keys {
			if string(key) == want {
				*values[i] = s.Value()
			}
		}
	}
}

// Has reports whether v is an object with any of some keys.
func (v Value) Has(keys ...string) (has bool) {
	s := NewScanner(v)
	for key := range s.Members {
		for _, want := range keys {
			has = has || string(key) == want
		}
	}
	return has
}

// Items yields an array's values.
func (v Value) Items(yield func(Value) bool) {
	s := NewScanner(v)
	wantsMore := true
	for range s.Elements {
		wantsMore = wantsMore && yield(s.Value())
	}
}

// AppendText appends a string's text to dst. Bytes that are not UTF-8 become
// U+FFFD, as they do on their way to the model.
func (v Value) AppendText(dst []byte) []byte {
	if !v.IsString() {
		return dst
	}
	for rest := []byte(v[1 : len(v)-1]); len(rest) > 0; {
		dst = slices.Grow(dst, len(rest))
		dst, rest = appendPlain(dst, rest)
		if len(rest) == 0 {
			break
		}
		r, n := utf8.DecodeRune(rest)
		if r == '\\' {
			r, n = unescape(rest)
		}
		dst = utf8.AppendRune(dst, r)
		rest = rest[n:]
	}
	return dst
}

// appendPlain is the fast path of AppendText. It copies ASCII and escapes of one
// letter into the spare capacity of dst, which must be at least len(text), and
// returns the part of text that it could not handle.
func appendPlain(dst, text []byte) (grown, rest []byte) {
	spare := dst[len(dst):cap(dst)]
	var read, written int
	for read+16 < len(text) {
		// Copy sixteen bytes first, and then see how many of them were plain.
		first := binary.LittleEndian.Uint64(text[read:])
		second := binary.LittleEndian.Uint64(text[read+8:])
		binary.LittleEndian.PutUint64(spare[written:], first)
		binary.LittleEndian.PutUint64(spare[written+8:], second)
		firstSpecial := matchByte(first, '\\') | first&highBits
		secondSpecial := matchByte(second, '\\') | second&highBits
		if firstSpecial|secondSpecial == 0 {
			read += 16
			written += 16
			continue
		}
		// The second word counts only if the first is all plain. A mask saves a branch.
		plain := bits.TrailingZeros64(firstSpecial) / 8
		plain += bits.TrailingZeros64(secondSpecial) / 8 & -(plain / 8)
		read += plain
		written += plain
		unescaped := escapes[text[read+1]]
		if text[read] != '\\' || unescaped == 0 {
			break
		}
		spare[written] = unescaped
		read += 2
		written++
	}
	return dst[:len(dst)+written], text[read:]
}

// AppendStrings appends the text of every string in a value but its keys, one a line.
func (v Value) AppendStrings(dst []byte) []byte {
	s := NewScanner(v)
	for {
		i := bytes.IndexByte(s.data[s.pos:], '"')
		if i < 0 {
			return dst
		}
		s.pos += i
		text := s.Value()
		isKey := s.Peek() == ':'
		if !isKey {
			dst = append(text.AppendText(dst), '\n')
		}
	}
}

// escapes maps the letter after a backslash to the byte that the two stand for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the escape that b starts with and returns its length. A
// backslash that starts none stands for itself.
func unescape(b []byte) (r rune, n int) {
	if len(b) > 1 && escapes[b[1]] != 0 {
		return rune(escapes[b[1]]), 2
	}
	r, ok := codeUnit(b)
	switch {
	case !ok:
		return '\\', 1
	case !utf16.IsSurrogate(r):
		return r, 6
	}
	low, _ := codeUnit(b[6:])
	r = utf16.DecodeRune(r, low)
	if r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

// codeUnit decodes an escape of the form \uXXXX at the start of b.
func codeUnit(b []byte) (rune, bool) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(n), err == nil
}
