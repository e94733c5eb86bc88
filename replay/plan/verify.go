package plan

import (
	"cmp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Verification is what changed at one time, and what that has saved since. The savings are
// modelled: they compare the later requests with a replay of the same requests.
type Verification struct {
	Costs summary.Costs `json:"costs,omitzero"`
	// Changed is the time of the change, in RFC 3339. IsApply is set if that was an apply.
	Changed string `json:"changed"`
	IsApply bool   `json:"applied,omitzero"`
	// RequestsBefore, RequestsAfter and RequestsUndated add up to all requests.
	RequestsBefore  int64 `json:"requests_before" figure:"count"`
	RequestsAfter   int64 `json:"requests_after" figure:"count"`
	RequestsUndated int64 `json:"requests_undated,omitzero" figure:"count"`
	// Compared counts the projects in which an agent has requests on both sides, and OneSided
	// the others. A project counts once for each agent. After an apply, all projects are one.
	Compared int64 `json:"projects_compared" figure:"count"`
	OneSided int64 `json:"projects_on_one_side" figure:"count"`
	// SessionsSince have started since an apply. Those that were running then are left out,
	// since they may have kept their settings.
	SessionsSince   int64 `json:"sessions_since,omitzero" figure:"count"`
	SessionsRunning int64 `json:"sessions_running,omitzero" figure:"count"`
	// Baseline is what the later requests would have cost without the Changes, in the projects
	// that have any. Estimate is the sum of the Changes, and always has a Net.
	Baseline summary.Dollars `json:"baseline_usd"`
	summary.Estimate
	// WeeklyLimit has that sum for each account whose readings can tell. See SetWeeklyLimit.
	WeeklyLimit []profile.WeeklyShare `json:"weekly_limit,omitzero"`
	// Promised is the sum of that of the Changes and the Unseen, apart from those that are never priced.
	Promised *summary.Dollars `json:"promised_usd,omitzero"`
	// Changes are by project, and there in the order in which their savings are added.
	Changes []Change `json:"changes"`
	// Unpriced has the changes that cannot be replayed, such as one to a model with no price.
	Unpriced []Change `json:"unpriced_changes,omitzero"`
	// Measured has those of effort and of instructions. Each has a Measure in place of a saving.
	Measured []Change `json:"measured_changes,omitzero"`
	// Unseen has what was applied, and does not show in the sessions since.
	Unseen []Change `json:"unseen_changes,omitzero"`
	// LeftToUser has each update of a client that apply could not make, and that no session shows yet.
	LeftToUser []Change `json:"left_to_user,omitzero"`
	// Seen has both sides of each project in which no change was found, the largest first.
	Seen []Sides `json:"seen,omitzero"`
}

// Change is a setting that one agent has had since the time of the change: in one project or,
// after an apply, in all. Its Lever names the setting, whichever way that went.
type Change struct {
	Lever summary.Lever `json:"lever"`
	// With has the other levers that were applied, and that no transcript tells from this one.
	With    []summary.Lever `json:"with,omitzero"`
	Agent   agents.ID       `json:"agent"`
	Project string          `json:"project"`
	// Estimate is what it adds to the project's changes before it. It is negative for a loss.
	summary.Estimate
	// Alone is what undoing only this change would have cost. These figures overlap.
	Alone *summary.Dollars `json:"alone_usd,omitzero"`
	// Promised is the share that the plan gave it, of what its agent's work since would have cost.
	// For instructions that is a ceiling.
	Promised *summary.Dollars `json:"promised_usd,omitzero"`
	// Threads is where a cache lifetime changed.
	Threads summary.Threads `json:"threads,omitzero"`
	Before  Setting         `json:"before"`
	After   Setting         `json:"after"`
	// Instead is what the sessions have that lack an applied setting, if they show it.
	Instead []Setting `json:"instead,omitzero"`
	// Rework is nil unless the change shortens contexts or results. The saving is after it.
	Rework  *levers.Rework `json:"rework_seen,omitzero"`
	Measure *Measure       `json:"measure,omitzero"`
}

// Setting is what the sessions on one side of a change show. Only the value for its lever is set.
type Setting struct {
	Model  cost.Name       `json:"model,omitzero"`
	Effort sessions.Effort `json:"effort,omitzero"`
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
	v := r.newVerifier(changed, zone)
	for _, p := range group(r.runner.Ledger, v.when, false) {
		if !p.HasBothSides() {
			v.OneSided++
			continue
		}
		v.Compared++
		changes := p.findChanges()
		if len(changes) == 0 {
			v.Seen = append(v.Seen, p.sides())
		}
		v.price(p, changes)
		v.Measured = slices.Concat(v.Measured, p.effortChange(), p.habitChanges(r.runner))
	}
	slices.SortStableFunc(v.Seen, func(a, b Sides) int { return cmp.Compare(b.Earlier+b.Later, a.Earlier+a.Later) })
	return v.finish()
}

// verifier fills in a Verification.
type verifier struct {
	Verification
	runner *levers.Runner
	when   record.Instant
	// saved and baseline are the sums so far, by session.
	saved, baseline levers.Outcome
}

func (r *Replays) newVerifier(changed time.Time, zone *time.Location) *verifier {
	v := &verifier{runner: r.runner, when: record.InstantOf(changed)}
	v.Changed = changed.In(cmp.Or(zone, time.UTC)).Format(time.RFC3339)
	v.Changes = []Change{}
	v.countRequests(r.runner.Ledger)
	return v
}

func (v *verifier) countRequests(l *ledger.Ledger) {
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			switch {
			case r.At == 0:
				v.RequestsUndated += r.Count()
			case r.At < v.when:
				v.RequestsBefore += r.Count()
			default:
				v.RequestsAfter += r.Count()
			}
		}
	}
}

