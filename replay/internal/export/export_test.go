package export

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// Resealed returns the bytes of an export or of a record with the checksum that they would need.
func Resealed(data []byte) []byte {
	end := max(0, len(data)-crc32.Size)
	return binary.LittleEndian.AppendUint32(data[:end:end], crc32.Checksum(data[:end], castagnoli))
}

// RecordsOf returns the bytes of an export's records.
func RecordsOf(data []byte) (records [][]byte) {
	_, items, _ := decode(bytes.NewReader(data), int64(len(data)))
	for _, it := range items {
		records = append(records, it.record)
	}
	return records
}

// Of returns an export of some records, whatever they hold.
func Of(records ...[]byte) []byte {
	var items []item
	for _, r := range records {
		items = append(items, item{record: r})
	}
	return encode(true, items)
}
