package claudecode

import (
	"time"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
)

// boundaryFinder finds where another transcript was joined to this one. Claude Code
// writes no header, so that has to follow from the lines of the conversation.
type boundaryFinder struct {
	// first identifies the first line. Its timestamp is firstStamp as it was written, and started as a time.
	first      sessions.ID
	firstStamp string
	started    time.Time
	session    string
	// agents has the subagents that have lines of their own here, and "" for the main thread.
	agents map[string]bool
	// The hashes of the lines' uuids wait in recent until one is looked up, which few files need.
	recent []uint64
	uuids  map[uint64]bool
}

// isCrossedBy reports whether a line starts another transcript, and otherwise takes
// note of it. Latest is the time of the line before.
func (b *boundaryFinder) isCrossedBy(fields *lineFields, line []byte, latest time.Time) bool {
	var agent []byte
	if string(fields.isSidechain) != "false" {
		agent = fields.agentID.Bytes()
	}
	if b.agents == nil {
		b.first = firstID(line, fields.uuid)
		b.firstStamp = string(fields.timestamp)
		b.started = fields.timestamp.Time(time.Time{})
		b.agents = map[string]bool{}
		b.uuids = map[uint64]bool{}
	} else if b.startsOver(fields, line) || b.startsSession(fields) || b.startsAgent(fields, agent, latest) {
		return true
	}

	if fields.session.IsSet() && !fields.session.Is(b.session) {
		b.session = fields.session.Text()
	}
	if !b.agents[string(agent)] {
		b.agents[string(agent)] = true
	}
	if fields.uuid.IsSet() {
		b.recent = append(b.recent, xxh3.Hash(fields.uuid))
	}
	return false
}

// startsOver reports whether the line is the first one again, or opens a conversation
// that is older than the first.
func (b *boundaryFinder) startsOver(fields *lineFields, line []byte) bool {
	if !fields.timestamp.IsSet() {
		return false
	}
	if string(fields.timestamp) == b.firstStamp {
		return firstID(line, fields.uuid) == b.first
	}
	if string(fields.parent) != "null" || !fields.kind.Is("user") || fields.isSidechain.IsTrue() {
		return false
	}
	return fields.timestamp.Time(b.started).Before(b.started)
}

// startsSession reports whether the line is of another session, and does not go on from
// a line of this one. A resumed session does, after its copy of the earlier one.
func (b *boundaryFinder) startsSession(fields *lineFields) bool {
	if b.session == "" || !fields.session.IsSet() || fields.session.Is(b.session) {
		return false
	}
	for _, uuid := range b.recent {
		b.uuids[uuid] = true
	}
	b.recent = b.recent[:0]
	return !fields.parent.IsSet() || !b.uuids[xxh3.Hash(fields.parent)]
}

// startsAgent reports whether the line opens the file of another agent of the session.
// A subagent's file holds nobody else. A main file may hold its subagents, but in order of time.
func (b *boundaryFinder) startsAgent(fields *lineFields, agent []byte, latest time.Time) bool {
	if b.agents[string(agent)] {
		return false
	}
	if b.agents[""] {
		return fields.timestamp.Time(latest).Before(latest)
	}
	return len(agent) > 0 || !fields.isSidechain.IsTrue()
}
