package summary

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// checker keeps the first figure of a summary that cannot be. Its keys are all from closed
// lists, or numbers, so an error may name them.
type checker struct {
	Summary
	err error
}

// checkPossible returns an error if no replay could have given these figures. It has to
// accept whatever any release has written, such as an attribution above the bill.
func (s Summary) checkPossible() error {
	if key := s.missingSection(); key != "" {
		return fmt.Errorf("not a whole summary: it has no %q, which other sections depend on", key)
	}
	c := checker{Summary: s}
	c.checkRequests()
	c.checkAgents()
	if s.Total != nil {
		c.checkResults()
		c.checkLevers()
	}
	if s.Plan != nil {
		c.checkPlan()
	}
	if s.Trend != nil {
		c.checkTrend()
	}
	return c.err
}

// missingSection returns the key of a section that others need and the summary lacks, if any.
func (s Summary) missingSection() string {
	needsTotal := s.ByCategory != nil || s.ByAgent != nil || s.Names != nil || s.Levers != nil
	switch {
	case s.Names == nil && s.Compressors != nil:
		return "names"
	case s.Total == nil && needsTotal:
		return "total"
	case s.Total != nil && s.ByCategory == nil:
		return "by_category"
	}
	return ""
}

func (c *checker) refuseIf(impossible bool, key, fault string) {
	if impossible && c.err == nil {
		c.err = fmt.Errorf("%s %s", key, fault)
	}
}

// near reports whether two amounts are equal but for rounding. Each amount was
// rounded on its own, in every summary that went into this one.
func (s Summary) near(a, b Dollars) bool {
	return math.Abs(float64(a-b)) <= 1e-4*float64(1+s.Merged)+1e-9*float64(b)
}

func (s Summary) exceeds(a, b Dollars) bool { return a > b && !s.near(a, b) }

// eachEntry visits a map's entries in the order of their keys, each with its path.
func eachEntry[K comparable, V any](path string, entries map[K]V, visit func(path string, value V)) {
	byName := func(a, b K) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	for _, key := range slices.SortedFunc(maps.Keys(entries), byName) {
		visit(fmt.Sprintf("%s.%v", path, key), entries[key])
	}
}

func (c *checker) checkRequests() {
	c.refuseIf(c.Sessions == 0 && c.Requests > 0, "sessions", "is 0, but there are requests")
	c.checkSpend("", Spend{Requests: c.Requests, UnpricedRequests: c.UnpricedRequests, Bill: c.Bill})
	models := sumOfModels(c.ByModel)
	c.refuseIf(models.Requests != c.Requests, "by_model", "does not add up to requests")
	c.refuseIf(models.Usage != c.Usage, "by_model", "does not add up to usage")
	c.refuseIf(!c.near(models.Bill.Total, c.Bill.Total), "by_model", "does not add up to bill_usd.total")
	eachEntry("by_model", c.ByModel, func(path string, use ModelUse) { c.checkSpend(path+".", use.Spend) })
}

func (c *checker) checkSpend(prefix string, spend Spend) {
	bill := spend.Bill
	parts := bill.Input + bill.CacheWrite + bill.CacheRead + bill.Output
	c.refuseIf(!c.near(parts, bill.Total), prefix+"bill_usd", "has parts that do not add up to its total")
	c.refuseIf(spend.UnpricedRequests > spend.Requests, prefix+"unpriced_requests", "is more than requests")
}

func (c *checker) checkAgents() {
	var bill Dollars
	var requests int64
	eachEntry("spend_by_agent", c.SpendByAgent, func(path string, agent AgentSpend) {
		bill += agent.Total
		if agent.Spend != nil {
			requests += agent.Requests
			c.checkSpend(path+".", *agent.Spend)
			c.refuseIf(!c.near(agent.Total, agent.Bill.Total), path+".total_usd", "is not its bill_usd.total")
		}
	})
	c.refuseIf(requests > c.Requests, "spend_by_agent", "adds up to more than requests")
	c.refuseIf(c.exceeds(bill, c.Bill.Total), "spend_by_agent", "adds up to more than the bill")

	var recorded Dollars
	eachEntry("backtest", c.Backtest, func(path string, b Backtest) {
		recorded += b.Recorded
		c.refuseIf(b.ReadsMatched > b.Requests, path+".reads_matched", "is more than requests")
	})
	c.refuseIf(c.exceeds(recorded, c.Bill.Total), "backtest", "has more recorded_usd than the bill")
}

