package replay_test

import (
	"strings"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/sessions"
)

func TestHelpWithALargeFileChangesNothing(t *testing.T) {
	for nth := 1; nth <= 2; nth++ {
		var text strings.Builder
		if err := new(demo.Writer).Write(&text, nth, 600); err != nil {
			t.Fatal(err)
		}
		files := []sessions.File{textFile("large", text.String())}
		alone := run(t, files, replay.Options{Jobs: 1})
		equal(t, "with helpers", encode(t, run(t, files, replay.Options{Jobs: 8})), encode(t, alone))
		equal(t, "results", alone.Total.Results, 600)
	}
}

// Calls that have been answered are forgotten in time. One that has not never is.
func TestALateResultKeepsItsCategory(t *testing.T) {
	c := newClaude("s").respond("first", usage(1, 0, 0, 0), bash("late", "git log"))
	for i := range 9000 {
		id := uuid(i)
		c.respond(id, usage(1, 0, 0, 0), read(id)).result(id, "x")
	}
	view, _ := run(t, []sessions.File{c.result("late", "y").file()}, replay.Options{}).View(replay.ByCategory)
	equal(t, "the smaller category", view.Rows[1].Key, "shell:git")
}
