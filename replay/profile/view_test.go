package profile_test

import (
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func rowsAddUp(t *testing.T, files []sessions.Source) {
	t.Helper()
	l := FilteredLedger(t, files, history.Filter{})
	s := Summarize(l, plan.Parameters{})
	for _, by := range profile.Keys() {
		v := profile.NewView(l, s, profile.ViewInput{By: by})
		if len(v.Rows) == 0 {
			t.Errorf("%v has no rows", by)
		}
		SameNumbers(t, by.String(), Marshal(t, profile.SumOf("total", v.Rows)), Marshal(t, v.Total), 2e-6)
	}
}

func TestRowsAddUp(t *testing.T) {
	t.Parallel()
	rowsAddUp(t, Files(1))
	t.Run("corpus", func(t *testing.T) { rowsAddUp(t, Discover(t, SharedFolder(t, "corpus"))) })
}

// Midnight in this zone falls within the first session, so results of one day are
// paid for on the next.
func TestADaysRowIsAReplayOfThatDay(t *testing.T) {
	t.Parallel()
	zone, files := time.FixedZone("", -(11*60+10)*60), Files(1)
	days := View(Ledger(t, files, replay.Options{}), profile.ViewInput{By: profile.ByDay, Zone: zone}).Rows
	Equal(t, "first day", days[0].Key, "2026-11-30")
	Equal(t, "it has requests on both", days[0].Requests > 0 && days[0].Requests < 50, true)
	for _, day := range days {
		since, err := time.ParseInLocation(time.DateOnly, day.Key, zone)
		if err != nil {
			t.Fatal(err)
		}
		alone := View(Ledger(t, files, replay.Options{Since: since, Until: since.AddDate(0, 0, 1)}), profile.ViewInput{By: profile.ByAgent}).Total
		alone.Key = day.Key
		alone.Models = day.Models
		SameNumbers(t, day.Key, Marshal(t, day), Marshal(t, alone), 2e-6)
	}
}

func TestTimeline(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("1", Usage(0, 10_000, 0, 0), ReadCall("a")).Result("a", Words(1000, "one")).
		Respond("2", Usage(0, 1000, 10_000, 0), BashCall("b", "git log")).Result("b", Words(3000, "two"))
	c.Now = c.Now.Add(2 * time.Hour)
	c.Respond("3", Usage(0, 14_000, 0, 0)).Row("system", `"subtype":"compact_boundary"`).Respond("4", Usage(0, 7000, 0, 0))
	course := View(Ledger(t, []sessions.Source{c.File()}, replay.Options{Unscaled: true}), profile.ViewInput{By: profile.BySession}).Timeline

	made := course.Threads[0].Requests
	Equal(t, "requests", len(made), 4)
	Equal(t, "the third", made[2], profile.TimelineRequest{Prompt: 14_000, OfLargest: 1, Cost: made[2].Cost, Miss: summary.Idle, MissCost: made[2].MissCost})
	Costs(t, "its miss", made[2].MissCost, 11_000*(3.75-0.30)/1e6)
	Equal(t, "the fourth is compacted", made[3].Compacted, true)
	Equal(t, "its height", made[3].OfLargest, 0.5)
	Equal(t, "the dearest", course.Costliest[0].Category.String(), "shell:git")
	Equal(t, "its request", course.Costliest[0].Request, 3)
	Costs(t, "written once", course.Costliest[0].Cost, 3000*3.75e-6)
	Costs(t, "written twice", course.Costliest[1].Cost, 2*1000*3.75e-6)

	Equal(t, "the course of several", View(Ledger(t, Files(1), replay.Options{}), profile.ViewInput{By: profile.BySession}).Timeline, nil)
}
