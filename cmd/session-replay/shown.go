package main

import (
	"context"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/compressor"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// showsLevers reports whether an output may hold a lever on its own, or the model check.
// If none does, those are not worked out.
func (o *output) showsLevers() bool {
	holdsSummary := len(o.files()) > 0 || o.json && o.variant == nil
	return holdsSummary || o.levers || o.caveats
}

// question is the options of a replay, and the figures that are asked of its ledger.
type question struct {
	replay.Options
	plan.Parameters
	By                                  profile.Key
	ThenBy                              *profile.Key
	Zone                                *time.Location
	Now, Changed, OpenFrom, OpenUntil   time.Time
	Profile, Plan, OnlySteps, NoSavings bool
}

func (q *question) check() error {
	if q.ThenBy != nil {
		return profile.CheckPair(q.By, *q.ThenBy)
	}
	return nil
}

type findings struct {
	View         profile.View
	Profile      *profile.Profile
	Limits       *profile.Limits
	Plan         *plan.Plan
	Verification *plan.Verification
	Newest       time.Time
	Oldest       map[agents.ID]time.Time
	Transcripts  int
	OtherFiles   []string
	Matched      int
	Undated      int
	Faults       []agents.Fault
	Unpriced     map[string]int64
	Priced       []*cost.Model
	Latency      []compressor.Latency
}

func (q *question) answer(ctx context.Context, files []sessions.Source) (summary.Summary, findings, error) {
	needsMore := func(k profile.Key) bool { return profile.NeedsNames(k) || k == profile.ByBlock }
	q.UsageOnly = q.BillOnly && !q.KeepHistory && !needsMore(q.By) && (q.ThenBy == nil || !needsMore(*q.ThenBy))
	l, err := replay.Run(ctx, files, q.Options)
	if err != nil {
		return summary.Summary{}, findings{}, err
	}
	f := findings{
		Newest: profile.Newest(l), Oldest: profile.Oldest(l), Transcripts: l.Files.Transcripts, OtherFiles: l.Files.Others,
		Matched: l.Matched, Undated: l.Undated, Faults: l.Files.Faults, Unpriced: profile.Unpriced(l), Priced: profile.Priced(l), Latency: l.Latency,
	}
	var savings profile.Savings
	if !q.NoSavings && !q.BillOnly && q.Changed.IsZero() {
		replays := plan.New(l, q.Parameters)
		if q.Plan {
			f.Plan, savings = replays.Plan(q.Zone)
		} else {
			savings = replays.Steps()
		}
		if !q.OnlySteps {
			savings = replays.WithLevers(savings)
		}
	}
	s := profile.Summarize(l, savings, q.Zone)
	f.View = profile.ViewOfLedger(profile.ViewInput{Ledger: l, Summary: s, By: q.By, ThenBy: q.ThenBy, Zone: q.Zone, Now: q.Now})
	if q.Profile {
		f.Profile = profile.Itemize(profile.ItemsInput{Ledger: l, Bill: s.Bill.Total, Zone: q.Zone})
	}
	if q.KeepHistory {
		f.Limits = profile.FindLimits(profile.LimitsInput{Ledger: l, Zone: q.Zone, Now: q.Now, OpenFrom: q.OpenFrom, OpenUntil: q.OpenUntil})
	}
	if !q.Changed.IsZero() {
		f.Verification = plan.New(l, q.Parameters).Verify(q.Changed, q.Zone)
	}
	return s, f, nil
}
