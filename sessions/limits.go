package sessions

import "time"

// LimitReading is how much of one of a subscription's windows the account had used. It
// is only reported if limits are read.
type LimitReading struct {
	// ID is the same in every copy of the file.
	ID ID
	// Limit is zero for the subscription's main limit, and else stands for another, such as one model's.
	Limit ID
	// Minutes is the window's length. It is zero if that is not recorded, and so is ResetsAt.
	Minutes int64
	// ResetsAt wanders by seconds within one window.
	ResetsAt    time.Time
	UsedPercent float64
	// Unrelated is set if the request that it came with did not draw on this limit. Codex then
	// has logged it in place of the main one.
	Unrelated bool
}

// ImpossiblePercent takes the place of what is no percentage, so that such a reading can be counted.
const ImpossiblePercent = 1000

// IsPercent reports whether a number can be how much of a limit is used. A request that was
// let in can take that somewhat past 100.
func IsPercent(used float64) bool { return used >= 0 && used <= 120 }

// Refusal is a request that was turned down because a subscription's limit was reached.
// An API's own rate limit is none. It is only reported if limits are read.
type Refusal struct {
	// ID is the same in every copy of the file.
	ID    ID
	Limit LimitKind
	// ResetsAt is zero unless it is recorded, in a field or in words. Words that name no zone
	// give LocalReset instead, which is in the zone of the machine that the client ran on.
	ResetsAt   time.Time
	LocalReset WallTime
}

// WallTime is a time as a message spells it, without a zone. The zero value is none.
type WallTime struct {
	IsSet bool
	// Year, Month and Day are zero where the message leaves them out.
	Year, Day    int
	Month        time.Month
	Hour, Minute int
	// Weekday only counts if HasWeekday is set. DaysAhead is 1 for "tomorrow".
	Weekday    time.Weekday
	HasWeekday bool
	DaysAhead  int
}

const (
	// clockSkew is how long a reset may have passed, by the client's clock, when it is announced.
	clockSkew = 10 * time.Minute
	// mostDaysAhead is how far away a date without a year can be. No limit is longer than a month.
	mostDaysAhead = 62
)

// After returns the first time that clocks in a zone show w, from when it was written on.
// It returns the zero time if there is none.
func (w WallTime) After(written time.Time, zone *time.Location) time.Time {
	if !w.IsSet || written.IsZero() {
		return time.Time{}
	}
	earliest := written.Add(-clockSkew)
	year, month, day := earliest.In(zone).Date()
	switch {
	case w.Year != 0:
		year, month, day = w.Year, w.Month, w.Day
	case w.DaysAhead != 0:
		year, month, day = written.In(zone).Date()
	}
	for ahead := w.DaysAhead; ahead <= mostDaysAhead; ahead++ {
		// Where clocks go back a time occurs twice, and time.Date returns either.
		either := time.Date(year, month, day+ahead, w.Hour, w.Minute, 0, 0, zone)
		for shift := -time.Hour; shift <= time.Hour; shift += 30 * time.Minute {
			if t := either.Add(shift); w.matches(t) && !t.Before(earliest) {
				return t.UTC()
			}
		}
	}
	return time.Time{}
}

func (w WallTime) matches(t time.Time) bool {
	switch {
	case t.Hour() != w.Hour || t.Minute() != w.Minute:
		return false
	case w.Month != 0:
		return t.Month() == w.Month && t.Day() == w.Day
	}
	return !w.HasWeekday || t.Weekday() == w.Weekday
}

// LimitKind is the limit that a refusal names.
type LimitKind uint8

// The kinds of limit.
const (
	UnnamedLimit LimitKind = iota
	FiveHourLimit
	WeeklyLimit
	// OtherLimit is any other that is named, such as one on spending or on one model.
	OtherLimit
)

func (LimitReading) body() {}
func (Refusal) body()      {}
