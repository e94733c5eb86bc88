package history

import (
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// LimitEvent is a reading or a refusal, once however many files copy it.
type LimitEvent struct {
	Agent   agents.ID
	Account string
	Session record.SessionID
	At      record.Instant
	Scope   Scope
	*record.Limit
}

// limitEvents returns the owned markers of one kind, whether the filter keeps them or not.
func limitEvents(drafts []draft, kind record.MarkerKind) (events []LimitEvent) {
	for _, d := range drafts {
		for _, e := range d.entries {
			if e.isMarker(kind) && e.scope.Owned() && !d.endsCopy(e) {
				events = append(events, LimitEvent{Agent: d.Agent, Account: d.Account, Session: e.Session, At: e.At, Scope: e.scope, Limit: e.Marker().Limit})
			}
		}
	}
	return events
}

// endsCopy reports whether a marker is part of a fork's copy, although it follows the last
// request that shows the copy to be one.
func (d draft) endsCopy(e entry) bool {
	switch lineage := d.file.Lineage; {
	case lineage.Unmarked == "":
		return false
	case lineage.CopiedUntil.IsZero():
		return e.Origin == sessions.Inherited
	}
	return d.inOpeningBurst(e)
}
