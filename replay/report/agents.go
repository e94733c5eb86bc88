package report

import (
	"cmp"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Agents returns each agent's part of a summary's bill and of its tool results, as text, CSV or
// JSON. Unlike a View, it allows for summaries of older and of later releases.
func Agents(s summary.Summary, o Options) Document {
	s = o.Shown(s)
	rows, total := agentRows(s)
	return Document{
		Sections: framed(s, o, []Section{agentTable(s, rows, total)}),
		csv:      func() table { return agentRecords(s, rows) },
		json: func() summary.Object {
			return slices.Concat(agentFields(moneyOf(s), rows, total), member("summary", s), caveatFields(s, o))
		},
	}
}

// unknownAgent is the key of the part of a bill whose agent is not known.
const unknownAgent = "unknown"

// agentRow is one agent's part of a summary. Bill is nil where it is unknown. The Row has
// no Spend where the bill is all that is known of the requests.
type agentRow struct {
	profile.Row
	Bill *summary.Dollars
}

// agentRows returns a row for each agent, the largest bill first, and their total. What
// belongs to agents that only a later release knows is in a last row, "other". What an older
// summary gives to no agent is in a row unknownAgent.
func agentRows(s summary.Summary) (rows []agentRow, total agentRow) {
	spends := s.AgentSpends()
	for _, agent := range agents.All() {
		spend, hasRequests := spends[agent]
		tally, hasResults := s.ByAgent[agent]
		if !hasRequests && !hasResults {
			continue
		}
		row := agentRow{Row: profile.Row{Key: agent.String(), Spend: spend.Spend}}
		if spends != nil {
			row.Bill = &spend.Total
		}
		if s.ByAgent != nil {
			row.Tally = &tally
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b agentRow) int { return cmp.Compare(b.amount(), a.amount()) })

	spend := s.TotalSpend()
	total = agentRow{Row: profile.Row{Key: "total", Spend: &spend, Tally: s.Total}, Bill: &spend.Bill.Total}
	if len(rows) == 0 && spends == nil {
		return []agentRow{{Row: profile.Row{Key: unknownAgent, Spend: &spend}, Bill: total.Bill}}, total
	}
	rest := restOfAgents(s, rows, spends != nil)
	rounding := summary.Dollars(1e-5 * float64(1+s.Merged))
	if s.Unknown.Agents > 0 {
		rest.Key = "other"
		rows = append(rows, rest)
	} else if rest.Bill != nil && *rest.Bill > rounding {
		rows = append(rows, rest)
	}
	return rows, total
}

func (r agentRow) amount() summary.Dollars {
	if r.Bill != nil {
		return *r.Bill
	}
	return r.Amount()
}

// restOfAgents returns what the known agents leave of the totals.
func restOfAgents(s summary.Summary, known []agentRow, hasBills bool) agentRow {
	row := agentRow{Row: profile.Row{Key: unknownAgent}}
	if hasBills {
		rest := s.Bill.Total
		for _, r := range known {
			rest -= *r.Bill
		}
		row.Bill = new(max(rest, 0))
	}
	if s.ByAgent != nil {
		rest := *s.Total
		for _, r := range known {
			rest.Results -= r.Results
			rest.Tokens -= r.Tokens
			rest.TokensAfter -= r.TokensAfter
			rest.RepeatTokens -= r.RepeatTokens
			rest.LiveRepeatTokens -= r.LiveRepeatTokens
			rest.Cost -= r.Cost
			rest.Saved -= r.Saved
		}
		row.Tally = &rest
	}
	return row
}

func agentTable(s summary.Summary, rows []agentRow, total agentRow) Section {
	m := moneyOf(s)
	hasCosts, hasResults := !m.isLeftOut(), s.ByAgent != nil
	allHaveRequests := !slices.ContainsFunc(rows, func(r agentRow) bool { return r.Spend == nil })
	c := NewTable("Agent", only(hasCosts, "Cost"), m.shareHeading(), only(allHaveRequests || !hasCosts && !hasResults, "Requests"),
		only(hasResults, "Tool calls"), only(hasResults && hasCosts, resultsCostHeading))
	add := func(bar summary.Dollars, name string, r agentRow) {
		bill, share, requests := unknownCell, dashCell, unknownCell
		if r.Spend != nil {
			requests = countCell(r.Requests)
			bill, share = m.rowCells(r.Row)
		} else if r.Bill != nil {
			bill, share = m.billCells(*r.Bill, false)
		}
		c.addBarRow(bar, textCell(name), bill, share, requests, countCell(orZero(r.Tally).Results), resultsCostCell(m, r.Row))
	}
	for _, r := range rows {
		add(orZero(r.Bill), r.Key, r)
	}
	add(0, "Total", total)
	if hasResults && hasCosts {
		c.addAside(resultsCostNote)
	}
	if hasCosts && s.AgentSpends() == nil {
		c.AddNote("The bill per agent is unknown, because a summary from an older release lacks it: make that again.")
	} else if hasCosts && len(rows) > 0 && rows[len(rows)-1].Key == unknownAgent {
		c.AddNote("An older release did not record the agent of advisors and declined attempts, or of any request under --bill-only.")
	}
	return c
}

// agentRecords has the columns of the first release, which are the results', and then the requests.
func agentRecords(s summary.Summary, rows []agentRow) table {
	m := moneyOf(s)
	return records(rows, func(out *record, r agentRow) {
		out.add("agent", textCell(r.Key))
		if s.ByAgent != nil {
			out.addResults(m, orZero(r.Tally), false)
		}
		start := len(out.cells)
		out.addRequests(m, orZero(r.Spend))
		bill := m.optionalCell(r.Bill)
		if r.Spend == nil {
			clear(out.cells[start:])
		} else if r.IsUnpriced() {
			bill = unpricedCell
		}
		out.add(m.key("bill"), bill)
		out.addUnknown(s.TotalSpend().ResponsesWithoutUsage, orZero(r.Spend).ResponsesWithoutUsage)
	})
}

// agentFields has the shape of a view. Where the total is all that is known of an agent's bill,
// that is the bill's only key.
func agentFields(m money, rows []agentRow, total agentRow) summary.Object {
	object := func(r agentRow) summary.Object {
		members := summary.JSONObject(r.ForJSON(m.costs), m.costs)
		if r.Spend == nil && r.Bill != nil && !m.isLeftOut() {
			members.Add(m.key("bill"), member("total", *r.Bill))
		}
		return members
	}
	objects := []summary.Object{}
	for _, r := range rows {
		objects = append(objects, object(r))
	}
	fields := member("by", profile.ByAgent)
	if !m.inDollars() {
		fields.Add("costs", m.costs)
	}
	fields.Add("rows", objects)
	fields.Add("total", object(total))
	return fields
}
