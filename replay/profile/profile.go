// Package profile holds the named figures of a replay: the whole bill as items, each
// with a kind and a name. It has paths, programs, ids and dates, so unlike a summary it
// is not for publishing. It never holds a prompt, an answer, a result or a command's
// other arguments.
package profile

import (
	"session-replay/categories"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Profile is the bill by what it paid for. The bill is recorded, and how it is shared
// among the items is estimated.
type Profile struct {
	Costs summary.Costs   `json:"costs,omitzero"`
	Total summary.Dollars `json:"total_usd"`
	// Items add up to Total, the most expensive first. Files and instructions are items per
	// project. The other kinds are counted across projects, and have no Project.
	Items []Item `json:"items"`
	// ByProject is the same bill with every kind per project.
	ByProject []Item `json:"by_project"`
	// Days is the bill by day and model, in that order.
	Days []DayCost `json:"days"`
	// Sessions has the most expensive ones, up to MaxSessions, in that order.
	Sessions []Session `json:"sessions"`
}

// MaxSessions is how many sessions a Profile describes.
const MaxSessions = 20

// Item is one thing that the bill paid for: when its tokens were generated, when they
// entered a context, and each time that they were carried.
type Item struct {
	Kind    categories.ItemKind `json:"kind"`
	Name    string              `json:"name"`
	Project string              `json:"project"`
	// Count is how often it occurred: its calls, or the times that it joined a prompt.
	Count int64 `json:"count" figure:"count"`
	// Tokens is the size of all those occurrences, each counted once.
	Tokens int64           `json:"tokens" figure:"count"`
	Cost   summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if Cost is zero only because its requests have no price or no usage.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// ResultCost is the part of Cost that its tool results make.
	ResultCost summary.Dollars `json:"result_usd"`
	// WholeReads counts, for a file, the calls that read all of it.
	WholeReads int64 `json:"whole_reads,omitzero" figure:"count"`
	// Unused is set on a schema whose tool or server was never called.
	Unused bool `json:"unused,omitzero"`
}

// DayCost is what one model cost on one day.
type DayCost struct {
	Day   string          `json:"day"`
	Model string          `json:"model"`
	Cost  summary.Dollars `json:"cost_usd"`
}

// Session is how one session went. Its times are in RFC 3339, in the zone of the
// replay, or empty if they are unknown.
type Session struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Agent   agents.ID `json:"agent"`
	// Models has the most expensive first.
	Models   []string        `json:"models"`
	First    string          `json:"first"`
	Last     string          `json:"last"`
	Requests int64           `json:"requests" figure:"count"`
	Cost     summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if no request has a price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// Threads has the main thread, if it made a request, and then each subagent in the
	// order in which they began.
	Threads []Thread `json:"threads"`
}

// Thread is the requests of a main thread or a subagent.
type Thread struct {
	Kind summary.ThreadKind `json:"kind"`
	// ID and Type describe a subagent. Type is empty if it is not recorded.
	ID       string    `json:"id,omitzero"`
	Type     string    `json:"type,omitzero"`
	Requests []Request `json:"requests"`
}

// Request is one prompt of a thread.
type Request struct {
	At     string          `json:"at"`
	Prompt int64           `json:"prompt_tokens" figure:"billed"`
	Cost   summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if the request has no price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// Pause is the seconds since the request before it.
	Pause int64 `json:"pause_seconds" figure:"count"`
	// Compacted is set on the first request after a compaction.
	Compacted bool `json:"compacted,omitzero"`
	// MissCost is what a cache miss cost beyond reading those tokens.
	Miss     summary.MissCause `json:"miss,omitzero"`
	MissCost summary.Dollars   `json:"miss_usd,omitzero" figure:"signed"`
	// Growth is how much larger the prompt is than the one before it in its context.
	Growth int64 `json:"growth_tokens,omitzero" figure:"billed"`
	// Largest is the largest item that entered with the request, with its Tokens and its
	// Cost for as long as it was carried from here. It is nil if nothing did.
	Largest *Item `json:"largest,omitzero"`
}

// WithoutCost returns the profile with every amount in percent of the bill.
func (p Profile) WithoutCost() Profile {
	if p.Costs == summary.InDollars {
		p = summary.AsShares(p, p.Total)
		p.Costs = summary.InShares
	}
	return p
}

// MarshalJSON names and leaves out keys as Costs says.
func (p Profile) MarshalJSON() ([]byte, error) { return summary.JSONObject(p, p.Costs).MarshalJSON() }
