package settings

import (
	"cmp"
	"slices"

	"session-replay/cost"
	"session-replay/sessions"
)

// number returns zero if none of the keys is set.
func (s *Stack) number(n sessions.Number) int {
	for _, key := range n.Keys {
		if found := s.Find(key); found.Key != nil {
			return found.Number()
		}
	}
	return 0
}

func (s *Stack) numberOrDefault(n sessions.Number) int { return cmp.Or(s.number(n), n.Default) }

// modelWindow returns how a model is told where to compact, and where it does now. It returns
// nil if either is not known, or what a compaction would leave.
func (s *Stack) modelWindow(m *cost.Model) (w *sessions.ModelWindow, size int) {
	if m == nil || slices.ContainsFunc(s.files, func(f *file) bool { return f.err != nil }) {
		return nil, 0
	}
	if w = s.client.WindowOf(m); w == nil || s.Find(w.UnknownWith...).Key != nil || s.number(w.Kept) > w.Kept.Default {
		return nil, 0
	}
	return w, max(0, s.numberOrDefault(w.Limit)-s.numberOrDefault(w.Reserve))
}

// modelFiresAt is FiresAt for a client that is told model by model.
func (s *Stack) modelFiresAt(m *cost.Model) int {
	w, size := s.modelWindow(m)
	if w == nil || s.number(w.Limit)+s.number(w.Reserve) == 0 || s.Blocker(s.client.Window(0)).Key != nil {
		return 0
	}
	return size
}

// windowOfModel is Window for such a client. It never makes a model compact later than it does.
func (s *Stack) windowOfModel(tokens int, m *cost.Model) sessions.Setting {
	w, size := s.modelWindow(m)
	if size <= tokens || !s.client.TakesWindow(tokens) {
		return sessions.Setting{}
	}
	return s.client.ModelWindow(w, tokens, s.numberOrDefault)
}
