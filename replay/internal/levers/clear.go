package levers

import "session-replay/replay/internal/requests"

// clearStale replaces the stale results by stubs once they make up a batch. It
// returns the billed tokens that went. Any at all change the history, so all
// after the start-up prompt has to be written again.
func (p *replayer) clearStale(r *requests.Request) float64 {
	if !p.on[ClearStale] {
		return 0
	}
	s := &p.results
	if p.heights = append(p.heights, s.len()); len(p.heights) <= p.StaleAfter || r.Summarises {
		return 0
	}
	from := max(s.cleared, p.summarised, int(r.Gone))
	to := min(p.heights[len(p.heights)-1-p.StaleAfter], int(r.Kept))
	if to <= from {
		return 0
	}
	gain := s.sums[to].ifCleared - s.sums[from].ifCleared - (s.sums[to].atEntry - s.sums[from].atEntry)
	if gain*r.Scale < float64(p.ClearBatch) {
		return 0
	}
	s.clear(to)
	p.affected += to - from
	return gain * r.Scale
}
