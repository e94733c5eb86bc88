package jsonl

import (
	"encoding/json"
	"testing"
	"time"
)

func textOf(message string) string {
	value, _ := json.Marshal(message) // A string always has a JSON form.
	return RefusalText(value)
}

// resetOf returns the reset in a message, for a client whose own zone is two hours east.
func resetOf(message string, written time.Time) time.Time {
	at, local := ResetInWords(textOf(message), written)
	if local.IsSet {
		return local.After(written, time.FixedZone("", 2*60*60))
	}
	return at
}

const minuteLayout = "2006-01-02 15:04"

var resetsInWords = []struct{ written, message, want string }{
	{"2026-06-10 09:00", "You've hit your limit · resets 1pm (UTC)", "2026-06-10 13:00"},
	{"2026-06-10 19:00", "resets 1:20pm (America/Los_Angeles)", "2026-06-10 20:20"},
	{"2026-06-10 09:00", "Your limit will reset at 5 PM (Asia/Calcutta).", "2026-06-10 11:30"},
	{"2026-06-10 09:00", "resets 12pm (UTC)", "2026-06-10 12:00"},
	{"2026-06-10 09:00", "resets 13:20 UTC", "2026-06-10 13:20"},
	{"2026-06-10 09:00", "resets 8am (GMT-3:30)", "2026-06-10 11:30"},
	{"2026-06-10 09:00", "resets 8am (Etc/GMT+3)", "2026-06-10 11:00"},
	{"2026-06-10 09:00", "Claude AI usage limit reached|1781096400", "2026-06-10 13:00"},
	{"2026-06-10 09:00", "or try again in 2 days 3 hours 4 minutes.", "2026-06-12 12:04"},
	{"2026-06-10 09:00", "resets in 1h 30m", "2026-06-10 10:30"},

	// Without a zone.
	{"2026-06-10 09:00", "5-hour limit reached ∙ resets 3pm", "2026-06-10 13:00"},
	{"2026-06-10 09:00", "or try again at Jul 5th, 2026 8:19\u202fPM.", "2026-07-05 18:19"},

	// Another day, month or year.
	{"2026-06-10 22:00", "resets 12am (UTC)", "2026-06-11 00:00"},
	{"2026-06-10 14:00", "resets 2:10am (Asia/Tokyo)", "2026-06-10 17:10"},
	{"2026-06-10 00:05", "resets tomorrow at 9am (UTC)", "2026-06-11 09:00"},
	{"2026-06-10 09:00", "resets Mon 7am (UTC)", "2026-06-15 07:00"},
	{"2026-06-10 09:00", "resets Jun 14 at 7:30am (Europe/Paris)", "2026-06-14 05:30"},
	{"2026-06-10 09:00", "resets 14 June, 07:30 (UTC)", "2026-06-14 07:30"},
	{"2026-12-30 09:00", "resets Jan 2, 7am (UTC)", "2027-01-02 07:00"},
	{"2026-12-30 09:00", "resets Jan 2, 2027, 7am (UTC)", "2027-01-02 07:00"},
	{"2027-01-01 02:00", "resets Dec 31, 11pm (America/New_York)", "2027-01-01 04:00"},
	{"2026-06-10 13:01", "resets 1pm (UTC)", "2026-06-10 13:00"}, // The client's clock is ahead.

	// Clocks go forward, and back.
	{"2026-03-08 06:00", "resets 5am (America/New_York)", "2026-03-08 09:00"},
	{"2026-11-01 04:00", "resets 1:30am (America/New_York)", "2026-11-01 05:30"},
	{"2026-11-01 05:50", "resets 1:30am (America/New_York)", "2026-11-01 06:30"},
	{"2026-10-24 23:00", "resets 2:30am (Europe/Berlin)", "2026-10-25 00:30"},

	// No reset.
	{"2026-06-10 09:00", "You've hit your monthly spend limit", ""},
	{"2026-06-10 09:00", "resets Jul 12", ""},
	{"2026-06-10 09:00", "resets 3 times a day", ""},
	{"2026-06-10 09:00", "resets 13pm (UTC)", ""},
	{"2026-06-10 09:00", "resets Jun 31, 7am (UTC)", ""},
	{"2026-06-10 09:00", "resets Jun 1, 7am (UTC)", ""},
	{"2026-06-10 09:00", "resets 1pm (Mars/Olympus)", ""},
	{"2026-06-10 09:00", "resets 1pm (Local)", ""},
}

func TestResetsInWords(t *testing.T) {
	t.Parallel()
	for _, c := range resetsInWords {
		written, _ := time.Parse(minuteLayout, c.written)
		want, _ := time.Parse(minuteLayout, c.want) // It is zero if there is none.
		if got := resetOf(c.message, written); !got.Equal(want) {
			t.Errorf("%q at %s: got %v, want %v", c.message, c.written, got, want)
		}
	}
}

func FuzzResetInWords(f *testing.F) {
	for _, c := range resetsInWords {
		f.Add(c.message, uint32(1_781_082_000))
	}
	f.Fuzz(func(t *testing.T, message string, seconds uint32) {
		written := time.Unix(int64(seconds), 0)
		reset := resetOf(message, written)
		if !reset.IsZero() && reset.Before(written.Add(-10*time.Minute)) && !resetEpoch.MatchString(textOf(message)) {
			t.Errorf("the reset %v is before the message, at %v", reset, written)
		}
	})
}
