package sessions

import (
	"bytes"
	"errors"
	"io"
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

// lineReader splits a file into lines. A line that outgrows the buffer is first
// measured through a second stream, so that one over the limit is never held and
// any other costs its own size.
type lineReader struct {
	source      File
	main, scout stream
	buf         []byte
	start, end  int
	err         error
	// number is that of the last line, from 1.
	number int
}

func (r *lineReader) open(f File) error {
	if r.buf == nil {
		r.buf = make([]byte, lineBuffer)
	}
	r.source, r.start, r.end, r.err, r.number = f, 0, 0, nil, 0
	return r.main.open(f)
}

func (r *lineReader) close() {
	r.main.close()
	r.scout.close()
}

// next returns the next line, which is valid until the next call. It may pass over
// empty ones. After errLongLine reading goes on; any other error follows the last line.
func (r *lineReader) next() ([]byte, error) {
	rest := r.buf[r.start:r.end]
	empty := rest[:len(rest)-len(bytes.TrimLeft(rest, "\r\n"))]
	r.start, r.number = r.start+len(empty), r.number+bytes.Count(empty, []byte("\n"))+1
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
	if int64(len(r.buf))+rest > maxLine {
		r.skipLine()
		return nil, errLongLine
	}
	line := make([]byte, len(r.buf)+int(rest))
	r.start, r.end = 0, 0
	if _, r.err = io.ReadFull(&r.main, line[copy(line, r.buf):]); r.err == nil {
		_, r.err = io.CopyN(io.Discard, &r.main, 1)
	}
	return line, nil
}

// skipLine reads past the next line feed.
func (r *lineReader) skipLine() {
	for r.start = 0; r.start == 0 && r.err == nil; r.start = bytes.IndexByte(r.buf[:r.end], '\n') + 1 {
		r.end, r.err = r.main.Read(r.buf[:readSize])
	}
	if r.start == 0 {
		r.start = r.end
	}
}

// measure returns how many bytes lie between the main stream and a line feed, or
// more than maxLine. The scout overshoots by less than the buffer, so it never
// has to go back.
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
		if err != nil || r.scout.offset-r.main.offset > maxLine { // the main stream will meet an error too
			return r.scout.offset - r.main.offset, nil //nolint:nilerr
		}
	}
}
