package jsonl

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"session-replay/sessions"
)

// File is the sessions.Source for something that may hold JSON lines, plain or compressed.
// It may be several transcripts joined together, even of different agents.
type File struct {
	sessions.SourceInfo
	Formats Formats
	Open    Opener
	// IsOnDisk is set if the file lies at its Path, so that those beside it are its companions.
	IsOnDisk bool
}

// Stored opens the file as it is stored. Through it a test can copy a source that it cannot name the type of.
func (f *File) Stored() (io.ReadCloser, error) { return f.Open() }

// buffers is the memory that serves one file after another.
type buffers struct {
	lines   LineReader
	out     Sequencer
	results ResultBuffer
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// withBuffers opens the file for use, which reads its lines. They end early once ctx is done.
// Progress, if set, is told of the first reading: a file with a very long line is opened twice.
func (f *File) withBuffers(ctx context.Context, progress func(int), use func(*buffers) error) error {
	b, _ := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	err := b.lines.Open(func() (io.ReadCloser, error) {
		file, err := f.Open()
		reader := monitoredReader{ctx, file, progress}
		progress = nil
		return reader, err
	})
	if err != nil {
		return err
	}
	defer b.lines.Close()
	return use(b)
}

type monitoredReader struct {
	ctx context.Context
	io.ReadCloser
	progress func(int)
}

func (r monitoredReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.ReadCloser.Read(p)
	if r.progress != nil {
		r.progress(n)
	}
	return n, err
}

// Read implements sessions.Source. Lines are numbered from the start of the file. A
// transcript's digest leaves out the lines that its agent's reader ignores, since those do
// not show which of two transcripts they belong to.
func (f *File) Read(ctx context.Context, options sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	r := fileReader{formats: f.Formats, end: end}
	err := f.withBuffers(ctx, options.Progress, func(b *buffers) error {
		r.lines = &b.lines
		r.config = Config{
			ReadOptions: options,
			Path:        f.Path,
			Out:         &b.out,
			Results:     &b.results,
			LineNumber:  b.lines.Number,
		}
		if f.IsOnDisk {
			r.config.ReadSmallFile = readSmallFile
		}
		b.out.Emit = func(e sessions.Event) {
			r.linesAndEvents++
			emit(e)
		}
		defer func() { b.out.Emit = nil }() // Spare buffers must not keep the caller's memory alive.
		return r.read()
	})
	if r.lines == nil { // The file could not be opened.
		end(sessions.Transcript{})
	}
	return err
}

// Stem returns a transcript's path without its endings.
func Stem(path string) string {
	plain := PlainName(path)
	return strings.TrimSuffix(plain, filepath.Ext(plain))
}

// maxCompanion is far more bytes than the file that describes a subagent has.
const maxCompanion = 1 << 20

// readSmallFile returns nothing if there is no such file, since most transcripts have none.
func readSmallFile(path string) Value {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCompanion {
		return nil
	}
	stored, _ := os.ReadFile(path) // What cannot be read says nothing.
	text, _ := io.ReadAll(decodeText(bytes.NewReader(stored)))
	return text
}
