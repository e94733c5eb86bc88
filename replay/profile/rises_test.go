package profile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
)

const week = 7 * 24 * time.Hour

func weekly(percent float64, resetsIn time.Duration) string {
	return fmt.Sprintf(`"secondary":{"used_percent":%v,"window_minutes":10080,"resets_at":%d}`, percent, Epoch.Add(resetsIn).Unix())
}

// sitting logs a request of $0.10 for each percentage of the first week, from some time on.
func sitting(thread string, after time.Duration, percents ...float64) *Codex {
	c := NewCodex(thread, "")
	c.Now = Epoch.Add(after)
	for _, percent := range percents {
		use(c, weekly(percent, week))
	}
	return c
}

func TestARiseAfterAPauseGoesToTheWorkThatWasNotYetRecorded(t *testing.T) {
	t.Parallel()
	// The client repeats a turn's first reading. A percent costs $0.10, and the last turn $0.40.
	turns := sitting("a", 0, 0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 8, 8, 8)
	for next, want := range map[float64]string{
		13: "0 to 13, elsewhere 0, a 12 $1.30, b 1 $0.10",
		53: "0 to 53, elsewhere 40, a 12 $1.30, b 1 $0.10",
	} {
		Equal(t, "window", describe(limitsOf(t, turns, sitting("b", 3*time.Hour, next)).Windows[0]), want)
	}

	oneTurn := limitsOf(t, sitting("a", 0, 0, 0, 0, 0), sitting("b", 3*time.Hour, 10))
	Equal(t, "with one turn", describe(oneTurn.Windows[0]), "0 to 10, elsewhere 0, a 8 $0.40, b 2 $0.10")

	prompt := limitsOf(t, sitting("a", 0, 1, 2, 3, 4), sitting("b", 3*time.Hour, 4, 26))
	Equal(t, "with nothing left to record, and a stale reading", describe(prompt.Windows[0]), "1 to 26, elsewhere 20, a 4 $0.40, b 2 $0.20")
}

func TestWorkPastAFullLimitIsInNoRiseOfTheWeek(t *testing.T) {
	t.Parallel()
	c := NewCodex("a", "")
	for i := range 16 {
		use(c, fiveHours(min(100, 20*float64(i)), 5*time.Hour)+","+weekly(min(5, float64(i)), week))
	}
	w := limitsOf(t, c, sitting("b", 6*time.Hour, 16)).Windows[0]
	Equal(t, "week", describe(w), "0 to 16, elsewhere 10, a 5 $1.60, b 1 $0.10")
	Equal(t, "past the limit, and a percent", fmt.Sprintf("%.2f %.2f", w.PastLimit, w.PerPercent.Dollars), "1.00 0.12")
}

func TestAWindowRunsOutAtItsPresentPace(t *testing.T) {
	t.Parallel()
	c := NewCodex("a", "")
	for i, percent := range []float64{0, 10, 40, 70} {
		c.Now = Epoch.Add(time.Duration(i) * 29 * time.Minute)
		use(c, fiveHours(percent, 5*time.Hour)+","+weekly(percent/7, week))
	}
	outlook := func(after time.Duration) string {
		var lines []string
		for _, w := range limitsAt(t, Epoch.Add(after), c.File()).Windows {
			lines = append(lines, fmt.Sprintf("%v an hour, out %q, fresh %v", *w.Pace, w.RunsOutAt, w.IsFresh()))
		}
		return strings.Join(lines, "; ")
	}
	Equal(t, "at work", outlook(90*time.Minute), `60 an hour, out "2026-12-01T12:00:00Z", fresh true; 0.4167 an hour, out "", fresh true`)
	Equal(t, "at rest", outlook(3*time.Hour), `0 an hour, out "", fresh false; 0.4167 an hour, out "", fresh false`)
}

func TestWindowsThatOverlap(t *testing.T) {
	t.Parallel()
	next := NewCodex("b", "")
	next.Now = Epoch.Add(24 * time.Hour)
	use(next, weekly(0, week+24*time.Hour))
	overlaps := func(transcripts ...Transcript) (all []profile.Overlap) {
		for _, w := range limitsOf(t, transcripts...).Windows {
			if w.Overlap != nil {
				all = append(all, *w.Overlap)
			}
		}
		return all
	}
	Equal(t, "reset early", fmt.Sprint(overlaps(sitting("a", 0, 5), next)), "[{2026-12-02T10:00:00Z false}]")
	Equal(t, "two logins", fmt.Sprint(overlaps(sitting("a", 0, 5), next, sitting("c", 48*time.Hour, 6))), "[{2026-12-02T10:00:00Z true}]")
}

func TestAChangeOfWorthSaysWhetherTheModelsChangedToo(t *testing.T) {
	t.Parallel()
	weekOf := func(nth time.Duration, model string, step float64) *Codex {
		c := NewCodex(fmt.Sprint("week-", int(nth)), "").Model(model)
		c.Now = Epoch.Add(nth * week)
		for i := range 20 {
			use(c, weekly(step*float64(i+1), (nth+1)*week))
		}
		return c
	}
	changeTo := func(model string, step float64) *profile.WorthChange {
		return limitsAt(t, Epoch.Add(week+time.Hour), weekOf(0, "gpt-5.5", 2).File(), weekOf(1, model, step).File()).Windows[0].Change
	}
	Equal(t, "unchanged", changeTo("gpt-5.5", 2), nil)

	cut := changeTo("gpt-5.5", 3)
	Equal(t, "cut", fmt.Sprintf("%.0f%% from $%.2f, mix %v", cut.Percent, cut.Before.Dollars, cut.Mix), "-33% from $0.05, mix <nil>")

	moved := changeTo("gpt-5.4", 2)
	Equal(t, "another model", *moved.Mix, profile.MixChange{Model: "gpt-5.4", Before: 0, After: 100})
}

// The input of gpt-5.6-sol went from $5 to $4 on 2026-08-21.
func TestAChangeOfWorthSaysWhetherListPricesChangedToo(t *testing.T) {
	t.Parallel()
	weekFrom := func(month time.Month, day int, step float64) *Codex {
		c := NewCodex(fmt.Sprint("week-", month, day), "").Model("gpt-5.6-sol")
		c.Now = time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)
		resetsIn := c.Now.Sub(Epoch) + week
		for i := range 20 {
			use(c, weekly(step*float64(i+1), resetsIn))
		}
		return c
	}
	Equal(t, "across the cut", limitsOf(t, weekFrom(8, 10, 2), weekFrom(8, 24, 3)).Windows[0].Change.Prices, -20)
	Equal(t, "after it", limitsOf(t, weekFrom(8, 24, 2), weekFrom(9, 1, 3)).Windows[0].Change.Prices, 0)
}
