package summary

import "session-replay/sessions/agents"

// AgentSpend is one agent's part of the bill.
type AgentSpend struct {
	Total Dollars `json:"total_usd"`
	// Spend is nil where a summary of the first release went in, which has only the total.
	*Spend
}

func agentSpendsOf(spends map[agents.ID]Spend) map[agents.ID]AgentSpend {
	byAgent := map[agents.ID]AgentSpend{}
	for agent, spend := range spends {
		byAgent[agent] = AgentSpend{Total: spend.Bill.Total, Spend: &spend}
	}
	return byAgent
}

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
