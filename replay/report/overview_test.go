package report_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"pgregory.net/rapid"

	"session-replay/categories"
	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/internal/replaytest"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

func overviewOf(t *testing.T, s summary.Summary) string {
	t.Helper()
	return written(t, asText(report.Overview(s, nil, report.Options{}), report.Terminal{Blocks: true}))
}

// overflow says how a text fails to fit 40 lines of 80 columns, if it does.
func overflow(out string) string {
	if lines, columns := strings.Count(out, "\n"), text.LongestLineLen(out); lines > 40 || columns > 80 {
		return fmt.Sprintf("%d lines of %d columns:\n%s", lines, columns, out)
	}
	return ""
}

func TestTheOverviewFitsOneScreenWhateverItHasToSay(t *testing.T) {
	t.Parallel()
	const many = 12_345_678
	l := replaytest.Ledger(t, demo.Tour(), replay.Options{})
	whole := replaytest.Summarize(l, plan.Parameters{Windows: []int{30_000}})
	timeline := replaytest.View(replaytest.Ledger(t, demo.Files(1)[:1], replay.Options{}), profile.ViewInput{}).Timeline
	for category := range categories.ShellOther {
		whole.ByCategory[category] = summary.Tally{Results: many, Tokens: many, Cost: 999_999}
	}
	for _, agent := range agents.All() {
		whole.SpendByAgent[agent] = summary.AgentSpend{Total: 999_999}
		whole.Plan.Baselines[agent] = summary.Baseline{Recorded: 1000, TodaysRates: 2000, PresentModels: 3000, PresentSetup: 4000}
	}
	whole.Trend = &summary.Trend{Days: 30}
	for i := range summary.MaxPeriods {
		whole.Trend.Periods = append(whole.Trend.Periods, summary.Period{Cost: 3.21, Unpriced: int64(i % 12)})
	}
	additions := []func(*summary.Summary, *report.Options){
		func(s *summary.Summary, _ *report.Options) { s.Synthetic = true },
		func(s *summary.Summary, _ *report.Options) { s.Merged = many },
		func(s *summary.Summary, _ *report.Options) { s.Lossless = true },
		func(s *summary.Summary, _ *report.Options) { s.Attribution = nil },
		func(s *summary.Summary, _ *report.Options) { s.Plan = &summary.Plan{Steps: noSteps()} },
		func(s *summary.Summary, _ *report.Options) {
			s.Hook = summary.HookSaving{Results: many, BytesBefore: many, Saved: many}
		},
		func(s *summary.Summary, _ *report.Options) {
			s.StoreOnly = summary.StoreOnly{Sessions: many, Cost: 999_999}
		},
		func(s *summary.Summary, _ *report.Options) { s.Caveats.OverlapUnchecked, s.Skipped.Lines = many, many },
		func(s *summary.Summary, _ *report.Options) {
			s.Coverage.Filters = summary.Filters{Date: true, Agent: true, Project: true, Session: true, Exclude: true, Limit: true}
		},
		func(s *summary.Summary, _ *report.Options) {
			s.Omitted = summary.Omitted{UndatedRequests: many, UndatedResults: many, RequestsWithoutProject: many, RequestsWithoutText: many, EmptyFiles: many}
		},
		func(s *summary.Summary, _ *report.Options) {
			s.Unknown = summary.UnknownNames{Levers: 1, Agents: 1, Models: 1, Categories: 1, Sources: 1, Causes: 1, Threads: 1}
		},
		func(_ *summary.Summary, o *report.Options) { o.NoCost = true },
		func(_ *summary.Summary, o *report.Options) {
			o.PathsGiven, o.MissingPaths = true, []string{strings.Repeat("a/", 50)}
		},
		func(_ *summary.Summary, o *report.Options) {
			o.SinceApply = &plan.Progress{Sessions: many, IsPriced: true, Saved: 999_999, Promised: 999_999, Unseen: 12}
		},
	}
	rapid.Check(t, func(r *rapid.T) {
		s, o := whole, report.Options{}
		odds := rapid.IntRange(1, 10).Draw(r, "odds")
		for _, add := range additions {
			if rapid.IntRange(0, 9).Draw(r, "addition") < odds {
				add(&s, &o)
			}
		}
		d := report.Overview(s, rapid.SampledFrom([]*profile.Timeline{nil, timeline}).Draw(r, "timeline"), o)
		out := written(t, asText(d, report.Terminal{Blocks: true, Colour: true}))
		if fault := overflow(out); fault != "" {
			r.Fatal(fault)
		}
		if !regexp.MustCompile(`(?s)(last request|Context size|No trend).*Repeated.*aveats`).MatchString(out) {
			r.Fatalf("a part is missing:\n%s", out)
		}
	})
}

