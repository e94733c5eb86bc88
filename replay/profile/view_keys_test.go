package profile

import (
	"testing"

	"session-replay/replay/summary"
)

func TestEveryKeyHasARow(t *testing.T) {
	t.Parallel()
	if err := keyList.Check(); err != nil {
		t.Errorf("groupings in keys.go: %v", err)
	}
	for key, row := range groupings {
		if row.groupOf == nil {
			t.Errorf("key %d (%q) needs a row with groupOf in keys.go", key, row.name)
		}
	}
}

func TestEveryFigureSaysWhatItIs(t *testing.T) {
	t.Parallel()
	if err := summary.CheckFigures[View](); err != nil {
		t.Error(err)
	}
}
