package report

import (
	"strings"
	"testing"
)

func TestALineToPasteKeepsALongPathWhole(t *testing.T) {
	t.Parallel()
	path := "`" + strings.Repeat("a folder/", 13) + "a.go`,"
	got := Terminal{}.render([]Section{{notes: []note{listEntry("Search these files: " + path + " `b.go`.")}}})
	if want := "  - Search these files:\n    " + path + "\n    `b.go`.\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}
