package changes

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// modelChange compares the models of the main threads.
func (p *Project) modelChange() []Change {
	from, before := commonest(p.before, mainModel)
	to, after := commonest(p.after, mainModel)
	if !before.holds() || !after.holds() || from == to || !isNamed(from) || !isNamed(to) {
		return nil
	}
	c := newChange(summary.NewerModel, before.of(plan.Setting{Model: from.Name}), after.of(plan.Setting{Model: to.Name}))
	c.OldModel = from.Price
	c.NewModel = to.Price
	// Subagents inherit the main thread's model, unless they were given one of their own.
	c.SubagentsFollow = subagentRequests(p.before, to) <= subagentRequests(p.before, from)
	return []Change{c}
}

// isNamed is false for a mix of models, and where the transcript does not say which it was.
func isNamed(m *ledger.Model) bool { return m != nil && (m.Price != nil || m.UnpricedID != "") }

// mainModel returns the model that answered over half of the main thread's requests, or nil
// if none did.
func mainModel(s *session) (model *ledger.Model, shows bool) {
	counts := map[*ledger.Model]int{}
	all := 0
	for _, r := range s.requests {
		if r.thread.Kind == summary.MainThread {
			counts[r.Model]++
			all++
		}
	}
	for model, count := range counts {
		if 2*count > all {
			return model, true
		}
	}
	return nil, all > 0
}

func subagentRequests(side []*session, model *ledger.Model) (count int) {
	for _, s := range side {
		for _, r := range s.requests {
			if r.thread.Kind == summary.Subagent && r.Model == model {
				count++
			}
		}
	}
	return count
}
