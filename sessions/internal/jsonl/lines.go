package jsonl

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"
)

const (
	// MaxLine is the longest line that is read.
	MaxLine = 128 << 20
	// BufferSize is the longest line that is read without measuring it first.
	BufferSize = 4 << 20
	// readSize is small enough that what was just read stays in the processor's cache.
	readSize = 128 << 10
)

// The errors of a LineReader, other than io.EOF and those of the file system.
var (
	ErrLongLine = errors.New("line too long")
	ErrDamaged  = errors.New("the archive is cut short or damaged")
	ErrWindow   = errors.New("the archive is damaged, or needs a window over 512 MiB, as zstd --long=30 does: unpack it first")
)

// Opener opens a file at its start. It may be called more than once.
type Opener func() (io.ReadCloser, error)

// LineReader splits a file, plain or compressed, into lines. The zero value is
// ready to use, and serves one file after another with the same buffers.
//
// A line that outgrows the buffer is first measured through a second stream, so
// that one over the limit is never held in memory and any other costs its own size.
type LineReader struct {
	open            Opener
	main, lookahead stream
	// buf[start:end] has been read from the main stream and not yet returned.
	buf        []byte
	start, end int
	// err is what ended the main stream.
	err    error
	number int
}

// Open starts to read a file. If it succeeds, the caller must call Close.
func (r *LineReader) Open(open Opener) error {
	if r.buf == nil {
		r.buf = make([]byte, 4*readSize)
	}
	r.open = open
	r.start, r.end = 0, 0
	r.err = nil
	r.number = 0
	if err := r.main.open(open); err != nil {
		return safeError(err)
	}
	return nil
}

// Close closes the file.
func (r *LineReader) Close() {
	r.main.close()
	r.lookahead.close()
	r.open = nil
}

// Number returns the number of the last line, from 1.
func (r *LineReader) Number() int { return r.number }

// isBomb reports whether the file has made more work, in lines and events, than the bytes
// that were read before decompression justify.
func (r *LineReader) isBomb(work int64) bool { return work > max(ManyLines, r.main.stored.bytes) }

// Next returns the next line, which is valid until the next call. It may pass over
// empty ones. After ErrLongLine reading goes on; any other error follows the last line.
func (r *LineReader) Next() ([]byte, error) {
	line, err := r.next()
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, ErrLongLine) {
		return line, err
	}
	return nil, safeError(err)
}

// safeError returns what went wrong, without the path and without a decoder's own
// message, which may quote its input.
func safeError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if packed, ok := errors.AsType[PackedError](err); ok {
		return packed
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return ErrWindow
	}
	return ErrDamaged
}

func (r *LineReader) next() ([]byte, error) {
	r.skipEmptyLines()
	r.number++
	searched := r.start
	for {
		if i := bytes.IndexByte(r.buf[searched:r.end], '\n'); i >= 0 {
			line := r.buf[r.start : searched+i]
			r.start = searched + i + 1
			return line, nil
		}
		if r.err != nil {
			line := r.buf[r.start:r.end]
			r.start = r.end
			if len(line) == 0 {
				return nil, r.err
			}
			return line, nil
		}
		if r.start >= readSize || r.start > 0 && r.end == len(r.buf) {
			r.end = copy(r.buf, r.buf[r.start:r.end])
			r.start = 0
		}
		if r.end == BufferSize {
			return r.readLongLine()
		}
		if r.end == len(r.buf) { // Few files have such a line, so the buffer starts small.
			r.buf = append(make([]byte, 0, BufferSize), r.buf...)[:BufferSize]
		}
		searched = r.end
		var n int
		n, r.err = r.main.Read(r.buf[r.end:min(r.end+readSize, len(r.buf))])
		r.end += n
	}
}

// skipEmptyLines passes over the line ends at the start of the buffer.
func (r *LineReader) skipEmptyLines() {
	unread := r.buf[r.start:r.end]
	length := len(unread) - len(bytes.TrimLeft(unread, "\r\n"))
	r.number += bytes.Count(unread[:length], []byte("\n"))
	r.start += length
}

// readLongLine finishes the line that fills the buffer.
func (r *LineReader) readLongLine() ([]byte, error) {
	rest, err := r.measureRest()
	if err != nil {
		r.start = r.end
		r.err = err
		return nil, ErrLongLine
	}
	if int64(len(r.buf))+rest > MaxLine {
		r.skipLine()
		return nil, ErrLongLine
	}
	line := make([]byte, len(r.buf)+int(rest))
	copied := copy(line, r.buf)
	r.start, r.end = 0, 0
	_, r.err = io.ReadFull(&r.main, line[copied:])
	if r.err == nil {
		_, r.err = io.CopyN(io.Discard, &r.main, 1) // This drops the line feed.
	}
	return line, nil
}

// skipLine reads past the next line feed.
func (r *LineReader) skipLine() {
	for r.err == nil {
		r.end, r.err = r.main.Read(r.buf[:readSize])
		if i := bytes.IndexByte(r.buf[:r.end], '\n'); i >= 0 {
			r.start = i + 1
			return
		}
	}
	r.start = r.end
}

// measureRest returns how many bytes lie between the main stream and a line feed,
// or more than MaxLine. The lookahead stream overshoots by less than the buffer,
// so it never has to go back.
func (r *LineReader) measureRest() (int64, error) {
	ahead := &r.lookahead
	if ahead.file == nil {
		if err := ahead.open(r.open); err != nil {
			return 0, err
		}
	}
	if _, err := io.CopyN(io.Discard, ahead, r.main.offset-ahead.offset); err != nil {
		return 0, err
	}
	chunk := make([]byte, readSize)
	for {
		n, err := ahead.Read(chunk)
		distance := ahead.offset - r.main.offset
		if i := bytes.IndexByte(chunk[:n], '\n'); i >= 0 {
			return distance - int64(n-i), nil
		}
		if err != nil || distance > MaxLine {
			return distance, nil //nolint:nilerr // The main stream will meet the same error.
		}
	}
}
