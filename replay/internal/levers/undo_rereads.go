package levers

import (
	"math"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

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
