package levers

import (
	"math"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// undoneContext is how the context with the old window differs from the recorded one.
type undoneContext struct {
	// shift is how much larger its prompts are. It is negative where the old window has
	// compacted and the recorded one has not.
	shift float64
	// diverged is set once the two have compacted at different times.
	diverged bool
	// first is the index of the recorded context's first request, and firstPrompt its size
	// before the shift.
	first       int
	firstPrompt float64
}

// WindowSlack is how far the last prompt before a compaction may be below the window that
// caused it. The prompt that crosses the window is never sent.
const WindowSlack = 1.15

// nearWindow is the share of a window from which a compaction is put down to it, where the
// client does not say who asked.
const nearWindow = 0.7

func (u *undoer) windowWasLarger() bool { return u.OldWindow > u.NewWindow }

// oldWindow returns the size at which a request's context would have been compacted.
func (u *undoer) oldWindow(r *ledger.Request) float64 {
	window := float64(u.OldWindow)
	if u.OldWindowUnreached {
		window *= WindowSlack
	}
	if r.Price != nil && r.Price.Window > 0 {
		return min(window, float64(r.Price.Window))
	}
	return window
}

// undoesCompaction reports whether the new window caused a compaction before request i.
func (u *undoer) undoesCompaction(i int) bool {
	if u.OldWindow == 0 || i == 0 || i == len(u.recorded.Requests) {
		return false
	}
	r, last := &u.recorded.Requests[i], &u.recorded.Requests[i-1]
	if !r.StartsContext || r.At < u.From || u.NewWindowHolds != nil && !u.NewWindowHolds(last) {
		return false
	}
	size := float64(last.Prompt())
	unasked := r.Compacted == record.CompactedByClient || r.Compacted == record.CompactedByEither && size >= nearWindow*float64(u.NewWindow)
	if u.windowWasLarger() {
		return unasked && size*WindowSlack < float64(u.OldWindow)
	}
	return unasked && u.diverged
}

func (u *undoer) isUndoneSummary(r *ledger.Request) bool {
	return r.Summarises && u.undoesCompaction(u.index+1)
}

// carryOn returns a request's prompt and cache read with what the undone compactions dropped.
func (u *undoer) carryOn(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64) {
	if r.StartsContext {
		return u.crossCompaction(r, prompt, read)
	}
	// A read that ends before the summary has missed all that the shift stands for.
	if read > r.Startup && read >= 0.9*u.firstPrompt {
		read = max(r.Startup, read+u.shift)
	}
	return max(1, prompt+u.shift), read
}

// crossCompaction is carryOn for the first request of a recorded context.
func (u *undoer) crossCompaction(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64) {
	if u.index == 0 || r.Compacted == record.NotCompacted {
		u.undoneContext = undoneContext{first: u.index, firstPrompt: prompt}
		return prompt, read
	}
	whole := u.lastPrompt + u.growthAtCompaction()
	wholeRead := min(read, r.Startup)
	if u.findsLastPrompt(r) {
		wholeRead = u.lastPrompt
	}
	retold := u.retoldBefore(u.index)
	if u.undoesCompaction(u.index) {
		if retold != nil {
			u.charge(retold, -retold.Charge().Total())
		}
		if r.Billed {
			u.compactionsUndone++
		}
		u.undoneContext = undoneContext{shift: whole - prompt, diverged: true, first: u.index, firstPrompt: prompt}
		u.rereads = u.rereadsAfter(u.index)
		return whole, wholeRead
	}
	if u.PaysForSummaries && retold == nil && !u.thread.Requests[u.index-1].Summarises {
		summarySize := max(0, float64(r.Prompt())-r.Startup)
		u.payForSummary(r, whole, wholeRead, min(summarySize, u.compactionCost().SummaryOutput))
	}
	u.undoneContext = undoneContext{first: u.index, firstPrompt: prompt}
	return prompt, read
}

// retoldBefore returns the billed call that wrote the summary before request i from a text of its
// own, or nil. It is none of the thread's Requests, and has been paid for before them.
func (u *undoer) retoldBefore(i int) *ledger.Billing {
	if u.client.RetoldShare == 0 {
		return nil
	}
	for call := range u.thread.StandaloneRequests {
		if call.Summarises && call.Billed && u.thread.Requests[i-1].At < call.At && call.At <= u.thread.Requests[i].At {
			return call
		}
	}
	return nil
}

// growthAtCompaction returns what had joined the last prompt when its context was compacted.
// Only a summary's own call records that, and otherwise it is the context's mean.
func (u *undoer) growthAtCompaction() float64 {
	first, last := &u.thread.Requests[u.first], &u.thread.Requests[u.index-1]
	steps := u.index - 1 - u.first
	if last.Summarises || steps == 0 {
		return 0
	}
	return max(0, float64(last.Prompt()-first.Prompt())) / float64(steps)
}

// compactAtOldWindow compacts a prompt that has outgrown the old window. Nobody saw that
// compaction, so it has the usual cost.
func (u *undoer) compactAtOldWindow(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64) {
	if u.OldWindow == 0 || r.At < u.From || r.Summarises || prompt <= u.oldWindow(r) {
		return prompt, read
	}
	// A context that is still the recorded one has shown that it can grow this far.
	if !u.diverged && (u.windowWasLarger() || r.StartsContext) {
		return prompt, read
	}
	rework := u.compactionCost()
	u.payForSummary(r, prompt, read, rework.SummaryOutput)
	u.extraRequests += rework.ExtraRequests
	startup := max(0, r.Startup+u.trimmedStartup(r).Tokens)
	compacted := min(prompt, startup+rework.Afterwards+rework.ReadAgain)
	u.shift += compacted - prompt
	u.diverged = true
	if cachesNothing(r) {
		return compacted, 0
	}
	return compacted, min(compacted, rework.StartupRead*startup)
}

// rereads is the rework that an undone compaction was seen to cause. An agent also reads
// again what it still has in view, so only what goes beyond its thread's usual rate counts.
type rereads struct {
	// share is how much of what is read again counts, and requests how many are still to be dropped.
	share    float64
	requests int
	// last is the index of the last request that is watched.
	last int
}

func beforeCut(r record.Reread) record.OverlapPart { return r.BeforeCut }

// rereadsAfter returns those of the compaction before request i.
func (u *undoer) rereadsAfter(i int) rereads {
	if u.seen == nil {
		u.seen = map[int]seenCompaction{}
		for _, c := range seenCompactions(u.recorded) {
			u.seen[c.request] = c
		}
		u.fetched = newResults(u.recorded)
	}
	found := rereads{requests: int(math.Round(u.seen[i].ExtraRequests)), last: i}
	all := 0.0
	for found.last < i+reworkRequests && continuesContext(u.recorded, found.last+1) {
		found.last++
		all += rereadingOf(u.recorded, u.fetched, found.last, beforeCut).tokens
	}
	if all > 0 {
		found.share = min(1, max(0, u.seen[i].ReadAgain)/all)
	}
	return found
}

// withoutRereads takes from an entering result what was only read again.
func (u *undoer) withoutRereads(r *ledger.Result, size float64) float64 {
	if u.index > u.rereads.last {
		return size
	}
	again := size * r.Reread.BeforeCut.Share() * u.rereads.share
	if r.Counted {
		u.tokensRemoved += again
	}
	return size - again
}

// takeExtraRequest reports whether the current request is one of the extra ones, which are
// the first that mostly fetch again.
func (u *undoer) takeExtraRequest() bool {
	if u.rereads.requests <= 0 || u.index >= u.rereads.last || rereadingOf(u.recorded, u.fetched, u.index+1, beforeCut).requests == 0 {
		return false
	}
	u.rereads.requests--
	return true
}
