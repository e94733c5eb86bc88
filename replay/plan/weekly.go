package plan

import (
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// SetWeeklyLimit gives the steps' saving as shares of weekly limits. The times bound the ledger's work.
func (p *Plan) SetWeeklyLimit(l *ledger.Ledger, from, until time.Time) {
	savings := byAgent{}
	for _, step := range p.Steps {
		savings.add(step.Agent, step.Estimate)
	}
	p.WeeklyLimit = profile.WeeklyShares(l, savings.within(p.Estimate), from, until)
}

// SetWeeklyLimit gives the changes' saving as shares of weekly limits. The times bound the ledger's work.
func (v *Verification) SetWeeklyLimit(l *ledger.Ledger, from, until time.Time) {
	savings := byAgent{}
	for _, change := range v.Changes {
		savings.add(change.Agent, change.Estimate)
	}
	if changed, err := time.Parse(time.RFC3339, v.Changed); err == nil && changed.After(from) {
		from = changed
	}
	v.WeeklyLimit = profile.WeeklyShares(l, savings.within(v.Estimate), from, until)
}

// byAgent has the sum of each agent's savings.
type byAgent map[agents.ID]summary.Estimate

// add adds up the ends of the ranges too, since the savings are of the same sessions.
func (b byAgent) add(agent agents.ID, e summary.Estimate) {
	before, hasAny := b[agent]
	if !hasAny {
		b[agent] = e
		return
	}
	sum := summary.Estimate{Net: new(*before.Net + *e.Net)}
	if before.HasRange() && e.HasRange() {
		sum.Low = new(*before.Low + *e.Low)
		sum.High = new(*before.High + *e.High)
	}
	b[agent] = sum
}

// within gives an only agent the total, whose range is the better one.
func (b byAgent) within(total summary.Estimate) byAgent {
	for agent := range b {
		if len(b) == 1 {
			b[agent] = total
		}
	}
	return b
}
