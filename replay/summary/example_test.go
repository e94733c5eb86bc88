package summary_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Two people replay their own sessions and send the JSON to a third, who adds it up.
func Example() {
	files := demo.Files(1)
	var received []summary.Summary
	for _, own := range [][]sessions.Source{files[:2], files[2:]} {
		l, err := replay.Run(context.Background(), own, replay.Options{})
		if err != nil {
			panic(err)
		}
		sent, err := json.Marshal(profile.Summarize(l, plan.Savings(l, plan.Parameters{}), nil))
		if err != nil {
			panic(err)
		}
		read, _, err := summary.Read(bytes.NewReader(sent))
		if err != nil {
			panic(err)
		}
		received = append(received, read)
	}

	team, _, err := summary.Merge(received...)
	if err != nil {
		panic(err)
	}
	fmt.Println(team.Merged, "summaries of", team.Sessions, "sessions")
	fmt.Printf("without cost, the bill is %.0f%%\n", team.WithoutCost().Bill.Total)
	// Output:
	// 2 summaries of 5 sessions
	// without cost, the bill is 100%
}
