package history

import (
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// estimateKey names the first line of a response behind a gateway, by its id and its prompt.
type estimateKey struct {
	id     sessions.ID
	prompt uint64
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
func replaceEstimates(drafts []draft, duplicated map[uint64]bool) {
	eachVariant := func(visit func(*Thread, *entry, *record.Request)) {
		for _, d := range drafts {
			for i := range d.entries {
				e := &d.entries[i]
				if r := e.Request(); r != nil && r.PromptVariant != 0 && duplicated[e.ID.Short()] {
					visit(d.Thread, e, r)
				}
			}
		}
	}

	finals := map[estimateKey]uint64{}
	accounts := map[sessions.ID]responseAccounts{}
	eachVariant(func(t *Thread, e *entry, r *record.Request) {
		if !r.Stopped {
			return
		}
		if r.Estimate != 0 {
			finals[estimateKey{id: e.ID, prompt: r.Estimate}] = r.PromptVariant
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
		final := finals[estimateKey{id: e.ID, prompt: r.PromptVariant}]
		if a := accounts[e.ID]; final == 0 && !a.reused {
			final = a.final
		}
		if final != 0 {
			replaced := *r
			replaced.PromptVariant = final
			e.setRequest(replaced)
		}
	})
}
