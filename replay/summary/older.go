package summary

import (
	"maps"

	"session-replay/sessions/agents"
)

// AgentSpends returns each agent's part of the bill, or nil if that is unknown. A summary
// of the first release has it in its Backtest, unless tool results were not read. That leaves
// out side calls, so the parts may add up to less than the bill.
func (s Summary) AgentSpends() map[agents.ID]AgentSpend {
	if s.SpendByAgent != nil || s.Backtest == nil && s.Requests > 0 {
		return s.SpendByAgent
	}
	byAgent := map[agents.ID]AgentSpend{}
	for agent := range s.ByAgent {
		byAgent[agent] = AgentSpend{} // The backtest lacks an agent that has no price.
	}
	for agent, backtest := range s.Backtest {
		byAgent[agent] = AgentSpend{Total: backtest.Recorded}
	}
	return byAgent
}

// LumpsSources reports whether the summary has an attribution from a release that left
// the sources after Unexplained, and some of the earlier answers, in Unexplained.
func (s Summary) LumpsSources() bool {
	_, hasFraming := s.Attribution[Framing]
	return s.Attribution != nil && !hasFraming
}

// lumped returns an attribution with the sources after Unexplained added to that.
func lumped(attribution map[Source]Dollars) map[Source]Dollars {
	lump := maps.Clone(attribution)
	for _, source := range Sources()[Unexplained+1:] {
		lump[Unexplained] += lump[source]
		delete(lump, source)
	}
	return lump
}

// lacksMissingOutput reports whether the summary may be from a release that counted
// unfinished requests without sizing them.
func (s Summary) lacksMissingOutput() bool {
	mayBeOlder := s.Attribution == nil || s.LumpsSources()
	return mayBeOlder && s.Caveats.UnfinishedRequests > 0 && s.Caveats.MissingOutput == 0
}

// alignReleases prepares two summaries for adding, of which one may be from an older release.
func (m *merger) alignReleases(a, b *Summary) {
	m.alignAgents(a, b)
	if a.lacksMissingOutput() || b.lacksMissingOutput() {
		if a.Caveats.MissingOutput+b.Caveats.MissingOutput > 0 {
			m.missing = append(m.missing, "caveats.missing_output_usd")
		}
		a.Caveats.MissingOutput = 0
		b.Caveats.MissingOutput = 0
	}
	if a.Attribution != nil && b.Attribution != nil && a.LumpsSources() != b.LumpsSources() {
		m.missing = append(m.missing, "attribution."+Framing.String())
		a.Attribution = lumped(a.Attribution)
		b.Attribution = lumped(b.Attribution)
	}
}

// alignAgents keeps the bills per agent that either summary knows. The bill of a summary
// that knows none is then the part of the sum that belongs to no agent. A sum without
// dollars could not show that part, so it keeps only what both know.
func (m *merger) alignAgents(a, b *Summary) {
	first, second := a.AgentSpends(), b.AgentSpends()
	onlyOneKnows := (first == nil) != (second == nil)
	switch {
	case onlyOneKnows && a.Costs == InDollars:
		m.missing = append(m.missing, "spend_by_agent")
		a.SpendByAgent = map[agents.ID]AgentSpend{}
		b.SpendByAgent = map[agents.ID]AgentSpend{}
		maps.Copy(a.SpendByAgent, first)
		maps.Copy(b.SpendByAgent, second)
	case a.SpendByAgent != nil || b.SpendByAgent != nil:
		a.SpendByAgent = first
		b.SpendByAgent = second
	}
}
