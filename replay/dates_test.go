package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// figuresOf returns, as JSON, all that can be asked of a ledger and must not depend on how few
// files were read. It leaves out the backtest, which learns from other sessions, and what
// describes the reading itself.
func figuresOf(t *testing.T, l *ledger.Ledger, opts replay.Options, changed time.Time) string {
	t.Helper()
	s := Summarize(l, plan.Parameters{})
	s.Backtest = nil
	s.Skipped.Lines = 0
	figures := []any{s, l.Files.Transcripts > 0, l.Files.Others, l.Matched > 0, l.Undated, profile.Newest(l), profile.Oldest(l), profile.Unpriced(l)}
	keys := []profile.Key{profile.ByDay, profile.ByBlock}
	if !opts.NoProjects {
		keys = append(keys, profile.ByProject, profile.ByTurn, profile.BySubagent)
	}
	for _, key := range keys {
		figures = append(figures, View(l, profile.ViewInput{By: key}))
	}
	if opts.WholeWindows {
		figures = append(figures, profile.FindLimits(l, profile.LimitsOptions{}))
	}
	if !l.BillOnly {
		advice, _ := plan.New(l, plan.Parameters{}).Plan(nil)
		figures = append(figures, Items(l), advice, plan.New(l, plan.Parameters{}).Verify(changed, nil))
	}
	text, err := json.MarshalIndent(figures, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// datedOutcome returns the figures of a run, and how many transcripts it parsed.
func datedOutcome(t *testing.T, files []sessions.Source, opts replay.Options) (string, int) {
	t.Helper()
	l := Ledger(t, files, opts)
	return figuresOf(t, l, opts, Epoch.Add(tangleHours/2*time.Hour)), l.Files.Transcripts
}

func TestDatesGiveWhatReadingEverythingGives(t *testing.T) {
	t.Parallel()
	kinds := []replay.Options{
		{},
		{Names: true, WholeWindows: true},
		{BillOnly: true, Agent: agents.ClaudeCode},
		{BillOnly: true},
		{BillOnly: true, Agent: agents.Codex},
		{Projects: []string{"home/app"}},
		{Limit: 2},
		{BillOnly: true, NoProjects: true},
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
			if opts.BillOnly { // The other kinds read every file, at least as background.
				runs++
			}
			if few < every {
				shortened++
			}
		}
	}
	if shortened < runs/10 {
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
