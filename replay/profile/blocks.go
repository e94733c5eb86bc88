package profile

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const (
	blockMinutes = 5 * 60
	blockLength  = blockMinutes * time.Minute
)

// resetsWithinBlock reports whether the refusal has a reset that a five-hour limit could have.
func (r *refusal) resetsWithinBlock() bool {
	return r.reset > r.At-span(longPause) && r.reset <= r.At+span(blockLength+resetWander)
}

// placesBlock reports whether the refusal's reset is the end of a block. One for lack of
// credits counts, since it gives the reset of the limit that the credits stood in for.
func (r *refusal) placesBlock() bool { return r.limit != sessions.WeeklyLimit && r.resetsWithinBlock() }

func (s *subscription) newBlock(start, reset record.Instant) *window {
	block := &window{series: series{account: s.account, minutes: blockMinutes}, start: start, reset: reset}
	s.windows = append(s.windows, block)
	return block
}

// placeBlocksByRefusals adds the five hours before each reset that a refusal gives, unless
// readings have told of that window.
func (s *subscription) placeBlocksByRefusals() {
	recorded := len(s.windows)
	placing := slices.DeleteFunc(slices.Clone(s.refusals), func(r *refusal) bool { return !r.placesBlock() || r.window != nil })
	slices.SortStableFunc(placing, func(a, b *refusal) int { return cmp.Compare(a.reset, b.reset) })
	refusedAt := map[*window]record.Instant{}
	var last *window
	for _, r := range placing {
		if last == nil || r.reset-last.reset > span(resetWander) {
			last = s.newBlock(r.reset-span(blockLength), r.reset)
			refusedAt[last] = r.At
		}
		r.window = last
		refusedAt[last] = min(refusedAt[last], r.At)
	}

	// Two blocks overlap after an early reset, or a change of login. The earlier one then has
	// the requests until it was refused.
	blocks := s.windows[recorded:]
	for _, r := range s.requests {
		var chosen *window
		for _, block := range blocks[firstToResetAfter(blocks, r.At):] {
			if block.start > r.At || chosen != nil && r.At <= refusedAt[chosen] {
				break
			}
			chosen = block
		}
		if chosen != nil && !r.isThirdParty && r.block == nil {
			chosen.addRequest(r)
		}
	}
}

// firstToResetAfter searches windows that are in order of their resets.
func firstToResetAfter(windows []*window, at record.Instant) int {
	return sort.Search(len(windows), func(i int) bool { return windows[i].reset > at })
}

// guessBlocks gives a block to the requests that no recorded one covers.
//
// Such a block starts at the full hour, in UTC, of its first request, but never before the
// last reset. It lasts five hours, or until a recorded block starts. Requests that a filter
// leaves out start blocks too, so that a filter does not move them.
func (s *subscription) guessBlocks() {
	recorded := s.mainBlocks()
	var last *window
	for _, r := range s.requests {
		next := firstToResetAfter(recorded, r.At)
		if r.block != nil || r.isThirdParty || next < len(recorded) && recorded[next].start <= r.At {
			continue
		}
		if last == nil || r.At >= last.reset {
			start := record.InstantOf(r.At.Time().Truncate(time.Hour))
			if last != nil {
				start = max(start, last.reset)
			}
			if next > 0 {
				start = max(start, recorded[next-1].reset)
			}
			reset := start + span(blockLength)
			if next < len(recorded) {
				reset = min(reset, recorded[next].start)
			}
			last = s.newBlock(start, reset)
			last.guessed = true
		}
		last.addRequest(r)
	}
}

// mainBlocks returns the five-hour windows of the main limit, in order of their resets.
func (s *subscription) mainBlocks() []*window {
	blocks := slices.DeleteFunc(slices.Clone(s.windows), func(w *window) bool { return !w.lastsFiveHours() || w.which != 0 })
	slices.SortStableFunc(blocks, func(a, b *window) int { return cmp.Compare(a.reset, b.reset) })
	return blocks
}

// addRefusalsToWindows gives a refusal that has no window yet to the block that it came in.
// One that precedes a block's requests was caused by what came before them.
func (s *subscription) addRefusalsToWindows() {
	blocks := s.mainBlocks()
	for _, r := range s.refusals {
		if i := firstToResetAfter(blocks, r.At); r.window == nil && i < len(blocks) {
			if requests := blocks[i].requests; len(requests) > 0 && requests[0].At <= r.At {
				r.window = blocks[i]
			}
		}
		if r.window != nil {
			r.window.refusals = append(r.window.refusals, r)
		}
	}
}

// compareRefusedBlocks returns what an account's blocks had cost when they were refused, if any
// was. A refusal by another limit says nothing of what a block may hold, nor does one that
// came before the block had cost anything here.
func (s *subscription) compareRefusedBlocks() (RefusedBlocks, bool) {
	var costs []summary.Dollars
	for _, block := range s.mainBlocks() {
		i := slices.IndexFunc(block.refusals, func(r *refusal) bool {
			return r.limit == sessions.FiveHourLimit || r.limit == sessions.UnnamedLimit && (r.reset == 0 || r.placesBlock())
		})
		if i < 0 {
			continue
		}
		if cost := block.costUntil(block.refusals[i].At); cost > 0 {
			costs = append(costs, cost)
		}
	}
	n := len(costs)
	if n == 0 {
		return RefusedBlocks{}, false
	}
	slices.Sort(costs)
	median := (costs[(n-1)/2] + costs[n/2]) / 2
	return RefusedBlocks{Agent: s.agent, Account: s.folder, Count: int64(n), Low: costs[0], Median: median, High: costs[n-1]}, true
}

// blockIndex says which window of five hours each fact of a ledger is in. Unlike FindLimits, it
// also has the blocks that are guessed for an agent that records percentages, where it recorded none.
type blockIndex struct {
	ofRequest map[*ledger.Billing]*window
	// ofThread has the requests of each thread that have a time, in order of it.
	ofThread map[*ledger.Thread][]*windowRequest
}

// indexBlocks finds the blocks of a ledger. Now is as in LimitsOptions.
func indexBlocks(l *ledger.Ledger, now time.Time) *blockIndex {
	index := &blockIndex{ofRequest: map[*ledger.Billing]*window{}, ofThread: map[*ledger.Thread][]*windowRequest{}}
	var blocks []*window
	for _, s := range subscriptionsOf(l, now) {
		for _, r := range s.requests {
			if r.block != nil && r == r.block.requests[0] {
				blocks = append(blocks, r.block)
			}
			index.ofRequest[r.Billing] = r.block
			index.ofThread[r.thread] = append(index.ofThread[r.thread], r)
		}
	}
	slices.SortStableFunc(blocks, func(a, b *window) int { return cmp.Compare(a.start, b.start) })
	for i, block := range blocks {
		block.order = i
	}
	return index
}

// of returns a fact's block, which is nil if it drew on no subscription. It reports false for a
// fact without a time. A result, or a response without usage, is in the block of the request before it.
func (index *blockIndex) of(o origin) (block *window, isKnown bool) {
	if o.request != nil && o.request.Role != sessions.Unrecorded {
		block, isKnown = index.ofRequest[o.request]
		return block, isKnown
	}
	requests := index.ofThread[o.thread]
	if o.at == 0 || len(requests) == 0 {
		return nil, false
	}
	return requestBefore(requests, o.at).block, true
}
