package history

import (
	"cmp"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// Digest names the request of a Send for those who keep requests outside this program, so it
// must never change. It rests on what the response's first line says, which every copy has and
// the end of the response leaves as it is.
//
// That is the response's id, unless a gateway may have given that to others too. Then the session
// that made the request and the prompt's counts are added, whether or not those others were read.
//
// Three cases can then give one request two digests:
//
//   - The id does not look random, and a fork that does not name its parent is read without it.
//   - The id does not look random, and only one of the copies has a request id.
//   - A gateway repeats an id that looks random, and a run reads only one of those requests.
func (c Change) Digest() sessions.ID {
	e := c.entry
	if !c.thread.mayShareID(e) {
		return e.ID
	}
	digest := firstLineID(e)
	if r := e.Request(); r.RepeatsFirstLine {
		return digest.Within(sessions.HashNumbers(int64(r.PromptVariant)))
	}
	return digest
}

// mayShareID reports whether other requests may have the id of an entry, which is a request.
func (t *Thread) mayShareID(e *entry) bool {
	r := e.Request()
	return r.PromptVariant != 0 && (!r.HasRandomID || t.ids.of(e) != e.ID)
}

// firstLineID is the variant that a request had before any estimate was replaced.
func firstLineID(e *entry) sessions.ID {
	r := e.Request()
	return record.VariantID(e.ID, cmp.Or(r.Estimate, r.PromptVariant), variantSession(e))
}

// markRepeatedFirstLines tells apart the requests of a gateway that opens them with one id and
// one estimate. The earliest is not marked, so that its digest stays when the others come.
func markRepeatedFirstLines(threads []*Thread) {
	eachVariant := func(visit func(*entry)) {
		for _, t := range threads {
			for i := range t.entries {
				if e := &t.entries[i]; e.scope.Owned() && e.isRequest() && t.mayShareID(e) {
					visit(e)
				}
			}
		}
	}

	earliest := map[sessions.ID]*entry{}
	eachVariant(func(e *entry) {
		if e.Request().Estimate != 0 {
			earliest[firstLineID(e)] = e
		}
	})
	if len(earliest) == 0 {
		return
	}
	eachVariant(func(e *entry) {
		id := firstLineID(e)
		if other := earliest[id]; other != nil && cmp.Or(cmp.Compare(e.At, other.At), cmp.Compare(e.serial, other.serial)) < 0 {
			earliest[id] = e
		}
	})
	eachVariant(func(e *entry) {
		if first := earliest[firstLineID(e)]; first != nil && first != e {
			r := e.Request()
			r.RequestAttrs = new(*r.RequestAttrs) // Other requests share these.
			r.RepeatsFirstLine = true
		}
	})
}
