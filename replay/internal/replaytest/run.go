package replaytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Replay runs transcripts, and checks that their order does not matter.
func Replay(t *testing.T, opts replay.Options, transcripts ...Transcript) summary.Summary {
	t.Helper()
	return ReplayWith(t, opts, plan.Parameters{}, transcripts...)
}

// ReplayWith is Replay with parameters for the levers.
func ReplayWith(t *testing.T, opts replay.Options, levers plan.Parameters, transcripts ...Transcript) summary.Summary {
	t.Helper()
	var files, reversed []sessions.Source
	for i := range transcripts {
		files = append(files, transcripts[i].File())
		reversed = append(reversed, transcripts[len(transcripts)-1-i].File())
		reversed[i].Info().Path = fmt.Sprint(i, "/", reversed[i].Info().Path)
		reversed[i].Info().Size = int64(-i)
	}
	s := Summarize(Ledger(t, files, opts), levers)
	opts.Jobs = 1
	if Encode(t, Summarize(Ledger(t, reversed, opts), levers)) != Encode(t, s) {
		t.Error("the summary depends on the order of the files")
	}
	return s
}

// The options that most tests use.
var (
	Defaults = replay.Options{}
	Unscaled = replay.Options{Unscaled: true}
)

// ModelName returns the key that a summary has for a built-in model.
func ModelName(t *testing.T, id string) cost.Name {
	t.Helper()
	return cost.PublicName(Models(t, id)[0])
}

// Ledger replays files, and stops the test on an error.
func Ledger(tb testing.TB, files []sessions.Source, opts replay.Options) *ledger.Ledger {
	tb.Helper()
	l, err := replay.Run(tb.Context(), files, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return l
}

// Summarize returns the summary of a ledger, with every lever.
func Summarize(l *ledger.Ledger, levers plan.Parameters) summary.Summary {
	return profile.Summarize(l, plan.Savings(l, levers), nil)
}

// Run replays files, and returns their summary.
func Run(tb testing.TB, files []sessions.Source, opts replay.Options) summary.Summary {
	tb.Helper()
	return Summarize(Ledger(tb, files, opts), plan.Parameters{})
}

// View groups a ledger as the input says, whose Ledger and Summary it fills in.
func View(l *ledger.Ledger, in profile.ViewInput) profile.View {
	return profile.NewView(l, profile.Summarize(l, profile.Savings{}, in.Zone), in)
}

// Items returns the bill of a ledger as named items.
func Items(l *ledger.Ledger) *profile.Profile {
	return profile.Itemize(l, nil)
}

// Models returns models of the built-in table.
func Models(tb testing.TB, ids ...string) (models []*cost.Model) {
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

// Encode returns a summary's JSON.
func Encode(tb testing.TB, s summary.Summary) string {
	tb.Helper()
	text, err := json.Marshal(s)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Marshal returns a value's JSON.
func Marshal[T profile.Row | summary.Summary | profile.View](t *testing.T, value T) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// SharedFolder returns the folder that holds corpus/ and captures/: real
// transcripts, each set with its right totals in expected.tsv.
func SharedFolder(tb testing.TB, set string) string {
	tb.Helper()
	root := os.Getenv("SESSION_REPLAY_SHARED")
	if root == "" {
		tb.Skip("set SESSION_REPLAY_SHARED to the folder that holds corpus/ and captures/")
	}
	return filepath.Join(root, set)
}

// Discover returns the transcripts under a path.
func Discover(tb testing.TB, path string) []sessions.Source {
	tb.Helper()
	files, err := agents.Discover([]string{path}, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return files
}
