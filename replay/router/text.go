package router

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// This file has the small tests and scans of bytes that the rules share. They stand where a
// regular expression would be too slow, since most of them see every line.

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(b) >= len(prefix) && b[0] == prefix[0] && string(b[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

func hasSuffix(b []byte, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if n := len(b) - len(suffix); n >= 0 && b[len(b)-1] == suffix[len(suffix)-1] && string(b[n:]) == suffix {
			return true
		}
	}
	return false
}

// contains reports whether any of the parts occurs in b.
func contains(b []byte, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return bytes.Contains(b, []byte(part)) })
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func commonPrefix(a, b []byte) int {
	n := 0
	limit := min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if differs := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differs != 0 {
			return n + bits.TrailingZeros64(differs)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b []byte) int {
	const stride = 64
	n := 0
	limit := min(len(a), len(b))
	for n+stride <= limit && bytes.Equal(a[len(a)-n-stride:len(a)-n], b[len(b)-n-stride:len(b)-n]) {
		n += stride
	}
	for n < limit && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// wordEnd returns the length of the ASCII letters and digits that start text.
func wordEnd(text []byte) int {
	n := 0
	for n < len(text) && (isLetter(text[n]) || isDigit(text[n])) {
		n++
	}
	return n
}

// digitsEnd returns the length of the digits that start text.
func digitsEnd(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// decimalEnd returns the length of the number that starts text, with its fraction.
func decimalEnd(text []byte) int {
	n := digitsEnd(text)
	if n > 0 && n+1 < len(text) && text[n] == '.' && isDigit(text[n+1]) {
		n += 1 + digitsEnd(text[n+1:])
	}
	return n
}

// numberEnd returns the length of the digits that start text and end at a
// separator, or 0.
func numberEnd(text []byte, separator byte) int {
	n := digitsEnd(text)
	if n == len(text) || text[n] != separator {
		return 0
	}
	return n
}

// leadingNumber returns the value of the digits that start text.
func leadingNumber(text []byte) (n int) {
	for _, c := range text[:digitsEnd(text)] {
		n = 10*n + int(c-'0')
	}
	return n
}

// firstSlash returns the place of the first slash or backslash, or -1.
func firstSlash(text []byte) int {
	slash := bytes.IndexByte(text, '/')
	if slash >= 0 {
		text = text[:slash]
	}
	if backslash := bytes.IndexByte(text, '\\'); backslash >= 0 {
		return backslash
	}
	return slash
}

// folderEnd returns the length of a path up to its last slash or backslash, or 0.
func folderEnd(path []byte) int {
	n := len(path)
	for n > 0 && path[n-1] != '/' && path[n-1] != '\\' {
		n--
	}
	return n
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
