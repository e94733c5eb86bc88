package levers

import (
	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/ledger"
	"session-replay/sessions/agents"
)

// minCompactions is how many of the user's own it takes to go by them.
const minCompactions = 10

// compactionCost is what one compaction costs with an agent.
type compactionCost struct {
	clients.Rework
	// measuredOn is how many of the user's own compactions it is the mean of. If it is
	// zero, the figures are the client's usual ones.
	measuredOn int64
}

func compactionCosts(threads []*ledger.Thread) map[agents.ID]compactionCost {
	seen := map[agents.ID][]seenCompaction{}
	for _, t := range threads {
		seen[t.Agent] = append(seen[t.Agent], seenCompactions(t)...)
	}
	costs := map[agents.ID]compactionCost{}
	for _, agent := range agents.All() {
		costs[agent] = compactionCost{Rework: clients.Of(agent).Compaction}
		if own := seen[agent]; len(own) >= minCompactions {
			costs[agent] = compactionCost{Rework: meanRework(own), measuredOn: int64(len(own))}
		}
	}
	return costs
}

// meanRework is never below zero. A single compaction's figures can be, by chance, and
// to raise each of them would overstate the mean.
func meanRework(all []seenCompaction) clients.Rework {
	mean := func(figure func(seenCompaction) float64) float64 {
		sum := 0.0
		for _, c := range all {
			sum += figure(c)
		}
		return max(0, sum/float64(len(all)))
	}
	return clients.Rework{
		SummaryOutput: mean(func(c seenCompaction) float64 { return c.SummaryOutput }),
		Afterwards:    mean(func(c seenCompaction) float64 { return c.Afterwards }),
		StartupRead:   mean(func(c seenCompaction) float64 { return c.StartupRead }),
		ReadAgain:     mean(func(c seenCompaction) float64 { return c.ReadAgain }),
		ExtraRequests: mean(func(c seenCompaction) float64 { return c.ExtraRequests }),
	}
}
