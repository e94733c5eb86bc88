package record_test

import (
	"strings"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
)

func TestOverflowOfALargeFileChangesNothing(t *testing.T) {
	t.Parallel()
	for nth := 1; nth <= 2; nth++ {
		var text strings.Builder
		if err := new(Writer).Write(&text, nth, 600); err != nil {
			t.Fatal(err)
		}
		files := []sessions.Source{TextFile("large", text.String())}
		alone := Run(t, files, replay.Options{Jobs: 1})
		Equal(t, "with helpers", Encode(t, Run(t, files, replay.Options{Jobs: 8})), Encode(t, alone))
		Equal(t, "results", alone.Total.Results, 600)
	}
}

// Calls that have been answered are forgotten in time. One that has not never is.
func TestALateResultKeepsItsCategory(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("first", Usage(1, 0, 0, 0), BashCall("late", "git log"))
	for i := range 9000 {
		id := UUID(i)
		c.Respond(id, Usage(1, 0, 0, 0), ReadCall(id)).Result(id, "x")
	}
	view, _ := profile.ViewOfSummary(Run(t, []sessions.Source{c.Result("late", "y").File()}, replay.Options{}), profile.ByCategory)
	Equal(t, "the smaller category", view.Rows[1].Key, "shell:git")
}
