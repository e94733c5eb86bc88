package replay

import (
	"cmp"
	"slices"
	"sort"

	"session-replay/sessions"
)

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
			if s.owned && s.request() != nil && s.request().detached {
				key := thread{s.session, s.request().subject}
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
					for j := end - 1; j >= 0 && steps[j].request() == nil; j-- {
						if steps[j].result() != nil && kept(steps[j]) {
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
