package report

import (
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// agentsSection shows each agent's part of a summary's bill, and of its tool results.
func agentsSection(in input) content {
	rows, total := ByAgent(in.summary)
	total.Key = "Total"
	noCosts := in.summary.Costs == summary.LeftOut
	noResults := in.summary.ByAgent == nil
	someLackRequests := slices.ContainsFunc(rows, func(r AgentRow) bool { return r.Spend == nil })
	hasOtherFigures := !noCosts || !noResults
	var c content
	c.columns = []column{
		{heading: "Agent"},
		{heading: billHeading, hidden: noCosts},
		in.billShareColumn(),
		{heading: "Requests", hidden: someLackRequests && hasOtherFigures},
		{heading: "Tool results", hidden: noResults},
		{heading: "Results' cost", hidden: noResults || noCosts},
	}
	add := func(bar summary.Dollars, r AgentRow) {
		bill, share := unknownCell, textCell("-")
		requests := unknownCell
		if r.Spend != nil {
			requests = countCell(r.Requests)
			bill, share = billCells(in, r.Row)
		} else if r.Bill != nil {
			bill, share = in.moneyCell(*r.Bill), in.billShareCell(*r.Bill)
		}
		tally := orZero(r.Tally)
		c.addBarRow(float64(bar), textCell(r.Key), bill, share, requests, countCell(tally.Results), resultsCostCell(in, r.Row))
	}
	for _, r := range rows {
		add(orZero(r.Bill), r)
	}
	add(0, total)
	if !noResults && !noCosts {
		c.addAside("Results' cost is the estimated part of the cost that paid for tool results.")
	}
	if in.summary.AgentSpends() == nil && !noCosts {
		c.addNote("The bill per agent is unknown, because a summary from an older release lacks it: export that again.")
	} else if len(rows) > 0 && rows[len(rows)-1].Key == UnknownAgent && !noCosts {
		c.addNote("An older release did not record the agent of advisors and declined attempts, or of any request under --bill-only.")
	}
	return c
}

// agentRowsSection has the agents for a spreadsheet: the released columns, and then the requests.
func agentRowsSection(in input) content {
	costs := in.summary.Costs
	var c content
	c.columns = []column{{key: "agent"}}
	for _, key := range []string{
		"results", "tokens", "tokens_after", "repeat_tokens", "live_repeat_tokens", moneyKey("cost", costs), moneyKey("saved", costs),
	} {
		c.columns = append(c.columns, column{key: key, hidden: in.summary.ByAgent == nil})
	}
	c.columns = append(c.columns, column{key: "requests"}, column{key: "unpriced_requests"})
	for _, key := range []string{"input", "cache_write_5m", "cache_write_1h", "cache_read", "output"} {
		c.columns = append(c.columns, column{key: key, hidden: !in.inDollars()})
	}
	c.columns = append(c.columns, column{key: moneyKey("bill", costs)})

	rows, _ := ByAgent(in.summary)
	for _, r := range rows {
		t := orZero(r.Tally)
		results := []cell{
			textCell(r.Key), countCell(t.Results), tokensCell(t.Tokens), tokensCell(t.TokensAfter), tokensCell(t.RepeatTokens),
			tokensCell(t.LiveRepeatTokens), in.costCell(t.Cost, t.IsUnpriced()), in.costCell(t.Saved, t.IsUnpriced()),
		}
		s := orZero(r.Spend)
		requests := []cell{
			countCell(s.Requests), countCell(s.UnpricedRequests), tokensCell(s.Usage.Input), tokensCell(s.Usage.CacheWrite5m),
			tokensCell(s.Usage.CacheWrite1h), tokensCell(s.Usage.CacheRead), tokensCell(s.Usage.Output),
		}
		if r.Spend == nil {
			clear(requests)
		}
		bill := in.optionalMoneyCell(r.Bill)
		if r.Spend != nil && r.IsUnpriced() {
			bill = unpricedCell
		}
		c.addRow(slices.Concat(results, requests, []cell{bill})...)
	}
	return c
}

// agentFieldsSection has the agents as a view's JSON. Where the total is all that is known
// of an agent's bill, that is the bill's only key.
func agentFieldsSection(in input) content {
	costs := in.summary.Costs
	object := func(r AgentRow) summary.Object {
		members := summary.JSONObject(r.ForJSON(costs), costs)
		if r.Spend == nil && r.Bill != nil && costs != summary.LeftOut {
			members.Add(moneyKey("bill", costs), summary.Object{{Key: "total", Value: *r.Bill}})
		}
		return members
	}
	rows, total := ByAgent(in.summary)
	objects := []summary.Object{}
	for _, r := range rows {
		objects = append(objects, object(r))
	}
	var c content
	c.fields.Add("by", profile.ByAgent)
	if costs != summary.InDollars {
		c.fields.Add("costs", costs)
	}
	c.fields.Add("rows", objects)
	c.fields.Add("total", object(total))
	return c
}
