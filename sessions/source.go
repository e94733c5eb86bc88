package sessions

import (
	"context"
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
}

// Info returns i, so that a type which embeds it only needs Read to be a Source.
func (i *SourceInfo) Info() *SourceInfo { return i }

// ReadOptions says how much of a source is wanted. It only saves work: a source may report more.
type ReadOptions struct {
	Detail Detail
	// Names asks for the names of files, branches, skills and the like, and for where turns start.
	Names bool
	// Limits asks for each LimitReading and Refusal.
	Limits bool
	// Progress, if set, may be told of the bytes of the source's Size as they are read.
	Progress func(bytes int)
}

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

// A Skimmer is a Source that can tell, much faster than by reading, that it has nothing at
// the times that are wanted. Any other source is simply read.
type Skimmer interface {
	// Skim returns the outline of a source that has no event at a wanted time. It reports
	// false as soon as it cannot be sure of that. Only Read can tell more of such a source.
	Skim(ctx context.Context, isWanted func(time.Time) bool) (Outline, bool)
}

// Outline is what a source shows without being parsed.
type Outline struct {
	// AgentNames has those of the agents that wrote any part of it.
	AgentNames []string
	// Every event has a time from Earliest to Latest.
	Earliest, Latest time.Time
	// Mentions has the short IDOf every id in the source: of requests, calls, lines, sessions
	// and threads, its own and those that it refers to. One may be there several times.
	Mentions []uint64
}
