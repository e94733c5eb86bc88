package report_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/findings"
	"session-replay/replay/internal/replaytest"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

const storedSummary = "../testdata/summary-1.json"

func readStored(tb testing.TB) summary.Summary {
	tb.Helper()
	text, err := os.ReadFile(storedSummary)
	if err != nil {
		tb.Fatal(err)
	}
	s, _, err := summary.Read(bytes.NewReader(text))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func asPage(s summary.Summary) func(io.Writer) error {
	return func(w io.Writer) error { return report.WritePage(w, s) }
}

func asText(d report.Document, terminal report.Terminal) func(io.Writer) error {
	return func(w io.Writer) error { return d.WriteText(w, terminal) }
}

func TestColourChangesNothingElse(t *testing.T) {
	t.Parallel()
	levers := report.Levers(readStored(t), report.Options{})
	plain := written(t, asText(levers, report.Terminal{}))
	coloured := written(t, asText(levers, report.Terminal{Colour: true}))
	stripped := strings.NewReplacer("\x1b[0m", "", "\x1b[1m", "", "\x1b[2m", "", "\x1b[31m", "", "\x1b[32m", "").Replace(coloured)
	if coloured == plain || stripped != plain {
		t.Errorf("plain:\n%s\ncoloured:\n%s", plain, stripped)
	}
}

func TestNoCostLeavesNoDollarsInAnyReport(t *testing.T) {
	t.Parallel()
	l := replaytest.Ledger(t, demo.Files(1)[:1], replay.Options{})
	s := replaytest.Summarize(l, plan.Parameters{})
	view := replaytest.View(l, profile.ViewInput{By: profile.BySession})
	items := replaytest.Items(l)
	replays := plan.New(l, plan.Parameters{})
	advice, _ := replays.Plan(nil)
	found := findings.Find(findings.Input{Profile: *items, Surveys: replays.Surveys(), Plan: *advice})
	limits := profile.Limits{Windows: []profile.Window{{Minutes: 300, Bill: 2, Recent: true}}}
	o := report.Options{NoCost: true, AllCaveats: true}
	for name, d := range map[string]report.Document{
		"view":        report.View(s, view, items, o),
		"usage":       report.Usage(s, view, nil, o),
		"top":         report.Top(s, *items, report.Findings{List: found, Plan: *advice}, report.Selection{}, o),
		"levers":      report.Levers(s, o),
		"plan":        report.Plan(s, *advice, report.Setup{}, o),
		"limits":      report.Limits(s, limits, true, o),
		"open limits": report.Limits(s, limits, false, o),
		"verify":      report.Verify(s, plan.Verification{Baseline: 2}, o),
		"inputs":      report.Inputs(s, []report.Input{{Name: "a.json", Summary: s}}, o),
		"agents":      report.Agents(s, o),
		"diff":        report.Diff(readStored(t), s, o),
	} {
		if out := written(t, asText(d, report.Terminal{})) + written(t, d.WriteJSON); strings.Contains(out, "$") || strings.Contains(out, "usd") {
			t.Errorf("%s has dollars:\n%s", name, out)
		}
	}
}

// FuzzSummary holds that whatever is accepted can be merged and shown in every form.
func FuzzSummary(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/summary-*.json")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		compact := bytes.Join(bytes.Fields(text), nil)
		f.Add(compact)
		f.Add([]byte(strings.NewReplacer(`"codex"`, `"new"`, `"dedupe"`, `"new"`, `"Read"`, `"new"`).Replace(string(compact))))
	}
	other := readStored(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		read, _, err := summary.Read(bytes.NewReader(text))
		if err != nil {
			return
		}
		all := []summary.Summary{read, read.WithoutCost()}
		if sum, _, err := summary.Merge(read, other); err == nil {
			all = append(all, sum)
		}
		for _, s := range all {
			var o report.Options
			forms := []func(io.Writer) error{asText(report.Overview(s, nil, o), report.Terminal{}), asPage(s), report.WhatIf(s, o).WriteCSV}
			documents := []report.Document{
				report.Levers(s, o), report.Diff(other, s, o), report.Inputs(s, []report.Input{{Name: "a.json", Summary: s}}, o), report.Agents(s, o),
			}
			for by := range profile.ByDay {
				if view, ok := profile.ViewOfSummary(s, by); ok {
					documents = append(documents, report.View(s, view, nil, o))
				}
			}
			for _, d := range documents {
				forms = append(forms, asText(d, report.Terminal{}), d.WriteCSV, d.WriteJSON)
			}
			for _, form := range forms {
				if out := written(t, form); strings.Contains(out, "NaN") || strings.Contains(out, "+Inf") || strings.Contains(out, "\x1b") {
					t.Errorf("not a figure:\n%s", out)
				}
			}
		}
	})
}

func ExampleView() {
	l, err := replay.Run(context.Background(), demo.Files(1), replay.Options{BillOnly: true})
	if err == nil {
		summary := profile.Summarize(l, profile.Savings{}, nil)
		view := profile.NewView(l, summary, profile.ViewInput{By: profile.ByMonth})
		err = report.View(summary, view, nil, report.Options{NoCost: true}).WriteCSV(os.Stdout)
	}
	if err != nil {
		fmt.Println(err)
	}
	// Output:
	// month,requests,unpriced_requests,bill_pct,models
	// 2026-12,337,0,100.000000,claude-opus-5-5 claude-sonnet-4-6 gpt-6.2-sol
}
