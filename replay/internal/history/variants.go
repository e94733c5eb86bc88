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
func assignVariantIDs(threads []*Thread, duplicated *duplicates) {
	eachDuplicate := func(visit func(*Thread, entry)) {
		for _, d := range threads {
			for _, e := range d.entries {
				if duplicated.has(e.ID.Short()) {
					visit(d, e)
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
				t.ids[e.serial] = record.VariantID(e.ID, r.PromptVariant, variantSession(&e))
			}
		case *record.Result:
			if results.reused[e.ID.Short()] {
				t.ids[e.serial] = record.VariantID(e.ID, issuerOf(r), sessions.ID{})
			}
		}
	})
}

// variantSession returns the session that made a request which has a variant.
func variantSession(e *entry) sessions.ID {
	return cmp.Or(e.Request().VariantSession, sessions.IDOf(e.Session.Value()))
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

// responseAccounts is what all threads say of one response id that has variants.
type responseAccounts struct {
	// final and estimate are the prompts of the accounts that did and did not stop.
	final, estimate uint64
	// finalIn is a thread that has the final prompt.
	finalIn *Thread
	// reused is set if the id has more prompts than those two, or one thread has both.
	reused bool
}

// replaceEstimates gives a copy that ends with a gateway's estimate the variant of the line
// that replaced it, so that the two are taken for one request.
func replaceEstimates(threads []*Thread, duplicated *duplicates) {
	eachVariant := func(visit func(*Thread, *entry, *record.Request)) {
		for _, d := range threads {
			for i := range d.entries {
				e := &d.entries[i]
				if r := e.Request(); r != nil && duplicated.has(e.ID.Short()) && r.PromptVariant != 0 {
					visit(d, e, r)
				}
			}
		}
	}

	finals := map[sessions.ID]uint64{} // by firstLineID
	accounts := map[sessions.ID]responseAccounts{}
	eachVariant(func(t *Thread, e *entry, r *record.Request) {
		if !r.Stopped {
			return
		}
		if r.Estimate != 0 {
			id := firstLineID(e)
			finals[id] = cmp.Or(finals[id], r.PromptVariant)
		}
		a := accounts[e.ID]
		a.reused = a.reused || a.final != 0 && a.final != r.PromptVariant
		a.final = r.PromptVariant
		a.finalIn = t
		accounts[e.ID] = a
	})
	eachVariant(func(t *Thread, e *entry, r *record.Request) {
		if a, known := accounts[e.ID]; known && !r.Stopped && r.PromptVariant != a.final {
			a.reused = a.reused || t == a.finalIn || a.estimate != 0 && a.estimate != r.PromptVariant
			a.estimate = r.PromptVariant
			accounts[e.ID] = a
		}
	})
	eachVariant(func(_ *Thread, e *entry, r *record.Request) {
		if r.Stopped {
			return
		}
		final := finals[record.VariantID(e.ID, r.PromptVariant, variantSession(e))]
		if a := accounts[e.ID]; final == 0 && !a.reused {
			final = a.final
		}
		if final != 0 && final != r.PromptVariant {
			r.RequestAttrs = new(*r.RequestAttrs) // Other requests share these.
			r.Estimate = cmp.Or(r.Estimate, r.PromptVariant)
			r.PromptVariant = final
		}
	})
}
