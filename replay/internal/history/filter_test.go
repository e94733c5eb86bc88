package history_test

import (
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func TestDatesFilterPerRequest(t *testing.T) {
	t.Parallel()
	c := CarriedResult(Usage(0, 100, 11_500, 50))
	cut := Epoch.Add(4 * time.Second) // the time of the third request
	before := Replay(t, replay.Options{Unscaled: true, Until: cut}, c)
	after := Replay(t, replay.Options{Unscaled: true, Since: cut}, c)
	Equal(t, "counts", [4]int64{before.Requests, before.Total.Tokens, after.Requests, after.Total.Tokens}, [4]int64{2, 1000, 2, 500})
	Costs(t, "before", before.Total.Cost, 1000*3.75e-6)
	Costs(t, "after, still carrying the earlier result", after.Total.Cost, 1000*2*0.3e-6)
}

func TestLimitKeepsTheNewestSessions(t *testing.T) {
	t.Parallel()
	var all []Transcript
	for day, id := range []string{"b", "c", "a"} {
		c := NewCodex(id, "")
		c.Now = Epoch.Add(time.Duration(day) * 24 * time.Hour)
		all = append(all, c.Count(1<<day, 0, 0))
	}
	Equal(t, "the last two", Replay(t, replay.Options{Limit: 2}, all...).Usage.Input, 2+4)
	Equal(t, "the last of a window", Replay(t, replay.Options{Limit: 1, Until: Epoch.Add(48 * time.Hour)}, all...).Usage.Input, 2)
}
