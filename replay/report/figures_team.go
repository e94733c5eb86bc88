package report

import (
	"cmp"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// FiguresInput is one summary of a merge, with its name.
type FiguresInput struct {
	Name    string
	Summary summary.Summary
}

// InputRow is what one input spent, or all of them. A figure is nil where it is unknown.
type InputRow struct {
	Name                                 string
	Sessions, Requests, UnpricedRequests int64
	Bill, PlanSaving                     *summary.Dollars
	// HitRate is the share of the prompts' tokens that was read from the cache, from 0 to 1.
	HitRate *float64
	// PromptShare is the row's share of all the prompts' tokens, if those are known.
	PromptShare float64
	// IsUnpriced is set if Bill is nil because nothing had a price.
	IsUnpriced bool
}

// InputTable is who spends what, the largest bill first.
type InputTable struct {
	// Costs is InDollars, or InShares of the sum of the bills.
	Costs summary.Costs
	Rows  []InputRow
	Total InputRow
}

// ByInput returns a row for each input of a sum. With hideCost it holds no dollars.
func ByInput(inputs []FiguresInput, hideCost bool) InputTable {
	var summaries []summary.Summary
	for _, input := range inputs {
		summaries = append(summaries, input.Summary)
	}
	t := InputTable{Total: inputRow(summaries...)}
	allPrompts, _ := promptTokens(summaries)
	for _, input := range inputs {
		row := inputRow(input.Summary)
		row.Name = input.Name
		if t.Total.HitRate != nil {
			row.PromptShare = float64(input.Summary.Usage.Prompt()) / float64(max(allPrompts, 1))
		}
		t.Rows = append(t.Rows, row)
	}
	amount := func(r InputRow) summary.Dollars { return *cmp.Or(r.Bill, new(summary.Dollars(-1))) }
	slices.SortStableFunc(t.Rows, func(a, b InputRow) int {
		return cmp.Or(cmp.Compare(amount(b), amount(a)), cmp.Compare(a.Name, b.Name))
	})
	if hideCost {
		t.hideCost()
	}
	return t
}

// inputRow adds up some summaries.
func inputRow(summaries ...summary.Summary) InputRow {
	var row InputRow
	var bill, saving summary.Dollars
	inDollars, allHavePlans, nothingPriced := true, true, true
	for _, s := range summaries {
		row.Sessions += s.Sessions
		row.Requests += s.Requests
		row.UnpricedRequests += s.UnpricedRequests
		bill += s.Bill.Total
		inDollars = inDollars && s.Costs == summary.InDollars
		nothingPriced = nothingPriced && IsUnpriced(s)
		if s.Plan != nil && s.Plan.Net != nil {
			saving += *s.Plan.Net
		} else {
			allHavePlans = false
		}
	}
	if !inDollars {
		return row
	}
	if prompts, read := promptTokens(summaries); prompts > 0 {
		row.HitRate = new(float64(read) / float64(prompts))
	}
	row.IsUnpriced = nothingPriced
	if !nothingPriced {
		row.Bill = &bill
	}
	if allHavePlans {
		row.PlanSaving = &saving
	}
	return row
}

func promptTokens(summaries []summary.Summary) (all, read int64) {
	for _, s := range summaries {
		all += s.Usage.Prompt()
		read += s.Usage.CacheRead
	}
	return all, read
}

func (t *InputTable) hideCost() {
	whole := t.Total.Bill
	share := func(amount *summary.Dollars) *summary.Dollars {
		if amount == nil || whole == nil || *whole == 0 {
			return nil
		}
		return new(100 * *amount / *whole)
	}
	hide := func(r *InputRow) {
		r.Bill = share(r.Bill)
		r.PlanSaving = share(r.PlanSaving)
	}
	for i := range t.Rows {
		hide(&t.Rows[i])
	}
	hide(&t.Total)
	t.Costs = summary.InShares
}

// UnknownAgent is the key of the part of a bill whose agent is not known.
const UnknownAgent = "unknown"

// AgentRow is one agent's part of a summary. Bill is nil where it is unknown. The Row has
// no Spend where the bill is all that is known of the requests.
type AgentRow struct {
	profile.Row
	Bill *summary.Dollars
}

// ByAgent returns a row for each agent, the largest bill first, and their total. What
// belongs to agents that only a later release knows is in a last row, "other". What an older
// summary gives to no agent is in a row UnknownAgent.
func ByAgent(s summary.Summary) (rows []AgentRow, total AgentRow) {
	spends := s.AgentSpends()
	for _, agent := range agents.All() {
		spend, hasRequests := spends[agent]
		tally, hasResults := s.ByAgent[agent]
		if !hasRequests && !hasResults {
			continue
		}
		row := AgentRow{Row: profile.Row{Key: agent.String(), Spend: spend.Spend}}
		if spends != nil {
			row.Bill = &spend.Total
		}
		if s.ByAgent != nil {
			row.Tally = &tally
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b AgentRow) int { return cmp.Compare(b.amount(), a.amount()) })

	spend := summary.Spend{Requests: s.Requests, UnpricedRequests: s.UnpricedRequests, Usage: s.Usage, Bill: s.Bill}
	total = AgentRow{Row: profile.Row{Key: "total", Spend: &spend, Tally: s.Total}, Bill: &spend.Bill.Total}
	if len(rows) == 0 && spends == nil {
		return []AgentRow{{Row: profile.Row{Key: UnknownAgent, Spend: &spend}, Bill: total.Bill}}, total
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

func (r AgentRow) amount() summary.Dollars {
	if r.Bill != nil {
		return *r.Bill
	}
	return r.Amount()
}

// restOfAgents returns what the known agents leave of the totals.
func restOfAgents(s summary.Summary, known []AgentRow, hasBills bool) AgentRow {
	row := AgentRow{Row: profile.Row{Key: UnknownAgent}}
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
