package sessions

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxLine is the longest line that is read.
	maxLine = 128 << 20
	// lineBuffer is the longest line that is read without measuring it first.
	lineBuffer = 4 << 20
	// readSize keeps what was just read in the processor's cache.
	readSize = 128 << 10
)

var errLongLine = errors.New("line too long")

// stream turns a file into its text, whatever it is compressed with. Its buffers
// and decoder serve one file after another.
type stream struct {
	text   io.Reader
	file   io.Closer
	raw    *bufio.Reader
	zstd   *zstd.Decoder
	offset int64
}

func (s *stream) open(f File) error {
	file, err := f.Open()
	if err != nil {
		return err
	}
	if s.raw == nil {
		s.raw = bufio.NewReaderSize(nil, readSize)
	}
	s.raw.Reset(file)
	s.file, s.offset = file, 0
	plain, err := s.decompress()
	if err != nil {
		s.close()
		return err
	}
	s.text = transform.NewReader(plain, unicode.BOMOverride(transform.Nop))
	return nil
}

func (s *stream) decompress() (io.Reader, error) {
	magic, _ := s.raw.Peek(zstd.HeaderMaxSize) // a fault shows again at the first read
	if bytes.HasPrefix(magic, []byte{0x1f, 0x8b}) {
		return gzip.NewReader(s.raw)
	}
	if isZstd := new(zstd.Header).Decode(magic) == nil; !isZstd {
		return s.raw, nil
	}
	if s.zstd == nil {
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		s.zstd = decoder
	}
	return s.zstd, s.zstd.Reset(s.raw)
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	s.offset += int64(n)
	return n, err
}

func (s *stream) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
		s.file = nil
	}
}

// lineReader splits a file into lines. A line that outgrows the buffer is first
// measured through a second stream, so that one over the limit is never held and
// any other costs its own size.
type lineReader struct {
	source      File
	main, scout stream
	buf         []byte
	start, end  int
	err         error
}

func (r *lineReader) open(f File) error {
	if r.buf == nil {
		r.buf = make([]byte, lineBuffer)
	}
	r.source, r.start, r.end, r.err = f, 0, 0, nil
	return r.main.open(f)
}

func (r *lineReader) close() {
	r.main.close()
	r.scout.close()
}

// next returns the next line, which is valid until the next call. After
// errLongLine reading goes on; any other error follows the file's last line.
func (r *lineReader) next() ([]byte, error) {
	for searched := r.start; ; {
		if i := bytes.IndexByte(r.buf[searched:r.end], '\n'); i >= 0 {
			line := r.buf[r.start : searched+i]
			r.start = searched + i + 1
			return line, nil
		}
		if r.err != nil {
			line := r.buf[r.start:r.end]
			if r.start = r.end; len(line) == 0 {
				return nil, r.err
			}
			return line, nil
		}
		if r.start >= readSize || r.start > 0 && r.end == len(r.buf) {
			r.start, r.end = 0, copy(r.buf, r.buf[r.start:r.end])
		}
		if r.end == len(r.buf) {
			return r.longLine()
		}
		searched = r.end
		var n int
		n, r.err = r.main.Read(r.buf[r.end:min(r.end+readSize, len(r.buf))])
		r.end += n
	}
}

// longLine finishes the line that fills the buffer.
func (r *lineReader) longLine() ([]byte, error) {
	rest, err := r.measure()
	if err != nil {
		r.start, r.err = r.end, err
		return nil, errLongLine
	}
	var line []byte
	if int64(len(r.buf))+rest > maxLine {
		_, r.err = io.CopyN(io.Discard, &r.main, rest)
		err = errLongLine
	} else {
		line = make([]byte, len(r.buf)+int(rest))
		_, r.err = io.ReadFull(&r.main, line[copy(line, r.buf):])
	}
	r.start, r.end = 0, 0
	if r.err == nil {
		_, r.err = io.CopyN(io.Discard, &r.main, 1)
	}
	return line, err
}

// measure returns how many bytes lie between the main stream and a line feed.
// The scout overshoots by less than the buffer, so it never has to go back.
func (r *lineReader) measure() (int64, error) {
	if r.scout.file == nil {
		if err := r.scout.open(r.source); err != nil {
			return 0, err
		}
	}
	if _, err := io.CopyN(io.Discard, &r.scout, r.main.offset-r.scout.offset); err != nil {
		return 0, err
	}
	chunk := make([]byte, readSize)
	for {
		n, err := r.scout.Read(chunk)
		if i := bytes.IndexByte(chunk[:n], '\n'); i >= 0 {
			return r.scout.offset - int64(n-i) - r.main.offset, nil
		}
		if err != nil { // the main stream will meet it too
			return r.scout.offset - r.main.offset, nil //nolint:nilerr
		}
	}
}
