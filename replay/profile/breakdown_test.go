package profile_test

import (
	"math"
	"testing"
	"time"

	"session-replay/replay"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// checkBreakdown holds a breakdown to the items, and to the views by day and session.
func checkBreakdown(t *testing.T, l *ledger.Ledger) {
	t.Helper()
	zone := time.FixedZone("", 8*3600)
	p := profile.Itemize(l, zone)
	b := profile.BreakDown(l, p, zone)
	items := make([]profile.Part, len(p.ByProject))
	bills := map[profile.Key]map[string]summary.Dollars{profile.ByDay: {}, profile.BySession: {}}
	lackUsage := map[profile.Key]map[string]bool{profile.ByDay: {}, profile.BySession: {}}
	for _, slice := range b.Slices {
		if slice.LacksUsage {
			lackUsage[profile.ByDay][slice.Day] = true
			lackUsage[profile.BySession][b.Sessions[slice.Session].ID] = true
		}
		for _, part := range slice.Parts {
			items[part.Item].Count += part.Count
			items[part.Item].Tokens += part.Tokens
			items[part.Item].Cost += part.Cost
			bills[profile.ByDay][slice.Day] += part.Cost
			bills[profile.BySession][b.Sessions[slice.Session].ID] += part.Cost
		}
	}
	for i, want := range p.ByProject {
		got := items[i]
		if got.Count != want.Count || math.Abs(got.Tokens-float64(want.Tokens)) > 0.501 || math.Abs(float64(got.Cost-want.Cost)) > 1e-9 {
			t.Errorf("the parts add up to %+v, want %+v", got, want)
		}
	}
	for key, bill := range bills {
		for _, row := range View(l, profile.ViewInput{By: key, Zone: zone}).Rows {
			Costs(t, key.String()+" "+row.Key, bill[row.Key], float64(row.Bill.Total))
			Equal(t, key.String()+" "+row.Key+" lacks usage", lackUsage[key][row.Key], row.IsPartial())
		}
	}
}

func TestABreakdownAddsUpUnderEveryFilter(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkBreakdown(t, FilteredLedger(t, Tangled(), filter))
		})
	}
}

func TestTheBreakdownOfRealSessionsAddsUp(t *testing.T) {
	t.Parallel()
	for _, set := range []string{"corpus", "unseen", "agents/real"} {
		checkBreakdown(t, Ledger(t, Discover(t, SharedFolder(t, set)), replay.Options{}))
	}
}
