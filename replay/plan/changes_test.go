package plan

import (
	"math"
	"testing"
)

func TestASettingHoldsInFourSessionsOfFive(t *testing.T) {
	t.Parallel()
	for counts, want := range map[tally]bool{{4, 5}: true, {3, 4}: false, {7, 9}: false, {1, 1}: true, {0, 0}: false} {
		if got := counts.holds(); got != want {
			t.Errorf("%d of %d holds: %v, want %v", counts.having, counts.showing, got, want)
		}
	}
}

func TestOnlySessionsThatShowASettingAreCounted(t *testing.T) {
	t.Parallel()
	values := map[*sessionPart]string{}
	var side []*sessionPart
	for _, value := range []string{"a", "", "b", "b", ""} {
		side = append(side, new(sessionPart))
		values[side[len(side)-1]] = value
	}
	best, counts := commonest(side, func(s *sessionPart) (string, bool) { return values[s], values[s] != "" })
	if best != "b" || counts != (tally{having: 2, showing: 3}) {
		t.Errorf("got %q in %+v, want b in 2 of 3", best, counts)
	}
}

func TestFindLimitChange(t *testing.T) {
	t.Parallel()
	stoppedAt := func(size float64) bounds { return bounds{passed: size, stopped: size} }
	reached := func(size float64) bounds { return bounds{passed: size, stopped: math.Inf(1)} }
	low := []bounds{stoppedAt(100_000), stoppedAt(98_000), reached(40_000)}
	for name, c := range map[string]struct {
		earlier, later []bounds
		found, lowered bool
	}{
		"lowered":                        {[]bounds{stoppedAt(160_000), reached(150_000)}, low, true, true},
		"raised":                         {low, []bounds{reached(150_000)}, true, false},
		"passed by less than the factor": {[]bounds{reached(110_000)}, low, false, false},
		"never reached":                  {[]bounds{reached(60_000)}, low, false, false},
		"one side is divided":            {[]bounds{reached(150_000), stoppedAt(97_000)}, low, false, false},
	} {
		if _, _, lowered, found := findLimitChange(c.earlier, c.later, 1.15); found != c.found || lowered != c.lowered {
			t.Errorf("%s: found %v and lowered %v, want %v and %v", name, found, lowered, c.found, c.lowered)
		}
	}

	before, after, _, _ := findLimitChange([]bounds{reached(150_000), reached(180_000)}, low, 1.15)
	if got, want := windowOf(before), (Setting{Tokens: 180_000, AtLeast: true, Sessions: 2, Showing: 2}); got != want {
		t.Errorf("the old window is %+v, want %+v", got, want)
	}
	if got, want := windowOf(after), (Setting{Tokens: 99_000, Sessions: 2, Showing: 2}); got != want {
		t.Errorf("the new window is %+v, want %+v", got, want)
	}
}

func TestAStartUpPromptHasToDifferByATenth(t *testing.T) {
	t.Parallel()
	for to, want := range map[float64]int{17_900: 1, 18_100: 0, 21_900: 0, 22_100: -1} {
		if got := (sizePair{from: 20_000, to: to}).direction(); got != want {
			t.Errorf("from 20,000 to %v is %d, want %d", to, got, want)
		}
	}
}
