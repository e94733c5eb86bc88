package replay_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// figuresOf returns, as JSON, all that can be asked of a ledger, apart from how much of it
// rests on the store.
func figuresOf(t *testing.T, l *ledger.Ledger, changed time.Time) string {
	t.Helper()
	s := Summarize(l, plan.Parameters{})
	s.StoreOnly = summary.StoreOnly{}
	figures := []any{s, l.Files.Transcripts, l.Matched, l.Undated, profile.Newest(l), profile.Oldest(l), profile.Unpriced(l)}
	for _, key := range []profile.Key{profile.ByDay, profile.ByBlock, profile.ByProject, profile.ByTurn, profile.BySubagent} {
		figures = append(figures, View(l, profile.ViewInput{By: key}))
	}
	figures = append(figures, profile.FindLimits(l, profile.LimitsOptions{}))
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

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(a), len(b))-1 && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("got\n%s\nwant\n%s", strings.Join(a[max(0, i-12):i+1], "\n"), b[i])
}
