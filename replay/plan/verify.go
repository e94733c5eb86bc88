package plan

import (
	"cmp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Verification is what changed at one time, and what that has saved since. The savings are
// modelled: they compare the later requests with a replay of the same requests.
type Verification struct {
	Costs summary.Costs `json:"costs,omitzero"`
	// Changed is the time of the change, in RFC 3339.
	Changed string `json:"changed"`
	// RequestsBefore, RequestsAfter and RequestsUndated add up to all requests.
	RequestsBefore  int64 `json:"requests_before" figure:"count"`
	RequestsAfter   int64 `json:"requests_after" figure:"count"`
	RequestsUndated int64 `json:"requests_undated,omitzero" figure:"count"`
	// Compared counts the projects in which an agent has requests on both sides, and OneSided
	// the others. A project counts once for each agent.
	Compared int64 `json:"projects_compared" figure:"count"`
	OneSided int64 `json:"projects_on_one_side" figure:"count"`
	// Baseline is what the later requests would have cost without the Changes, in the projects
	// that have any. Net is the sum of the Changes.
	Baseline summary.Dollars `json:"baseline_usd"`
	Net      summary.Dollars `json:"net_usd"`
	// Changes are by project, and there in the order in which their savings are added.
	Changes []Change `json:"changes"`
	// Unpriced has the changes of model that cannot be replayed, because one of the two has no
	// price or another vendor. They have no figures.
	Unpriced []Change `json:"unpriced_changes,omitzero"`
}

// Change is a setting that one agent has had in one project since the time of the change. Its
// Lever names the setting, whichever way that went.
type Change struct {
	Lever   summary.Lever `json:"lever"`
	Agent   agents.ID     `json:"agent"`
	Project string        `json:"project"`
	// Net is what it adds to the project's changes before it. It is negative for a loss.
	Net *summary.Dollars `json:"net_usd,omitzero"`
	// Alone is what undoing only this change would have cost. These figures overlap.
	Alone *summary.Dollars `json:"alone_usd,omitzero"`
	// Threads is where a cache lifetime changed.
	Threads summary.Threads `json:"threads,omitzero"`
	Before  Setting         `json:"before"`
	After   Setting         `json:"after"`
	// Rework is nil unless the change shortens contexts or results. The saving is after it.
	Rework *levers.Rework `json:"rework_seen,omitzero"`
}

// Setting is what the sessions on one side of a change show. Only the value for its lever is set.
type Setting struct {
	Model cost.Name `json:"model,omitzero"`
	// Minutes is the cache's lifetime.
	Minutes int `json:"minutes,omitzero" figure:"setting"`
	// Tokens is the size at which a context is compacted, or that of the start-up prompt.
	Tokens int `json:"tokens,omitzero" figure:"setting"`
	// Characters is the cap on shell output.
	Characters int `json:"characters,omitzero" figure:"setting"`
	// AtLeast is set if no session reached the limit, so that it may be higher.
	AtLeast bool `json:"at_least,omitzero"`
	// AtMost is set if the sessions show only where the limit acted, so that it may be lower.
	AtMost bool `json:"at_most,omitzero"`
	// Hook is set if our hook runs, and Cuts if it does so with --cut.
	Hook bool `json:"hook,omitzero"`
	Cuts bool `json:"cuts,omitzero"`
	// Sessions is how many have the setting, of the Showing that show it either way.
	Sessions int64 `json:"sessions" figure:"count"`
	Showing  int64 `json:"sessions_showing" figure:"count"`
}

// WithoutCost returns the verification with every amount in percent of a bill.
func (v Verification) WithoutCost(bill summary.Dollars) Verification {
	if v.Costs == summary.InDollars {
		v = summary.AsShares(v, bill)
		v.Costs = summary.InShares
	}
	return v
}

// MarshalJSON names keys as Costs says.
func (v Verification) MarshalJSON() ([]byte, error) {
	return summary.JSONObject(v, v.Costs).MarshalJSON()
}

// Verify finds what changed at some time, and replays the requests from then on with the
// changes undone. Every figure is the difference of two replays of the same requests. The
// earlier requests only say what the old settings were.
func (r *Replays) Verify(changed time.Time, zone *time.Location) *Verification {
	when := record.InstantOf(changed)
	v := &Verification{Changed: changed.In(cmp.Or(zone, time.UTC)).Format(time.RFC3339), Changes: []Change{}}
	countRequests(v, r.runner.Ledger, when)
	for _, project := range findChanges(r.runner.Ledger, when) {
		if !project.HasBothSides() {
			v.OneSided++
			continue
		}
		v.Compared++
		verifier{r.runner, project, when}.addTo(v)
	}
	return v
}

func countRequests(v *Verification, l *ledger.Ledger, when record.Instant) {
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
	runner  *levers.Runner
	project *project
	when    record.Instant
}

// addTo starts from the replay with all changes undone, and makes them one by one. So each
// saving is what a change adds to those before it, and no dollar is in two of them.
func (v verifier) addTo(report *Verification) {
	var priced []foundChange
	for _, c := range v.project.Changes {
		if c.addTo != nil {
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

// shortens reports whether a change takes text from the agent, which can cause rework.
func shortens(c foundChange) bool {
	return c.After.Cuts || c.After.Characters < c.Before.Characters || c.Lever == summary.CompactEarlier && c.After.Tokens < c.Before.Tokens
}

// spentWithout returns what the later requests would have cost without some changes, and the
// rework that would then not have been.
func (v verifier) spentWithout(undone []foundChange) (summary.Dollars, levers.Rework) {
	undo := levers.Undo{From: v.when}
	undo.PaysForSummaries = slices.ContainsFunc(v.project.Changes, func(c foundChange) bool { return c.Lever == summary.CompactEarlier })
	for _, c := range undone {
		c.addTo(&undo)
	}
	return v.runner.SpendingWithout(v.project.Later, undo)
}
