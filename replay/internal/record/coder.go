package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"
	"time"

	"session-replay/sessions"
)

// A record's bytes are its magic, the number of its format, two parts, and the CRC-32C of all
// that. The first part has the usage, and follows its length. The second has the details: the
// results, the contents and their names. A record of usage alone has the same first part, and
// no second. format.go lists the fields. Whatever has a fixed size is little-endian.
const (
	magic = "SRr"
	// version changes with any change to the format. The decoder goes on reading the earlier ones.
	version      = 2
	checksumSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The errors of Decode.
var (
	ErrDamaged = errors.New("the record is damaged")
	ErrNewer   = errors.New("the record was made by a newer release")
)

// Encode returns a record's bytes. Equal records give equal bytes, on any machine. It fails
// only if the record has a value that the format has no code for.
func Encode(r *Record) ([]byte, error) {
	c := coder{version: version}
	if !r.UsageOnly {
		c.details = &coder{version: version}
	}
	c.record(r)
	if c.failed || c.details != nil && c.details.failed {
		return nil, errors.New("the record cannot be encoded")
	}
	if c.details == nil { // The record is no longer in use, so its memory can come free.
		return seal(version, c.data, nil), nil
	}
	return seal(version, c.data, c.details.data), nil
}

// seal returns the bytes of a record that has these parts, with no spare capacity to speak of.
func seal(version byte, usage, details []byte) []byte {
	data := make([]byte, 0, len(magic)+1+binary.MaxVarintLen32+len(usage)+len(details)+checksumSize)
	data = append(append(data, magic...), version)
	data = binary.AppendUvarint(data, uint64(len(usage)))
	data = append(append(data, usage...), details...)
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

// newDecoder checks a record's bytes, and returns a coder that reads its parts.
func newDecoder(data []byte) (*coder, error) {
	end := len(data) - checksumSize
	if end <= len(magic) || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, ErrDamaged
	}
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, ErrDamaged
	}
	c := &coder{decoding: true, version: data[len(magic)], data: data[len(magic)+1 : end]}
	if c.version > version {
		return nil, ErrNewer
	}
	usageSize := c.length(0)
	if c.failed || c.version == 0 {
		return nil, ErrDamaged
	}
	if usageSize < len(c.data) {
		c.details = &coder{decoding: true, version: c.version, data: c.data[usageSize:]}
	}
	c.data = c.data[:usageSize]
	return c, nil
}

// Decode returns the record that some bytes are, which shares no memory with them. Whatever
// they are, it takes memory in proportion to their length.
func Decode(data []byte) (*Record, error) {
	c, err := newDecoder(data)
	if err != nil {
		return nil, err
	}
	r := new(Record)
	c.record(r)
	if !c.isAtEnd() || c.details != nil && !c.details.isAtEnd() {
		return nil, ErrDamaged
	}
	return r, nil
}

func (c *coder) isAtEnd() bool { return !c.failed && len(c.data) == 0 }

// UsageOf returns the bytes of a record's usage alone, without decoding it. They share no
// memory with the others.
func UsageOf(data []byte) ([]byte, error) {
	c, err := newDecoder(data)
	if err != nil {
		return nil, err
	}
	return seal(c.version, c.data, nil), nil
}

// MeasuringOf returns how a record was made, without decoding the rest.
func MeasuringOf(data []byte) (m Measuring, err error) {
	c, err := newDecoder(data)
	if err == nil {
		c.measuring(&m)
	}
	return m, err
}

// coder writes values or reads them. Each of its methods takes a pointer and does either,
// so that the format is stated once and the two directions cannot disagree. While it
// encodes, it changes nothing that it is given.
type coder struct {
	decoding bool
	// version is that of the bytes. A field that a later format added is coded only from there on.
	version byte
	// data is what has been written, or what is left to read.
	data []byte
	// failed is set for good by the first fault. A decoder then reads nothing but zeros.
	failed bool
	// details codes the second part. It is nil for a record of usage alone, and in that coder itself.
	details *coder

	texts dictionary[string]
	attrs dictionary[RequestAttrs]
	// runs and names are those of the record and the transcript that are being coded. Both
	// coders have the names, and only that of the details has the runs.
	runs  int
	names *Names
	// schemas is the last list of them in the thread.
	schemas []Part
}

// require fails unless a condition holds.
func (c *coder) require(holds bool) {
	if !holds {
		c.failed = true
		c.data = nil
	}
}

