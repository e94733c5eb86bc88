package levers

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// agentPlan is one agent's part of the plan.
type agentPlan struct {
	basis           plan.Basis
	stages          summary.Baseline
	baseline        outcome
	steps           []step
	options, habits []plan.Advice
}

// makePlan plans for each agent with a bill. The named plan is nil unless the input asks for it.
func makePlan(r *runner, in Input) (*summary.Plan, *plan.Plan) {
	agents := slices.Sorted(maps.Keys(r.sessions.byAgent))
	parts := make([]agentPlan, len(agents))
	var work sync.WaitGroup
	for i, agent := range agents {
		work.Go(func() {
			p := newPlanner(r, agent, in)
			chosen, steps := p.choose()
			parts[i] = agentPlan{basis: p.basis(), stages: p.fromBillToBaseline(), baseline: p.baseline, steps: steps}
			if in.Advice != nil {
				parts[i].options = p.options(chosen, in.Advice.Unused[agent])
				parts[i].habits = p.habits(chosen, in.Advice.Zone)
			}
		})
	}
	work.Wait()

	shared := sumOfPlans(r, parts)
	if in.Advice == nil {
		return shared, nil
	}
	named := &plan.Plan{Baseline: shared.Baseline, Estimate: shared.Estimate, Steps: StepsOf(shared)}
	named.Options = []plan.Advice{}
	named.Habits = []plan.Advice{}
	named.Agents = []plan.Basis{}
	for _, part := range parts {
		named.Options = append(named.Options, part.options...)
		named.Habits = append(named.Habits, part.habits...)
		named.Agents = append(named.Agents, part.basis)
	}
	slices.SortStableFunc(named.Options, largerFirst)
	slices.SortStableFunc(named.Habits, largerFirst)
	return shared, named
}

func sumOfPlans(r *runner, parts []agentPlan) *summary.Plan {
	shared := &summary.Plan{
		Baselines: map[agents.ID]summary.Baseline{},
		Steps:     map[agents.ID]map[summary.Lever]summary.Step{},
	}
	var ofAgents []summary.Estimate
	for _, part := range parts {
		agent := part.basis.Agent
		shared.Baseline += part.basis.Baseline
		shared.Baselines[agent] = part.stages
		shared.Steps[agent] = map[summary.Lever]summary.Step{}
		var saved outcome
		for _, s := range part.steps {
			shared.Steps[agent][s.lever] = s.Step
			saved = saved.plus(s.saved)
		}
		if len(part.steps) > 0 {
			ofAgents = append(ofAgents, r.sessions.byAgent[agent].estimate(saved, part.baseline))
		}
	}
	// Each agent has its own sessions, so their ranges add as those of separate summaries do.
	shared.Net = new(summary.Dollars)
	if r.sessions.all.givesRange() {
		shared.Low, shared.High = shared.Net, shared.Net
	}
	for _, estimate := range ofAgents {
		shared.Estimate, _ = summary.SumFigures(shared.Estimate, estimate)
	}
	return shared
}

func netOf(a plan.Advice) summary.Dollars {
	if a.Net == nil {
		return 0
	}
	return *a.Net
}

func largerFirst(a, b plan.Advice) int { return cmp.Compare(netOf(b), netOf(a)) }

// StepsOf lists the steps of a plan. Each agent's keep their order, and of the agents' next
// steps the largest comes first.
func StepsOf(shared *summary.Plan) []plan.Advice {
	// A later release may make a step of any lever.
	order := slices.Concat(stepOrder, slices.DeleteFunc(summary.Levers(), func(lever summary.Lever) bool {
		return slices.Contains(stepOrder, lever)
	}))
	var waiting [][]plan.Advice
	for _, agent := range slices.Sorted(maps.Keys(shared.Steps)) {
		var own []plan.Advice
		for _, lever := range order {
			if s, ok := shared.Steps[agent][lever]; ok {
				own = append(own, plan.Advice{Lever: lever, Agent: agent, Step: s})
			}
		}
		waiting = append(waiting, own)
	}
	steps := []plan.Advice{}
	for {
		waiting = slices.DeleteFunc(waiting, func(own []plan.Advice) bool { return len(own) == 0 })
		if len(waiting) == 0 {
			return steps
		}
		slices.SortStableFunc(waiting, func(a, b []plan.Advice) int { return largerFirst(a[0], b[0]) })
		steps = append(steps, waiting[0][0])
		waiting[0] = waiting[0][1:]
	}
}
