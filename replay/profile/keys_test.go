package profile

import (
	"slices"
	"testing"
)

func TestEveryKeyHasARow(t *testing.T) {
	t.Parallel()
	for key, row := range groupings {
		if row.name == "" || slices.Index(keyList.Names, row.name) != key {
			t.Errorf("key %d needs a name of its own", key)
		}
		if row.groupOf == nil && Key(key) != ByRequest {
			t.Errorf("key %d (%q) needs a row with groupOf in keys.go", key, row.name)
		}
	}
}
