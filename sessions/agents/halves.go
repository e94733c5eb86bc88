package agents

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// joinHalves lists a compressed file and the plain file beside it as one, where one of
// them continues the other and cannot be understood alone. That happens when a transcript
// is compressed and its agent goes on writing. Other such pairs stay two files.
func (w *walker) joinHalves(resolvedPaths []string) {
	for _, resolved := range resolvedPaths {
		start := w.files[resolved]
		rest, hasPlain := w.files[plainName(resolved)]
		if !hasPlain || plainName(resolved) == resolved || !isContinuation(rest) {
			continue
		}
		open := func() (io.ReadCloser, error) {
			reader, writer := io.Pipe()
			go func() { writer.CloseWithError(writeHalves(writer, start, rest)) }()
			return reader, nil
		}
		w.files[resolved] = File{SourceInfo: sessions.SourceInfo{Path: start.Path, Size: start.Size + rest.Size}, Open: open}
		delete(w.files, plainName(resolved))
	}
}

// isContinuation reports whether a file's first line depends on earlier ones.
func isContinuation(f File) bool {
	var lines jsonl.LineReader
	if lines.Open(f.Open) != nil {
		return false
	}
	defer lines.Close()
	line, err := lines.Next()
	if err != nil || !jsonl.WellFormed(line) {
		return false
	}
	row := detectAgent(line)
	return row != nil && row.needsEarlierLines != nil && row.needsEarlierLines(line)
}

// writeHalves writes the lines of start, and then those of rest from the first that
// start does not have. A fault in start does not keep rest from being written.
func writeHalves(w io.Writer, start, rest File) error {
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
func copyLines(out *bufio.Writer, f File, keep func(line []byte) bool) error {
	var lines jsonl.LineReader
	if err := lines.Open(f.Open); err != nil {
		return err
	}
	defer lines.Close()
	for {
		line, err := lines.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, jsonl.ErrLongLine):
			line = []byte("{") // A torn line stands in, so that it is counted as skipped.
		case err != nil:
			return err
		case int64(lines.Number()) > max(manyLines, lines.StoredBytes()):
			return errBomb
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