func (c *checker) checkResults() {
	total := *c.Total
	c.refuseIf(c.Sessions == 0 && total.Results > 0, "sessions", "is 0, but there are tool results")
	c.checkTally("total", total)
	c.refuseIf(c.DistinctResults != nil && *c.DistinctResults > total.Results, "distinct_results", "is more than total.results")
	eachEntry("by_category", c.ByCategory, c.checkTally)
	eachEntry("by_agent", c.ByAgent, c.checkTally)
	c.refuseIf(!c.sameTally(sumOf(c.ByCategory, Tally.Plus), total), "by_category", "does not add up to total")

	agents := sumOf(c.ByAgent, Tally.Plus)
	isAbove := agents.Results > total.Results || agents.Tokens > total.Tokens
	hasAll := c.ByAgent != nil && c.Unknown.Agents == 0
	c.refuseIf(isAbove || hasAll && !c.sameTally(agents, total), "by_agent", "does not add up to total")

	var attributed Dollars
	for _, amount := range c.Attribution {
		attributed += amount
	}
	c.refuseIf(c.Attribution != nil && c.exceeds(c.Bill.Total, attributed), "attribution", "adds up to less than the bill")
	if c.Names != nil {
		c.refuseIf(c.Names.Kept > c.Names.Used, "names.kept", "is more than used")
	}
}

func (c *checker) checkTally(path string, t Tally) {
	c.refuseIf(t.TokensAfter > t.Tokens, path+".tokens_after", "is more than tokens")
	c.refuseIf(t.RepeatTokens > t.Tokens, path+".repeat_tokens", "is more than tokens")
	c.refuseIf(t.LiveRepeatTokens > t.RepeatTokens, path+".live_repeat_tokens", "is more than repeat_tokens")
	c.refuseIf(t.Results == 0 && t.Tokens > 0, path+".results", "is 0, but there are tokens")
}

func (s Summary) sameTally(a, b Tally) bool {
	sameAmounts := s.near(a.Cost, b.Cost) && s.near(a.Saved, b.Saved)
	a.Cost = b.Cost
	a.Saved = b.Saved
	return sameAmounts && a == b
}

func (c *checker) checkLevers() {
	limit := c.Bill.Total*1.001 + 1e-3
	checkSaving := func(path string, s Saving) {
		c.refuseIf(s.Saved > limit, path+".saved_usd", "is more than the bill")
		c.checkEstimate(path, s.Estimate, limit, "the bill")
	}
	eachEntry("levers", c.Levers, func(path string, r LeverResult) {
		checkSaving(path, r.Saving)
		eachEntry(path+".sweep", r.Sweep, checkSaving)
		eachEntry(path+".compressors", r.Compressors, checkSaving)
	})
}

func (c *checker) checkPlan() {
	c.checkEstimate("plan", c.Plan.Estimate, c.Plan.Baseline, "baseline_usd")
	eachEntry("plan.steps", c.Plan.Steps, func(path string, steps map[Lever]Step) {
		eachEntry(path, steps, func(path string, step Step) {
			c.checkEstimate(path, step.Estimate, c.Plan.Baseline, "plan.baseline_usd")
		})
	})
}

func (c *checker) checkEstimate(path string, e Estimate, limit Dollars, limitName string) {
	c.refuseIf(e.Net != nil && c.exceeds(*e.Net, limit), path+".net_usd", "is more than "+limitName)
	c.refuseIf(e.Low != nil && e.High != nil && *e.Low > *e.High, path+".low_usd", "is above high_usd")
}
