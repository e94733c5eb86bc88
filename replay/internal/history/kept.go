package history

import "session-replay/replay/internal/record"

// Kept is what status lines have kept of a subscription's limits.
type Kept struct {
	// Readings have no Scope yet.
	Readings []LimitEvent
	// OnAPIKey has the sessions whose status line was never told of a limit.
	OnAPIKey map[record.SessionID]bool
	// Damaged counts what could not be read.
	Damaged int64
}

// Add puts the status lines' readings beside those of the transcripts. The filter is the one
// that the history was settled with.
func (h *History) Add(kept Kept, filter Filter) {
	h.OnAPIKey = kept.OnAPIKey
	h.DamagedReadings = kept.Damaged
	dates := period{record.InstantOf(filter.Since), record.InstantOf(filter.Until)}
	keepsAll := len(filter.Projects)+len(filter.Sessions)+filter.Limit == 0
	isKept := map[record.SessionID]bool{}
	if !keepsAll && len(kept.Readings) > 0 {
		for _, t := range h.Threads {
			for _, e := range t.entries {
				isKept[e.Session] = isKept[e.Session] || e.scope.InKeptSession()
			}
		}
	}
	for _, e := range kept.Readings {
		switch {
		case !keepsAll && !isKept[e.Session]:
			e.Scope = OtherSession
		case dates.contains(e.At):
			e.Scope = Counted
		default:
			e.Scope = OtherDate
		}
		h.Readings = append(h.Readings, e)
	}
}
