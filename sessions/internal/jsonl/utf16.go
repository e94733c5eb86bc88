package jsonl

import (
	"encoding/binary"
	"math/bits"
)

func isASCII(b *[32]byte) bool {
	order := binary.LittleEndian
	return (order.Uint64(b[0:])|order.Uint64(b[8:])|order.Uint64(b[16:])|order.Uint64(b[24:]))&highBits == 0
}

// UTF16Length returns the length that JavaScript gives a text, which is valid UTF-8.
func UTF16Length(text []byte) int {
	length := len(text)
	for len(text) > 0 {
		for len(text) >= 32 && isASCII((*[32]byte)(text)) {
			text = text[32:]
		}
		var word uint64
		if len(text) >= 8 {
			word = binary.LittleEndian.Uint64(text)
			text = text[8:]
		} else {
			var last [8]byte
			copy(last[:], text)
			word = binary.LittleEndian.Uint64(last[:])
			text = nil
		}
		if high := word & highBits; high != 0 {
			// A byte 10xxxxxx continues a character, and 1111xxxx starts one that counts twice.
			length -= bits.OnesCount64(high &^ (word << 1))
			length += bits.OnesCount64(high & (word << 1) & (word << 2) & (word << 3))
		}
	}
	return length
}
