package replay

import (
	"cmp"
	"slices"
	"sort"

	"session-replay/sessions"
)

// settleOwners marks one copy of every request, result and compaction as its
// owner's. The traces come in a fixed order, which settles the last ties.
func settleOwners(traces []*trace) {
	scopeReusedIDs(traces)
	type claim struct {
		step  *step
		trace *trace
	}
	contested := repeated(traces, func(s *step) uint64 { return s.id.Short() })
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
			if s.request != nil {
				winner.step.request.absorb(loser.step.request)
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
func (s *step) key() stepKey { return stepKey{s.id, s.request != nil, s.result != nil} }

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
		if s.request != nil {
			earlier.request.absorb(s.request)
		}
		return true
	})
}

// scopeReusedIDs gives new ids where a gateway has used one for different things.
// A response id that comes with two prompts names a request per session and
// prompt; a tool id that two requests have used names a result per request.
func scopeReusedIDs(traces []*trace) {
	var requests, results reuse
	each := func(visit func(*step)) {
		for _, t := range traces {
			for _, s := range t.steps {
				visit(s)
			}
		}
	}
	requestID := func(id sessions.ID, variant sessions.Variant) sessions.ID {
		if !requests.reused[id] || variant == (sessions.Variant{}) {
			return id
		}
		return id.Within(variant.Prompt).Within(variant.Session)
	}
	each(func(s *step) {
		if s.request != nil {
			requests.note(s.id, s.request.variant.Prompt)
		}
	})
	each(func(s *step) {
		if s.request != nil {
			s.id = requestID(s.id, s.request.variant)
		} else if r := s.result; r != nil && r.issuer != (sessions.ID{}) {
			r.issuer = requestID(r.issuer, r.issuerVariant)
			results.note(s.id, r.issuer)
		}
	})
	each(func(s *step) {
		if s.result != nil && results.reused[s.id] {
			if s.result.rareResult == &usualResult {
				s.result.rareResult = &rareResult{loggedID: s.id}
			}
			s.id = s.id.Within(s.result.issuer)
		}
	})
}

// reuse finds the ids that occur with more than one meaning.
type reuse struct {
	meanings map[sessions.ID]sessions.ID
	reused   map[sessions.ID]bool
}

func (r *reuse) note(id, meaning sessions.ID) {
	if meaning == (sessions.ID{}) {
		return
	}
	if r.meanings == nil {
		r.meanings, r.reused = map[sessions.ID]sessions.ID{}, map[sessions.ID]bool{}
	}
	if earlier, ok := r.meanings[id]; ok && earlier != meaning {
		r.reused[id] = true
	}
	r.meanings[id] = meaning
}

// attachCompactionCalls moves each summary call that was logged in a file of its
// own to the end of the context that it read, so that it pays for those results.
func attachCompactionCalls(traces []*trace) {
	type thread struct {
		session name
		name    string
	}
	calls := map[thread][]*step{}
	for _, t := range traces {
		for _, s := range t.steps {
			if s.owned && s.request != nil && s.request.detached {
				key := thread{s.session, s.request.subject}
				calls[key] = append(calls[key], s)
			}
		}
	}
	if len(calls) == 0 {
		return
	}
	for _, list := range calls {
		slices.SortStableFunc(list, func(a, b *step) int { return cmp.Compare(a.at, b.at) })
	}
	moved := map[*step]*trace{}
	for _, t := range traces {
		steps := make([]*step, 0, len(t.steps))
		var opened instant
		for _, s := range t.steps {
			if compaction, ok := s.marker().(sessions.Compaction); ok {
				list := calls[thread{s.session, t.thread}]
				i := sort.Search(len(list), func(i int) bool { return list[i].at > s.at }) - 1
				if s.owned && i >= 0 && list[i].at > opened && moved[list[i]] == nil {
					// The results that go on into the next context were not summarised.
					end, kept := len(steps), namedIn(compaction.Kept)
					for j := end - 1; j >= 0 && steps[j].request == nil; j-- {
						if steps[j].result != nil && kept(steps[j]) {
							end = j
						}
					}
					steps, moved[list[i]] = slices.Insert(steps, end, list[i]), t
				}
				opened = s.at
			}
			steps = append(steps, s)
		}
		t.steps = steps
	}
	for _, t := range traces {
		t.steps = slices.DeleteFunc(t.steps, func(s *step) bool { return moved[s] != nil && moved[s] != t })
	}
}
