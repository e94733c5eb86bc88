package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// An Undo is the old settings with which to replay the requests from some time on. A setting
// that is not to be undone is zero.
type Undo struct {
	// From is the time of the changes. Earlier requests are neither changed nor paid for.
	From record.Instant
	// PaysForSummaries charges the calls of compactions that the client did not log.
	PaysForSummaries bool

	// OldTerms put back models and tiers, as in Setup.
	OldTerms []Terms
	// OldWindow and NewWindow are where contexts are compacted. The old one is a lower bound if no
	// session reached it.
	OldWindow, NewWindow int
	OldWindowUnreached   bool
	// NewWindowHolds, if set, reports whether the new window was set for a request.
	NewWindowHolds func(*ledger.Request) bool
	OldLifetimes   Lifetimes
	// OldCap and NewCap are the caps on shell output, in characters.
	OldCap, NewCap int
	OldHook        *Hook
	// LosslessTokens is what a lossless hook is taken to leave for each byte that a cutting one was given.
	LosslessTokens float64
	// StartupTrimmed is what each thread's start-up prompt has lost. It is negative where that has grown.
	StartupTrimmed map[*ledger.Thread]Trim
}

// Rework is what a change made the agent do, as the transcripts show it.
type Rework struct {
	Compactions int64 `json:"compactions,omitzero" figure:"count"`
	// Requests fetched something again, and Tokens is the results that were fetched again.
	Requests int64 `json:"requests" figure:"count"`
	Tokens   int64 `json:"tokens" figure:"count"`
}

// SpendingWithout returns what some threads would have cost without some changes, and the
// rework that would then not have been.
func (r *Runner) SpendingWithout(threads []*ledger.Thread, changes Undo) (Outcome, Rework) {
	u := &undoer{Undo: changes}
	spent := r.spending(trial{threads: threads, terms: changes.OldTerms, choices: []choice{{summary.Combined, u.attach}}, withRework: true})
	return spent, Rework{
		Compactions: u.compactionsUndone,
		Requests:    int64(max(0, u.requestsRemoved) + 0.5),
		Tokens:      int64(max(0, u.tokensRemoved) + 0.5),
	}
}

// undoer replays threads as they would have gone with their old settings. Where a change
// shortened something, the rework that the transcript shows is taken out. Where the old
// setting was the shorter one, its rework was never seen, and is modelled as for a lever.
type undoer struct {
	*replayer
	Undo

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
func (u *undoer) attach(p *replayer) hooks {
	u.replayer = p
	p.lifetimes = u.OldLifetimes
	p.isFree = func(r *ledger.Billing) bool { return r.At < u.From || u.dropped }
	return hooks{
		startContext:  u.beginContext,
		rewriteResult: u.resultSize,
		changePrompt:  u.prompt,
		afterRequest:  u.endRequest,
	}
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
	if trimmed := u.trimmedStartup(r); trimmed.Tokens != 0 {
		prompt = max(1, prompt+trimmed.Tokens)
		read = max(0, read+trimmed.readWith(read, r.Startup))
	}
	prompt, read = u.carryOn(r, prompt, read)
	if u.missedBySwitch(r) {
		read = u.lastPrompt
	}
	if u.lastDropped {
		read = min(read, u.cachedBeforeDrop)
	}
	read = min(read, prompt)

	if r.At >= u.From && (u.isUndoneSummary(r) || u.onlyRefetches() || u.takeExtraRequest()) {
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

// trimmedStartup returns what more the start-up prompt would have had.
func (u *undoer) trimmedStartup(r *ledger.Request) Trim {
	if u.StartupTrimmed == nil {
		return Trim{}
	}
	t, scale := u.StartupTrimmed[u.recorded], r.Scale/u.recorded.Requests[0].Scale
	return Trim{Tokens: t.Tokens * scale, Later: t.Later * scale, LaterFrom: t.LaterFrom * scale}
}

// readWith returns how many of the tokens would have been read from the cache, given how much
// was of the start-up prompt without them. Nothing says where they were within each of its two parts.
func (t Trim) readWith(read, startup float64) float64 {
	shareOf := func(from, to float64) float64 { return min(1, max(0, read-from)/max(1, to-from)) }
	// LaterFrom is an estimate, so a read that comes anywhere near it is of the whole first part.
	return (t.Tokens-t.Later)*shareOf(0, t.LaterFrom/2) + t.Later*shareOf(t.LaterFrom, startup)
}

// missedBySwitch reports whether the current request lost the cache to the change of model itself.
func (u *undoer) missedBySwitch(r *ledger.Request) bool {
	if len(u.OldTerms) == 0 || r.Miss != summary.Switch {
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
