package profile

import (
	"slices"
	"testing"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

func TestAnIdleSessionsReadingIsNotTakenForFresh(t *testing.T) {
	t.Parallel()
	minute := func(n int) record.Instant { return record.InstantOf(time.Date(2026, 12, 1, 8, n, 0, 0, time.UTC)) }
	type seen struct {
		session string
		at      record.Instant
		percent float64
	}
	var s subscription
	for _, r := range []seen{{session: "old", at: minute(10)}, {session: "idle", at: minute(60)}, {session: "busy", at: minute(209)}} {
		s.requests = append(s.requests, &windowRequest{Billing: &ledger.Billing{At: r.at, Attrs: &ledger.Attrs{Session: record.SessionNamed(r.session)}}})
	}
	for _, r := range []seen{{"idle", minute(200), 20}, {"old", minute(201), 5}, {"busy", minute(210), 20}, {"idle", minute(250), 30}} {
		limit := &record.Limit{Minutes: blockMinutes, UsedPercent: r.percent, ResetsAt: minute(blockMinutes)}
		s.readings = append(s.readings, history.LimitEvent{Session: record.SessionNamed(r.session), At: r.at, Limit: limit})
	}
	s.dropStaleReadings()
	var got []seen
	for _, e := range s.readings {
		got = append(got, seen{e.Session.Value(), e.At, e.UsedPercent})
	}
	if want := []seen{{"idle", minute(60), 20}, {"busy", minute(210), 20}, {"idle", minute(250), 30}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
