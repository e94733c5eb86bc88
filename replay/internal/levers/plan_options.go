package levers

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// AdviceInput asks for the options and the habits beside the steps.
type AdviceInput struct {
	// Unused has, by agent, the tools and servers that were never called.
	Unused map[agents.ID]ledger.Schemas
	// Zone is that of the habits' examples.
	Zone *time.Location
}

// savingWith returns what one more lever saves on top of a setup.
func (p *planner) savingWith(s setup, extra choice) outcome {
	t := trial{threads: p.allThreads(), choices: append(p.choices(s), extra), withRework: true}
	return p.spending(t).savingOn(p.spent(s))
}

// smallestAdvice is the share of an agent's baseline below which an option or a habit is not mentioned.
const smallestAdvice = 0.005

// advise returns the advice for a saving, or nothing if that is too small to mention.
func (p *planner) advise(a plan.Advice, saved outcome) []plan.Advice {
	if saved.total() <= smallestAdvice*p.baseline.total() {
		return nil
	}
	a.Agent = p.agent
	a.Estimate = p.sample.estimate(saved, p.baseline)
	return []plan.Advice{a}
}

// options prices each option after the steps.
func (p *planner) options(after setup, unused ledger.Schemas) []plan.Advice {
	var options []plan.Advice
	try := func(a plan.Advice, c change) {
		options = append(options, p.advise(a, p.savingWith(after, choice{a.Lever, c}))...)
	}
	if smaller := p.smallerSubagentModel(after); smaller != nil && !p.current.renamesModels {
		try(plan.Advice{Lever: summary.SubagentModel, Step: p.switchTo(smaller)}, func(*replayer) hooks {
			return hooks{reprice: func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
				// That includes the subagents that had a smaller model still.
				if p.takesSubagentModel(t) && terms.Price.Line != 0 && terms.Price.Vendor == smaller.Vendor {
					terms.Price = smaller
				}
				return terms
			}}
		})
	}
	if p.current.paysPremium {
		try(plan.Advice{Lever: summary.StandardTier}, useStandardTier)
	}
	if p.offersHook && !p.current.hookCuts {
		try(plan.Advice{Lever: summary.Compress}, useCuttingHook)
	}
	if len(unused.Names) > 0 && p.client.CanDenyTools() {
		try(plan.Advice{Lever: summary.TrimPrefix, Unused: unused.Names}, trimBy(func(first *ledger.Request) float64 {
			return unused.TokensIn(first, clients.DenyListBytes)
		}).change)
	}
	return options
}

// takesSubagentModel reports whether the setting of the subagents' model reaches a thread.
func (p *planner) takesSubagentModel(t *ledger.Thread) bool {
	return t.Kind == summary.Subagent && (p.client.ForcesSubagentModel() || p.current.models.inherits[t])
}

// smallerSubagentModel returns the model one line below the one that subagents spent most on, or nil.
func (p *planner) smallerSubagentModel(after setup) *cost.Model {
	spent := map[*cost.Model]float64{}
	for _, t := range p.threads[summary.Subagent] {
		for r := range t.CountedRequests {
			if r.Billed && r.Price.Line != 0 && p.takesSubagentModel(t) {
				spent[p.modelFor(after, t, r.Price)] += r.Charge().Total()
			}
		}
	}
	models := slices.SortedFunc(maps.Keys(spent), func(a, b *cost.Model) int {
		return cmp.Or(cmp.Compare(spent[b], spent[a]), cmp.Compare(a.ID, b.ID))
	})
	if len(models) == 0 || p.lines.below(models[0]) == models[0] {
		return nil
	}
	return p.lines.below(models[0])
}

// habits prices each habit at the baseline.
func (p *planner) habits(chosen setup, zone *time.Location) []plan.Advice {
	habits := p.pickNewerModels(chosen)
	for _, l := range []lever{compactBeforeBreak, polling, batchEdits, modelSwitches} {
		saved := p.savingWith(p.current.setup, choice{l.key, l.replay})
		session, worst := saved.occurrences.worst()
		example := &plan.Example{Session: session, Cost: summary.Dollars(worst.inSession)}
		if worst.at != 0 {
			example.At = worst.at.Time().In(cmp.Or(zone, time.UTC)).Format(time.RFC3339)
		}
		habits = append(habits, p.advise(plan.Advice{Lever: l.key, Worst: example}, saved)...)
	}
	return habits
}

// pickNewerModels prices the newest models in the threads that the chosen setup does not
// move. No setting reaches those without changing somebody's line.
func (p *planner) pickNewerModels(chosen setup) []plan.Advice {
	advice := plan.Advice{Lever: summary.NewerModel, Step: summary.Step{Replaces: map[cost.Name]cost.Name{}}}
	var saved outcome
	for _, old := range p.modelsInUse() {
		newest := p.lines.newest(old)
		if newest == old {
			continue
		}
		// The hook of the current setup has run before this one, and left the present model.
		pick := func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			if terms.Price == old && p.modelFor(chosen, t, old) == old {
				terms.Price = newest
			}
			return terms
		}
		own := p.savingWith(p.current.setup, choice{summary.NewerModel, func(*replayer) hooks { return hooks{reprice: pick} }})
		if own.total() > 0 {
			saved = saved.plus(own)
			advice.Replaces[cost.PublicName(old)] = cost.PublicName(newest)
			advice.StandardTier = advice.StandardTier || p.switchTo(newest).StandardTier
		}
	}
	return p.advise(advice, saved)
}
