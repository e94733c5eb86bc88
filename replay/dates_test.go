package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// dated is what a run has to give, however few files it reads.
type dated struct {
	Summary                   summary.Summary
	Notes                     replay.Notes
	HasTranscripts, IsMatched bool
}

// datedOutcome leaves out the backtest, which learns from other sessions, and what
// describes the reading itself. It also returns how many transcripts were parsed.
func datedOutcome(t *testing.T, files []sessions.Source, opts replay.Options) (string, int) {
	t.Helper()
	s, notes, err := replay.Run(t.Context(), files, opts)
	if err != nil {
		t.Fatal(err)
	}
	d := dated{Summary: s, Notes: notes, HasTranscripts: notes.Transcripts > 0, IsMatched: notes.Matched > 0}
	d.Summary.Backtest = nil
	d.Summary.Skipped.Lines = 0
	d.Notes.Transcripts, d.Notes.Matched = 0, 0
	d.Notes.Faults, d.Notes.Latency, d.Notes.Priced = nil, nil, nil
	text, err := json.MarshalIndent(d, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text), notes.Transcripts
}

func TestDatesGiveWhatReadingEverythingGives(t *testing.T) {
	t.Parallel()
	kinds := []replay.Options{
		{},
		{Names: true, By: profile.ByTurn},
		{BillOnly: true, By: profile.ByDay},
		{BillOnly: true, By: profile.ByBlock},
		{NoSavings: true, By: profile.ByBlock},
		{NoSavings: true, By: profile.ByBlock, Agent: agents.Codex},
		{NoSavings: true, By: profile.ByProject},
		{NoSavings: true, By: profile.BySubagent},
		{NoSavings: true, Subscription: true},
		{NoSavings: true, Profile: true},
		{NoSavings: true, Projects: []string{"home/app"}},
		{NoSavings: true, Limit: 2},
		{Plan: true},
		{Changed: Epoch.Add(tangleHours / 2 * time.Hour)},
	}
	var runs, shortened int
	for seed := range uint64(30) {
		files := tangledOverTime(seed)
		random := rand.New(rand.NewPCG(seed, 2))
		for i, opts := range kinds {
			opts.Jobs = 1 + random.IntN(4)/3
			opts.Since = Epoch.Add(time.Duration(random.IntN(tangleHours)) * time.Hour)
			opts.Until = opts.Since.Add(time.Duration(1+random.IntN(60)) * time.Hour)
			switch random.IntN(6) {
			case 0:
				opts.Since = time.Time{}
			case 1:
				opts.Until = time.Time{}
			}
			got, few := datedOutcome(t, files, opts)
			want, every := datedOutcome(t, files, replay.ReadingAll(opts))
			if got != want {
				t.Fatalf("seed %d, kind %d, from %v until %v: %s", seed, i, opts.Since, opts.Until, firstDifference(got, want))
			}
			runs++
			if few < every {
				shortened++
			}
		}
	}
	if shortened < runs/5 {
		t.Errorf("only %d of %d runs left a file out, so little was compared", shortened, runs)
	}
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(a), len(b))-1 && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("got\n%s\nwant\n%s", strings.Join(a[max(0, i-12):i+1], "\n"), b[i])
}
