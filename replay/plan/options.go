package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
)

// An extra is one more change on top of a setup, in the threads that it reaches.
type extra struct {
	change  func(*levers.Setup)
	reaches func(*ledger.Thread) bool
}

// spentWith returns what the agent's work would cost with a setup and a few extras.
func (p *planner) spentWith(s setup, extras ...extra) (sum levers.Outcome) {
	if len(extras) == 0 {
		return p.spent(s)
	}
	for _, at := range p.places {
		// A bit of the key is set for each extra that reaches the threads.
		reachedBy := map[int][]*ledger.Thread{}
		for _, t := range slices.Concat(at.threads[:]...) {
			key := 0
			for i, x := range extras {
				if x.reaches(t) {
					key |= 1 << i
				}
			}
			reachedBy[key] = append(reachedBy[key], t)
		}
		for _, key := range slices.Sorted(maps.Keys(reachedBy)) {
			changes := p.changesOf(at.with(s))
			for i, x := range extras {
				if key&(1<<i) != 0 {
					x.change(&changes)
				}
			}
			sum = sum.Plus(p.runner.Spending(reachedBy[key], changes))
		}
	}
	return sum
}

// savingWith returns what one more change saves on top of a setup, in every thread.
func (p *planner) savingWith(s setup, change func(*levers.Setup)) levers.Outcome {
	return p.spentWith(s, extra{change, func(*ledger.Thread) bool { return true }}).SavingOn(p.spent(s))
}

// onTerms is the change that prices requests on further terms.
func onTerms(terms levers.Terms) func(*levers.Setup) {
	return func(s *levers.Setup) { s.Terms = append(s.Terms, terms) }
}

// smallestAdvice is the share of an agent's baseline below which an option or a habit is not mentioned.
const smallestAdvice = 0.005

// advise returns the advice for a saving, or nothing if that is too small to mention.
func (p *planner) advise(a Advice, saved levers.Outcome) []Advice {
	if saved.Total() <= smallestAdvice*p.yardstick {
		return nil
	}
	a.Agent = p.agent
	a.Estimate = p.sample.Estimate(saved, p.baseline)
	return []Advice{a}
}

// option is one that is worth mentioning, with its replay.
type option struct {
	Advice
	extra
}

// options prices each option after the steps. One that is in force already is left out. If the
// cheaper line is taken, the effort is for that.
func (p *planner) options(after setup, takesCheaperLine bool) []option {
	if p.agent.Info().Settings == nil {
		return nil
	}
	var options []option
	tryAfter := func(before []extra, a Advice, change func(*levers.Setup)) {
		x := extra{change, p.placeOption(&a)}
		saved := p.spentWith(after, append(before, x)...).SavingOn(p.spentWith(after, before...))
		for _, priced := range p.advise(a, saved) {
			options = append(options, option{priced, x})
		}
	}
	try := func(a Advice, change func(*levers.Setup)) { tryAfter(nil, a, change) }
	if smaller := p.smallerSubagentModel(after); smaller != nil && !p.current.renamesModels {
		try(Advice{Lever: summary.SubagentModel, Step: p.switchTo(smaller)}, onTerms(func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			// That includes the subagents that had a smaller model still.
			if p.takesSubagentModel(t) && terms.Price.Line != 0 && terms.Price.Vendor == smaller.Vendor {
				terms.Price = smaller
			}
			return terms
		}))
	}
	if a, change, ok := p.cheaperLine(after); ok {
		try(a, change)
	}
	var cheaperLine []extra
	if i := slices.IndexFunc(options, func(o option) bool { return o.Lever == summary.CheaperLine }); i >= 0 && takesCheaperLine {
		cheaperLine = []extra{options[i].extra}
	}
	if a, change, ok := p.lowerEffort(after, cheaperLine != nil); ok {
		tryAfter(cheaperLine, a, change)
	}
	if p.current.paysPremium {
		try(Advice{Lever: summary.StandardTier}, onTerms(levers.AtStandardTier))
	}
	if p.offersHook && !p.current.hookCuts {
		try(Advice{Lever: summary.Compress}, func(s *levers.Setup) { s.Hook = levers.CuttingHook })
	}
	p.instructionOptions(try)
	return options
}

// takesSubagentModel reports whether the setting of the subagents' model reaches a thread.
func (p *planner) takesSubagentModel(t *ledger.Thread) bool {
	return t.Kind == summary.Subagent && (p.client.ForcesSubagentModel() || p.placeOfThread(t).models.inherits[t])
}

// smallerSubagentModel returns the model one line below the one that subagents spent most on, or nil.
func (p *planner) smallerSubagentModel(after setup) *cost.Model {
	spent := map[*cost.Model]float64{}
	for _, t := range p.threads {
		for r := range t.CountedRequests {
			if r.Billed && r.Price.Line != 0 && p.takesSubagentModel(t) {
				spent[p.modelFor(after, t, r.Price)] += r.Charge().Total()
			}
		}
	}
	models := slices.SortedFunc(maps.Keys(spent), func(a, b *cost.Model) int {
		return cmp.Or(cmp.Compare(spent[b], spent[a]), cmp.Compare(a.ID, b.ID))
	})
	if len(models) == 0 || p.runner.Lines.Below(models[0]) == models[0] {
		return nil
	}
	return p.runner.Lines.Below(models[0])
}

// habits prices each habit at the baseline.
func (p *planner) habits(chosen setup, zone *time.Location) []Advice {
	habits := p.pickNewerModels(chosen)
	add := func(a Advice, saved levers.Outcome) {
		session, dollars, at := saved.Worst()
		a.Worst = &Example{Session: session, Cost: summary.Dollars(dollars)}
		if at != 0 {
			a.Worst.At = at.Time().In(cmp.Or(zone, time.UTC)).Format(time.RFC3339)
		}
		habits = append(habits, p.advise(a, saved)...)
	}
	for _, habit := range []summary.Lever{summary.CompactBeforeBreak, summary.ModelSwitching} {
		add(Advice{Lever: habit}, p.savingWith(setup{}, func(s *levers.Setup) { s.Habits = []summary.Lever{habit} }))
	}
	survey, saved := p.survey(p.agent, p.runner.Survey(p.threads, p.changesOf(setup{}).Terms))
	for _, w := range survey.Habits {
		if !w.IsInForce {
			add(Advice{Lever: w.Lever, Instructions: w.Instructions, Mostly: w.mostly()}, saved[w.Lever])
		}
	}
	return habits
}

// pickNewerModels prices the newest models in the threads that the chosen setup does not
// move. No setting reaches those without changing somebody's line.
func (p *planner) pickNewerModels(chosen setup) []Advice {
	advice := Advice{Lever: summary.NewerModel, Step: summary.Step{Replaces: map[cost.Name]cost.Name{}}}
	var saved levers.Outcome
	for _, old := range p.modelsInUse() {
		newest := p.runner.Lines.Newest(old)
		if newest == old {
			continue
		}
		// The terms of the current setup come before these, and leave the present model.
		pick := func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			if terms.Price == old && p.modelFor(chosen, t, old) == old {
				terms.Price = newest
			}
			return terms
		}
		own := p.savingWith(setup{}, onTerms(pick))
		if own.Total() > 0 {
			saved = saved.Plus(own)
			advice.Replaces[cost.PublicName(old)] = cost.PublicName(newest)
			advice.StandardTier = advice.StandardTier || p.switchTo(newest).StandardTier
		}
	}
	return p.advise(advice, saved)
}
