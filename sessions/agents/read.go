// Package sessions finds the transcripts that coding agents keep, and streams
// each agent's format as one model of events. Agents lists the agents.
//
// A reader sees one file. It reports what that file says, in the order in which
// the model was sent it, and leaves to its caller whatever takes several files
// to decide: which copy of a request owns it, and what a fork inherits.
//
// A line over 128 MiB, nested over 1,000 deep, or not JSON is skipped and counted.
// A whole record beside a torn one is read. No error holds text from a transcript.
//
// The event types are aliases. To see the fields of one, such as Request, run
//
//	go doc session-replay/sessions/internal/event Request
package agents

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// Reader reads transcripts one after another, reusing its buffers. The zero
// value is ready to use. It is not safe for concurrent use.
type Reader struct {
	Detail sessions.Detail
	// Names asks for the names of files, branches, skills and the like, and for where turns start.
	Names bool
	// Limits asks for each LimitReading and Refusal.
	Limits bool

	lines   jsonl.LineReader
	out     format.Sequencer
	results format.ResultBuffer
}

// Read passes the events of f to emit. It tells the agents apart by content. An
// error means that the file could not be read to its end; what came before the
// fault has been emitted and is described by the Transcript.
//
// If f is several transcripts joined together, the events of all are emitted. The
// digest and the skipped lines are then the whole file's, and the rest is the first's.
func (r *Reader) Read(f File, emit func(sessions.Event)) (sessions.Transcript, error) {
	var whole sessions.Transcript
	digest, err := r.read(f, emit, func(part sessions.Transcript) {
		if whole.AgentName == "" {
			whole = part
			return
		}
		whole.SkippedLines += part.SkippedLines
		whole.FirstSkipped = cmp.Or(whole.FirstSkipped, part.FirstSkipped)
		whole.SkipCauses = whole.SkipCauses.Plus(part.SkipCauses)
	})
	whole.Digest = digest
	return whole, err
}

// ReadParts is like Read, but keeps apart the transcripts that were joined into f, as by
// cat. It calls end after the events of each, and at least once. An error belongs to the last.
//
// Lines are numbered from the start of f. A part's digest leaves out the lines that its
// agent's reader ignores, since those do not show which of two parts they belong to.
func (r *Reader) ReadParts(f File, emit func(sessions.Event), end func(sessions.Transcript)) error {
	_, err := r.read(f, emit, end)
	return err
}

// read returns the digest of the whole file.
func (r *Reader) read(f File, emit func(sessions.Event), end func(sessions.Transcript)) (uint64, error) {
	if err := r.lines.Open(f.Open); err != nil {
		end(sessions.Transcript{})
		return 0, err
	}
	defer r.lines.Close()

	file := fileReader{
		lines:  &r.lines,
		config: format.Config{Path: f.Path, Detail: r.Detail, Names: r.Names, Out: &r.out, Results: &r.results, Times: new(format.TimeDecoder)},
		end:    end,
	}
	file.config.LineNumber = r.lines.Number
	file.config.ReadCompanion = f.readCompanion
	file.config.Limits = r.Limits
	r.out.Emit = func(e sessions.Event) {
		file.linesAndEvents++
		emit(e)
	}
	err := file.read()
	return file.digest, err
}

// NewFile returns the source for a file of JSON lines, plain or compressed, that open gives.
// Open may be called more than once.
func NewFile(path string, size int64, open func() (io.ReadCloser, error)) sessions.Source {
	return &File{SourceInfo: sessions.SourceInfo{Path: path, Size: size}, Open: open}
}

// InMemory returns the source for a file of JSON lines that has some text.
func InMemory(path string, text []byte) sessions.Source {
	return NewFile(path, int64(len(text)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil })
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// Read implements sessions.Source.
func (f *File) Read(ctx context.Context, o sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	r := readers.Get().(*Reader)
	defer readers.Put(r)
	defer func() { r.out.Emit = nil }()
	r.Detail, r.Names, r.Limits = o.Detail, o.Names, o.Limits
	return r.ReadParts(monitored(ctx, *f, o.Progress), emit, end)
}

// Skim implements sessions.Skimmer.
func (f *File) Skim(ctx context.Context, isWanted func(time.Time) bool) (sessions.Outline, bool) {
	r := readers.Get().(*Reader)
	defer readers.Put(r)
	return r.Skim(monitored(ctx, *f, nil), isWanted)
}

// Stored opens the file as it is stored.
func (f *File) Stored() (io.ReadCloser, error) { return f.Open() }

// monitored returns a file that ends early once ctx is done, and that reports the
// progress of its first reading. A file with a very long line is opened twice.
func monitored(ctx context.Context, f File, progress func(int)) File {
	open := f.Open
	f.Open = func() (io.ReadCloser, error) {
		file, err := open()
		reader := monitoredReader{ctx, file, progress}
		progress = nil
		return reader, err
	}
	return f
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
