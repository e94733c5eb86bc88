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
	"cmp"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// Transcript is what is known of a file once it has been read.
type Transcript struct {
	// Agent is zero if no line was recognised.
	Agent ID
	// IsSideFile is set if the file is no transcript, but something else that an agent keeps
	// among them, such as the journal of a workflow. Nothing is missing for want of it.
	IsSideFile bool
	// Digest is a hash of the file's lines, however they were compressed or ended.
	Digest uint64
	// Project is the first working folder that the file names.
	Project string
	// Repository is a hash of that folder's git remote, the same however its address
	// is spelled. It is zero unless the file names one, as Codex's do.
	Repository sessions.ID
	// IsScripted is set if a program started the session, as with `claude -p` or `codex exec`.
	IsScripted bool
	// SkippedLines counts the lines that could not be used, or not all of which could,
	// and FirstSkipped is the number of the first, from 1.
	SkippedLines, FirstSkipped int
	// SkipCauses says why they were skipped.
	SkipCauses SkipCauses
	// Lineage is set for Codex.
	Lineage sessions.Lineage
}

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
func (r *Reader) Read(f File, emit func(sessions.Event)) (Transcript, error) {
	var whole Transcript
	digest, err := r.read(f, emit, func(part Transcript) {
		if whole.Agent == 0 {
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
func (r *Reader) ReadParts(f File, emit func(sessions.Event), end func(Transcript)) error {
	_, err := r.read(f, emit, end)
	return err
}

// read returns the digest of the whole file.
func (r *Reader) read(f File, emit func(sessions.Event), end func(Transcript)) (uint64, error) {
	if err := r.lines.Open(f.Open); err != nil {
		end(Transcript{})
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
