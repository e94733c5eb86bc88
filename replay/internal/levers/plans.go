package levers

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"session-replay/replay/internal/quantity"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// agentPlan is one agent's part of the plan.
type agentPlan struct {
	basis           profile.Basis
	stages          summary.Baseline
	baseline        outcome
	steps           []step
	options, habits []profile.Advice
}

// makePlan plans for each agent with a bill. The named plan is nil unless the input asks for it.
func makePlan(r *runner, in Input) (*summary.Plan, *profile.Plan) {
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

	plan := sumOfPlans(r, parts)
	if in.Advice == nil {
		return plan, nil
	}
	named := &profile.Plan{Baseline: plan.Baseline, Estimate: plan.Estimate, Steps: StepsOf(plan)}
	named.Options = []profile.Advice{}
	named.Habits = []profile.Advice{}
	named.Agents = []profile.Basis{}
	for _, part := range parts {
		named.Options = append(named.Options, part.options...)
		named.Habits = append(named.Habits, part.habits...)
		named.Agents = append(named.Agents, part.basis)
	}
	slices.SortStableFunc(named.Options, largerFirst)
	slices.SortStableFunc(named.Habits, largerFirst)
	return plan, named
}

func sumOfPlans(r *runner, parts []agentPlan) *summary.Plan {
	plan := &summary.Plan{
		Baselines: map[sessions.Agent]summary.Baseline{},
		Steps:     map[sessions.Agent]map[summary.Lever]summary.Step{},
	}
	var ofAgents []summary.Estimate
	for _, part := range parts {
		agent := part.basis.Agent
		plan.Baseline += part.basis.Baseline
		plan.Baselines[agent] = part.stages
		plan.Steps[agent] = map[summary.Lever]summary.Step{}
		var saved outcome
		for _, s := range part.steps {
			plan.Steps[agent][s.lever] = s.Step
			saved = saved.plus(s.saved)
		}
		if len(part.steps) > 0 {
			ofAgents = append(ofAgents, r.sessions.byAgent[agent].estimate(saved, part.baseline))
		}
	}
	// Each agent has its own sessions, so their ranges add as those of separate summaries do.
	plan.Net = new(summary.Dollars)
	if r.sessions.all.givesRange() {
		plan.Low, plan.High = plan.Net, plan.Net
	}
	for _, estimate := range ofAgents {
		plan.Estimate, _ = quantity.Sum(plan.Estimate, estimate)
	}
	return plan
}

func netOf(a profile.Advice) summary.Dollars {
	if a.Net == nil {
		return 0
	}
	return *a.Net
}

func largerFirst(a, b profile.Advice) int { return cmp.Compare(netOf(b), netOf(a)) }

// StepsOf lists the steps of a plan. Each agent's keep their order, and of the agents' next
// steps the largest comes first.
func StepsOf(plan *summary.Plan) []profile.Advice {
	// A later release may make a step of any lever.
	order := slices.Concat(stepOrder, slices.DeleteFunc(summary.Levers(), func(lever summary.Lever) bool {
		return slices.Contains(stepOrder, lever)
	}))
	var waiting [][]profile.Advice
	for _, agent := range slices.Sorted(maps.Keys(plan.Steps)) {
		var own []profile.Advice
		for _, lever := range order {
			if s, ok := plan.Steps[agent][lever]; ok {
				own = append(own, profile.Advice{Lever: lever, Agent: agent, Step: s})
			}
		}
		waiting = append(waiting, own)
	}
	steps := []profile.Advice{}
	for {
		waiting = slices.DeleteFunc(waiting, func(own []profile.Advice) bool { return len(own) == 0 })
		if len(waiting) == 0 {
			return steps
		}
		slices.SortStableFunc(waiting, func(a, b []profile.Advice) int { return largerFirst(a[0], b[0]) })
		steps = append(steps, waiting[0][0])
		waiting[0] = waiting[0][1:]
	}
}
