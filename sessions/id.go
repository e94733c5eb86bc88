package sessions

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"github.com/zeebo/xxh3"
)

// ID is a 128-bit hash that stands for an identifier or a text. Its zero value
// means none.
type ID struct{ hi, lo uint64 }

// Hash returns the ID of some bytes.
func Hash(b []byte) ID { return FromSum(xxh3.Hash128(b)) }

// FromSum returns the ID of the bytes that were written to a hasher, given its sum.
func FromSum(sum xxh3.Uint128) ID { return ID{hi: sum.Hi, lo: sum.Lo} }

// HashNumbers returns the ID of a list of numbers.
func HashNumbers(numbers ...int64) ID {
	b := make([]byte, 0, 128)
	for _, n := range numbers {
		b = binary.AppendVarint(b, n)
	}
	return Hash(b)
}

// Within returns the ID of id inside a scope.
func (id ID) Within(scope ID) ID {
	var b [32]byte
	for i, word := range [...]uint64{id.hi, id.lo, scope.hi, scope.lo} {
		binary.LittleEndian.PutUint64(b[8*i:], word)
	}
	return Hash(b[:])
}

// Short returns 64 bits of the ID.
func (id ID) Short() uint64 { return id.lo }

// Hex returns the ID as 32 hexadecimal digits.
func (id ID) Hex() string {
	b := id.Sum().Bytes()
	return hex.EncodeToString(b[:])
}

// IDOf returns the ID of a name.
func IDOf(name string) ID { return Hash([]byte(name)) }

// StandInName names a session that has no name, after a part of its content.
func StandInName(content []byte) string {
	return fmt.Sprintf("unnamed-%x", Hash(content).Short())
}

// Sum is the reverse of FromSum.
func (id ID) Sum() xxh3.Uint128 { return xxh3.Uint128{Hi: id.hi, Lo: id.lo} }
