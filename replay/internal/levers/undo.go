package levers

import (
	"time"

	"session-replay/replay/internal/changes"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// undoer replays threads as they would have gone with their old settings. Where a change
// shortened something, the rework that the transcript shows is taken out. Where the old
// setting was the shorter one, its rework was never seen, and is modelled as for a lever.
type undoer struct {
	*replayer
	// when is the time of the changes. Earlier requests are neither changed nor paid for.
	when record.Instant
	// paysForSummaries charges the calls of compactions that the client did not log.
	paysForSummaries bool
	// Each of these is nil unless that change is undone.
	model, window, outputCap, hook, prefix *changes.Change

	undoneThread
	// The rework that has been taken out.
	compactionsUndone              int64
	requestsRemoved, tokensRemoved float64
}

// undoneThread is what the undoer knows of the current thread.
type undoneThread struct {
	// restored says for each kind of shortening whether the latest such result got its size back.
	restored [record.HookedCut + 1]bool
	// dropped is set if the current request would not have been sent. If the last one was not
	// either, cachedBeforeDrop is what that would have read.
	dropped, lastDropped bool
	cachedBeforeDrop     float64
	// droppedOutput is what the dropped requests of the recorded context wrote.
	droppedOutput float64
	// seen has what each compaction cost, by the index of the next request, and fetched is the
	// thread's newResults. Both are nil until a compaction is undone.
	seen    map[int]seenCompaction
	fetched [][]ledger.Result
	rereads rereads
	undoneContext
}

// attach prepares a replayer to undo some changes, and returns the hooks for that.
func (u *undoer) attach(p *replayer, undone []changes.Change) hooks {
	u.replayer = p
	p.isFree = func(r *ledger.Billing) bool { return r.At < u.when || u.dropped }
	h := hooks{
		startContext:  u.beginContext,
		rewriteResult: u.resultSize,
		changePrompt:  u.prompt,
		afterRequest:  u.endRequest,
	}
	for i := range undone {
		switch c := &undone[i]; c.Lever {
		case summary.NewerModel:
			u.model = c
			h.reprice = u.oldModel
		case summary.CompactEarlier:
			u.window = c
		case summary.TTL5m, summary.TTL1h:
			u.restoreLifetime(c)
		case summary.OutputCap:
			u.outputCap = c
		case summary.Compress:
			u.hook = c
		case summary.TrimPrefix:
			u.prefix = c
		}
	}
	return h
}

func (u *undoer) rework() plan.Rework {
	return plan.Rework{
		Compactions: u.compactionsUndone,
		Requests:    int64(max(0, u.requestsRemoved) + 0.5),
		Tokens:      int64(max(0, u.tokensRemoved) + 0.5),
	}
}

func (u *undoer) restoreLifetime(c *changes.Change) {
	lifetime := time.Duration(c.Before.Minutes) * time.Minute
	if c.Threads.Main {
		u.lifetimes[summary.MainThread] = lifetime
	}
	if c.Threads.Subagents {
		u.lifetimes[summary.Subagent] = lifetime
	}
}

// oldModel puts the old model in the place of the new one, at the rates of the request's day.
func (u *undoer) oldModel(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
	if terms.Price == u.model.NewModel && (t.Kind == summary.MainThread || u.model.SubagentsFollow) {
		terms.Price = u.model.OldModel
	}
	return terms
}

func (u *undoer) beginContext(*ledger.Request) {
	if u.index == 0 {
		u.undoneThread = undoneThread{}
	}
	u.droppedOutput = 0
	u.rereads = rereads{}
}

// prompt returns the size and the cache read of a request, whose results have their old sizes already.
func (u *undoer) prompt(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64) {
	prompt = max(1, prompt-u.droppedOutput)
	if read > r.Startup {
		read = max(r.Startup, read-u.droppedOutput)
	}
	if trimmed := u.trimmedStartup(r); trimmed != 0 {
		// Nothing says where in the start-up prompt the difference was.
		prompt = max(1, prompt+trimmed)
		read = max(0, read+trimmed*min(1, read/max(1, r.Startup)))
	}
	prompt, read = u.carryOn(r, prompt, read)
	if u.missedBySwitch(r) {
		read = u.lastPrompt
	}
	if u.lastDropped {
		read = min(read, u.cachedBeforeDrop)
	}
	read = min(read, prompt)

	if r.At >= u.when && (u.isUndoneSummary(r) || u.onlyRefetches() || u.takeExtraRequest()) {
		u.drop(r, read)
		return prompt, read
	}
	return u.compactAtOldWindow(r, prompt, read)
}

// drop leaves the current request out. The next one then has to write what this one did.
func (u *undoer) drop(r *ledger.Request, read float64) {
	u.dropped = true
	u.cachedBeforeDrop = read
	u.droppedOutput += float64(r.Usage.Output)
	if r.Billed && !r.Summarises {
		u.requestsRemoved++
	}
}

func (u *undoer) endRequest(*ledger.Request) {
	u.lastDropped = u.dropped
	u.dropped = false
}

// trimmedStartup returns how many tokens more the start-up prompt would have had.
func (u *undoer) trimmedStartup(r *ledger.Request) float64 {
	if u.prefix == nil {
		return 0
	}
	return u.prefix.StartupTrimmed[u.recorded] * r.Scale / u.recorded.Requests[0].Scale
}

// missedBySwitch reports whether the current request lost the cache to the change of model itself.
func (u *undoer) missedBySwitch(r *ledger.Request) bool {
	if u.model == nil || r.Miss != summary.Switch {
		return false
	}
	switched := u.recorded.Requests[u.index].Price != u.recorded.Requests[u.index-1].Price
	return switched && u.findsLastPrompt(r)
}

// findsLastPrompt reports whether the last request's cache entry would serve the current one.
func (u *undoer) findsLastPrompt(r *ledger.Request) bool {
	last := &u.thread.Requests[u.index-1]
	return r.Price == last.Price && u.thread.Gap(u.index) <= u.lifetime(last) && !cachesNothing(r)
}
