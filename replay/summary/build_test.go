package summary_test

import (
	"testing"

	"session-replay/replay"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestBuildLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			type input struct {
				Sums    summary.Summary
				Results summary.Results
			}
			var in input
			l := FilteredLedger(t, Tangled(), filter)
			in.Sums, in.Results = profile.Parts(l, plan.Savings(l, SmallLevers()), nil)
			build := func(in input) summary.Summary { return summary.Build(in.Sums, in.Results) }
			AttributionAddsUp(t, LeavesUnchanged(t, build, in))
		})
	}
}

func TestMergeLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	build := func(filter string) summary.Summary {
		return Summarize(FilteredLedger(t, Tangled(), Filters()[filter]), SmallLevers())
	}
	for name, parts := range map[string][]summary.Summary{
		"alone":          {build("no filter")},
		"alike":          {build("one"), build("projects")},
		"without cost":   {build("one"), build("projects").WithoutCost()},
		"other settings": {build("one"), summary.Summary(Run(t, Tangled(), Defaults))},
		"the bill only":  {build("one"), summary.Summary(Run(t, Tangled(), replay.Options{BillOnly: true}))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			merge := func(parts []summary.Summary) summary.Summary {
				sum, _, err := summary.Merge(parts...)
				if err != nil {
					t.Fatal(err)
				}
				return sum
			}
			var requests int64
			for _, part := range parts {
				requests += part.Requests
			}
			Equal(t, "requests", LeavesUnchanged(t, merge, parts).Requests, requests)
		})
	}
}
