package plan

import (
	"session-replay/cost"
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
	// Rework is nil unless the change shortens contexts or results.
	Rework *Rework `json:"rework_seen,omitzero"`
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

// Rework is what a change made the agent do, as the transcripts show it. The saving is after it.
type Rework struct {
	Compactions int64 `json:"compactions,omitzero" figure:"count"`
	// Requests fetched something again, and Tokens is the results that were fetched again.
	Requests int64 `json:"requests" figure:"count"`
	Tokens   int64 `json:"tokens" figure:"count"`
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
