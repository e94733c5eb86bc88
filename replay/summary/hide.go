package summary

import "encoding/json"

// WithoutCost returns the summary with every amount in percent of the bill. It drops the
// fingerprints, which would link it to a summary that has the dollars.
func (s Summary) WithoutCost() Summary {
	s.Fingerprints = nil
	if s.Costs == InDollars {
		s = AsShares(s, s.Bill.Total)
		s.Costs = InShares
	}
	return s
}

// MarshalJSON names and leaves out keys as Costs says.
func (s Summary) MarshalJSON() ([]byte, error) {
	return JSONObject(s, s.Costs).MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON writes, unchecked. Read is for a file from
// elsewhere.
func (s *Summary) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(WithDollarKeys(text), (*plainSummary)(s))
}

// plainSummary is a Summary without its methods, for encoding/json to fill in.
type plainSummary Summary