func (v *verifier) finish() *Verification {
	v.Baseline = summary.Dollars(v.baseline.Total())
	v.Estimate = levers.EstimateOfPart(v.saved, v.baseline)
	return &v.Verification
}

// price starts from the replay with all of a project's changes undone, and makes them one by one.
// So each saving is what a change adds to those before it, and no dollar is in two of them.
func (v *verifier) price(p *project, changes []foundChange) {
	var priced []foundChange
	for _, c := range changes {
		if c.addTo != nil {
			priced = append(priced, c)
		} else {
			v.Unpriced = append(v.Unpriced, c.Change)
		}
	}
	if len(priced) == 0 && !v.IsApply {
		return
	}
	spentWithout := func(undone []foundChange) (levers.Outcome, levers.Rework) {
		undo := levers.Undo{From: v.when}
		undo.PaysForSummaries = slices.ContainsFunc(priced, func(c foundChange) bool { return c.Lever == summary.CompactEarlier })
		for _, c := range slices.Backward(undone) { // The last is undone first.
			c.addTo(&undo)
		}
		return v.runner.SpendingWithout(p.Later, undo)
	}
	recorded, _ := spentWithout(nil)
	baseline, _ := spentWithout(priced)
	spent := baseline
	for i, c := range priced {
		spentWith, _ := spentWithout(priced[i+1:])
		spentWithoutOne, rework := spentWithout(priced[i : i+1])
		c.Estimate = levers.EstimateOfPart(spentWith.SavingOn(spent), baseline)
		c.Alone = new(summary.Dollars(spentWithoutOne.Total() - recorded.Total()))
		if shortens(c) {
			c.Rework = &rework
		}
		v.Changes = append(v.Changes, c.Change)
		spent = spentWith
	}
	p.baseline = summary.Dollars(baseline.Total())
	v.baseline = v.baseline.Plus(baseline)
	v.saved = v.saved.Plus(recorded.SavingOn(baseline))
}

// shortens reports whether a change takes text from the agent, which can cause rework.
func shortens(c foundChange) bool {
	return c.After.Cuts || c.After.Characters < c.Before.Characters || c.Lever == summary.CompactEarlier && c.After.Tokens < c.Before.Tokens
}
