package jsonl

import (
	"testing"
	"time"
)

func TestSpellingsOfATime(t *testing.T) {
	t.Parallel()
	want := time.Date(2026, 2, 10, 9, 30, 0, 0, time.UTC)
	for _, spelling := range []string{
		`"2026-02-10T09:30:00Z"`, `"2026-02-10T09:30:00.000+0000"`, `"2026-02-10 09:30:00+00:00"`, `"2026-02-10t09:30:00z"`,
		`"2026-02-10T09:30:00"`, `"2026-02-10T09:30Z"`, `"2026-02-10T10:30:00+01"`, `"2026-02-10T04:00:00,0-0530"`,
		`"20260210T093000Z"`, `"2026-02-10 09:30:00 UTC"`, `"2026-02-10 10:30:00 +0100"`, `"2026-02-10T10:30:00+01:00[Europe/Paris]"`,
		`"2026-02-10T04:30:00−05:00"`, `1770715800`, `1770715800000`, `"1770715800.0"`,
	} {
		if got, ok := Value(spelling).ParseTime(); !ok || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", spelling, got, ok)
		}
	}
	for _, spelling := range []string{`"yesterday"`, `"10/02/2026"`, `"2026-02-30T09:30:00Z"`, `"2026-02-10T25:00"`, `"2026-1-125T09:30"`, `12`, `true`, `{}`} {
		if got, ok := Value(spelling).ParseTime(); ok {
			t.Errorf("%s: got %v", spelling, got)
		}
	}
}

// FuzzParseTime checks that what the library reads is read the same, also with a space for the T.
func FuzzParseTime(f *testing.F) {
	f.Add("2026-02-10T09:30:00.25+01:00")
	f.Add("1770715800")
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := Value(`"` + text + `"`).ParseTime()
		want, err := time.Parse(time.RFC3339Nano, text)
		if err != nil || want.Format(time.RFC3339Nano) != text {
			return
		}
		spaced, _ := Value(`"` + text[:10] + " " + text[11:] + `"`).ParseTime()
		if !ok || !got.Equal(want) || !spaced.Equal(want) {
			t.Errorf("%q: got %v, and %v with a space", text, got, spaced)
		}
	})
}
