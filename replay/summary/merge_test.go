package summary_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// stored returns a summary as it is after being written and read.
func stored(t *testing.T, s summary.Summary) summary.Summary {
	t.Helper()
	read, unknownKeys, err := summary.Read(bytes.NewReader(Marshal(t, s)))
	if err != nil || unknownKeys {
		t.Fatalf("unknown keys: %v; %v", unknownKeys, err)
	}
	return read
}

func merged(t *testing.T, parts ...summary.Summary) (summary.Summary, string) {
	t.Helper()
	sum, notes, err := summary.Merge(parts...)
	if err != nil {
		t.Fatal(err)
	}
	return stored(t, sum), strings.Join(notes, "\n")
}

func eachAlone(t *testing.T, files []sessions.Source, opts replay.Options) (parts []summary.Summary) {
	t.Helper()
	for i := range files {
		parts = append(parts, stored(t, Run(t, files[i:i+1], opts)))
	}
	return parts
}

func TestMergeEqualsOneRun(t *testing.T) {
	t.Parallel()
	opts, files := replay.Options{Unscaled: true, Names: true, WhatIf: Models(t, "gpt-5.5")}, Files(1)
	sum, notes := merged(t, eachAlone(t, files, opts)...)
	whole := Run(t, files, opts)
	Equal(t, "notes", notes, "")
	Equal(t, "summaries", sum.Merged, 5)
	Equal(t, "distinct results are an upper bound", *sum.DistinctResults >= *whole.DistinctResults, true)
	Equal(t, "usage", sum.Usage, whole.Usage)
	Equal(t, "names", sum.Names.NameCount, whole.Names.NameCount)
	Equal(t, "active days are a lower bound", sum.Coverage.ActiveDays <= whole.Coverage.ActiveDays, true)
	sum.Coverage = whole.Coverage
	// These learn from other sessions, or choose for all of them at once.
	for _, s := range []*summary.Summary{&sum, &whole} {
		s.Merged, s.DistinctResults, s.Backtest = 0, nil, nil
		s.Plan, s.Fingerprints, s.Trend = nil, nil, nil
		delete(s.Levers, summary.Combined)
		for key, result := range s.Levers {
			result.Low, result.High = nil, nil // One session alone has no range.
			for window, saving := range result.Sweep {
				saving.Low, saving.High = nil, nil
				result.Sweep[window] = saving
			}
			s.Levers[key] = result
		}
		input := s.Levers[summary.Compress].Input // It is rounded to tokens.
		input.Compress = summary.Input{}
		input.CompressDedupe = summary.Input{}
		input.Raw.Effective = 0
	}
	SameNumbers(t, "sum", Marshal(t, sum), Marshal(t, whole), 2e-4)
}

func TestMergeInAnyOrderAndGrouping(t *testing.T) {
	t.Parallel()
	var parts []summary.Summary
	for _, file := range Files(1) {
		parts = append(parts, stored(t, Summarize(Ledger(t, []sessions.Source{file}, Defaults), plan.Parameters{Windows: []int{30_000, 60_000}})))
	}
	flat, _ := merged(t, parts...)
	rapid.Check(t, func(r *rapid.T) {
		left := rapid.Permutation(parts).Draw(r, "order")
		for len(left) > 1 {
			i := rapid.IntRange(0, len(left)-2).Draw(r, "pair")
			pair, _ := merged(t, left[i], left[i+1])
			left = slices.Replace(left, i, i+2, pair)
		}
		Equal(t, "bill", left[0].Bill, flat.Bill)
		SameNumbers(t, "sum", Marshal(t, left[0]), Marshal(t, flat), 1.5e-4) // a mean of scales has four decimals
	})
}

func TestOnlySharedRequestsOverlap(t *testing.T) {
	t.Parallel()
	usage := Usage(10, 1000, 0, 5)
	behindGateway := func(session, id string) *Claude {
		c := NewClaude(session)
		return c.Row("assistant", c.Message(id, usage))
	}
	parent := NewClaude("parent").Respond("m1", usage)
	gateway := behindGateway("ann", "msg_1")
	for name, c := range map[string]struct {
		a, b     *Claude
		overlaps bool
	}{
		"equal figures":               {a: parent, b: NewClaude("other").Respond("m2", usage)},
		"a gateway's one id":          {a: gateway, b: behindGateway("bob", "msg_1")},
		"no id":                       {a: behindGateway("ann", ""), b: behindGateway("bob", "")},
		"a fork that bills its copy":  {a: parent, b: parent.Fork("fork").Respond("m3", usage), overlaps: true},
		"the same behind a gateway":   {a: gateway, b: gateway.Fork("fork").Respond("m3", usage), overlaps: true},
		"a transcript that has grown": {a: parent, b: NewClaude("parent").Respond("m1", usage).Respond("m4", usage), overlaps: true},
	} {
		a := stored(t, Run(t, []sessions.Source{c.a.File()}, replay.Options{}))
		b := stored(t, Run(t, []sessions.Source{c.b.File()}, replay.Options{BillOnly: true}))
		_, _, err := summary.Merge(a, b)
		Equal(t, name, errors.As(err, new(summary.Overlap)), c.overlaps)
	}

	both := []sessions.Source{parent.File(), parent.Fork("fork").Respond("m3", usage).File()}
	sum, _ := merged(t, Run(t, both, replay.Options{Sessions: []string{"parent"}}), Run(t, both, replay.Options{Sessions: []string{"fork"}}))
	Equal(t, "a fork that only carries its copy", sum.Requests, 2)
}

// A fingerprint that changed would no longer be found in the summaries that users have stored.
func TestFingerprintsNeverChange(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("m1", Usage(10, 1000, 0, 5))
	c.Row("assistant", c.Message("msg_1", Usage(10, 20, 1000, 5)))
	s := Run(t, []sessions.Source{c.File()}, replay.Options{})
	Equal(t, "fingerprints", fmt.Sprint(s.Fingerprints.Requests), "[4782171814259496 7352527227388746]")
	Equal(t, "under --no-cost", s.WithoutCost().Fingerprints == nil, true)
}

func TestMergeLeavesOutWhatCannotBeAdded(t *testing.T) {
	t.Parallel()
	files := Files(1)
	first := Run(t, files[:1], replay.Options{})
	sum, notes := merged(t, first, Summarize(Ledger(t, files[1:], Defaults), plan.Parameters{Levers: summary.LeverSettings{Pings: 1}}))
	_, hasPings := sum.Levers[summary.KeepAlive]
	Equal(t, "keep_alive", hasPings, false)
	Equal(t, "other levers", len(sum.Levers), len(first.Levers)-2)
	Equal(t, "note", notes, "the summaries differ in --pings, so the levers that depend on it are left out")

	if _, _, err := summary.Merge(first, summary.Summary{Tokenizer: 1}); err == nil {
		t.Error("two tokenizers were added")
	}
}
