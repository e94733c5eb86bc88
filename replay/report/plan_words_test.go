package report

import (
	"testing"

	"session-replay/replay/summary"
)

func TestEveryLeverHasItsWords(t *testing.T) {
	t.Parallel()
	for _, key := range summary.Levers() {
		if words := leverWords[key]; words.title == "" || words.describe == nil {
			t.Errorf("%v needs a row in leverWords", key)
		}
	}
}
