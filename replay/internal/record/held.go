package record

import (
	"slices"

	"session-replay/sessions"
)

// IsBilled reports whether an entry stands for money: a request, or the totals of a run.
func (e *Entry) IsBilled() bool {
	marker := e.Marker()
	return e.Request() != nil || marker != nil && marker.Kind == RunTotals
}

// Holdings is a set of billed entries. It tells whether another account of one of them would
// add anything to the bill, which decides whether an older record is still needed.
type Holdings map[heldKey][]*Entry

// heldKey tells apart the requests to which a gateway has given one id.
type heldKey struct {
	id      sessions.ID
	variant uint64
}

func heldKeyOf(e *Entry) heldKey {
	if r := e.Request(); r != nil {
		return heldKey{e.ID, r.PromptVariant}
	}
	return heldKey{id: e.ID}
}

// Add takes in an entry, unless it is not billed.
func (h Holdings) Add(e *Entry) {
	if !e.IsBilled() {
		return
	}
	key := heldKeyOf(e)
	h[key] = append(h[key], e)
	if r := e.Request(); r != nil && r.Estimate != 0 {
		key.variant = r.Estimate // The request also stands for the estimate that it has replaced.
		h[key] = append(h[key], e)
	}
}

// Hold reports whether the set has all that an older entry says was billed.
func (h Holdings) Hold(older *Entry) bool {
	return !older.IsBilled() || slices.ContainsFunc(h[heldKeyOf(older)], func(e *Entry) bool {
		r, old := e.Request(), older.Request()
		if r == nil || old == nil {
			return r == old
		}
		hasFigures := (r.isFinal() || r.totalTokens() >= old.totalTokens()) && r.certainty() >= old.certainty()
		hasModel := r.Model != "" || old.Model == "" // Codex's migration can drop the line that names it.
		return hasFigures && hasModel
	})
}

// Covers reports whether a record has all that an older one says was billed. It reports false
// if either cannot be decoded.
func Covers(newer, older []byte) bool {
	held := Holdings{}
	add := func(e *Entry) bool {
		held.Add(e)
		return true
	}
	return forAllUsage(newer, add) && forAllUsage(older, held.Hold)
}

// forAllUsage reports whether a test holds for every entry of a record's usage.
func forAllUsage(data []byte, test func(*Entry) bool) bool {
	usage, err := UsageOf(data)
	if err != nil {
		return false
	}
	r, err := Decode(usage)
	if err != nil {
		return false
	}
	for _, t := range r.Transcripts {
		for e := range t.Entries {
			if !test(e) {
				return false
			}
		}
	}
	return true
}
