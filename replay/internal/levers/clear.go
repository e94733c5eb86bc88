package levers

import "session-replay/replay/internal/requests"

// clearStale replaces the stale results by stubs once they make up a batch. It
// reports whether it did: that changes the history, so all after the start-up
// prompt has to be written again.
func (p *replayer) clearStale(r *requests.Request) bool {
	if !p.on[ClearStale] {
		return false
	}
	s := &p.results
	if p.heights = append(p.heights, s.len()); len(p.heights) <= p.StaleAfter || r.Summarises {
		return false
	}
	from := max(s.cleared, p.summarised, int(r.Carriage.Gone))
	to := min(p.heights[len(p.heights)-1-p.StaleAfter], r.Kept)
	if to <= from {
		return false
	}
	gain := s.sums[to].ifCleared - s.sums[from].ifCleared - (s.sums[to].atEntry - s.sums[from].atEntry)
	if gain*r.Scale < float64(p.ClearBatch) {
		return false
	}
	s.cleared, p.affected = to, p.affected+to-from
	return true
}
