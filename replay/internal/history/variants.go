package history

import (
	"cmp"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// variantIDs has a new id, by the entry's serial, where a gateway has used one id for
// different things. It is nearly always empty.
type variantIDs map[uint32]sessions.ID

// of returns the id that tells an entry from everything but its copies.
func (ids variantIDs) of(e *entry) sessions.ID {
	if len(ids) > 0 {
		if id, ok := ids[e.serial]; ok {
			return id
		}
	}
	return e.ID
}

// assignVariantIDs fills in the threads' variantIDs. A response id that comes with two
// prompts names one request per session and prompt. A tool id that two requests have
// used names one result per request.
func assignVariantIDs(drafts []draft, duplicated map[uint64]bool) {
	eachDuplicate := func(visit func(*Thread, entry)) {
		for _, d := range drafts {
			for _, e := range d.entries {
				if duplicated[e.ID.Short()] {
					visit(d.Thread, e)
				}
			}
		}
	}

	requests := newReuseFinder()
	eachDuplicate(func(_ *Thread, e entry) {
		if r := e.Request(); r != nil {
			requests.add(e.ID, r.PromptVariant)
		}
	})
	issuerOf := func(r *record.Result) uint64 {
		switch {
		case r.Issuer == nil:
			return 0
		case requests.reused[r.Issuer.ID]:
			return r.Issuer.Variant
		}
		return r.Issuer.ID
	}

	results := newReuseFinder()
	eachDuplicate(func(_ *Thread, e entry) {
		if r := e.Result(); r != nil {
			results.add(e.ID, issuerOf(r))
		}
	})

	eachDuplicate(func(t *Thread, e entry) {
		switch r := e.Body.(type) {
		case *record.Request:
			if r.PromptVariant != 0 && requests.reused[e.ID.Short()] {
				session := cmp.Or(r.VariantSession, sessions.IDOf(e.Session.Value()))
				t.ids[e.serial] = record.VariantID(e.ID, r.PromptVariant, session)
			}
		case *record.Result:
			if results.reused[e.ID.Short()] {
				t.ids[e.serial] = record.VariantID(e.ID, issuerOf(r), sessions.ID{})
			}
		}
	})
}

// reuseFinder finds the ids that occur with more than one variant.
type reuseFinder struct {
	lastVariant map[uint64]uint64
	reused      map[uint64]bool
}

func newReuseFinder() reuseFinder {
	return reuseFinder{lastVariant: map[uint64]uint64{}, reused: map[uint64]bool{}}
}

// add ignores a variant of zero, which means that there is none.
func (f reuseFinder) add(id sessions.ID, variant uint64) {
	if variant == 0 {
		return
	}
	if earlier, ok := f.lastVariant[id.Short()]; ok && earlier != variant {
		f.reused[id.Short()] = true
	}
	f.lastVariant[id.Short()] = variant
}
