package profile

import (
	"session-replay/categories"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Limits is a subscription's windows, and what used them. Its times are in RFC 3339, in
// the zone of the replay.
type Limits struct {
	Costs summary.Costs `json:"costs,omitzero"`
	// Windows has the current ones first, and then the latest to be used.
	Windows []Window `json:"windows"`
	// Refusals has the latest first.
	Refusals []Refusal `json:"refusals"`
	// RefusedBlocks has an entry for each account with blocks in which the five-hour limit may
	// have been reached. It covers all that was read, whatever was asked for.
	RefusedBlocks []RefusedBlocks `json:"refused_blocks,omitzero"`
	// Unrecorded lists the agents that record percentages, and whose transcripts have none.
	Unrecorded []agents.ID `json:"no_windows_recorded,omitzero"`
	// Unplaced counts the requests, percentages and refusals that lack a time or a window's length.
	Unplaced int64 `json:"unplaced,omitzero" figure:"count"`
	// Impossible counts the readings that cannot be true, or that are damaged in the store.
	Impossible int64 `json:"impossible_readings,omitzero" figure:"count"`
	// WithoutReadings lists the accounts that lack the readings which their status line would keep.
	WithoutReadings []Account `json:"without_readings,omitzero"`
	// ThirdParty counts the requests that are in no window because a cloud, a gateway or
	// another vendor served them.
	ThirdParty int64 `json:"third_party_requests,omitzero" figure:"count"`
}

// Account is one subscription. Its folder is as in Window.
type Account struct {
	Agent  agents.ID `json:"agent"`
	Folder string    `json:"account,omitzero"`
}

// Window is a span of time over which a limit counts. Where an agent records no
// percentages it is a five-hour block, which ends at a recorded reset unless it is Guessed.
type Window struct {
	Agent agents.ID `json:"agent"`
	// Account is the config folder. It is empty for an agent's default or only account.
	Account  string `json:"account,omitzero"`
	Minutes  int64  `json:"minutes" figure:"count"`
	StartsAt string `json:"starts_at"`
	ResetsAt string `json:"resets_at"`
	// Guessed is set on a block that is placed by the times of its requests.
	Guessed bool `json:"guessed,omitzero"`
	// Separate is set if the limit is not the subscription's main one.
	Separate bool `json:"separate_limit,omitzero"`
	// MinutesLeft is above zero if the window is a current one.
	MinutesLeft int64 `json:"minutes_left,omitzero" figure:"count"`
	// Percentages is nil for a block.
	*Percentages
	// Bill is the list price of the window's requests, but for the Unpriced ones.
	Bill     summary.Dollars `json:"bill_usd"`
	Unpriced int64           `json:"unpriced_requests,omitzero" figure:"count"`
	// RefusedAt is the time of the window's first refusal, if it had one, and BillAtRefusal
	// what it had cost by then.
	RefusedAt     string          `json:"refused_at,omitzero"`
	BillAtRefusal summary.Dollars `json:"bill_at_refusal_usd,omitzero"`
	// UsedUpAt is when a reading or a refusal first showed the window to be full, if any did.
	UsedUpAt string `json:"used_up_at,omitzero"`
	// Sessions has the greatest use first. Others adds up those that a filter leaves out.
	Sessions []SessionUse `json:"sessions"`
	Others   *Use         `json:"other_sessions,omitzero"`
	// Recent is set on the few windows that are described in full. Only they have Items,
	// which are the most expensive ones.
	Recent bool         `json:"recent,omitzero"`
	Items  []WindowItem `json:"items,omitzero"`
}

// Percentages is how much of a window the account had used, as recorded.
type Percentages struct {
	// From is the first that was recorded, and To the highest.
	From float64 `json:"from_percent" figure:"ratio"`
	To   float64 `json:"to_percent" figure:"ratio"`
	// Elsewhere is what the sessions do not account for, of From and of the rises after a pause.
	// With the sessions' percentages it adds up to To.
	Elsewhere float64 `json:"elsewhere_percent" figure:"ratio"`
	// Unjudged is the part of Elsewhere that the sessions may have used before the first reading. No
	// rise tells yet what a percent costs.
	Unjudged float64 `json:"not_yet_shared_percent,omitzero" figure:"ratio"`
	// ReadAt is when To was last recorded, and AgeMinutes how many whole minutes ago that is.
	ReadAt     string `json:"read_at"`
	AgeMinutes int64  `json:"reading_age_minutes" figure:"count"`
	// PastLimit is the cost of the requests that were made while this or another of their windows was
	// full, and Unshared that of the others since the last rise. Neither has raised the percentage.
	PastLimit  summary.Dollars `json:"past_limit_usd,omitzero"`
	LastRiseAt string          `json:"last_rise_at,omitzero"`
	Unshared   summary.Dollars `json:"since_last_rise_usd,omitzero"`
	// Pace is set on a current window that is not used up, unless work went on long after its last
	// reading. RunsOutAt is set if that pace fills the window before its reset.
	Pace      *float64 `json:"percent_per_hour,omitzero" figure:"ratio"`
	RunsOutAt string   `json:"runs_out_at,omitzero"`
	Overlap   *Overlap `json:"overlap,omitzero"`
	// PerPercent is set on a window of the main weekly limit that can be measured.
	PerPercent *Worth       `json:"one_percent,omitzero"`
	Change     *WorthChange `json:"one_percent_changed,omitzero"`
}

// Overlap is the next window of the same limit, which began before a window's reset.
type Overlap struct {
	StartsAt string `json:"starts_at"`
	// UsedByTurns is set if the earlier window was recorded again afterwards. They are then two logins'.
	UsedByTurns bool `json:"used_by_turns,omitzero"`
}

// Use is a part of a window.
type Use struct {
	// Percent is an estimated share of the window's rises. It is nil in a block.
	Percent *float64 `json:"percent,omitzero" figure:"ratio"`
	// Bill and Unpriced are as in Window.
	Bill     summary.Dollars `json:"bill_usd"`
	Unpriced int64           `json:"unpriced_requests,omitzero" figure:"count"`
}

// SessionUse is one session's part of a window.
type SessionUse struct {
	Session string `json:"session"`
	Project string `json:"project"`
	Use
}

// SumOfUses adds up the parts that some sessions have of a window.
func SumOfUses(sessions []SessionUse) Use {
	var sum Use
	percent := 0.0
	for _, s := range sessions {
		sum.Bill += s.Bill
		sum.Unpriced += s.Unpriced
		if s.Percent != nil {
			percent += *s.Percent
			sum.Percent = &percent
		}
	}
	return sum
}

// WindowItem is what a window's requests paid for one item.
type WindowItem struct {
	Kind    categories.ItemKind `json:"kind"`
	Name    string              `json:"name"`
	Project string              `json:"project"`
	Cost    summary.Dollars     `json:"cost_usd"`
}

// Refusal is a request that was turned down because a limit was reached.
type Refusal struct {
	Agent   agents.ID `json:"agent"`
	Account string    `json:"account,omitzero"`
	At      string    `json:"at"`
	Session string    `json:"session"`
	// Limit is "five-hour", "weekly" or "other". It and ResetsAt are empty unless they are recorded.
	Limit    string `json:"limit,omitzero"`
	ResetsAt string `json:"resets_at,omitzero"`
	// InForce is set if that reset is still to come, and no new window of the limit has begun.
	InForce bool `json:"in_force,omitzero"`
}

// RefusedBlocks is what an account's refused blocks had cost when they were refused.
type RefusedBlocks struct {
	Agent   agents.ID       `json:"agent"`
	Account string          `json:"account,omitzero"`
	Count   int64           `json:"count" figure:"count"`
	Low     summary.Dollars `json:"low_usd"`
	Median  summary.Dollars `json:"median_usd"`
	High    summary.Dollars `json:"high_usd"`
}

// WithoutCost returns the limits with every amount in percent of a bill in dollars.
func (l Limits) WithoutCost(bill summary.Dollars) Limits {
	if l.Costs == summary.InDollars {
		l = summary.AsShares(l, bill)
		l.Costs = summary.InShares
	}
	return l
}

// MarshalJSON names and leaves out keys as Costs says.
func (l Limits) MarshalJSON() ([]byte, error) { return summary.JSONObject(l, l.Costs).MarshalJSON() }
