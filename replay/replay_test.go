package replay_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// FuzzRun gives the engine any two files. Whatever they hold, the figures are sane.
func FuzzRun(f *testing.F) {
	join := func(s *Script) string { return strings.Join(s.Lines, "\n") }
	parent := NewCodex(UUID(1), "").Turn(UUID(2)).Call("a", "ls").Count(40, 0, 0).Output("a", "one").Record("r", 60, 40, 0)
	f.Add(join(&Compacted(`"preservedMessages":{"uuids":["s-3"]}`).Script), join(&CarriedResult(Usage(5, 1100, 10_500, 50)).Script))
	f.Add(join(&parent.Script), join(&NewCodex(UUID(5), `,"forked_from_id":`+Quote(UUID(1))).Inherit(parent).Count(50, 0, 0).
		Row("event_msg", `"type":"thread_rolled_back","num_turns":1`).Row("compacted", `"message":""`).Script))
	f.Fuzz(func(t *testing.T, a, b string) {
		s := Run(t, []sessions.Source{TextFile("a", a), TextFile("b", b)}, replay.Options{Jobs: 1})
		AttributionAddsUp(t, s)
		const slack = 1e-6
		total := s.Total
		if total.TokensAfter > total.Tokens || total.LiveRepeatTokens > total.RepeatTokens || total.RepeatTokens > total.Tokens ||
			total.Saved < 0 || total.Saved > total.Cost+slack || total.Cost > (s.Bill.Total-s.Bill.Output)*(1+slack)+slack {
			t.Errorf("implausible: %s", Encode(t, s))
		}
	})
}

func ExampleRun() {
	l, err := replay.Run(context.Background(), Files(1), replay.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	s := profile.Summarize(l, profile.Savings{}, time.UTC)
	fmt.Println(s.Sessions, "sessions; unpriced requests:", s.UnpricedRequests)
	// Output: 5 sessions; unpriced requests: 0
}

func ExampleMerge() {
	var parts []summary.Summary
	for _, file := range Files(1) {
		l, _ := replay.Run(context.Background(), []sessions.Source{file}, replay.Options{})
		parts = append(parts, profile.Summarize(l, profile.Savings{}, time.UTC))
	}
	sum, _, err := summary.Merge(parts...)
	fmt.Println(sum.Sessions, "sessions;", sum.Requests, "requests;", err)
	// Output: 5 sessions; 337 requests; <nil>
}
