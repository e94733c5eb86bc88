package profile_test

import (
	"fmt"
	"testing"
	"time"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func TestPartsLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sums := func(l *ledger.Ledger) summary.Summary {
				s, _ := profile.Parts(l, plan.Savings(l, SmallLevers()), nil)
				return s
			}
			parts := LeavesUnchanged(t, sums, FilteredLedger(t, Tangled(), filter))
			var sources summary.Dollars
			for _, part := range parts.Attribution {
				sources += part
			}
			Equal(t, "there is a bill", parts.Bill.Total > 0, true)
			Costs(t, "the sources", sources, float64(parts.Bill.Total))
		})
	}
}

func TestTheOldestRequestIgnoresTheFilterAndTheNewestDoesNot(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	for hour := range 4 {
		c.Now = Epoch.Add(time.Duration(hour) * time.Hour)
		c.Respond(fmt.Sprint("r", hour), Usage(100, 0, 0, 5))
	}
	l := FilteredLedger(t, []sessions.Source{c.File()}, history.Filter{Since: Epoch.Add(time.Minute), Until: Epoch.Add(150 * time.Minute)})
	Equal(t, "the oldest", profile.Oldest(l)[l.Threads[0].Agent].Sub(Epoch).Round(time.Hour), 0)
	Equal(t, "the newest", profile.Newest(l).Sub(Epoch).Round(time.Hour), 2*time.Hour)
}

func TestMissesOfOneCauseAddUp(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").Respond("1", Usage(0, 10_000, 0, 0)).
		Wait(time.Hour).Respond("2", Usage(0, 12_000, 0, 0)).
		Wait(time.Hour).Respond("3", Usage(0, 12_000, 0, 0))
	misses := Replay(t, Defaults, c).CacheMisses[summary.MainThread][summary.Idle]
	Equal(t, "misses and tokens", [2]int64{misses.Count, misses.Tokens}, [2]int64{2, 22_000})
	Costs(t, "their cost", misses.Cost, 22_000*(write-read))
}
