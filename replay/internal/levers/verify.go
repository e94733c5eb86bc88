package levers

import (
	"cmp"
	"slices"
	"time"

	"session-replay/replay/internal/changes"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// Verify finds what changed at some time, and replays the requests from then on with the
// changes undone. Every figure is the difference of two replays of the same requests. The
// earlier requests only say what the old settings were.
func Verify(in Input, changed time.Time, zone *time.Location) *plan.Verification {
	when := record.InstantOf(changed)
	v := &plan.Verification{Changed: changed.In(cmp.Or(zone, time.UTC)).Format(time.RFC3339), Changes: []plan.Change{}}
	r := newRunner(in, table)
	countRequests(v, r.ledger, when)
	for _, project := range changes.Find(r.ledger, when) {
		if !project.HasBothSides() {
			v.OneSided++
			continue
		}
		v.Compared++
		verifier{r, project, when}.addTo(v)
	}
	return v
}

func countRequests(v *plan.Verification, l *ledger.Ledger, when record.Instant) {
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			switch {
			case r.At == 0:
				v.RequestsUndated += r.Count()
			case r.At < when:
				v.RequestsBefore += r.Count()
			default:
				v.RequestsAfter += r.Count()
			}
		}
	}
}

// verifier prices the changes of one project.
type verifier struct {
	*runner
	project *changes.Project
	when    record.Instant
}

// addTo starts from the replay with all changes undone, and makes them one by one. So each
// saving is what a change adds to those before it, and no dollar is in two of them.
func (v verifier) addTo(report *plan.Verification) {
	var priced []changes.Change
	for _, c := range v.project.Changes {
		if canPrice(c) {
			priced = append(priced, c)
		} else {
			report.Unpriced = append(report.Unpriced, c.Change)
		}
	}
	if len(priced) == 0 {
		return
	}
	recorded, _ := v.spentWithout(nil)
	spent, _ := v.spentWithout(priced)
	report.Baseline += spent
	for i, c := range priced {
		spentWith, _ := v.spentWithout(priced[i+1:])
		spentWithoutOne, rework := v.spentWithout(priced[i : i+1])
		c.Net = new(spent - spentWith)
		c.Alone = new(spentWithoutOne - recorded)
		if shortens(c) {
			c.Rework = &rework
		}
		report.Changes = append(report.Changes, c.Change)
		report.Net += *c.Net
		spent = spentWith
	}
}

// canPrice is false for a change between models whose caches and rates cannot be matched.
func canPrice(c changes.Change) bool {
	return c.Lever != summary.NewerModel || c.OldModel != nil && c.NewModel != nil && c.OldModel.Vendor == c.NewModel.Vendor
}

// shortens reports whether a change takes text from the agent, which can cause rework.
func shortens(c changes.Change) bool {
	return c.After.Cuts || c.After.Characters < c.Before.Characters || c.Lever == summary.CompactEarlier && c.After.Tokens < c.Before.Tokens
}

// spentWithout returns what the later requests would have cost without some changes, and the
// rework that would then not have been.
func (v verifier) spentWithout(undone []changes.Change) (summary.Dollars, plan.Rework) {
	u := &undoer{when: v.when}
	u.paysForSummaries = slices.ContainsFunc(v.project.Changes, func(c changes.Change) bool { return c.Lever == summary.CompactEarlier })
	undo := choice{summary.Combined, func(p *replayer) hooks { return u.attach(p, undone) }}
	spent := v.spending(trial{threads: v.project.Later, choices: []choice{undo}, withRework: true})
	return summary.Dollars(spent.total()), u.rework()
}
