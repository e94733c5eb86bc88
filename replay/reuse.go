package replay

import (
	"cmp"
	"strconv"

	"session-replay/sessions"
)

// scopeReusedIDs gives new ids where a gateway has used one for different things,
// and reports whether it has. A response id that comes with two prompts names a
// request per session and prompt; a tool id that two requests have used names a
// result per request.
func scopeReusedIDs(traces []*trace, contested map[uint64]bool) bool {
	var requests, results reuse
	each := func(visit func(*step)) {
		for _, t := range traces {
			for _, s := range t.steps {
				if contested[s.id.Short()] {
					visit(s)
				}
			}
		}
	}
	each(func(s *step) {
		if s.request() != nil {
			requests.note(s.id, s.request().prompt)
		}
	})
	each(func(s *step) {
		if r := s.request(); r != nil && r.prompt != 0 && requests.reused[s.id.Short()] {
			s.id = scoped(s.id, r.prompt, cmp.Or(r.maker, sessions.IDOf(s.session.Value())))
		} else if r := s.result(); r != nil {
			if requests.reused[r.issuer] {
				r.issuer = r.scopedIssuer
			}
			results.note(s.id, r.issuer)
		}
	})
	each(func(s *step) {
		if r := s.result(); r != nil && results.reused[s.id.Short()] {
			s.id, r.rareResult = scoped(s.id, r.issuer, sessions.ID{}), &rareResult{trial: r.trial, loggedID: s.id.Short()}
		}
	})
	return len(requests.reused)+len(results.reused) > 0
}

func scoped(id sessions.ID, meaning uint64, session sessions.ID) sessions.ID {
	return id.Within(sessions.IDOf(strconv.FormatUint(meaning, 16))).Within(session)
}

// reuse finds the ids that occur with more than one meaning.
type reuse struct {
	meanings map[uint64]uint64
	reused   map[uint64]bool
}

func (r *reuse) note(id sessions.ID, meaning uint64) {
	if meaning == 0 {
		return
	}
	if r.meanings == nil {
		r.meanings, r.reused = map[uint64]uint64{}, map[uint64]bool{}
	}
	if earlier, ok := r.meanings[id.Short()]; ok && earlier != meaning {
		r.reused[id.Short()] = true
	}
	r.meanings[id.Short()] = meaning
}
