package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
)

// move is one setting changed, with the setups before and after it. Kind is for a lifetime.
type move struct {
	lever    summary.Lever
	kind     summary.ThreadKind
	change   func(*setup)
	from, to setup
}

// stepOrder is the order in which the steps of an agent are taken.
var stepOrder = []summary.Lever{
	summary.NewerModel, summary.TrimPrefix, summary.CompactEarlier, summary.TTL5m, summary.TTL1h, summary.OutputCap, summary.Compress,
}

// moves returns the way from one setup to another, in the order of stepOrder.
func (p *planner) moves(from, to setup) []move {
	var all []move
	add := func(m move) {
		m.from, m.to = from, from
		m.change(&m.to)
		if p.differ(m.from, m.to) {
			all = append(all, m)
		}
		from = m.to
	}
	add(move{lever: summary.NewerModel, change: func(s *setup) { s.newer = to.newer }})
	add(move{lever: summary.TrimPrefix, change: func(s *setup) { s.trimmed = to.trimmed && p.hasUnused() }})
	add(move{lever: summary.CompactEarlier, change: func(s *setup) { s.window = to.window }})
	for _, lever := range []summary.Lever{summary.TTL5m, summary.TTL1h} {
		for kind, lifetime := range to.lifetimes {
			if lifetime == lifetimeOf[lever] {
				add(move{lever: lever, kind: summary.ThreadKind(kind), change: func(s *setup) { s.lifetimes[kind] = lifetime }})
			}
		}
	}
	add(move{lever: summary.OutputCap, change: func(s *setup) { s.capped = to.capped }})
	add(move{lever: summary.Compress, change: func(s *setup) { s.hooked = to.hooked }})
	return all
}

func (p *planner) savingOf(m move) levers.Outcome { return p.spent(m.to).SavingOn(p.spent(m.from)) }

func (p *planner) allPay(from, to setup) bool {
	return !slices.ContainsFunc(p.moves(from, to), func(m move) bool { return !p.pays(p.savingOf(m)) })
}

// steps describes the moves that make some changes. One lifetime for both kinds of thread is one step.
func (p *planner) steps(changes setup) []step {
	var steps []step
	for _, m := range p.moves(setup{}, changes) {
		if len(steps) == 0 || steps[len(steps)-1].Lever != m.lever {
			steps = append(steps, step{Advice: Advice{Lever: m.lever, Agent: p.agent}})
		}
		s := &steps[len(steps)-1]
		s.saved = s.saved.Plus(p.savingOf(m))
		s.Estimate = p.sample.Estimate(s.saved, p.baseline)
		p.addValuesOf(&s.Step, m, changes)
		p.addEditsOf(&s.Advice, m, changes)
	}
	return steps
}

// addValuesOf gives a step the values of a move. Last is the setup after all the steps.
func (p *planner) addValuesOf(s *summary.Step, m move, last setup) {
	switch m.lever {
	case summary.CompactEarlier:
		s.Window = m.to.window
	case summary.OutputCap:
		s.OutputCap = p.runner.OutputCap
	case summary.TTL5m, summary.TTL1h:
		s.Threads.Main = s.Threads.Main || m.kind == summary.MainThread
		s.Threads.Subagents = s.Threads.Subagents || m.kind == summary.Subagent
	case summary.NewerModel:
		s.Replaces = map[cost.Name]cost.Name{}
		for _, at := range p.places {
			if !at.renews {
				continue
			}
			newest := p.runner.Lines.Newest(at.models.usual())
			s.Model = cmp.Or(s.Model, cost.PublicName(newest))
			s.Replaces[cost.PublicName(at.models.usual())] = cost.PublicName(newest)
			s.StandardTier = s.StandardTier || at.needsTier(newest, p.client)
			s.UpdatesClient = s.UpdatesClient || at.updatesClient
			if at.with(last).window == at.windowToKeep { // Otherwise a later step sets a smaller one.
				s.Window = cmp.Or(s.Window, at.windowToKeep)
			}
		}
	}
}

// switchTo returns the values of an option that names a model.
func (p *planner) switchTo(m *cost.Model) summary.Step {
	return summary.Step{Model: cost.PublicName(m), StandardTier: p.places[0].needsTier(m, p.client)}
}

// StepsOf lists the steps of a plan. Each agent's keep their order, and of the agents' next
// steps the largest comes first.
func StepsOf(shared *summary.Plan) []Advice {
	// A later release may make a step of any lever.
	order := slices.Concat(stepOrder, slices.DeleteFunc(summary.Levers(), func(lever summary.Lever) bool {
		return slices.Contains(stepOrder, lever)
	}))
	var waiting [][]Advice
	for _, agent := range slices.Sorted(maps.Keys(shared.Steps)) {
		var own []Advice
		for _, lever := range order {
			if s, ok := shared.Steps[agent][lever]; ok {
				own = append(own, Advice{Lever: lever, Agent: agent, Step: s})
			}
		}
		waiting = append(waiting, own)
	}
	steps := []Advice{}
	for {
		waiting = slices.DeleteFunc(waiting, func(own []Advice) bool { return len(own) == 0 })
		if len(waiting) == 0 {
			return steps
		}
		slices.SortStableFunc(waiting, func(a, b []Advice) int { return largerFirst(a[0], b[0]) })
		steps = append(steps, waiting[0][0])
		waiting[0] = waiting[0][1:]
	}
}
