package profile

import (
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/sessions/agents"
)

// Oldest returns the time of each agent's first request, whether the filter keeps it or not.
func Oldest(l *ledger.Ledger) map[agents.ID]time.Time {
	oldest := map[agents.ID]time.Time{}
	for _, t := range l.Threads {
		first := oldest[t.Agent]
		for r := range t.OwnedRequests {
			if at := r.At.Time(); r.At != 0 && (first.IsZero() || at.Before(first)) {
				first = at
			}
		}
		if !first.IsZero() {
			oldest[t.Agent] = first
		}
	}
	return oldest
}
