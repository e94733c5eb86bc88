package record

import (
	"context"
	"encoding/binary"
	"hash/crc32"

	"session-replay/sessions"
)

// Fresh returns a source's record as it is before it is first encoded.
func Fresh(ctx context.Context, in Input, source sessions.Source) (*Record, error) {
	shared, err := newSharedState(ctx, &in)
	if err != nil {
		return nil, err
	}
	return newBuilder(&measurer{sharedState: shared}).read(ctx, source, in.Measuring(), nil)
}

// Resealed returns a record's bytes with the checksum that they would need.
func Resealed(data []byte) []byte {
	end := max(0, len(data)-checksumSize)
	return binary.LittleEndian.AppendUint32(data[:end:end], crc32.Checksum(data[:end], castagnoli))
}
