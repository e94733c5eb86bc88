package levers

import (
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// resultSize returns the size that an entering result would have had with the old settings.
func (u *undoer) resultSize(r *ledger.Result, size float64) float64 {
	if r.At < u.From {
		return size
	}
	if u.isRefetch(r) {
		if r.Counted {
			u.tokensRemoved += size
		}
		return 0
	}
	recorded := size
	if u.OldHook != nil {
		size = u.withOldHook(r, size)
	}
	if u.OldCap > 0 && IsUnderCap(r, u.client) && r.Chars > 0 {
		size = u.withOldCap(r, size)
	}
	u.restored[r.Shortened] = size > recorded
	return u.withoutRereads(r, size)
}

// withOldHook gives a result back what the hook took, or takes what it would have.
func (u *undoer) withOldHook(r *ledger.Result, size float64) float64 {
	switch {
	case *u.OldHook == CuttingHook:
		return u.compressed(float64(r.HookTokens), float64(r.HookCutTokens))
	case *u.OldHook == LosslessHook && r.Shortened == record.HookedCut: // What it cut is gone, and only its size is known.
		return max(size, u.LosslessTokens*float64(r.Original.HookBytesBefore))
	case *u.OldHook == LosslessHook:
		return float64(r.HookTokens)
	case r.Shortened.ByHook():
		return float64(r.Original.Tokens)
	}
	return size
}

// nearCap is the share of a cap that a cut output has to have kept to be put down to it.
const nearCap = 0.75

// withOldCap returns what the old cap would have left of a shell's output.
func (u *undoer) withOldCap(r *ledger.Result, size float64) float64 {
	oldCap, newCap := u.OldCap, u.NewCap
	keptShare := func(length int32) float64 {
		return u.client.Capped(float64(length), oldCap/sessions.BytesPerToken, r.InScript()) / float64(length)
	}
	if oldCap < newCap {
		return u.fetchAgain(size, min(size, keptShare(r.Chars)*float64(r.Tokens)), 1)
	}
	byCap := r.Shortened == record.Previewed || IsCutByClient(r) && float64(r.Chars) > nearCap*float64(newCap)
	if !byCap || r.Original.Chars == 0 || u.client.Previews() && int(r.Original.Chars) > oldCap {
		return size
	}
	share := keptShare(r.Original.Chars)
	if r.Original.Asked > 0 {
		share = min(share, float64(r.Original.Asked)/float64(r.Original.Chars))
	}
	return max(size, share*float64(r.Original.Tokens))
}

// isRefetch reports whether a result fetched output that would have been there whole. It is
// taken to be about the latest output that was shortened in that way.
func (u *undoer) isRefetch(r *ledger.Result) bool {
	return r.Refetches() != record.NotShortened && u.restored[r.Refetches()]
}

// answers returns the results of the calls that the current request made.
func (u *undoer) answers() []ledger.Result {
	next := u.index + 1
	if next == len(u.thread.Requests) || u.thread.Requests[next].StartsContext {
		return nil
	}
	return u.thread.Results[u.entered:][:u.thread.Requests[next].Entering]
}

// onlyRefetches reports whether every call of the current request was such a fetch.
func (u *undoer) onlyRefetches() bool {
	answers := u.answers()
	return len(answers) > 0 && !slices.ContainsFunc(answers, func(r ledger.Result) bool { return !u.isRefetch(&r) })
}

// SameLength is how far apart the lengths of two outputs may be that one cap has cut.
const SameLength = 1.05

// IsUnderCap reports whether the client's cap applies to a result. A client that previews
// long output cuts that of a failed command by another rule.
func IsUnderCap(r *ledger.Result, client *sessions.Settings) bool {
	return r.Category.IsShell() && (!r.Failed() || !client.Previews())
}

// IsCutByClient reports whether a result was truncated to less than its own call asked for.
func IsCutByClient(r *ledger.Result) bool {
	return r.Shortened == record.Truncated && (r.Original.Asked == 0 || float64(r.Chars)*SameLength < float64(r.Original.Asked))
}
