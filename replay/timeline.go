package replay

import (
	"cmp"
	"slices"

	"session-replay/sessions"
)

// move is one change to a thread's context. Results enter at its end and leave
// from its end, so that whoever follows the moves needs only a stack.
type move struct {
	kind moveKind
	// step is the result that enters or leaves, or the request that is sent.
	step *step
	// counts is set if the step belongs in this trace's totals. It is never set
	// for what a trace only carries, nor for a result that enters again.
	counts bool
	// owns is counts before the filters.
	owns bool
}

type moveKind uint8

const (
	enter moveKind = iota
	leave
	send
	// restart follows the last leave of a context.
	restart
)

// timeline turns a trace's steps and markers into moves.
type timeline struct {
	visit func(move)
	live  []*step
	// turns holds how many results were live as each turn began.
	turns []int
}

// play visits the moves of a trace, from its inherited history to a last restart.
func (t *trace) play(visit func(move)) {
	line := timeline{visit: visit}
	for _, s := range t.history() {
		line.take(s, false)
	}
	for _, s := range t.steps {
		line.take(s, true)
	}
	line.cut(0, nil, true)
}

func (l *timeline) take(s *step, own bool) {
	m := move{step: s, counts: own && s.counted, owns: own && s.owned}
	switch {
	case s.request() != nil:
		m.kind = send
		l.visit(m)
	case s.result() != nil:
		m.kind, l.live = enter, append(l.live, s)
		l.visit(m)
	}
	switch marker := s.marker().(type) {
	case sessions.Turn:
		l.turns = append(l.turns, len(l.live))
	case sessions.Rollback:
		if marker.Turns > 0 {
			first, from := len(l.turns)-marker.Turns, 0
			if first >= 0 {
				from = l.turns[first]
			}
			l.turns = l.turns[:max(first, 0)]
			l.cut(from, nil, false)
		}
	case sessions.Compaction:
		l.turns = nil
		l.cut(0, namedIn(marker.Kept), true)
	case sessions.Eviction:
		evicted := namedIn(marker.Results)
		if from := slices.IndexFunc(l.live, evicted); from >= 0 {
			l.cut(from, func(s *step) bool { return !evicted(s) }, false)
		}
	}
}

func namedIn(ids []sessions.ID) func(*step) bool {
	set := make(map[uint64]bool, len(ids))
	for _, id := range ids {
		set[id.Short()] = true
	}
	return func(s *step) bool { return set[cmp.Or(s.result().loggedID, s.id.Short())] }
}

// cut takes out the results from one on, and lets those that stay enter again.
func (l *timeline) cut(from int, stays func(*step) bool, endsContext bool) {
	from = min(from, len(l.live))
	gone := l.live[from:]
	for _, s := range slices.Backward(gone) {
		l.visit(move{kind: leave, step: s})
	}
	if endsContext {
		l.visit(move{kind: restart})
	}
	l.live = l.live[:from]
	for _, s := range gone {
		if stays != nil && stays(s) {
			l.live = append(l.live, s)
			l.visit(move{kind: enter, step: s})
		}
	}
}
