package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// loadZone returns the time zone of a name, or the zone of now if the name is empty.
func loadZone(name string, now time.Time) (*time.Location, error) {
	if name == "" {
		return now.Location(), nil
	}
	named, err := time.LoadLocation(name)
	if err != nil {
		return nil, wrongCall("unknown --timezone %q: use a name such as UTC or Europe/Paris", name)
	}
	return named, nil
}

// zoneWarnings says so if the days are in UTC because TZ could not be read. Go falls
// back to UTC in silence, and then gives the local zone that name.
func zoneWarnings(timezoneFlag string, env environment) []string {
	name := strings.TrimPrefix(env.getenv("TZ"), ":")
	meansUTC := name == "" || name == "UTC" || name == "UTC0"
	if timezoneFlag != "" || meansUTC || env.now.Location().String() != "UTC" {
		return nil
	}
	return []string{fmt.Sprintf("TZ=%q cannot be read, so days are in UTC: give TZ or --timezone a name such as Europe/Paris", name)}
}

// dateRange returns the start of the first period and the end of the last, in now's
// zone. Each is zero if it was not given.
func dateRange(since, until string, now time.Time) (from, to time.Time, err error) {
	first, err := parsePeriod("--since", since, now)
	if err != nil {
		return from, to, err
	}
	last, err := parsePeriod("--until", until, now)
	if err != nil {
		return from, to, err
	}
	if !last.end.IsZero() && !first.start.Before(last.end) {
		return from, to, wrongCall("--since is after --until")
	}
	return first.start, last.end, nil
}

// period is what a date on the command line stands for: a month, a day, a minute or a
// moment. It includes its start and not its end.
type period struct{ start, end time.Time }

var (
	calendarDate = regexp.MustCompile(`^(\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d?):(\d\d)(?::(\d\d))?)?)?$`)
	compactDate  = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	zoneSuffix   = regexp.MustCompile(`(:\d\d)(?:Z|[+-]\d\d:?\d\d)$`)
	timeAgo      = regexp.MustCompile(`^(\d{1,5})([dh])$`)
)

// parsePeriod reads the value of a flag, in now's zone. It returns the zero value for an empty text.
func parsePeriod(flag, text string, now time.Time) (period, error) {
	if text == "" {
		return period{}, nil
	}
	if p, ok := relativePeriod(strings.ToLower(text), now); ok {
		return p, nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return period{at, at.Add(time.Second)}, nil
	}
	if withoutZone := zoneSuffix.ReplaceAllString(text, "$1"); withoutZone != text {
		if fields := calendarDate.FindStringSubmatch(withoutZone); fields != nil {
			if _, err := calendarPeriod(fields[1:], time.UTC); err != nil {
				return period{}, wrongCall("%s %s: %w", flag, text, err)
			}
			return period{}, wrongCall("%s %s: write a time with a zone in full, as in 2026-12-01T14:30:00+01:00", flag, text)
		}
	}
	fields := calendarDate.FindStringSubmatch(compactDate.ReplaceAllString(text, "$1-$2-$3"))
	if fields == nil {
		return period{}, wrongCall("%s %q is not a day or a time: write 2026-12-01, 20261201, 2026-12, "+
			"2026-12-01T14:30, today, yesterday, tuesday, 7d or 5h", flag, text)
	}
	p, err := calendarPeriod(fields[1:], now.Location())
	if err != nil {
		return period{}, wrongCall("%s %s: %w", flag, text, err)
	}
	return p, nil
}

// relativePeriod reads a day or a time that is counted back from now. A day of the week
// is the latest of that name, which may be today.
func relativePeriod(text string, now time.Time) (period, bool) {
	daysAgo := func(days int) period { return wholeDay(now.Year(), now.Month(), now.Day()-days, now.Location()) }
	switch text {
	case "today":
		return daysAgo(0), true
	case "yesterday":
		return daysAgo(1), true
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if strings.EqualFold(text, weekday.String()) {
			return daysAgo(int(now.Weekday()-weekday+7) % 7), true
		}
	}
	fields := timeAgo.FindStringSubmatch(text)
	if fields == nil {
		return period{}, false
	}
	count, _ := strconv.Atoi(fields[1]) // It has five digits at most.
	if fields[2] == "d" {
		return daysAgo(count), true
	}
	at := now.Add(-time.Duration(count) * time.Hour)
	return period{at, at.Add(time.Microsecond)}, true
}

// calendarPeriod takes the digits of a year, month, day, hour, minute and second. Those
// from the day on may be empty.
func calendarPeriod(digits []string, zone *time.Location) (period, error) {
	var numbers [6]int
	for i, text := range digits {
		numbers[i], _ = strconv.Atoi(text) // An empty one is zero.
	}
	year, month, day := numbers[0], time.Month(numbers[1]), numbers[2]
	hour, minute, second := numbers[3], numbers[4], numbers[5]
	hasDay, hasTime, hasSeconds := digits[2] != "", digits[3] != "", digits[5] != ""
	daysInMonth := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	switch {
	case month < time.January || month > time.December:
		return period{}, fmt.Errorf("there is no month %d; the order is year, month, day", month)
	case !hasDay:
		return period{dayStart(year, month, 1, zone), dayStart(year, month+1, 1, zone)}, nil
	case day < 1 || day > daysInMonth:
		return period{}, wrongCall("%s %d has no %s; it has %d days", month, year, ordinal(day), daysInMonth)
	case !hasTime:
		return wholeDay(year, month, day, zone), nil
	case hour > 23 || minute > 59 || second > 59:
		return period{}, errors.New("a time of day goes from 00:00 to 23:59")
	}
	start := time.Date(year, month, day, hour, minute, second, 0, zone)
	if hasSeconds {
		return period{start, start.Add(time.Second)}, nil
	}
	return period{start, start.Add(time.Minute)}, nil
}

// ordinal writes a number that is no day of some month, so not one from 1 to 28.
func ordinal(day int) string {
	endings := map[int]string{1: "st", 2: "nd", 3: "rd"}
	return strconv.Itoa(day) + cmp.Or(endings[day%10], "th")
}

func wholeDay(year int, month time.Month, day int, zone *time.Location) period {
	return period{dayStart(year, month, day, zone), dayStart(year, month, day+1, zone)}
}

// dayStart returns the first moment of a day.
func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() > 12 { // the clocks skipped this midnight, and the day began when they did
		_, start = start.ZoneBounds()
	}
	return start
}