// varint codes a number in seven bits to a byte. It returns the one that was written or read.
func (c *coder) varint(n uint64) uint64 {
	if !c.decoding {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	if len(c.data) > 0 && c.data[0] < 0x80 { // Most numbers take one byte.
		n = uint64(c.data[0])
		c.data = c.data[1:]
		return n
	}
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.require(false)
		return 0
	}
	c.data = c.data[size:]
	return n
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// number codes an integer as a varint. One below zero is rare, and takes ten bytes.
func number[T integer](c *coder, p *T) {
	if n := c.varint(uint64(*p)); c.decoding {
		*p = T(n)
		c.require(uint64(*p) == n)
	}
}

// numbers codes which of some integers are not zero, as bits from the lowest, and then those.
func numbers[T integer](c *coder, list ...*T) {
	var set uint64
	for i := 0; !c.decoding && i < len(list); i++ {
		if *list[i] != 0 {
			set |= 1 << i
		}
	}
	set = c.varint(set)
	c.require(set>>len(list) == 0)
	for ; set != 0 && !c.failed; set &= set - 1 {
		number(c, list[bits.TrailingZeros64(set)])
	}
}

// flags codes some conditions as the bits of a varint, from the lowest.
func (c *coder) flags(list ...*bool) {
	if c.decoding {
		set := c.varint(0)
		for _, p := range list {
			*p = set&1 != 0
			set >>= 1
		}
		c.require(set == 0)
		return
	}
	var set uint64
	for i, p := range list {
		if *p {
			set |= 1 << i
		}
	}
	c.varint(set)
}

// fixed codes a hash, or the bits of a fraction, in eight bytes.
func (c *coder) fixed(p *uint64) {
	switch {
	case !c.decoding:
		c.data = binary.LittleEndian.AppendUint64(c.data, *p)
	case len(c.data) < 8:
		c.require(false)
	default:
		*p = binary.LittleEndian.Uint64(c.data)
		c.data = c.data[8:]
	}
}

// id codes the two halves of an id, the short one first.
func (c *coder) id(p *sessions.ID) {
	sum := p.Sum()
	c.fixed(&sum.Lo)
	c.fixed(&sum.Hi)
	set(c, p, sessions.FromSum(sum))
}

// instant codes a time by its distance from another, with the sign in the lowest bit.
func (c *coder) instant(p *Instant, from Instant) {
	distance := int64(*p - from)
	n := c.varint(uint64(distance<<1) ^ uint64(distance>>63))
	set(c, p, from+Instant(int64(n>>1)^-int64(n&1)))
}

// time codes a time of whole microseconds like an instant.
func (c *coder) time(p *time.Time, from Instant) Instant {
	at := InstantOf(*p)
	c.instant(&at, from)
	set(c, p, at.Time())
	return at
}

// set stores a value that has been read.
func set[T any](c *coder, p *T, value T) {
	if c.decoding {
		*p = value
	}
}

// target returns what a pointer points to, which a decoder makes first.
func target[T any](c *coder, p **T) *T {
	if c.decoding {
		*p = new(T)
	}
	return *p
}

// room makes a thread's requests or results many at a time. That is quicker than one by one,
// and their memory later comes free in pieces that are large enough for the ledger.
type room[T any] struct {
	// expected is how many more there can be.
	expected int
	spare    []T
}

// target is like the function of that name.
func (r *room[T]) target(c *coder, p **T) *T {
	if c.decoding {
		if len(r.spare) == 0 {
			r.spare = make([]T, min(max(r.expected, 1), 128))
		}
		*p = &r.spare[0]
		r.spare = r.spare[1:]
		r.expected--
	}
	return *p
}

// enum codes a value as its place in a list, so that the order of its constants is of no account.
func enum[T comparable](c *coder, p *T, codes []T) {
	code := 0
	if !c.decoding {
		code = slices.Index(codes, *p)
	}
	number(c, &code)
	c.require(code >= 0 && code < len(codes))
	if !c.failed {
		set(c, p, codes[code])
	}
}

// bitSet codes a set of bits by their places in a list.
func bitSet[T integer](c *coder, p *T, codes []T) {
	var places uint64
	for i := 0; *p != 0 && i < len(codes); i++ {
		if *p&codes[i] != 0 {
			places |= 1 << i
		}
	}
	places = c.varint(places)
	var value T
	for i := 0; places>>i != 0 && i < len(codes); i++ {
		value |= codes[i] * T(places>>i&1)
	}
	set(c, p, value)
	c.require(*p == value && places>>len(codes) == 0)
}

// length codes that of a list or a text. Each element takes a byte at least, so a damaged
// length cannot make a decoder allocate more than its input could fill.
func (c *coder) length(n int) int {
	number(c, &n)
	c.require(!c.decoding || n >= 0 && n <= len(c.data))
	if c.failed {
		return 0
	}
	return n
}

// list codes a list's length, and then its elements. An empty list is read as nil.
func list[T any](c *coder, p *[]T, element func(*T)) {
	n := c.length(len(*p))
	if n > 0 && c.decoding {
		*p = make([]T, n)
	}
	for i := 0; i < n && !c.failed; i++ {
		element(&(*p)[i])
	}
}

// dictionary numbers the values that occur again and again, from 1.
type dictionary[T comparable] struct {
	// An encoder has numbers, and a decoder values.
	numbers map[T]int
	values  []*T
}

// shared codes a value as its number in a dictionary. The first time it is a zero, and the
// value follows. All that a decoder reads with one number share one copy.
func shared[T comparable](c *coder, d *dictionary[T], value *T, whole func(*T)) *T {
	n := 0
	if !c.decoding {
		n = d.numbers[*value]
	}
	number(c, &n)
	switch {
	case c.decoding && n > 0 && n <= len(d.values):
		return d.values[n-1]
	case c.decoding:
		c.require(n == 0)
		value = new(T)
		whole(value)
		d.values = append(d.values, value)
	case n == 0:
		whole(value)
		if d.numbers == nil {
			d.numbers = map[T]int{}
		}
		d.numbers[*value] = len(d.numbers) + 1
	}
	return value
}

// text codes a name through the dictionary. In full it is a length and that many bytes.
func (c *coder) text(p *string) {
	set(c, p, *shared(c, &c.texts, p, func(text *string) {
		if n := c.length(len(*text)); c.decoding {
			*text = string(c.data[:n])
			c.data = c.data[n:]
		} else {
			c.data = append(c.data, *text...)
		}
	}))
}
