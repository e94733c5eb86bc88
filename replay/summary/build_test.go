package summary_test

import (
	"testing"

	"session-replay/categories"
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
		"other settings": {build("one"), Run(t, Tangled(), Defaults)},
		"the bill only":  {build("one"), Run(t, Tangled(), replay.Options{BillOnly: true})},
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
			for i, part := range parts {
				requests += part.Requests
				parts[i].Fingerprints = nil // The parts share requests, which Merge would refuse.
			}
			Equal(t, "requests", LeavesUnchanged(t, merge, parts).Requests, requests)
		})
	}
}

func TestBuildDerivesTheTotals(t *testing.T) {
	t.Parallel()
	effect := summary.Effect{TokensAfter: 1, Saved: 2, NamesKept: 3, ViewsChanged: 4, ViewTokensRemoved: 5, Failures: 6}
	names := summary.NameCount{Used: 5, Kept: 4}
	s := summary.Build(summary.Summary{
		Names: &summary.Names{ByCategory: map[categories.Category]summary.NameCount{categories.Read: names, categories.Other: names}},
		Compressors: map[summary.CompressorNumber]summary.Comparison{
			1: {ByCategory: map[categories.Category]summary.Effect{categories.Read: effect, categories.Other: effect}},
		},
	}, summary.Results{})
	Equal(t, "names", s.Names.NameCount, summary.NameCount{Used: 10, Kept: 8})
	want := summary.Effect{TokensAfter: 2, Saved: 4, NamesKept: 6, ViewsChanged: 8, ViewTokensRemoved: 10, Failures: 12}
	Equal(t, "the compressor", s.Compressors[1].Effect, want)
}
