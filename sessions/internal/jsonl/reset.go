package jsonl

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A message's zone has to be known where the system has none.

	"session-replay/sessions"
)

// ResetTime decodes when a limit is reset, from seconds since 1970 or from RFC 3339. It
// returns the zero time for anything else.
func ResetTime(v Value) time.Time {
	const year5000 = 95_617_584_000
	if seconds, ok := v.Count(year5000); ok && seconds > 0 {
		return time.Unix(seconds, 0).UTC()
	}
	at, _ := time.Parse(time.RFC3339, v.Text()) // It is zero after an error.
	return at
}

const (
	// maxRefusalText is how much of a message is searched. Real ones have a line or two.
	maxRefusalText = 1000

	resetLead = `(?i)\b(?:resets?|try again) (?:at |on )?`
	months    = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	weekdays  = "sun|mon|tue|wed|thu|fri|sat"
)

var (
	resetEpoch = regexp.MustCompile(`(?i)limit reached\|(\d{10})(?:\d{3})?\b`)
	resetWait  = regexp.MustCompile(resetLead + `in (?:(\d{1,3}) ?d(?:ays?)?\b,? ?)?(?:and )?` +
		`(?:(\d{1,3}) ?h(?:ours?|rs?)?\b,? ?)?(?:and )?(?:(\d{1,3}) ?m(?:inutes?|ins?)?\b)?`)
	resetClock = regexp.MustCompile(resetLead +
		`(?:(?:today|(?P<tomorrow>tomorrow)|(?P<weekday>` + weekdays + `)[a-z]*),? )?` +
		`(?:(?:(?P<month>` + months + `)[a-z]*\.? (?P<day>\d\d?)(?:st|nd|rd|th)?|(?P<day>\d\d?) (?P<month>` + months + `)[a-z]*)` +
		`(?:,? (?P<year>2\d{3}))?,? )?(?:at )?` +
		`(?P<hour>\d\d?)(?::(?P<minute>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?|\b)` +
		`(?: ?\((?P<zone>[^()]*)\)| (?P<zone>(?:UTC|GMT)(?:[+-][\d:]+)?))?`)
	zoneOffset = regexp.MustCompile(`^(?:UTC|GMT)?([+-])(\d\d?)(?::?([0-5]\d))?$`)
)

// RefusalText returns the start of a message, with a plain space between its words.
func RefusalText(v Value) string {
	text := v.Bytes()
	return strings.Join(strings.Fields(string(text[:min(len(text), maxRefusalText)])), " ")
}

// ResetInWords finds when a limit is reset in a RefusalText that was written at some time. If
// the words give a time of day and no zone, it returns that instead. Both are zero if they
// give no time, an impossible one, or a zone that is not known.
func ResetInWords(text string, written time.Time) (time.Time, sessions.WallTime) {
	if m := resetEpoch.FindStringSubmatch(text); m != nil {
		return ResetTime(Value(m[1])), sessions.WallTime{}
	}
	if m := resetWait.FindStringSubmatch(text); m != nil && !written.IsZero() {
		if minutes := (number(m[1])*24+number(m[2]))*60 + number(m[3]); minutes > 0 {
			return written.Add(time.Duration(minutes) * time.Minute), sessions.WallTime{}
		}
	}
	parts := map[string]string{}
	for i, part := range resetClock.FindStringSubmatch(text) {
		name := resetClock.SubexpNames()[i]
		parts[name] = cmp.Or(parts[name], part)
	}
	wall := wallTimeOf(parts)
	if parts["zone"] == "" {
		return time.Time{}, wall
	}
	if zone := zoneNamed(parts["zone"]); zone != nil {
		return wall.After(written, zone), sessions.WallTime{}
	}
	return time.Time{}, sessions.WallTime{}
}

// wallTimeOf takes the groups of resetClock.
func wallTimeOf(parts map[string]string) sessions.WallTime {
	wall := sessions.WallTime{
		IsSet:  true,
		Year:   number(parts["year"]),
		Day:    number(parts["day"]),
		Hour:   number(parts["hour"]),
		Minute: number(parts["minute"]),
	}
	switch half := strings.ToLower(parts["half"]); {
	case half == "" && (parts["minute"] == "" || wall.Hour > 23), half != "" && wall.Hour > 12:
		return sessions.WallTime{}
	case half == "a":
		wall.Hour %= 12
	case half == "p":
		wall.Hour = wall.Hour%12 + 12
	}
	if name := parts["month"]; name != "" {
		wall.Month = time.Month(1 + placeIn(months, name))
	}
	if name := parts["weekday"]; name != "" {
		wall.Weekday = time.Weekday(placeIn(weekdays, name))
		wall.HasWeekday = true
	}
	if parts["tomorrow"] != "" {
		wall.DaysAhead = 1
	}
	return wall
}

// placeIn counts the names before one in months or weekdays.
func placeIn(names, name string) int {
	return strings.Index(names, strings.ToLower(name)) / len("jan|")
}

// number is zero for a group that did not match.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// zoneNamed takes a name of the zone database or an offset. It returns nil for anything else.
func zoneNamed(name string) *time.Location {
	if m := zoneOffset.FindStringSubmatch(name); m != nil {
		return time.FixedZone(name, number(m[1]+"1")*(number(m[2])*60+number(m[3]))*60)
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil
	}
	return zone
}
