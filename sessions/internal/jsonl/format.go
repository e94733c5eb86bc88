// Package jsonl makes a sessions.Source of a file of JSON lines, and holds what the readers of
// such files share. It knows no agent: each describes its files with a Format.
//
// A LineReader decompresses a file and splits it into lines. A File tells by their content
// which agent wrote them, and gives them to that agent's Reader. There a Scanner walks one
// line, a Value decodes a part of it on demand, and a Sequencer puts the events in order.
//
// A line over 128 MiB, nested over 1,000 deep, or not JSON is skipped and counted. A whole
// record beside a torn one is read. No error holds text from the file.
package jsonl

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"session-replay/sessions"
)

// A Format is the sessions.Storage of an agent that keeps a session as a file of JSON lines.
// It needs AgentName, Detect and NewReader. The rest is for what only some agents do.
// Its functions are given well-formed lines, and its names of files are in lower case.
type Format struct {
	AgentName string
	// Detect reports whether a line shows that the agent wrote its file. The first line
	// that an agent detects decides, until another agent detects one. The line's own
	// arrays may have been emptied.
	Detect    func(line Value) bool
	NewReader func(*Config) Reader
	// LineTypes lists the types of the lines of a conversation. In another agent's file
	// they count as skipped, where other unknown lines are ignored.
	LineTypes []string
	// StandsAlone reports whether an object that follows the torn text is one of the
	// agent's records, though it stands where a value of the torn record could.
	StandsAlone func(object Value, torn []byte) bool
	// NeedsEarlierLines reports whether a file cannot be understood if it starts with this line.
	NeedsEarlierLines func(line Value) bool
	// IsBookkeeping reports whether a line is one that the agent adds to a transcript beside
	// the conversation, so that a file of only such lines lacks nothing.
	IsBookkeeping func(line Value) bool
	// Unreadable is output of the agent that users take for a transcript.
	Unreadable *Unreadable

	// SessionFile matches the names that the agent gives to a session's file.
	SessionFile *regexp.Regexp
	// ExtraFiles names the transcripts that do not end in .jsonl, and SideFiles the files
	// of JSON lines that are no transcripts.
	ExtraFiles, SideFiles []string
	// OtherFolders names the folders in which the agent keeps other things than transcripts.
	OtherFolders []string
	// SubagentFolder holds the subagents of a transcript NAME.jsonl, inside the folder NAME.
	// SubagentPrefix starts the name of a subagent's transcript.
	SubagentFolder, SubagentPrefix string
	// SubagentsBySession is set if they lie beside a SessionFile, in a folder that has its session's id.
	SubagentsBySession bool
	// Companion is the extension of a small file that describes the subagent of the same name.
	Companion string
	// CopyFile names a file that repeats the transcripts in the folder CopyOf beside it.
	CopyFile, CopyOf string
	// NewStamper is for an agent that keeps a part of a session outside its file. It is called once for
	// each search. The function returns what changes with a file's part, or nothing if it has none.
	NewStamper func() func(path string) string
}

// Unreadable describes lines that hold too little to be read.
type Unreadable struct {
	// LineTypes lists the types of such lines, and Detect knows those that have no type.
	LineTypes []string
	Detect    func(line Value) bool
	// Err says what to give instead.
	Err error
}

// Holds reports whether the agent could have named a transcript so.
func (f *Format) Holds(path string, isFolder bool) bool {
	name := FoldedName(path)
	isSessionFile := f.SessionFile != nil && strings.HasSuffix(name, ".json") && f.SessionFile.MatchString(name)
	return !isFolder && (strings.HasSuffix(name, ".jsonl") || slices.Contains(f.ExtraFiles, name) || isSessionFile)
}

// PlainName returns a path without the ending of a compressed file.
func PlainName(path string) string {
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".zst") || strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(path, ext)
	}
	return path
}

// FoldedName returns the name of a file in lower case, without the ending of a compressed one.
func FoldedName(path string) string { return PlainName(strings.ToLower(filepath.Base(path))) }

// Formats is those of all agents. Any file may hold any of them, or several.
type Formats []*Format

// detect returns the format that a well-formed line shows, or nil. It does not ask except.
func (all Formats) detect(line Value, except *Format) *Format {
	for _, f := range all {
		if f != except && f.Detect(line) {
			return f
		}
	}
	return nil
}

// withoutArrays returns an object whose own arrays are empty, and whether it is well-formed. A line
// can hold a whole session in an array, which each format's Detect would otherwise pass over.
func withoutArrays(object []byte) (outline Value, isWellFormed bool) {
	s := NewScanner(object)
	done := 0
	for range s.Members {
		if start := s.pos; s.Value().IsArray() {
			outline = append(append(outline, object[done:start]...), "[]"...)
			done = s.pos
		}
	}
	if outline == nil {
		return object, s.Done()
	}
	return append(outline, object[done:]...), s.Done()
}

func (all Formats) some(test func(*Format) bool) bool { return slices.ContainsFunc(all, test) }

// InOtherFolder reports whether a folder is, or lies in, one of an agent's OtherFolders.
func (all Formats) InOtherFolder(folder string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(folder), "/"), func(name string) bool {
		return all.some(func(f *Format) bool { return slices.Contains(f.OtherFolders, name) })
	})
}

// Reader turns the lines of one transcript into events, which it sends to Config.Out.
type Reader interface {
	// ReadLine reads one line, which starts with '{' and may be malformed. The
	// line's memory is reused after the call.
	ReadLine(line []byte) Outcome
	// LineType returns the type of the line that ReadLine has just called Unknown.
	LineType() []byte
	// Finish fills in what the lines have said of the transcript as a whole.
	Finish(*sessions.Transcript)
}

// Config is what a Reader is made with.
type Config struct {
	sessions.ReadOptions
	// Path is empty unless the transcript is the first in its file.
	Path    string
	Out     *Sequencer
	Results *ResultBuffer
	// LineNumber returns the current line's, from 1.
	LineNumber func() int
	// ReadSmallFile returns a file that describes the transcript, such as its Companion, or
	// nothing if there is none. It is nil unless the transcript lies on a disk.
	ReadSmallFile func(path string) Value
	// Err is set by a Reader that could not read what the transcript keeps outside its file.
	Err error

	// hasInvalidTime is set once a timestamp of the current line was there and was no time.
	hasInvalidTime bool
}

// LineTime returns a line's timestamp, or fallback if it is absent or invalid. A line with an
// invalid one counts as skipped.
func (c *Config) LineTime(v Value, fallback time.Time) time.Time {
	if t, ok := v.ParseTime(); ok {
		return t
	}
	c.hasInvalidTime = c.hasInvalidTime || v.IsSet()
	return fallback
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
