// Package format says what the reader of one agent's transcripts has to provide,
// and holds what all such readers share: the parts of a message, tool schemas,
// and the Sequencer that puts events in order. It knows no agent's reader.
package format

import "session-replay/sessions"

// Reader turns the lines of one file into events, which it sends to Config.Out.
type Reader interface {
	// ReadLine reads one line, which starts with '{' and may be malformed. The
	// line's memory is reused after the call.
	ReadLine(line []byte) Outcome
	// LineType returns the type of the line that ReadLine has just called Unknown.
	LineType() []byte
	// Finish returns what is known of the file after its last line.
	Finish() FileInfo
}

// Config is what a Reader is made with.
type Config struct {
	Path   string
	Detail sessions.Detail
	// Limits asks for each event.LimitReading and event.Refusal.
	Limits bool
	// Names asks for what package event marks as only set if names are read.
	Names   bool
	Out     *Sequencer
	Results *ResultBuffer
	Times   *TimeDecoder
	// LineNumber returns the current line's, from 1. It must be set if Names is.
	LineNumber func() int
	// ReadCompanion, if set, returns the file that has the transcript's name with another extension.
	ReadCompanion func(extension string) []byte
}

// FileInfo is what a Reader knows of a file as a whole.
type FileInfo struct {
	// Project is the first working folder that the file names.
	Project string
	// Repository stands for the git remote of that folder, if the file names it.
	Repository sessions.ID
	Lineage    sessions.Lineage
	// IsScripted is as in the Transcript of package sessions.
	IsScripted bool
}

// Outcome is what became of one line.
type Outcome uint8

// The outcomes of a line.
const (
	// Used lines were understood, whether or not they gave an event.
	Used Outcome = iota
	// Unusable lines hold an impossible count. They count as skipped.
	Unusable
	// Unknown lines are well-formed, but of a type that the reader has no use for.
	// They count as skipped only if that type belongs to another agent.
	Unknown
	// Malformed lines are not one JSON object, or have more parts than the reader
	// accepts. They leave the reader as it was.
	Malformed
	// Boundary lines start another transcript, which was joined to this one. They
	// leave the reader as it was, and are never the first that it is given.
	Boundary
)
