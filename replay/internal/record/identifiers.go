package record

import (
	"slices"

	"session-replay/sessions"
)

// laterRequests is how many requests after a result may use one of its identifiers.
const laterRequests = 2

// identifierTracker follows the identifiers of one thread. One counts as used if a
// result brings it into the context for the first time, and a tool call of the next
// two requests then contains it. A nil tracker does nothing.
//
// It only observes: the compressors have answered before it sees a later turn.
type identifierTracker struct {
	// known maps each identifier in the context to the result that brought it, until
	// a call uses it. The others map to nil.
	known    map[Name]*Comparison
	requests int
}

// learn notes the identifiers that a text is the first to have. From is the result
// that the text is of, or nil if their use is not to be counted.
func (t *identifierTracker) learn(text []byte, from *Comparison) {
	if t == nil {
		return
	}
	if t.known == nil {
		t.known = map[Name]*Comparison{}
	}
	for name := range All(text) {
		if _, ok := t.known[name]; !ok {
			t.known[name] = from
		}
	}
}

func (t *identifierTracker) addResult(r *Result, text []byte) {
	switch {
	case t == nil:
	case r.IsFileView():
		t.learn(text, nil)
	default:
		r.Comparison.requestsBefore = t.requests
		t.learn(text, r.Comparison)
	}
}

func (t *identifierTracker) addCall(call sessions.Call) {
	if t == nil {
		return
	}
	requests := t.requests
	if call.Early {
		requests++
	}
	t.learn(call.Text, nil)
	for name := range All(call.Text) {
		from := t.known[name]
		if from == nil {
			continue
		}
		t.known[name] = nil
		if later := requests - from.requestsBefore; later >= 1 && later <= laterRequests {
			from.countUse(name)
		}
	}
}

func (c *Comparison) countUse(name Name) {
	c.IdentifiersUsed++
	for i, run := range c.Runs {
		if _, lost := slices.BinarySearch(run.lost, name); !lost {
			c.IdentifiersKept[i]++
		}
	}
}

func (t *identifierTracker) addRequest() {
	if t != nil {
		t.requests++
	}
}

func (t *identifierTracker) endContext() {
	if t != nil {
		t.known = nil
	}
}
