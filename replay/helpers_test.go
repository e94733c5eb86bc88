package replay_test

import (
	"encoding/json"
	"testing"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/sessions"
)

func run(tb testing.TB, files []sessions.File, opts replay.Options) replay.Summary {
	tb.Helper()
	s, _, err := replay.Run(tb.Context(), files, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func lookup(tb testing.TB, ids ...string) (models []*cost.Model) {
	tb.Helper()
	for _, id := range ids {
		m, ok := cost.Builtin().Lookup(id)
		if !ok {
			tb.Fatalf("no price for %s", id)
		}
		models = append(models, m)
	}
	return models
}

func encode(tb testing.TB, s replay.Summary) string {
	tb.Helper()
	text, err := json.Marshal(s)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}
