package summary

import (
	"encoding/json"

	"session-replay/replay/internal/quantity"
)

// Costs says what the Dollars of a summary or a view hold.
type Costs = quantity.Costs

// The forms of cost.
const (
	// InDollars is the usual one.
	InDollars = quantity.InDollars
	// InShares is percent of the bill. In JSON each _usd key is then a _pct key, and
	// the token counts that would give the bill away are left out.
	InShares = quantity.InShares
	// LeftOut is no cost at all. Shares of different bills cannot be added, so it
	// is what is left of them after a merge.
	LeftOut = quantity.LeftOut
)

// WithoutCost returns the summary with every amount in percent of the bill. It drops the
// fingerprints, which would link it to a summary that has the dollars.
func (s Summary) WithoutCost() Summary {
	s.Fingerprints = nil
	if s.Costs == InDollars {
		s = quantity.AsShares(s, s.Bill.Total)
		s.Costs = InShares
	}
	return s
}

// MarshalJSON names and leaves out keys as Costs says.
func (s Summary) MarshalJSON() ([]byte, error) {
	return quantity.JSONObject(s, s.Costs).MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON writes, unchecked. Read is for a file from
// elsewhere.
func (s *Summary) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(quantity.WithDollarKeys(text), (*plainSummary)(s))
}

// plainSummary is a Summary without its methods, for encoding/json to fill in.
type plainSummary Summary
