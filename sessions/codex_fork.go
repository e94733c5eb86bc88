package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// copyBurst is how long a client takes, at most, to write a fork's copy of its
// parent. No model answers that quickly.
const copyBurst = 500 * time.Millisecond

// rolloutName finds the thread in a file's name and, after a revert, the rollout.
var rolloutName = regexp.MustCompile(`([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_([^.]+))?\.jsonl`)

// codexIdentity is whose rollout a file is, and where its own history starts.
type codexIdentity struct {
	path  string
	known bool
	// named is set when the thread's id is the real one, not a stand-in.
	named bool

	thread, session, rollout string
	subagent                 bool
	// scope makes ids unique that are only unique within one file's history.
	scope ID

	base    string
	baseEnd int64

	forkedFrom string
	// inherited is set until the fork's own history starts: at ordinal ownFrom,
	// at its first turn that is not older than the thread, or at its first record.
	inherited bool
	ownFrom   int64
	// marked is set once the file has shown that it has one of those marks.
	marked      bool
	started     time.Time
	copiedUntil time.Time
}

func (id *codexIdentity) observe(row *codexRow, now time.Time, ordinal int64, line []byte) {
	p := &row.payload
	if !id.known {
		id.identify(row, now, line)
		return
	}
	if !id.inherited {
		return
	}
	switch {
	case id.ownFrom > 0 && row.ordinal != nil:
		id.marked, id.inherited = true, ordinal < id.ownFrom
	case row.kind.is("session_meta"):
		id.copiedUntil = id.started.Add(copyBurst)
	case row.kind.is("token_usage_record") && p.threadID.is(id.thread):
		id.inherited = false // too late to serve as the mark: the turn began before it
	case p.kind.is("task_started") || p.kind.is("turn_started"):
		turn, turnOK := uuidTime(p.turnID.text())
		born, bornOK := uuidTime(id.thread)
		if turnOK && bornOK {
			id.marked, id.inherited = true, turn < born
		}
	}
}

// identify reads the first line, since a later session_meta may be a parent's.
// A file that has lost that line goes by its name.
func (id *codexIdentity) identify(row *codexRow, now time.Time, line []byte) {
	p := &row.payload
	id.known, id.started = true, now
	var named string
	if m := rolloutName.FindStringSubmatch(filepath.Base(id.path)); m != nil {
		named, id.rollout = m[1], m[2]
	}
	if row.kind.is("session_meta") {
		id.thread = p.id.text()
	}
	id.named = id.thread != "" || named != ""
	id.thread = cmp.Or(id.thread, named, fmt.Sprintf("unnamed-%x", hashID(line).lo))
	id.rollout = cmp.Or(id.rollout, id.thread)
	id.session, id.scope = id.thread, IDOf(id.thread)
	if !row.kind.is("session_meta") {
		return
	}

	parent := cmp.Or(p.parent.text(), p.source.get("subagent", "thread_spawn", "parent_thread_id").text())
	if root := p.sessionID.text(); root != "" && root != id.thread {
		parent = root
	}
	if parent != "" {
		id.session, id.subagent = parent, true
	}
	if id.base = p.base.get("thread_id").text(); id.base != "" {
		// Nothing is copied into such a file. After a revert it shares its thread
		// with another, and its running totals restart.
		id.baseEnd, _ = p.base.get("end_ordinal_exclusive").count(maxNumber)
		id.scope = hashNumbers(id.baseEnd, p.timestamp.time(now).UnixMilli()).Within(id.scope)
	}
	id.forkedFrom = p.forkedFrom.text()
	id.ownFrom, _ = p.ownFrom.count(maxNumber)
	id.inherited = id.ownFrom > 0 || id.forkedFrom != "" && id.base == ""
}

// uuidTime returns the milliseconds that a version 7 UUID starts with.
func uuidTime(uuid string) (uint64, bool) {
	if len(uuid) != 36 || uuid[8] != '-' || uuid[14] != '7' {
		return 0, false
	}
	ms, err := strconv.ParseUint(uuid[:8]+uuid[9:13], 16, 64)
	return ms, err == nil
}

func (id *codexIdentity) lineage() Lineage {
	l := Lineage{Thread: id.thread, Session: id.session, Rollout: id.rollout, Base: id.base, BaseEnd: id.baseEnd}
	if id.forkedFrom != "" && id.base == "" && !id.marked {
		l.Unmarked, l.CopiedUntil = id.forkedFrom, id.copiedUntil
	}
	return l
}
