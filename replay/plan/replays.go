// Package plan chooses the changes that are worth making, and finds those that were made. It
// comes after the ledger, and has package levers replay each choice. Its steps go into the
// summary, and the rest goes to the reports, which put it into words.
//
// A plan is the replay of exactly the settings that it names. Verify works the other way:
// it replays the requests since a change with the old settings.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/profile"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Parameters say how the levers are replayed.
type Parameters struct {
	// Levers and Windows, the prompt sizes at which compacting is tried, are those of Defaults
	// where they are zero or empty.
	Levers  summary.LeverSettings
	Windows []int
	// NoHook keeps the hook out of the plan, for a program that has no lasting path to paste.
	NoHook bool
	// Program is the absolute path of the command, for the hook's setting.
	Program string
	// InForce has the settings of the agents for which they can be seen.
	InForce map[agents.ID]*settings.InForce
}

// Replays answers questions about one ledger by replaying it. The ledger must have its tool results.
type Replays struct {
	ledger *ledger.Ledger
	runner *levers.Runner
	// everyThread also has those whose results were not measured.
	everyThread       []*ledger.Thread
	byProject, noHook bool
	program           string
	settingsOf        map[agents.ID]*settings.InForce
}

// New prepares the replays of a ledger.
func New(l *ledger.Ledger, p Parameters) *Replays {
	runner := levers.NewRunner(levers.Input{
		Ledger:      l,
		Prices:      l.Prices,
		Lossless:    l.Lossless,
		Settings:    p.Levers,
		Windows:     p.Windows,
		Compressors: l.Compressors,
		Workers:     max(1, l.Workers),
	})
	return &Replays{ledger: l, runner: runner, everyThread: l.Threads, byProject: l.Filters.Project, noHook: p.NoHook, program: p.Program, settingsOf: p.InForce}
}

// Savings returns all the modelled figures of a summary. A ledger without tool results has none.
func Savings(l *ledger.Ledger, p Parameters) profile.Savings {
	if l.BillOnly {
		return profile.Savings{}
	}
	replays := New(l, p)
	return replays.WithLevers(replays.Steps())
}

// Defaults returns the levers' default parameters, and the sizes at which compacting is tried.
func Defaults() (settings summary.LeverSettings, windows []int) { return levers.Defaults() }

// WithLevers adds what each lever would have saved alone, at the recorded prices, and the
// check of the cache's model. It takes longer than the steps do.
func (r *Replays) WithLevers(s profile.Savings) profile.Savings {
	var work sync.WaitGroup
	work.Go(func() { s.Backtest = ledger.Backtest(r.ledger.WithoutBackground().Threads) })
	s.Levers = r.runner.Levers()
	work.Wait()
	return s
}

// agentPlan is one agent's part of the plan.
type agentPlan struct {
	basis           Basis
	stages          summary.Baseline
	baseline        levers.Outcome
	steps           []step
	byHand          []Advice
	afterUpdate     []step
	options, habits []Advice
}

// planEach plans for each agent with a bill. Finish, if set, adds to an agent's part.
func (r *Replays) planEach(finish func(p *planner, chosen setup, part *agentPlan)) []agentPlan {
	withBill := slices.Sorted(maps.Keys(r.runner.Samples()))
	parts := make([]agentPlan, len(withBill))
	var work sync.WaitGroup
	for i, agent := range withBill {
		work.Go(func() {
			p := newPlanner(r, agent, byUser, r.settingsOf[agent])
			chosen, steps := p.choose()
			parts[i] = agentPlan{basis: p.basis(), stages: p.fromBillToBaseline(), baseline: p.baseline, steps: steps}
			if finish != nil {
				finish(p, chosen, &parts[i])
			}
		})
	}
	work.Wait()
	return parts
}

// Steps returns the part of the plan that is safe to publish.
func (r *Replays) Steps() profile.Savings {
	return profile.Savings{Settings: r.runner.LeverSettings, Plan: r.sumOf(r.planEach(nil))}
}

// Plan returns the whole plan, and the same steps as Steps does. Zone is that of the habits' examples.
func (r *Replays) Plan(zone *time.Location) (*Plan, profile.Savings) {
	parts := r.planEach(func(p *planner, chosen setup, part *agentPlan) {
		for i := range part.steps {
			p.nameUnused(&part.steps[i].Advice)
		}
		for _, o := range p.options(chosen, false) {
			part.options = append(part.options, o.Advice)
		}
		part.basis.HeldBack = p.heldBack(chosen)
		part.habits = p.habits(chosen, zone)
	})
	shared := r.sumOf(parts)
	named := &Plan{Baseline: shared.Baseline, Estimate: shared.Estimate, Steps: StepsOf(shared)}
	named.Options = []Advice{}
	named.Habits = []Advice{}
	named.Agents = []Basis{}
	for _, part := range parts {
		for _, s := range part.steps {
			named.Steps[slices.IndexFunc(named.Steps, func(a Advice) bool { return a.Agent == s.Agent && a.Lever == s.Lever })] = s.Advice
		}
		named.Options = append(named.Options, part.options...)
		named.Habits = append(named.Habits, part.habits...)
		named.Agents = append(named.Agents, part.basis)
	}
	slices.SortStableFunc(named.Options, largerFirst)
	slices.SortStableFunc(named.Habits, largerFirst)
	return named, profile.Savings{Settings: r.runner.LeverSettings, Plan: shared}
}

func (r *Replays) sumOf(parts []agentPlan) *summary.Plan {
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
		var saved levers.Outcome
		for _, s := range part.steps {
			shared.Steps[agent][s.Lever] = s.Step
			saved = saved.Plus(s.saved)
		}
		if len(part.steps) > 0 {
			ofAgents = append(ofAgents, r.runner.Samples()[agent].Estimate(saved, part.baseline))
		}
	}
	// Each agent has its own sessions, so their ranges add as those of separate summaries do.
	shared.Net = new(summary.Dollars)
	if r.runner.GivesRanges() {
		shared.Low, shared.High = shared.Net, shared.Net
	}
	for _, estimate := range ofAgents {
		shared.Estimate, _ = summary.SumFigures(shared.Estimate, estimate)
	}
	return shared
}

func netOf(a Advice) summary.Dollars {
	if a.Net == nil {
		return 0
	}
	return *a.Net
}

func largerFirst(a, b Advice) int { return cmp.Compare(netOf(b), netOf(a)) }
