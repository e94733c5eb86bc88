package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Key is what a view groups by.
type Key uint8

// The keys. Those from ByDay on name dates, folders and sessions, so their views
// are not for publishing.
const (
	ByCategory Key = iota
	ByAgent
	ByModel
	ByDay
	ByWeek
	ByMonth
	ByProject
	BySession
)

var keyNames = []string{"category", "agent", "model", "day", "week", "month", "project", "session"}

func (k Key) String() string { return keyNames[int(k)%len(keyNames)] }

// MarshalText returns the key's name.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText accepts a key's name.
func (k *Key) UnmarshalText(text []byte) error {
	i := slices.Index(keyNames, string(text))
	if i < 0 {
		return errors.New("use " + strings.Join(keyNames, ", "))
	}
	*k = Key(i)
	return nil
}

// IsDate reports whether the key is a span of time.
func (k Key) IsDate() bool { return k == ByDay || k == ByWeek || k == ByMonth }

// View is a replay in groups: dates in their order, and anything else the dearest
// first. The rows add up to Total.
type View struct {
	By    Key   `json:"by"`
	Costs Costs `json:"costs,omitzero"`
	Rows  []Row `json:"rows"`
	Total Row   `json:"total"`
	// Course is there if the replay was of one session, and touched its results.
	Course *Course `json:"course,omitzero"`
}

// Row is one group. It has no Spend where requests do not belong to groups, and no
// Tally where results do not, or were not touched.
type Row struct {
	Key string `json:"key"`
	// Project, FirstDay and LastDay describe a session.
	Project  string `json:"project,omitzero"`
	FirstDay string `json:"first_day,omitzero"`
	LastDay  string `json:"last_day,omitzero"`
	*Spend
	*Tally
}

// Amount returns the row's bill or, if it has none, what its results cost.
func (r Row) Amount() Dollars {
	switch {
	case r.Spend != nil:
		return r.Bill.Total
	case r.Tally != nil:
		return r.Cost
	}
	return 0
}

// SumOf returns the total of some rows, under a key.
func SumOf(key string, rows []Row) Row {
	sum := Row{Key: key}
	for _, r := range rows {
		if r.Spend != nil {
			sum.Spend = cmp.Or(sum.Spend, new(Spend))
			sum.add(*r.Spend)
		}
		if r.Tally != nil {
			sum.Tally = new(cmp.Or(sum.Tally, new(Tally)).plus(*r.Tally))
		}
	}
	return sum
}

func (v *View) sort() {
	slices.SortFunc(v.Rows, func(a, b Row) int {
		if v.By.IsDate() {
			return cmp.Compare(a.Key, b.Key)
		}
		tokens := func(r Row) int64 { return cmp.Or(r.Tally, new(Tally)).Tokens }
		return cmp.Or(cmp.Compare(b.Amount(), a.Amount()), cmp.Compare(tokens(b), tokens(a)), cmp.Compare(a.Key, b.Key))
	})
}

// View returns what the summary itself can group by: the results by category or
// agent, and the requests by model. It reports whether it can.
func (s Summary) View(by Key) (View, bool) {
	v := View{By: by, Costs: s.Costs, Rows: []Row{}, Total: Row{Key: "total", Tally: s.Total}}
	switch {
	case by == ByCategory && s.Total != nil:
		for category, t := range s.ByCategory {
			v.Rows = append(v.Rows, Row{Key: category.String(), Tally: &t})
		}
	case by == ByAgent && s.ByAgent != nil:
		for agent, t := range s.ByAgent {
			v.Rows = append(v.Rows, Row{Key: agent.String(), Tally: &t})
		}
	case by == ByModel:
		v.Total.Spend, v.Total.Tally = s.spend(), nil
		for name, use := range s.ByModel {
			v.Rows = append(v.Rows, Row{Key: name.String(), Spend: &use.Spend})
		}
	default:
		return v, false
	}
	v.sort()
	return v, true
}

func (s Summary) spend() *Spend { return &Spend{s.Requests, s.UnpricedRequests, s.Usage, s.Bill} }

// WithoutCost returns the view with every amount in percent of a bill in dollars.
func (v View) WithoutCost(bill Dollars) View {
	if v.Costs == InDollars {
		v = inShares(v, bill)
		v.Costs = InShares
	}
	return v
}

// MarshalJSON names and leaves out keys as Costs says.
func (v View) MarshalJSON() ([]byte, error) {
	type plain View
	text, err := json.Marshal(plain(v))
	return v.Costs.rekey(text), err
}
