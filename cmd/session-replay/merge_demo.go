package main

import (
	"context"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// demoSummaries stands for a team, with a summary for each project of the demo.
func demoSummaries(ctx context.Context) (*summarySet, error) {
	set := new(summarySet)
	files := demo.Tour()
	for _, project := range demo.TourProjects() {
		summary, err := syntheticSummary(ctx, files, replay.Options{Projects: []string{project}})
		if err != nil {
			return nil, err
		}
		set.inputs = append(set.inputs, report.Input{Name: project + ".json", Summary: summary})
	}
	return set, nil
}

// demoPeriods returns summaries of the demo before its change of settings, and from then on.
func demoPeriods(ctx context.Context) (before, after summary.Summary, err error) {
	files := demo.Tour()
	before, err = syntheticSummary(ctx, files, replay.Options{Until: demo.TourChanged()})
	if err != nil {
		return before, after, err
	}
	after, err = syntheticSummary(ctx, files, replay.Options{Since: demo.TourChanged()})
	return before, after, err
}

func syntheticSummary(ctx context.Context, files []sessions.Source, opts replay.Options) (summary.Summary, error) {
	l, err := replay.Run(ctx, files, opts)
	if err != nil {
		return summary.Summary{}, err
	}
	s := profile.Summarize(l, plan.Savings(l, plan.Parameters{}), nil)
	s.Synthetic = true
	return s, nil
}
