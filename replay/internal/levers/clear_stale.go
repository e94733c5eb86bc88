package levers

import (
	"session-replay/replay/internal/ledger"
)

// clearStale replaces old results by stubs, a batch at a time.
func clearStale(p *replayer) hooks {
	c := &staleClearer{replayer: p}
	return hooks{startContext: c.reset, editContext: c.clearBatch, changePrompt: c.rewriteCache}
}

// sizeOnceCleared returns the size of a result's stub, with what the agent fetches again.
func (p *replayer) sizeOnceCleared(size float64) float64 {
	stub := min(size, stubTokens)
	if !p.withRework {
		return stub
	}
	return stub + afterClearing.tokens*(size-stub)
}

type staleClearer struct {
	*replayer
	// resultsAt has how many results the context held at each of its requests so far.
	resultsAt []int
	// justCleared is the billed tokens that went before the current request.
	justCleared float64
}

func (c *staleClearer) reset(*ledger.Request) { c.resultsAt = c.resultsAt[:0] }

// clearBatch replaces the stale results by stubs, once they make up a batch.
func (c *staleClearer) clearBatch(r *ledger.Request) {
	c.justCleared = 0
	c.resultsAt = append(c.resultsAt, c.results.len())
	if len(c.resultsAt) <= c.StaleAfter || r.Summarises {
		return
	}
	from := max(c.results.cleared, c.compactedResults, int(r.Gone))
	to := min(c.resultsAt[len(c.resultsAt)-1-c.StaleAfter], int(r.Kept))
	if to <= from {
		return
	}
	gain := c.results.gainFromClearing(from, to) * r.Scale
	if gain < float64(c.ClearBatch) {
		return
	}
	c.results.clear(to)
	c.affected += to - from
	if c.withRework {
		c.extraRequests += afterClearing.results * float64(to-from)
	}
	c.justCleared = gain
}

// rewriteCache ends the cache read after the start-up prompt, because clearing has
// changed the history that follows it.
func (c *staleClearer) rewriteCache(r *ledger.Request, prompt, read float64) (float64, float64) {
	if c.justCleared <= 0 {
		return prompt, read
	}
	stillRead := min(read, c.startup(r))
	if r.Billed {
		// Fetching the results again does not undo the rewrite, and writes them once more.
		c.spent.redo += r.MissPremium(read - stillRead + c.justCleared)
	}
	return prompt, stillRead
}
