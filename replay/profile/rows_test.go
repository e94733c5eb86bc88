package profile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions"
)

func TestNewViewLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	l := FilteredLedger(t, Tangled(), history.Filter{})
	s := Summarize(l, plan.Parameters{})
	for _, by := range profile.Keys() {
		view := LeavesUnchanged(t, func(l *ledger.Ledger) profile.View { return profile.NewView(l, s, profile.ViewInput{By: by}) }, l)
		Equal(t, "the view's key", view.By, by)
		Equal(t, by.String()+" has rows", len(view.Rows) > 0, true)
	}
}

func TestTheRowsOfEveryKeyAndPairAddUp(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := FilteredLedger(t, Tangled(), filter)
			s := Summarize(l, plan.Parameters{})
			for _, by := range profile.Keys() {
				in := profile.ViewInput{By: by}
				addsUp(t, profile.NewView(l, s, in))
				for _, thenBy := range profile.Keys() {
					if profile.CheckPair(by, thenBy) == nil {
						in.ThenBy = &thenBy
						addsUp(t, profile.NewView(l, s, in))
					}
				}
			}
		})
	}
}

func addsUp(t *testing.T, v profile.View) {
	t.Helper()
	sum := profile.SumOf(v.Total.Key, v.Rows)
	SameNumbers(t, fmt.Sprintf("by %v", v.Keys()), Marshal(t, sum), Marshal(t, v.Total), 0.00001)
}

func TestAPairWithoutAMeaningIsRefused(t *testing.T) {
	t.Parallel()
	for pair, reason := range map[[2]profile.Key]string{
		{profile.ByDay, profile.ByDay}:      "the same",
		{profile.ByDay, profile.ByMonth}:    "spans of time",
		{profile.ByFile, profile.ByCommand}: "never to two",
		{profile.ByMCP, profile.ByFile}:     "never to two",
	} {
		if err := profile.CheckPair(pair[0], pair[1]); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%v: got %v, want a reason with %q", pair, err, reason)
		}
	}
}

func replayedView(t *testing.T, opts replay.Options, by profile.ViewInput, transcripts ...Transcript) profile.View {
	t.Helper()
	var files []sessions.Source
	for _, transcript := range transcripts {
		files = append(files, transcript.File())
	}
	return View(Ledger(t, files, opts), by)
}

func requestsByGroup(v profile.View) string {
	var groups []string
	for _, row := range v.Rows {
		groups = append(groups, fmt.Sprint(row.Key, "=", row.Requests))
	}
	return strings.Join(groups, " ")
}

func TestABlockStartsAtTheHourOfTheFirstRequestAfterTheLast(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	for i, minutes := range []time.Duration{40, 290, 310, 900} {
		c.Now = start.Add(minutes * time.Minute)
		c.Respond(fmt.Sprint("r", i), Usage(100, 0, 0, 5))
	}
	want := "2026-03-01T09:00:00Z=2 2026-03-01T14:00:00Z=1 2026-03-02T00:00:00Z=1"
	Equal(t, "blocks", requestsByGroup(replayedView(t, Defaults, profile.ViewInput{By: profile.ByBlock}, c)), want)

	later := replay.Options{Since: start.Add(time.Hour), Until: start.Add(6 * time.Hour)}
	Equal(t, "blocks after a filter", requestsByGroup(replayedView(t, later, profile.ViewInput{By: profile.ByBlock}, c)), "2026-03-01T09:00:00Z=1 2026-03-01T14:00:00Z=1")
}

func TestTheRepeatedHourOfANightIsTwoRowsInOrder(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	c := NewClaude("s")
	c.Now = time.Date(2026, 10, 25, 0, 30, 0, 0, time.UTC)
	c.Respond("a", Usage(100, 0, 0, 5)).Wait(time.Hour).Respond("b", Usage(100, 0, 0, 5))
	got := requestsByGroup(replayedView(t, Defaults, profile.ViewInput{By: profile.ByHour, Zone: zone}, c))
	Equal(t, "hours", got, "2026-10-25T02:00:00+02:00=1 2026-10-25T02:00:00+01:00=1")
}

func TestAResultsCostGoesToTheDaysThatCarriedIt(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").
		Respond("r1", Usage(0, 10_000, 0, 50), ReadCall("a")).Result("a", Words(1000, "red")).
		Respond("r2", Usage(0, 1500, 10_000, 50)).
		Wait(48*time.Hour).Respond("r3", Usage(0, 11_600, 0, 50))
	days := replayedView(t, Defaults, profile.ViewInput{By: profile.ByDay}, c)
	pairs := replayedView(t, Defaults, profile.ViewInput{By: profile.ByDay, ThenBy: new(profile.ByTool)}, c)
	Equal(t, "rows", len(pairs.Rows), 2)
	for _, pair := range pairs.Rows {
		day := days.Rows[slices.IndexFunc(days.Rows, func(r profile.Row) bool { return r.Key == pair.Keys.Groups[0] })]
		Equal(t, "the tool", pair.Keys.Groups[1], "Read")
		Equal(t, "it has a cost", pair.Cost > 0, true)
		Costs(t, pair.Key, pair.Cost, float64(day.Cost))
	}
}
