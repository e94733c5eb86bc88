package codex

import (
	"time"

	"session-replay/sessions/internal/jsonl"
)

// boundaryFinder finds where another rollout was joined to this one. Every rollout
// starts with a session_meta, but two kinds of them start none: the one that a resumed
// thread writes again, and those of its ancestors in the history that a fork copies.
type boundaryFinder struct {
	// These describe the first line. Base is its history_base as it was written.
	thread, base string
	started      time.Time
	isFork       bool

	// ancestors has the threads whose history this rollout may copy, and true for each
	// whose copy has begun.
	ancestors map[string]bool
	// pastHeader is set from the first line that is no session_meta, and hasUsage from
	// the first that tells of a request.
	pastHeader, hasUsage bool
}

// isCrossedBy reports whether a line starts another rollout, and otherwise takes note
// of it. Latest is the time of the line before.
func (b *boundaryFinder) isCrossedBy(fields *lineFields, latest time.Time) bool {
	p := &fields.payload
	isFirstLine := b.ancestors == nil
	if isFirstLine {
		b.ancestors = map[string]bool{}
		b.started = fields.timestamp.Time(time.Time{})
	}
	if !fields.kind.Is("session_meta") {
		b.pastHeader = true
		b.hasUsage = b.hasUsage || p.info.IsSet() || p.usage.IsSet()
		return false
	}
	if isFirstLine {
		b.thread = p.id.Text()
		b.base = baseOf(p)
		b.isFork = p.forkedFrom.IsSet()
	} else if b.startsRollout(fields, latest) {
		return true
	}
	if b.base == "" { // Nothing is copied into a rollout that has a base.
		b.addAncestors(p)
	}
	return false
}

// baseOf describes the history that a rollout goes on from, or returns "".
func baseOf(p *payload) string {
	return p.base.Get("thread_id").Text() + string(p.base.Get("end_ordinal_exclusive"))
}

// startsRollout decides about a session_meta that is not the first line.
func (b *boundaryFinder) startsRollout(fields *lineFields, latest time.Time) bool {
	p := &fields.payload
	if !p.id.IsSet() {
		return false
	}
	at, hasTime := fields.timestamp.ParseTime()
	if p.id.Is(b.thread) {
		isRevert := baseOf(p) != b.base
		isCopy := hasTime && !at.After(b.started)
		return isRevert || isCopy && b.pastHeader
	}
	copyBegun, isAncestor := b.ancestors[p.id.Text()]
	switch {
	case !isAncestor:
		return true
	case !b.pastHeader:
		return false
	case b.hasUsage && !copyBegun:
		return true
	case b.isFork && !copyBegun:
		return false // A fork opens with its copy, whatever times that bears.
	}
	// A copied line bears the time of the copy. The ancestor's own file is no newer than the fork.
	return hasTime && !at.After(b.started) && at.Before(latest)
}

func (b *boundaryFinder) addAncestors(p *payload) {
	spawner := p.source.Get("subagent", "thread_spawn", "parent_thread_id")
	for _, id := range []jsonl.Value{p.forkedFrom, p.parent, p.sessionID, spawner} {
		if name := id.Text(); name != "" && !b.ancestors[name] {
			b.ancestors[name] = false
		}
	}
	b.ancestors[p.id.Text()] = true
}
