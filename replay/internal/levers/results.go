package levers

import (
	"cmp"

	"session-replay/replay/internal/ledger"
)

// referenceTokens is the size of what stands for one run of repeated lines.
const referenceTokens = 15

// referToCopies lets a result refer to the earlier copies of its lines. They have to
// be there still: not cleared, summarised or cut.
func referToCopies(p *replayer) hooks {
	return hooks{referToEarlier: func(result *ledger.Result, size float64) (float64, bool) {
		overlap := result.Overlap
		oldest := p.results.len() - int(overlap.Back)
		newest := p.results.len() - int(cmp.Or(overlap.Near, overlap.Back))
		if overlap.Runs == 0 || oldest < max(p.results.cleared, p.compactedResults) {
			return 0, false
		}
		// An exact repeat that would be cut alike loses nothing by referring to what is left.
		cutAlike := overlap.Near == 0 && result.Category.IsShell()
		if p.results.anyCut(oldest, newest) && !cutAlike {
			return 0, false
		}
		return size*float64(1-overlap.Share) + float64(overlap.Runs)*referenceTokens, true
	}}
}

// numberFewerLines keeps only every tenth number in a file view.
func numberFewerLines(*replayer) hooks {
	return hooks{rewriteResult: func(result *ledger.Result, size float64) float64 {
		return max(0, size-float64(result.LineNumberTokens))
	}}
}

// markerTokens is the size of the note that says that output was cut.
const markerTokens = 10

// capShellOutput keeps the first tokens of a long result. With rework it keeps what the
// client really does, which goes by bytes.
func capShellOutput(p *replayer) hooks {
	p.capsOutput = true
	return hooks{cutResult: func(result *ledger.Result, size float64) float64 {
		switch {
		case !result.Category.IsShell() || result.Chars == 0:
			return size
		case !p.withRework:
			return min(size, float64(p.OutputCap+markerTokens))
		}
		bytes := float64(result.Chars)
		keptShare := p.client.Capped(bytes, p.OutputCap, result.InScript()) / bytes
		return p.fetchAgain(size, min(size, keptShare*float64(result.Tokens)), 1)
	}}
}

// refetching is how much of what a lever has removed the agent needs, and fetches again.
type refetching struct {
	// results is the share of the results that are needed, each at the cost of one more
	// request. Tokens is the share of the removed tokens that comes back.
	results, tokens float64
}

// These are the means of two sets of public sessions. A result counts as needed if a later
// edit or call uses something that only the removed text had, so they are lower bounds.
var (
	afterCut      = refetching{results: 0.17, tokens: 0.24}
	afterClearing = refetching{results: 0.03, tokens: 0.145}
)

// extraTurnOutput is the response of a request that only fetches something again.
const extraTurnOutput = 200

// fetchAgain returns the size of a result that has been cut to some size, together with
// what the agent fetches again. Chance scales how likely it is to ask at all.
func (p *replayer) fetchAgain(size, cut, chance float64) float64 {
	if !p.withRework || cut >= size {
		return cut
	}
	p.extraRequests += chance * afterCut.results
	return cut + afterCut.tokens*(size-cut)
}

// payForExtraRequests charges the requests that rework has added since the last time. Each
// reads a prompt of some size, and writes one call.
func (p *replayer) payForExtraRequests(r *ledger.Request, prompt float64) {
	if p.extraRequests > 0 && r.Billed {
		rates := ratesAt(r, prompt)
		promptRate := rates.CacheRead
		if cachesNothing(r) {
			promptRate = rates.Input
		}
		p.charge(&r.Billing, p.extraRequests*(prompt*promptRate+extraTurnOutput*rates.Output)/1e6)
	}
	p.extraRequests = 0
}
