package profile

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

// View is a replay in groups. Dates are in their order, and anything else has the most
// expensive first. The rows add up to Total.
type View struct {
	By Key `json:"by"`
	// ThenBy is the second key, if there is one.
	ThenBy *Key          `json:"then_by,omitzero"`
	Costs  summary.Costs `json:"costs,omitzero"`
	Rows   []Row         `json:"rows"`
	Total  Row           `json:"total"`
	// Timeline is there if the replay was of one session, and touched its results.
	Timeline *Timeline `json:"course,omitzero"`
}

// Row is one group. It has no Spend where requests do not belong to groups, and no
// Tally where results do not, or were not touched.
type Row struct {
	Key string `json:"key"`
	// Keys is set in a view by two keys.
	Keys *RowKeys `json:"keys,omitzero"`
	// Project describes a session, a turn or a file, and FirstDay and LastDay a session.
	Project  string `json:"project,omitzero"`
	FirstDay string `json:"first_day,omitzero"`
	LastDay  string `json:"last_day,omitzero"`
	// Session, At, File and Line say where a turn starts. At is in RFC 3339. Line counts
	// from 1, and is zero if the file lacks the message.
	Session string `json:"session,omitzero"`
	At      string `json:"at,omitzero"`
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero" figure:"count"`
	// Agent describes a session or a block. Models describes a session or a span of time, and has the
	// most expensive first.
	Agent  string    `json:"agent,omitzero"`
	Models ModelList `json:"models,omitzero"`
	// Block is nil unless the row is in one.
	*Block
	// Active is set on a block that has not ended.
	Active *ActiveBlock `json:"active,omitzero"`
	// CostUnknown is IsUnpriced or IsPartial, for programs. Only ForJSON sets it.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	*summary.Spend
	*summary.Tally
	// Thinking is set in a view of requests by effort.
	Thinking *Thinking `json:"thinking,omitzero"`
}

// Block describes a row's five-hour block, whose start is its key. The fields are as in
// Window.
type Block struct {
	Account   string `json:"account,omitzero"`
	ResetsAt  string `json:"resets_at"`
	Guessed   bool   `json:"guessed,omitzero"`
	Separate  bool   `json:"separate_limit,omitzero"`
	RefusedAt string `json:"refused_at,omitzero"`
}

// ActiveBlock describes the block that has not ended yet. Its rates are those from its
// first request until now.
type ActiveBlock struct {
	// EndsAt is in RFC 3339.
	EndsAt          string          `json:"ends_at"`
	MinutesLeft     int64           `json:"minutes_left" figure:"count"`
	Hourly          summary.Dollars `json:"hourly_usd"`
	TokensPerMinute int64           `json:"tokens_per_minute" figure:"billed"`
	// Projected is the block's bill if it goes on at that rate to its end.
	Projected summary.Dollars `json:"projected_usd"`
}

// ModelList is some models' names, with a space between them. It is no slice, so that rows
// can be compared.
type ModelList string

// Names returns the names one by one.
func (l ModelList) Names() []string { return strings.Fields(string(l)) }

// MarshalJSON writes an array.
func (l ModelList) MarshalJSON() ([]byte, error) { return json.Marshal(l.Names()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (l *ModelList) UnmarshalJSON(text []byte) error {
	var names []string
	err := json.Unmarshal(text, &names)
	*l = ModelList(strings.Join(names, " "))
	return err
}

// RowKeys is a row's group under each of two keys.
type RowKeys struct {
	By     [2]Key
	Groups [2]string
}

// MarshalJSON writes an object with a member for each key.
func (k RowKeys) MarshalJSON() ([]byte, error) {
	var object summary.Object
	for i, key := range k.By {
		object.Add(key.String(), k.Groups[i])
	}
	return object.MarshalJSON()
}

// Keys returns the one or two keys of the view.
func (v View) Keys() []Key {
	if v.ThenBy == nil {
		return []Key{v.By}
	}
	return []Key{v.By, *v.ThenBy}
}

// ListsModels reports whether the view's rows have Models.
func (v View) ListsModels() bool {
	keys := v.Keys()
	isUsage := slices.ContainsFunc(keys, Key.IsDate) || slices.Contains(keys, BySession)
	return isUsage && !slices.ContainsFunc(keys, Key.ResultsOnly) && !slices.Contains(keys, ByModel)
}

// totalKey is the key of a view's total.
const totalKey = "total"

// Amount returns the row's bill or, if it has none, what its results cost.
func (r Row) Amount() summary.Dollars {
	switch {
	case r.Spend != nil:
		return r.Bill.Total
	case r.Tally != nil:
		return r.Cost
	}
	return 0
}

// IsUnpriced reports whether the row's Amount is zero only because it is unknown: its
// requests have no price, or its conversations no usage.
func (r Row) IsUnpriced() bool {
	resultsUnpriced := r.Tally != nil && r.Tally.IsUnpriced()
	if r.Spend == nil {
		return resultsUnpriced
	}
	return r.UnpricedRequests == r.Requests && r.Bill.Total == 0 && (r.Requests > 0 || resultsUnpriced || r.IsPartial())
}

// IsPartial reports whether the row has responses of unknown cost, which its Amount leaves out.
func (r Row) IsPartial() bool { return r.Spend != nil && r.ResponsesWithoutUsage > 0 }

// ForJSON returns the row with CostUnknown set, unless it has no amounts.
func (r Row) ForJSON(costs summary.Costs) Row {
	r.CostUnknown = costs != summary.LeftOut && (r.IsUnpriced() || r.IsPartial())
	return r
}

func (r Row) resultTokens() int64 {
	if r.Tally == nil {
		return 0
	}
	return r.Tokens
}

// SumOf returns the total of some rows, under a key.
func SumOf(key string, rows []Row) Row {
	sum := Row{Key: key}
	var spend summary.Spend
	var tally summary.Tally
	var thinking Thinking
	for _, r := range rows {
		if r.Spend != nil {
			spend = spend.Plus(*r.Spend)
			sum.Spend = &spend
		}
		if r.Tally != nil {
			tally = tally.Plus(*r.Tally)
			sum.Tally = &tally
		}
		if r.Thinking != nil {
			thinking = thinking.plus(*r.Thinking)
			sum.Thinking = &thinking
		}
	}
	return sum
}

// compareAmounts puts the more expensive row first.
func compareAmounts(a, b Row) int {
	return cmp.Or(
		cmp.Compare(b.Amount(), a.Amount()),
		cmp.Compare(b.resultTokens(), a.resultTokens()),
		cmp.Compare(a.Key, b.Key),
		cmp.Compare(a.Project, b.Project),
	)
}

// WithoutCost returns the view with every amount in percent of a bill in dollars.
func (v View) WithoutCost(bill summary.Dollars) View {
	if v.Costs == summary.InDollars {
		v = summary.AsShares(v, bill)
		v.Costs = summary.InShares
	}
	return v
}

// JSONObject returns the members of a view's JSON, for a report to add its own to.
func (v View) JSONObject() summary.Object {
	v.Rows = slices.Clone(v.Rows)
	for i, r := range v.Rows {
		v.Rows[i] = r.ForJSON(v.Costs)
	}
	v.Total = v.Total.ForJSON(v.Costs)
	return summary.JSONObject(v, v.Costs)
}

// MarshalJSON names and leaves out keys as Costs says.
func (v View) MarshalJSON() ([]byte, error) { return v.JSONObject().MarshalJSON() }
