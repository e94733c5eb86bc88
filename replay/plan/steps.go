package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
)

// move is one setting changed, with the setups before and after it.
type move struct {
	lever    summary.Lever
	in       summary.Threads
	from, to setup
}

// stepOrder is the order in which the steps of an agent are taken.
var stepOrder = []summary.Lever{
	summary.NewerModel, summary.TrimPrefix, summary.CompactEarlier, summary.TTL5m, summary.TTL1h, summary.OutputCap, summary.Compress,
}

// moves returns the way from one setup to another, in the order of stepOrder.
func (p *planner) moves(from, to setup) []move {
	var all []move
	add := func(lever summary.Lever, in summary.Threads, change func(*setup)) {
		next := from
		change(&next)
		if next != from {
			all = append(all, move{lever: lever, in: in, from: from, to: next})
		}
		from = next
	}
	add(summary.NewerModel, summary.Threads{}, func(s *setup) {
		if s.newer != to.newer {
			s.window = cmp.Or(p.windowToKeep(), s.window)
		}
		s.newer = to.newer
	})
	add(summary.TrimPrefix, summary.Threads{}, func(s *setup) { s.trimmed = to.trimmed })
	add(summary.CompactEarlier, summary.Threads{}, func(s *setup) { s.window = to.window })
	for _, lever := range []summary.Lever{summary.TTL5m, summary.TTL1h} {
		for kind, lifetime := range to.lifetimes {
			if lifetime == lifetimeOf[lever] {
				in := summary.Threads{Main: kind == int(summary.MainThread), Subagents: kind == int(summary.Subagent)}
				add(lever, in, func(s *setup) { s.lifetimes[kind] = lifetime })
			}
		}
	}
	add(summary.OutputCap, summary.Threads{}, func(s *setup) { s.capped = to.capped })
	add(summary.Compress, summary.Threads{}, func(s *setup) { s.hooked = to.hooked })
	return all
}

func (p *planner) savingOf(m move) levers.Outcome { return p.spent(m.to).SavingOn(p.spent(m.from)) }

func (p *planner) allPay(from, to setup) bool {
	return !slices.ContainsFunc(p.moves(from, to), func(m move) bool { return !p.pays(p.savingOf(m)) })
}

// steps describes the moves from one setup to another. One lifetime for both kinds of
// thread is one step.
func (p *planner) steps(from, to setup) []step {
	var steps []step
	for _, m := range p.moves(from, to) {
		if len(steps) == 0 || steps[len(steps)-1].lever != m.lever {
			steps = append(steps, step{lever: m.lever, Step: p.valuesOf(m)})
		}
		s := &steps[len(steps)-1]
		s.saved = s.saved.Plus(p.savingOf(m))
		s.Threads.Main = s.Threads.Main || m.in.Main
		s.Threads.Subagents = s.Threads.Subagents || m.in.Subagents
		s.Estimate = p.sample.Estimate(s.saved, p.baseline)
	}
	if to.newer && to.window == p.windowToKeep() {
		steps[0].Window = to.window // Otherwise a later step sets a smaller one.
	}
	return steps
}

func (p *planner) valuesOf(m move) summary.Step {
	switch m.lever {
	case summary.CompactEarlier:
		return summary.Step{Window: m.to.window}
	case summary.OutputCap:
		return summary.Step{OutputCap: p.runner.OutputCap}
	case summary.NewerModel:
		usual := p.current.models.usual()
		values := p.switchTo(p.runner.Lines.Newest(usual))
		values.Replaces = map[cost.Name]cost.Name{cost.PublicName(usual): values.Model}
		return values
	}
	return summary.Step{}
}

// switchTo returns the values of a setting that names a model. It keeps the standard tier
// where the client would move the user off it.
func (p *planner) switchTo(m *cost.Model) summary.Step {
	return summary.Step{Model: cost.PublicName(m), StandardTier: p.client.DefaultsToPremium(m) && !p.current.paysPremium}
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
