package summary

// MaxPeriods is the most periods that a Trend has.
const MaxPeriods = 13

// Trend is the bill in periods of one length, the last of which ends with the last request. No
// calendar goes into it, so it is the same on any day and in any zone, and gives no date away.
// For the same reason two trends cannot be lined up, and a sum of summaries has none.
type Trend struct {
	// Days is the length of a period.
	Days int64 `json:"period_days" figure:"setting"`
	// Periods has at least two, the oldest first. All are whole: none starts before the first request.
	Periods []Period `json:"periods"`
	// Rest is the part of the bill that is older than they are, or has no time.
	Rest Dollars `json:"rest_usd"`
}

// Period is the requests of some days.
type Period struct {
	Cost Dollars `json:"cost_usd"`
	// Unpriced counts the requests and responses whose cost is unknown, and so not in Cost.
	Unpriced int64 `json:"unpriced_requests,omitzero" figure:"count"`
}

func (c *checker) checkTrend() {
	t := c.Trend
	c.refuseIf(t.Days == 0, "trend.period_days", "is 0")
	c.refuseIf(len(t.Periods) < 2, "trend.periods", "has fewer than two")
	sum := t.Rest
	for _, period := range t.Periods {
		sum += period.Cost
	}
	c.refuseIf(!c.near(sum, c.Bill.Total), "trend", "does not add up to bill_usd.total")
}
