package replay

import (
	"slices"
	"unique"

	"session-replay/sessions"
)

// linkRollouts settles what one Codex rollout can only learn from another: the
// session it belongs to, the file that holds its earlier history, and how much of
// it is a copy.
func linkRollouts(files []*file) {
	named := map[string][]*trace{}
	parents := map[string]string{}
	for _, f := range files {
		l := f.Lineage
		if f.Agent != sessions.Codex || len(f.traces) == 0 {
			continue
		}
		named[l.Thread] = append(named[l.Thread], f.traces[0])
		if l.Rollout != l.Thread {
			named[l.Rollout] = append(named[l.Rollout], f.traces[0])
		}
		if l.Session != l.Thread {
			parents[l.Thread] = l.Session
		}
	}
	for _, f := range files {
		l := f.Lineage
		if f.Agent != sessions.Codex || len(f.traces) == 0 {
			continue
		}
		t, root := f.traces[0], l.Session
		for hops := 0; parents[root] != "" && hops < len(parents); hops++ {
			root = parents[root]
		}
		session := unique.Make(root)
		for _, s := range t.steps {
			s.session = session
		}
		if l.Base != "" {
			t.linkBase(named[l.Base])
		}
		if l.Unmarked != "" {
			t.findOwnHistory(named[l.Unmarked])
		}
	}
}

// linkBase picks the file that the history before this one's is in. After a
// revert several files share a thread: the one with that very name is meant, or
// else the latest to start before the cut.
func (t *trace) linkBase(candidates []*trace) {
	l := t.file.Lineage
	fit := func(c *trace) []int64 {
		return []int64{int64(toInt(c.file.Lineage.Rollout == l.Base)), c.file.Lineage.BaseEnd, int64(len(c.steps))}
	}
	for _, c := range candidates {
		// A base starts earlier, so no chain of them can loop.
		if c.file.Lineage.BaseEnd < l.BaseEnd && (t.base == nil || slices.Compare(fit(c), fit(t.base)) > 0) {
			t.base = c
		}
	}
	if t.base == nil {
		return
	}
	t.base.isBase = true
	// A turn can open by repeating the last token_count, which is in the base.
	var last uint64
	for _, s := range t.base.steps {
		if s.request() != nil && int64(s.ordinal) < l.BaseEnd && s.request().totals != 0 {
			last = s.request().totals
		}
	}
	if i := slices.IndexFunc(t.steps, func(s *step) bool { return s.request() != nil }); i >= 0 &&
		last != 0 && t.steps[i].request().totals == last {
		t.steps[i].origin = sessions.Inherited
	}
}

// findOwnHistory ends the copy in a fork that does not mark it. The copy is the
// opening run of requests and results that the parent has too or, without the
// parent, what was written in the burst that created the file.
func (t *trace) findOwnHistory(parent []*trace) {
	echo := func(s *step) uint64 {
		switch {
		case s.request() != nil:
			return s.request().totals
		case s.result() != nil:
			return s.result().call
		}
		return 0
	}
	inParent := map[uint64]bool{}
	for _, p := range parent {
		for _, s := range p.steps {
			inParent[echo(s)] = true
		}
	}
	own := 0
	for i, s := range t.steps {
		copied := !t.file.Lineage.CopiedUntil.IsZero() && s.at <= instantOf(t.file.Lineage.CopiedUntil)
		if len(parent) > 0 {
			if echo(s) == 0 {
				continue
			}
			copied = inParent[echo(s)]
		}
		if copied {
			own = i + 1
		} else if s.request() != nil {
			break
		}
	}
	// Steps that the reader already took for the fork's own stay so.
	for _, s := range t.steps[own:] {
		s.origin = sessions.Native
	}
}

// history returns the steps that a trace takes over from its base.
func (t *trace) history() []*step {
	var parts [][]*step
	for end := t.file.Lineage.BaseEnd; t.base != nil; t = t.base {
		end = min(end, t.file.Lineage.BaseEnd)
		steps := t.base.steps
		for len(steps) > 0 && int64(steps[len(steps)-1].ordinal) >= end {
			steps = steps[:len(steps)-1]
		}
		parts = append(parts, steps)
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}
