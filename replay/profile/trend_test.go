package profile_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const oneDay = 24 * time.Hour

// requestsAt makes a like request at each of some times after a start.
func requestsAt(start time.Time, times ...time.Duration) *Claude {
	c := NewClaude(fmt.Sprint("s", start.Unix()))
	for _, at := range times {
		c.Now = start.Add(at)
		c.Respond(c.NextID(), Usage(1000, 0, 0, 0))
	}
	return c
}

// inRequests writes the trend of like requests as the length of a period, the rest, and each period.
func inRequests(s summary.Summary) string {
	if s.Trend == nil {
		return "none"
	}
	each := s.Bill.Total / summary.Dollars(s.Requests)
	text := fmt.Sprintf("%dd %.0f |", s.Trend.Days, s.Trend.Rest/each)
	for _, period := range s.Trend.Periods {
		text += fmt.Sprintf(" %.0f", period.Cost/each)
	}
	return text
}

func TestATrendHasWholePeriodsUpToTheLastRequest(t *testing.T) {
	t.Parallel()
	for want, times := range map[string][]time.Duration{
		"none":                              {0, 47 * time.Hour},
		"1d 1 | 1 2":                        {0, 30 * time.Hour, 37 * time.Hour, 60 * time.Hour},
		"7d 2 | 0 1 0 2":                    {0, oneDay, 10 * oneDay, 24 * oneDay, 30 * oneDay},
		"30d 2 | 1 0 0 0 0 0 0 0 0 0 0 0 1": {0, 100 * oneDay, 111 * oneDay, 500 * oneDay},
	} {
		// Neither the weekday, the hour nor the zone shows in it.
		for _, shift := range []time.Duration{0, 3*oneDay + 13*time.Hour} {
			l := Ledger(t, []sessions.Source{requestsAt(Epoch.Add(shift), times...).File()}, Defaults)
			s := profile.Summarize(l, profile.Savings{}, time.FixedZone("", int(shift.Seconds())%86400))
			Equal(t, "the trend", inRequests(s), want)
			l.Filters.Limit = true
			Equal(t, "that of the newest sessions", inRequests(profile.Summarize(l, profile.Savings{}, nil)), "none")
		}
	}
}

func TestAPeriodCountsItsUnpricedRequests(t *testing.T) {
	t.Parallel()
	c := requestsAt(Epoch, 0, 36*time.Hour)
	c.Model = "no-such-model"
	c.Wait(oneDay).Respond("last", Usage(1000, 0, 0, 0))
	Equal(t, "the last period", Replay(t, Defaults, c).Trend.Periods[1], summary.Period{Unpriced: 1})
}

func TestASumHasNoTrendAndAFalseOneIsRefused(t *testing.T) {
	t.Parallel()
	a := Replay(t, Defaults, requestsAt(Epoch, 0, 3*oneDay))
	b := Replay(t, Defaults, requestsAt(Epoch.Add(40*oneDay), 0, 3*oneDay))
	sum, notes, err := summary.Merge(a, b)
	Equal(t, "the error", err, nil)
	Equal(t, "the trends", inRequests(a)+", "+inRequests(sum), "1d 1 | 0 0 1, none")
	Equal(t, "a note", strings.Contains(fmt.Sprint(notes), "trend"), false)
	for want, change := range map[string]summary.Dollars{"does not add up": 5, "negative": -5} {
		a.Trend.Periods[0].Cost = change
		_, _, err = summary.Read(bytes.NewReader(Marshal(t, a)))
		Equal(t, want, strings.Contains(fmt.Sprint(err), want), true)
	}
}
