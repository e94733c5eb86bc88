package sessions

import "session-replay/sessions/internal/event"

// LimitReading is how much of one of a subscription's windows the account had used. It
// is only reported if Reader.Limits is set.
type LimitReading = event.LimitReading

// Refusal is a request that was turned down because a subscription's limit was reached.
// It is only reported if Reader.Limits is set.
type Refusal = event.Refusal

// WallTime is a time as a message spells it, without a zone.
type WallTime = event.WallTime

// LimitKind is the limit that a refusal names.
type LimitKind = event.LimitKind

// The kinds of limit.
const (
	UnnamedLimit  = event.UnnamedLimit
	FiveHourLimit = event.FiveHourLimit
	WeeklyLimit   = event.WeeklyLimit
	// OtherLimit is any other that is named, such as one on spending or on one model.
	OtherLimit = event.OtherLimit
)
