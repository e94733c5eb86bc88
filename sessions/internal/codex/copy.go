package codex

import (
	"strconv"
	"time"

	"session-replay/sessions/internal/jsonl"
)

// A client writes a fork's copy of its parent in one burst, faster than any model
// answers. The burst lasts for minBurstTime, and then until a pause of maxBurstPause.
const (
	minBurstTime  = 500 * time.Millisecond
	maxBurstPause = 20 * time.Millisecond
)

// copyFinder finds where the history that a file copied from its parent ends.
//
// The best evidence is an id. A turn's id tells whether it began before the thread did,
// and a usage record names its thread. The ordinal that the first line states comes last,
// because "codex migrate-rollouts" sets it to the end of the file, whatever was copied.
// Where the ids leave a doubt, the file's lineage asks for a comparison with the parent.
type copyFinder struct {
	thread string
	// parent is the thread that the file may have copied. It is empty if there is none.
	parent string
	// declared is set if the file says that it is a fork. A subagent that does not
	// say so is taken for one only once it shows a line of its parent.
	declared bool
	// statedEnd is the ordinal of the first own line, as the file states it, or zero.
	statedEnd int64

	// searching is set until an id has shown the thread's own work.
	searching bool
	// inherited is whether the current line is taken for a part of the copy.
	inherited bool
	// hasCopy is set if any line was.
	hasCopy bool

	// sawOlderTurn and sawOwnTurn are set by a turn whose id is older than the thread, or
	// is not. inOlderTurn is set while the latest turn is one of the older ones.
	sawOlderTurn, sawOwnTurn, inOlderTurn bool
	// sawResponse is set once the search has passed a sign of a request.
	sawResponse bool

	// burstEnd is the time up to which lines belong to the burst that created the file.
	burstEnd time.Time
	// burstHasResponse is set if the burst holds a sign of a request, and
	// leftBurst once the search has come to a later line.
	burstHasResponse, leftBurst bool
}

// start begins the search, at the session_meta that opens the file.
func (c *copyFinder) start(now time.Time) {
	c.searching = c.parent != ""
	c.inherited = c.searching && c.declared
	c.hasCopy = c.inherited
	if !now.IsZero() {
		c.burstEnd = now.Add(minBurstTime)
	}
}

// readLine weighs one of the lines that follow, for as long as the search goes on.
func (c *copyFinder) readLine(fields *lineFields, now time.Time, ordinal int64) {
	p := &fields.payload
	c.followBurst(now)
	if c.statedEnd > 0 && ordinal >= c.statedEnd && !c.sawOlderTurn {
		c.inherited = false
	}
	switch {
	case fields.kind.Is("session_meta") && jsonl.IsName(p.id, c.parent):
		c.noteCopiedLine()
	case fields.kind.Is("token_usage_record") && jsonl.IsName(p.threadID, c.thread):
		c.endSearch()
	case fields.kind.Is("token_usage_record") && p.threadID.IsSet():
		c.noteCopiedLine()
		c.noteResponse()
		if now.After(c.burstEnd) {
			c.burstEnd = now
		}
	case p.kind.Is("task_started") || p.kind.Is("turn_started"):
		c.inOlderTurn = false
		c.readTurnID(p.turnID)
	case fields.kind.Is("turn_context"):
		c.readTurnID(p.turnID)
	case p.kind.Is("token_count") && p.info.IsObject(), p.callID.IsSet(), p.role.Is("assistant"):
		c.noteResponse()
	}
}

func (c *copyFinder) followBurst(now time.Time) {
	if now.After(c.burstEnd) {
		c.leftBurst = true
	}
	if end := now.Add(maxBurstPause); !c.leftBurst && !now.IsZero() && end.After(c.burstEnd) {
		c.burstEnd = end
	}
}

func (c *copyFinder) readTurnID(turnID jsonl.Value) {
	turnStart, turnOK := uuidTime(turnID.Text())
	threadStart, threadOK := uuidTime(c.thread)
	switch {
	case !turnOK || !threadOK:
	case turnStart < threadStart:
		c.sawOlderTurn = true
		c.inOlderTurn = true
		c.noteCopiedLine()
	default:
		c.sawOwnTurn = true
		c.endSearch()
	}
}

func (c *copyFinder) noteCopiedLine() {
	c.inherited = true
	c.hasCopy = true
}

func (c *copyFinder) noteResponse() {
	c.sawResponse = true
	if !c.leftBurst {
		c.burstHasResponse = true
	}
	if !c.hasCopy {
		c.endSearch() // A copy would have shown itself before its first response.
	}
}

func (c *copyFinder) endSearch() {
	c.searching = false
	c.inherited = false
}

// isCertain reports whether the ids have settled which lines are the copy.
func (c *copyFinder) isCertain() bool {
	switch {
	case !c.hasCopy:
		return true
	case c.sawOwnTurn:
		return c.sawOlderTurn || !c.sawResponse
	}
	// A fork that has done nothing yet holds only the copy.
	return c.declared && c.inOlderTurn && c.searching
}

// copiedUntil returns the time at which the copy ends. It is zero if the end that
// was found in the file is better evidence than the times are.
func (c *copyFinder) copiedUntil() time.Time {
	foundEnd := !c.inherited
	passedStatedEnd := foundEnd && c.statedEnd > 0
	if foundEnd && !c.leftBurst || passedStatedEnd && !c.burstHasResponse {
		return time.Time{}
	}
	return c.burstEnd
}

// uuidTime returns the milliseconds that a version 7 UUID starts with.
func uuidTime(uuid string) (uint64, bool) {
	if len(uuid) != 36 || uuid[8] != '-' || uuid[14] != '7' {
		return 0, false
	}
	ms, err := strconv.ParseUint(uuid[:8]+uuid[9:13], 16, 64)
	return ms, err == nil
}
