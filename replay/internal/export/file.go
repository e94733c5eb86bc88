// Package export writes records into one file that can be given to others, and reads such files.
//
// Write takes the transcripts that package history has chosen. It puts digests in place of
// ids and, unless names are asked for, pseudonyms in place of the user's names. Read trusts
// nothing: it gives all of a file's records, each within the limits that a transcript's
// reader keeps, or else an error.
package export

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// An export is, in this order:
//
//   - agents.ExportMagic
//   - the number of its format, 1 if it has names and else 0, and the number of its records
//   - for each record, 1 if its transcript could not be read to its end and else 0, its
//     account, and its bytes
//   - the CRC-32C of all that, little-endian
//
// A number is a varint. An account and a record's bytes follow their length.
const format = 1

// MaxSize is the largest export, in bytes. It has room for the records of about 100 GB of transcripts.
const MaxSize = 1 << 30

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The errors of Read.
var (
	ErrEmpty    = errors.New("the export is empty")
	ErrForeign  = errors.New("not an export, or one that is compressed or damaged")
	ErrCut      = errors.New("the export is cut short or damaged: make it or copy it again")
	ErrDamaged  = errors.New("the export is damaged: make it or copy it again")
	ErrLater    = errors.New("the export was made by a later release: upgrade to read it")
	ErrTooLarge = fmt.Errorf("the export is over the limit of %d GiB: export fewer dates to each file", MaxSize>>30)
)

// errPartial is the fault of a record whose transcript had one.
var errPartial = errors.New("one of its transcripts could not be read to its end")

// item is one record of an export.
type item struct {
	isPartial bool
	account   string
	record    []byte
}

func encode(hasNames bool, items []item) []byte {
	data := binary.AppendUvarint([]byte(agents.ExportMagic), format)
	data = appendFlag(data, hasNames)
	data = binary.AppendUvarint(data, uint64(len(items)))
	for _, it := range items {
		data = appendFlag(data, it.isPartial)
		data = append(binary.AppendUvarint(data, uint64(len(it.account))), it.account...)
		data = append(binary.AppendUvarint(data, uint64(len(it.record))), it.record...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

func appendFlag(data []byte, flag bool) []byte {
	if flag {
		return append(data, 1)
	}
	return append(data, 0)
}

// Read returns the records of an export, which has the size that its source says. Each has its
// own copy of that source, with the account that the export gives it. An error holds nothing
// of the content.
func Read(r io.Reader, source sessions.SourceInfo) ([]record.Encoded, error) {
	hasNames, items, err := decode(r, source.Size)
	if err != nil {
		return nil, err
	}
	records := make([]record.Encoded, len(items))
	for i, it := range items {
		decoded, err := record.Decode(it.record)
		if errors.Is(err, record.ErrNewer) {
			return nil, ErrLater
		}
		if err != nil || !isPossible(decoded, len(it.record)) || !isName(it.account) {
			return nil, ErrDamaged
		}
		transcript := &decoded.Transcripts[0]
		if agents.Named(transcript.AgentName) == 0 {
			return nil, ErrLater
		}
		source.Account = it.account
		records[i] = record.Encoded{Bytes: it.record, Digest: transcript.Digest, Source: new(source), Export: record.ExportWithoutNames}
		if hasNames {
			records[i].Export = record.ExportWithNames
		}
		if it.isPartial {
			records[i].Err = errPartial
		}
	}
	return records, nil
}

func decode(r io.Reader, size int64) (hasNames bool, items []item, err error) {
	switch {
	case size == 0:
		return false, nil, ErrEmpty
	case size > MaxSize:
		return false, nil, ErrTooLarge
	}
	d := decoder{from: bufio.NewReader(r), left: uint64(size)}
	magic := d.bytes(min(uint64(len(agents.ExportMagic)), d.left))
	if d.err == nil && !bytes.HasPrefix([]byte(agents.ExportMagic), magic) {
		return false, nil, ErrForeign
	}
	version := d.number()
	if version > format {
		return false, nil, ErrLater
	}
	d.require(version > 0)
	hasNames = d.flag()
	for count := d.number(); count > 0 && d.err == nil; count-- {
		it := item{isPartial: d.flag(), account: string(d.bytes(d.number())), record: d.bytes(d.number())}
		d.require(len(it.record) > 0)
		items = append(items, it)
	}
	computed := binary.LittleEndian.AppendUint32(nil, d.checksum)
	d.require(bytes.Equal(d.bytes(crc32.Size), computed) && d.left == 0)
	return hasNames, items, d.err
}

// decoder reads the fields of an export. After its first fault it reads nothing but zeros.
type decoder struct {
	from *bufio.Reader
	// left is how many bytes the file has yet, so that no length can ask for more.
	left     uint64
	checksum uint32
	err      error
}

func (d *decoder) require(holds bool) {
	if !holds && d.err == nil {
		d.err = ErrDamaged
	}
}

func (d *decoder) bytes(n uint64) []byte {
	if d.err == nil && n > d.left {
		d.err = ErrCut
	}
	if d.err != nil {
		return nil
	}
	data := make([]byte, n)
	_, d.err = io.ReadFull(d.from, data)
	if errors.Is(d.err, io.EOF) || errors.Is(d.err, io.ErrUnexpectedEOF) {
		d.err = ErrCut
	}
	d.left -= n
	d.checksum = crc32.Update(d.checksum, castagnoli, data)
	return data
}

func (d *decoder) number() uint64 {
	ahead, _ := d.from.Peek(binary.MaxVarintLen64) // The reading below meets any fault again.
	n, size := binary.Uvarint(ahead)
	d.require(size >= 0)
	if size <= 0 {
		size = len(ahead) + 1
	}
	if d.bytes(uint64(size)); d.err != nil {
		return 0
	}
	return n
}

func (d *decoder) flag() bool {
	n := d.number()
	d.require(n <= 1)
	return n == 1
}
