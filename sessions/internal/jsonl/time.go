package jsonl

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Time returns a timestamp in UTC, or else fallback.
func (v Value) Time(fallback time.Time) time.Time {
	if t, ok := v.ParseTime(); ok {
		return t
	}
	return fallback
}

// ParseTime reads a timestamp in one of the ordinary spellings of ISO 8601, or a
// number counted from 1970. One that has no zone is in UTC, and so is the result.
func (v Value) ParseTime() (time.Time, bool) {
	if !v.IsSet() {
		return time.Time{}, false
	}
	if !v.IsString() {
		if n, _ := v.Count(1e3*latestEpoch - 1); n >= 1e3*earliestEpoch { // Nearly all numbers are milliseconds.
			return time.UnixMilli(n).UTC(), true
		}
	}
	var t time.Time
	if err := t.UnmarshalText(v.Bytes()); err == nil { // Nearly all texts are RFC 3339.
		return t.UTC(), true
	}
	text := strings.TrimSpace(v.Identifier())
	if parsed, ok := parseEpoch(text); ok {
		return parsed, true
	}
	return parseISO(text)
}

// basicISO takes out of a time of day what its spellings differ in.
var basicISO = strings.NewReplacer(":", "", " ", "", "UTC", "", "GMT", "", "Z", "", "−", "-")

// parseISO reads a date, with or without a time of day, an offset and the name of a zone.
func parseISO(text string) (time.Time, bool) {
	text, _, _ = strings.Cut(strings.ToUpper(text), "[")
	date, clock := text, "00"
	if i := strings.IndexAny(text, "T "); i >= 0 {
		date, clock = text[:i], basicISO.Replace(text[i+1:])
	}
	if len(clock) >= 6 && clock[4:6] == "60" { // The library knows no leap seconds.
		clock = clock[:4] + "59" + clock[6:]
	}
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		date = day.Format("20060102")
	}
	basic := date + "T" + clock
	for _, layout := range []string{"20060102T150405", "20060102T1504", "20060102T15"} {
		for _, offset := range []string{"", "-0700", "-07"} {
			if t, err := time.Parse(layout+offset, basic); err == nil {
				return t.UTC(), true
			}
		}
	}
	return time.Time{}, false
}

// A number is taken for a time only between these seconds, in the years 2020 and 2100.
const (
	earliestEpoch = 1_577_836_800
	latestEpoch   = 4_102_444_800
)

// parseEpoch reads seconds, milliseconds, microseconds or nanoseconds. The range of
// plausible times is narrow enough to tell which.
func parseEpoch(text string) (time.Time, bool) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return time.Time{}, false
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := n / perSecond; seconds >= earliestEpoch && seconds < latestEpoch {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC(), true
		}
	}
	return time.Time{}, false
}