func noSteps() map[agents.ID]map[summary.Lever]summary.Step {
	steps := map[agents.ID]map[summary.Lever]summary.Step{}
	for _, agent := range agents.All() {
		steps[agent] = nil
	}
	return steps
}

func TestTheTrendComparesOnlyPeriodsThatAreComplete(t *testing.T) {
	t.Parallel()
	const title = "Cost per 7 days, ending at the last request"
	for want, last := range map[string]summary.Period{
		title + ": the latest is down 25%\n.*\n.*\n\\$0.42 +\\$1.2K +\\$900\n": {Cost: 900},
		title + ": the latest is up 100%\n":                                    {Cost: 2400},
		title + ": the latest is down over 99%\n":                              {Cost: 0.18},
		title + ": the latest is unchanged\n":                                  {Cost: 1201},
		title + "\n.*\n.*\n.* \\$900\\+\n.*\n\\+ marks":                        {Cost: 900, Unpriced: 1},
	} {
		s := summary.Summary{Trend: &summary.Trend{Days: 7, Periods: []summary.Period{{Cost: 0.42}, {Cost: 1200}, last}}}
		s.Trend.Rest = 3
		if out := overviewOf(t, s); !regexp.MustCompile(want).MatchString(out) || !strings.Contains(out, "Not drawn: $3.00 ") {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestATinyOrUnpricedSessionSaysWhatThereIs(t *testing.T) {
	t.Parallel()
	for model, row := range map[string]string{"claude-haiku-4-5": "claude-haiku-4-5", "no-such-model": "other"} {
		c := demo.NewClaude("s")
		c.Model = model
		c.Say("hi").Respond("1", demo.Usage(100, 0, 0, 20), demo.ReadCall("a")).Result("a", "package a").
			Respond("2", demo.Usage(130, 0, 0, 20), demo.BashCall("b", "git status")).Result("b", "clean")
		out := overviewOf(t, replaytest.Replay(t, replaytest.Defaults, c))
		for _, want := range []string{"2 requests", row + ` +2 +270 `, `Reading files [ ▇]+1 +2 `, `Shell: git [ ▇]*1 +1 `, "session-replay explore"} {
			if !regexp.MustCompile(want).MatchString(out) {
				t.Errorf("no %q in:\n%s", want, out)
			}
		}
		if regexp.MustCompile(`(?m)[^<]\$0\.0+( |$)|(Cost|Share|Repeated)\n\n`).MatchString(out) {
			t.Errorf("a row of nothing, or an empty table:\n%s", out)
		}
	}
}

func TestLeversThatNoAgentCanSwitchOnComeLast(t *testing.T) {
	t.Parallel()
	s := replaytest.Summarize(replaytest.Ledger(t, demo.Files(1), replay.Options{}), plan.Parameters{})
	out := written(t, asText(report.Levers(s, report.Options{}), report.Terminal{}))
	available, rest, _ := strings.Cut(out, "\nNo agent can switch these on ")
	unavailable, _, _ := strings.Cut(rest, "\n\n")
	for title, hasSwitch := range map[string]bool{
		"Compact earlier": true, "Cache for an hour": true, "Batch edits": true,
		"Refer to repeated text": false, "Number fewer lines": false, "Clear old results": false, "Keep the cache warm": false, "Compress results": false,
	} {
		if strings.Contains(available, "\n"+title) != hasSwitch || strings.Contains(unavailable, "\n"+title) == hasSwitch {
			t.Errorf("%q is in the wrong place:\n%s", title, out)
		}
	}
}
