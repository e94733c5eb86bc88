package record

import "session-replay/sessions"

// Limit is what a transcript says of a subscription's limit: a reading, or a refusal.
type Limit struct {
	// ResetsAt is zero if it is not recorded.
	ResetsAt Instant

	// These belong to a reading. Which is zero for the main limit, and else the short id of another.
	Which       uint64
	Minutes     int64
	UsedPercent float64
	Unrelated   bool

	// These belong to a refusal. LocalReset is nil unless that of sessions.Refusal is set.
	Refused    sessions.LimitKind
	LocalReset *sessions.WallTime
}

func readingEntry(r sessions.LimitReading) *Entry {
	limit := &Limit{ResetsAt: InstantOf(r.ResetsAt), Which: r.Limit.Short(), Minutes: r.Minutes, UsedPercent: r.UsedPercent}
	limit.Unrelated = r.Unrelated
	return &Entry{ID: r.ID, Body: &Marker{Kind: LimitReading, Limit: limit}}
}

func refusalEntry(r sessions.Refusal) *Entry {
	limit := &Limit{ResetsAt: InstantOf(r.ResetsAt), Refused: r.Limit}
	if r.LocalReset.IsSet {
		limit.LocalReset = new(r.LocalReset)
	}
	return &Entry{ID: r.ID, Body: &Marker{Kind: Refusal, Limit: limit}}
}
