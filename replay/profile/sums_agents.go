package profile

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// spendByAgent has the agents with a counted request.
func spendByAgent(l *ledger.Ledger) map[agents.ID]summary.Spend {
	accounts := map[agents.ID]*Account{}
	for _, t := range l.Threads {
		account := accounts[t.Agent]
		for r := range t.CountedRequests {
			if account == nil {
				account = new(Account)
				accounts[t.Agent] = account
			}
			account.Add(r)
		}
	}
	spends := map[agents.ID]summary.Spend{}
	for agent, account := range accounts {
		spends[agent] = account.Spend()
	}
	return spends
}
