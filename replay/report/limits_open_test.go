package report

import (
	"strings"
	"testing"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

func TestTwoAgentsOpenWindowsFitOneScreen(t *testing.T) {
	t.Parallel()
	const at = "2026-12-11T18:00:00Z"
	long := strings.Repeat("payments-", 9)
	var limits profile.Limits
	for _, agent := range agents.All()[:2] {
		for _, minutes := range []int64{300, 10080} {
			w := profile.Window{Agent: agent, Minutes: minutes, StartsAt: at, ResetsAt: at, MinutesLeft: 200, Bill: 2500}
			w.Percentages = &profile.Percentages{To: 60, Elsewhere: 10, Pace: new(1.0), PerPercent: &profile.Worth{Dollars: 2, Low: 1, High: 3}}
			for _, name := range []string{"a", "b", "c", "d", "e"} {
				w.Sessions = append(w.Sessions, profile.SessionUse{Session: name, Project: long, Use: profile.Use{Percent: new(10.0), Bill: 500}})
				w.Items = append(w.Items, profile.WindowItem{Name: name + long, Cost: 100})
			}
			limits.Windows = append(limits.Windows, w)
		}
	}
	screen := Terminal{}.render(Limits(summary.Summary{}, limits, false, Options{}).Sections)
	expect(t, strings.Count(screen, "Costliest items"), 4)
	expect(t, strings.Count(screen, outsideLabel), 4)
	if strings.Count(screen, "\n") > screenLines {
		t.Errorf("too many lines:\n%s", screen)
	}
	for line := range strings.SplitSeq(screen, "\n") {
		if len(line) > screenWidth {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestAnOpenWindowsHeadingsAreNeverCut(t *testing.T) {
	t.Parallel()
	const at = "2026-12-11T18:00:00Z"
	for _, account := range []string{"", "/home/me/.claude-at-work"} {
		w := profile.Window{Agent: agents.WithStatusLine(), Account: account, Minutes: 300, StartsAt: at, ResetsAt: at, MinutesLeft: 9, Bill: 1}
		w.Percentages = &profile.Percentages{To: 60, Elsewhere: 10}
		w.Items = []profile.WindowItem{{Name: "a", Cost: 0.00001}}
		screen := Terminal{}.render(Limits(summary.Summary{}, profile.Limits{Windows: []profile.Window{w}}, false, Options{}).Sections)
		if strings.Contains(screen, "...") || strings.Count(screen, ", 5-hour") != 2 {
			t.Errorf("a heading is cut:\n%s", screen)
		}
	}
}

func TestAChangeOfListPricesIsNotBlamedOnTheLimit(t *testing.T) {
	t.Parallel()
	w := profile.Window{Percentages: &profile.Percentages{Change: &profile.WorthChange{Percent: -30, Prices: -25}}}
	text := subscription{}.describeChange(w)
	expect(t, strings.HasSuffix(text, "List prices changed by -25%, which may be why. The mix of models did not change."), true)
}
