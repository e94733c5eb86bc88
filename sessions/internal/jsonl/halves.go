package jsonl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
)

// Join returns a compressed file and the plain file beside it as one, if that continues it
// and cannot be understood alone. This happens when a transcript is compressed and its
// agent goes on writing. For any other pair it returns nil.
func Join(start, rest *File) *File {
	if !isContinuation(rest) {
		return nil
	}
	joined := &File{Formats: rest.Formats}
	joined.SourceInfo = sessions.SourceInfo{Path: start.Path, Size: start.Size + rest.Size, Stamp: JoinStamps(start.Stamp, rest.Stamp)}
	joined.Open = func() (io.ReadCloser, error) {
		reader, writer := io.Pipe()
		go func() { writer.CloseWithError(writeHalves(writer, start, rest)) }()
		return reader, nil
	}
	return joined
}

// JoinStamps returns the Stamp of a source that is read from two files.
func JoinStamps(a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	return a + " " + b
}

// isContinuation reports whether a file's first line depends on earlier ones.
func isContinuation(f *File) bool {
	var lines LineReader
	if lines.Open(f.Open) != nil {
		return false
	}
	defer lines.Close()
	line, err := lines.Next()
	if err != nil || !WellFormed(line) {
		return false
	}
	format := f.Formats.detect(line, nil)
	return format != nil && format.NeedsEarlierLines != nil && format.NeedsEarlierLines(line)
}

// writeHalves writes the lines of start, and then those of rest from the first that
// start does not have. A fault in start does not keep rest from being written.
func writeHalves(w io.Writer, start, rest *File) error {
	out := bufio.NewWriter(w)
	inStart := map[xxh3.Uint128]bool{}
	startErr := copyLines(out, start, func(line []byte) bool {
		inStart[xxh3.Hash128(line)] = true
		return true
	})
	overlapping := true
	restErr := copyLines(out, rest, func(line []byte) bool {
		overlapping = overlapping && inStart[xxh3.Hash128(line)]
		return !overlapping
	})
	flushErr := out.Flush()
	return cmp.Or(startErr, restErr, flushErr)
}

// copyLines writes those lines of a file that keep accepts.
func copyLines(out *bufio.Writer, f *File, keep func(line []byte) bool) error {
	var lines LineReader
	if err := lines.Open(f.Open); err != nil {
		return err
	}
	defer lines.Close()
	for {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrLongLine):
			line = []byte("{") // A torn line stands in, so that it is counted as skipped.
		case err != nil:
			return err
		case lines.isBomb(int64(lines.Number())):
			return ErrBomb
		}
		line = bytes.TrimSpace(line)
		if !keep(line) {
			continue
		}
		_, _ = out.Write(line) // The writer keeps its error for the next call.
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
}
