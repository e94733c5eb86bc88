package sessions

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// value is the undecoded bytes of one JSON value, or nil if it is absent. Asked
// for a type that it does not have, it answers with that type's zero.
type value []byte

func (v value) isString() bool { return len(v) >= 2 && v[0] == '"' }
func (v value) isArray() bool  { return len(v) > 0 && v[0] == '[' }
func (v value) isObject() bool { return len(v) > 0 && v[0] == '{' }
func (v value) isTrue() bool   { return string(v) == "true" }
func (v value) isSet() bool    { return len(v) > 0 && string(v) != "null" && string(v) != `""` }

// bytes returns a string's text, which may share the line's memory.
func (v value) bytes() []byte {
	if !v.isString() {
		return nil
	}
	if text := v[1 : len(v)-1]; bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return v.appendText(nil)
}

func (v value) text() string { return string(v.bytes()) }

func (v value) is(s string) bool {
	if len(v) <= len(s)+2 { // it has no room for an escape
		return v.isString() && string(v[1:len(v)-1]) == s && !strings.Contains(s, `\`)
	}
	return string(v.bytes()) == s
}

// name returns an identifier that may be written as a string or a number.
func (v value) name() string {
	if numberLen(v) > 0 {
		return string(v)
	}
	return v.text()
}

func (v value) id() ID {
	if text := v.bytes(); len(text) > 0 {
		return hashID(text)
	}
	return ID{}
}

// size returns the length of a string's text. Any other value is taken as it would
// be written with no layout and no escapes, so that saving it anew changes nothing.
func (v value) size() (size int) {
	if v.isString() {
		return v.textSize()
	}
	for s := (scanner{b: v}); s.peek() != 0; {
		if v[s.i] == '"' {
			size += len(`""`) + s.value().size()
		} else {
			size, s.i = size+1, s.i+1
		}
	}
	return size
}

func (v value) textSize() int {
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

// count returns a whole number from 0 to limit. An absent or null value is 0.
func (v value) count(limit int64) (n int64, ok bool) {
	if len(v) == 0 || string(v) == "null" {
		return 0, true
	}
	for _, c := range v {
		if c-'0' > 9 || n > limit {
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

// time returns an RFC 3339 timestamp, or else fallback.
func (v value) time(fallback time.Time) time.Time {
	var t time.Time
	if !v.isString() || t.UnmarshalText(v.bytes()) != nil {
		return fallback
	}
	return t.UTC()
}

// get returns the value at a path of object keys.
func (v value) get(path ...string) value {
	for _, want := range path {
		s := scanner{b: v}
		v = nil
		for key := range s.members {
			if string(key) == want {
				v = s.value()
			}
		}
	}
	return v
}

// items yields an array's values. It cannot be stopped early.
func (v value) items(yield func(value) bool) {
	s := scanner{b: v}
	for range s.elements {
		yield(s.value())
	}
}

// appendText appends a string's text to dst. Bytes that are not UTF-8 become
// U+FFFD, as they do on their way to the model.
func (v value) appendText(dst []byte) []byte {
	if !v.isString() {
		return dst
	}
	for rest := []byte(v[1 : len(v)-1]); len(rest) > 0; {
		if dst, rest = appendPlain(slices.Grow(dst, len(rest)), rest); len(rest) == 0 {
			break
		}
		r, n := utf8.DecodeRune(rest)
		if r == '\\' {
			r, n = unescape(rest)
		}
		dst, rest = utf8.AppendRune(dst, r), rest[n:]
	}
	return dst
}

// appendPlain copies ASCII and escapes of one letter, a word at a time, into room
// that dst already has. It returns what is left of text.
func appendPlain(dst, text []byte) (grown, rest []byte) {
	room, from, to := dst[len(dst):cap(dst)], 0, 0
	for from+16 < len(text) {
		first, second := binary.LittleEndian.Uint64(text[from:]), binary.LittleEndian.Uint64(text[from+8:])
		binary.LittleEndian.PutUint64(room[to:], first)
		binary.LittleEndian.PutUint64(room[to+8:], second)
		first, second = find(first, '\\')|first&highs, find(second, '\\')|second&highs
		if first|second == 0 {
			from, to = from+16, to+16
			continue
		}
		n := bits.TrailingZeros64(first) / 8
		n += bits.TrailingZeros64(second) / 8 & -(n / 8)
		from, to = from+n, to+n
		if room[to] = escapes[text[from+1]]; text[from] != '\\' || room[to] == 0 {
			break
		}
		from, to = from+2, to+1
	}
	return dst[:len(dst)+to], text[from:]
}

// appendStrings appends the text of every string in a value but its keys, one a line.
func (v value) appendStrings(dst []byte) []byte {
	for s := (scanner{b: v}); ; {
		i := bytes.IndexByte(s.b[s.i:], '"')
		if i < 0 {
			return dst
		}
		s.i += i
		if text := s.value(); s.peek() != ':' {
			dst = append(text.appendText(dst), '\n')
		}
	}
}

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
	if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

func codeUnit(b []byte) (rune, bool) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(n), err == nil
}
