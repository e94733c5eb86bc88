package replay

import (
	"cmp"
	"slices"

	"session-replay/sessions"
)

// settleOwners marks one copy of every request, result and compaction as its
// owner's. The traces come in a fixed order, which settles the last ties.
func settleOwners(traces []*trace) {
	byID := func(s *step) uint64 { return s.id.Short() }
	contested := repeated(traces, byID)
	if scopeReusedIDs(traces, contested) {
		contested = repeated(traces, byID)
	}
	type claim struct {
		step  *step
		trace *trace
	}
	owners := make(map[stepKey]claim, len(contested))
	for _, t := range traces {
		t.dropRepeatedSteps(contested)
		for _, s := range t.steps {
			if s.id == (sessions.ID{}) || s.origin == sessions.Inherited {
				continue
			}
			if !contested[s.id.Short()] {
				s.owned = true
				continue
			}
			rival, ok := owners[s.key()]
			if !ok {
				owners[s.key()] = claim{s, t}
				continue
			}
			winner, loser := rival, claim{s, t}
			if cmp.Or(
				cmp.Compare(toInt(s.at == 0), toInt(rival.step.at == 0)),
				cmp.Compare(s.at, rival.step.at),
				cmp.Compare(s.origin, rival.step.origin),
				cmp.Compare(s.session.Value(), rival.step.session.Value()),
				cmp.Compare(t.thread, rival.trace.thread), // the main thread has no name
				cmp.Compare(len(rival.trace.steps), len(t.steps)),
			) < 0 {
				winner, loser = loser, winner
				owners[s.key()] = winner
			}
			if s.request() != nil {
				winner.step.request().absorb(loser.step.request())
			}
		}
	}
	for _, owner := range owners {
		owner.step.owned = true
	}
}

// repeated returns the keys, other than zero, that several steps have. They are
// few, and a sorted list of all takes a fraction of the memory of a map.
func repeated(traces []*trace, key func(*step) uint64) map[uint64]bool {
	steps := 0
	for _, t := range traces {
		steps += len(t.steps)
	}
	keys := make([]uint64, 0, steps)
	for _, t := range traces {
		for _, s := range t.steps {
			if k := key(s); k != 0 {
				keys = append(keys, k)
			}
		}
	}
	slices.Sort(keys)
	found := map[uint64]bool{}
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			found[keys[i]] = true
		}
	}
	return found
}

// key keeps the kinds of step apart, whatever ids a file gives them.
func (s *step) key() stepKey { return stepKey{s.id, s.request() != nil, s.result() != nil} }

type stepKey struct {
	id                  sessions.ID
	isRequest, isResult bool
}

// dropRepeatedSteps keeps the first of the steps that a trace has twice.
func (t *trace) dropRepeatedSteps(contested map[uint64]bool) {
	first := map[stepKey]*step{}
	t.steps = slices.DeleteFunc(t.steps, func(s *step) bool {
		if !contested[s.id.Short()] {
			return false
		}
		earlier := first[s.key()]
		if earlier == nil {
			first[s.key()] = s
			return false
		}
		if s.request() != nil {
			earlier.request().absorb(s.request())
		}
		return true
	})
}
