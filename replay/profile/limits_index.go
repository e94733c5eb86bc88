package profile

import (
	"slices"
	"sort"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/sessions/agents"
)

// Block is one account's window of five hours.
type Block struct {
	Agent agents.ID
	// Account is as in sessions.File.
	Account      string
	Start, Reset time.Time
	// RefusedAt is the time of its first refusal, or zero.
	RefusedAt time.Time
	// These are as in profile.Window.
	Guessed, Separate, Current bool
	// Order is its place among all blocks: by start, and then by account.
	Order int
}

// Blocks says which block each request of a ledger is in.
type Blocks struct {
	ofRequest map[*ledger.Billing]*Block
	// threads has the requests of each thread that have a time, in order of it.
	threads map[*ledger.Thread][]*ledger.Billing
}

// FindBlocks returns the windows of five hours. Unlike Find, it also has the blocks that are
// guessed for an agent that records percentages, where it has recorded none. Now is as in Input.
func FindBlocks(l *ledger.Ledger, now time.Time) *Blocks {
	found := &Blocks{ofRequest: map[*ledger.Billing]*Block{}, threads: map[*ledger.Thread][]*ledger.Billing{}}
	described := map[*window]*Block{}
	var blocks []*Block
	for _, all := range accountsOf(l, now) {
		for _, r := range all.requests {
			if r.block != nil && described[r.block] == nil {
				described[r.block] = r.block.asBlock()
				blocks = append(blocks, described[r.block])
			}
			found.ofRequest[r.Billing] = described[r.block]
			found.threads[r.thread] = append(found.threads[r.thread], r.Billing)
		}
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int { return a.Start.Compare(b.Start) })
	for i, block := range blocks {
		block.Order = i
	}
	return found
}

func (w *window) asBlock() *Block {
	block := &Block{
		Agent:    w.agent,
		Account:  w.folder,
		Start:    w.start.Time(),
		Reset:    w.reset.Time(),
		Guessed:  w.guessed,
		Separate: w.which != 0,
		Current:  w.current,
	}
	if len(w.refusals) > 0 {
		block.RefusedAt = w.refusals[0].At.Time()
	}
	return block
}

// Of returns a request's block, which is nil if it drew on no subscription. It reports false
// for a request without a time.
func (b *Blocks) Of(r *ledger.Billing) (block *Block, isKnown bool) {
	block, isKnown = b.ofRequest[r]
	return block, isKnown
}

// OfResult is like Of, for the request that asked for a result: the thread's last one before
// it, or else its first.
func (b *Blocks) OfResult(t *ledger.Thread, at record.Instant) (block *Block, isKnown bool) {
	requests := b.threads[t]
	if at == 0 || len(requests) == 0 {
		return nil, false
	}
	later := sort.Search(len(requests), func(i int) bool { return requests[i].At > at })
	return b.Of(requests[max(0, later-1)])
}
