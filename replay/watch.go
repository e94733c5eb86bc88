package replay

import (
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/names"
	"session-replay/sessions"
)

// laterRequests is how many requests after a result may use one of its names.
const laterRequests = 2

// nameWatch follows the names of one thread. A later-used name is one that a
// result brings into the context for the first time, and that a tool call of the
// next two requests then contains. A nil nameWatch does nothing.
//
// It only looks on: the compressors have answered before it sees a later turn.
type nameWatch struct {
	// known maps each name in the context to the result that brought it, until a
	// call uses it. Other names map to nil.
	known    map[names.Name]*trial
	requests int
}

func (w *nameWatch) learn(text []byte, from *trial) {
	if w == nil {
		return
	}
	if w.known == nil {
		w.known = map[names.Name]*trial{}
	}
	for name := range names.All(text) {
		if _, ok := w.known[name]; !ok {
			w.known[name] = from
		}
	}
}

func (r *result) isFileView() bool {
	return r.category == categories.Read || r.category == categories.ShellFileView
}

func (w *nameWatch) result(r *result, text []byte) {
	switch {
	case w == nil:
	case r.isFileView():
		w.learn(text, nil)
	default:
		r.trial.entered = w.requests
		w.learn(text, r.trial)
	}
}

func (w *nameWatch) call(c sessions.Call) {
	if w == nil {
		return
	}
	w.learn(c.Text, nil)
	for name := range names.All(c.Text) {
		t := w.known[name]
		if w.known[name] = nil; t == nil {
			continue
		}
		if later := w.requests + toInt(c.Early) - t.entered; later >= 1 && later <= laterRequests {
			t.used++
			for i, o := range t.outcomes {
				_, lost := slices.BinarySearch(o.lost, name)
				t.kept[i] += int64(toInt(!lost))
			}
		}
	}
}

func (w *nameWatch) request() {
	if w != nil {
		w.requests++
	}
}

func (w *nameWatch) restart() {
	if w != nil {
		w.known = nil
	}
}
