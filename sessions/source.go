package sessions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
)

// A Source is the storage of one session: a file, a folder of files, or rows of a database.
// Several sources can be read at once, and each any number of times.
type Source interface {
	// Info returns what is known without reading. An implementation embeds SourceInfo.
	Info() *SourceInfo
	// Read passes the source's events to emit, and then its Transcript to end. A source may
	// hold several transcripts, as a file does that was made by cat. End is called after the
	// events of each, and at least once, even if nothing could be read.
	//
	// An error means that the last transcript could not be read to its end. It holds
	// nothing of the content.
	Read(ctx context.Context, options ReadOptions, emit func(Event), end func(Transcript)) error
}

// SourceInfo describes a Source.
type SourceInfo struct {
	// Path says where the source is, in messages too. No two sources have the same, and
	// it is the same from run to run. Those in one database add their key to its path.
	Path string
	// Size is about how many bytes Read has to fetch.
	Size int64
	// Stamp changes when the content does. It is empty if there is no telling.
	Stamp string
	// Account tells apart the subscriptions of one agent. It is the config folder that the
	// source lies in, or empty for the default account. It is set by whoever knows the
	// user's folders, before the source is read.
	Account string
	// Input names the file or folder, below those that were asked for, in which the source
	// lies. In a team's folder that is the person. It is set as Account is.
	Input string
	// InApp is set, as Account is, if the source lies in the folder of an application that has the
	// agent built in. Such an application has settings of its own.
	InApp bool
}

// Info returns i, so that a type which embeds it only needs Read to be a Source.
func (i *SourceInfo) Info() *SourceInfo { return i }

// ReadOptions says how much of a source is wanted. It only saves work: a source may report more.
type ReadOptions struct {
	Detail Detail
	// Progress, if set, may be told of the bytes of the source's Size as they are read.
	Progress func(bytes int)
}

// Detail is how much of a transcript is decoded.
type Detail uint8

// The levels of detail.
const (
	// ResultText gives the text of results, and the sizes of all else.
	ResultText Detail = iota
	// UsageOnly leaves out every Call, Result and Content, and the work they take.
	UsageOnly
	// AllText also gives the text of each Call and Content.
	AllText
)

// Transcript is what is known of one session's storage once it has been read.
type Transcript struct {
	// AgentName is the Name of the agent that wrote it, or empty if nothing was recognised.
	AgentName string
	// IsSideFile is set if it is no transcript, but something else that an agent keeps
	// among them, such as the journal of a workflow. Nothing is missing for want of it.
	IsSideFile bool
	// Digest is a hash of the content, however that was compressed or its lines were ended.
	Digest uint64
	// Project is the first working folder that it names.
	Project string
	// Repository is a hash of that folder's git remote, the same however its address
	// is spelled. It is zero unless the transcript names one.
	Repository ID
	// IsScripted is set if a program started the session, as with `claude -p` or `codex exec`.
	IsScripted bool
	// SkippedLines counts the lines, rows or files that could not be used, or not all of
	// which could. FirstSkipped is the number of the first, from 1.
	SkippedLines, FirstSkipped int
	// SkipCauses says why they were skipped.
	SkipCauses SkipCauses
	// Lineage is set where a session's history goes on from another transcript.
	Lineage Lineage
}

// Lineage is how a Codex rollout relates to others.
type Lineage struct {
	// Thread is the file's own thread, which other files' events may give as
	// their Session. Session is what this file's events give.
	Thread, Session string
	// Rollout is the name that a later file's Base knows this one by. It differs
	// from Thread in the file that a revert starts.
	Rollout string
	// Base is set when the history before ordinal BaseEnd is in another file.
	Base    string
	BaseEnd int64
	// Unmarked names the thread that this one was forked from, when the ids in the
	// file do not show where the copied history ends. The Origin of its events is
	// then a guess, and only the parent can tell which are Inherited.
	Unmarked string
	// CopiedUntil is, for such a fork, the time by which the client had written
	// the copy. It is zero if the times in the file are no evidence of that.
	CopiedUntil time.Time
}

// SkipCause is why a line, or a part of it, was not used.
type SkipCause uint8

// The causes.
const (
	NotJSON SkipCause = iota
	CutShort
	Padding
	TooLong
	TooDeep
	TooManyParts
	ImpossibleCount
	UnreadableTime
	OtherAgent
	skipCauseCount
)

var skipCauseNames = [skipCauseCount]string{
	NotJSON:         "not JSON",
	CutShort:        "cut short",
	Padding:         "NUL bytes",
	TooLong:         "over the length limit of 128 MiB",
	TooDeep:         "nested too deep",
	TooManyParts:    "a message of too many parts",
	ImpossibleCount: "an impossible token count",
	UnreadableTime:  "a timestamp that cannot be read, though the rest of the line is used",
	OtherAgent:      "a stray line of another agent",
}

// SkipCauses counts skipped lines by their cause. Each line has one.
type SkipCauses struct {
	Lines [skipCauseCount]int
	// Salvaged counts the skipped lines from which a whole record was read all the same.
	Salvaged int
}

// Plus returns the sum of two counts.
func (c SkipCauses) Plus(other SkipCauses) SkipCauses {
	for cause, n := range other.Lines {
		c.Lines[cause] += n
	}
	c.Salvaged += other.Salvaged
	return c
}

// String names the cause for people to read. If there are several, each has its count.
func (c SkipCauses) String() string {
	var names, counted []string
	for cause, n := range c.Lines {
		if n > 0 {
			names = append(names, skipCauseNames[cause])
			counted = append(counted, fmt.Sprintf("%s: %d", skipCauseNames[cause], n))
		}
	}
	if len(names) > 1 {
		names = counted
	}
	if c.Salvaged > 0 {
		names = append(names, "whole records on the same line were read")
	}
	return strings.Join(names, "; ")
}

// WithoutPath returns the cause of a file's error, for a message that names the place itself.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
