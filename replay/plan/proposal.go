package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/replay/settings"
	"session-replay/replay/summary"
)

// Choice is what apply is asked for. Without IsOnly that is all the steps. The hook is both a step
// and an option: in Only it stands for the first, and in With for the second.
type Choice struct {
	Only, With []summary.Lever
	// IsOnly is set if --only was given, which may have named no lever.
	IsOnly bool
}

func (c Choice) takesStep(lever summary.Lever) bool {
	return !c.IsOnly || slices.Contains(c.Only, lever) || slices.Contains(c.With, lever) && !c.takesExtra(lever)
}

func (c Choice) takesExtra(lever summary.Lever) bool {
	if slices.Contains(stepOrder, lever) {
		return lever == summary.Compress && slices.Contains(c.With, lever)
	}
	return slices.Contains(c.With, lever) || slices.Contains(c.Only, lever)
}

func (c Choice) takesAnyExtra() bool {
	return slices.ContainsFunc(slices.Concat(c.Only, c.With), c.takesExtra)
}

// A Proposal is the part of the plan that apply can write, priced without the rest. It is modelled.
// Its Estimate is the sum of its Steps and Options, each of which adds to those before it.
type Proposal struct {
	Plan
	// ByHand has the steps that were asked for, and that only the user can take.
	ByHand []Advice
	// Missing has the levers that were named, and for which there is nothing to write.
	Missing []summary.Lever
	// afterUpdate has each update of a client that is ByHand, and that agent's Steps and Options priced after it.
	afterUpdate []Advice
}

// Propose makes the plan, and keeps of it what a choice asks for.
func (r *Replays) Propose(c Choice) *Proposal {
	var all Proposal
	parts := r.planEach(func(p *planner, chosen setup, part *agentPlan) {
		if p.inForce == nil {
			part.steps = nil
			return
		}
		part.basis.HeldBack = p.heldBack(chosen)
		for _, s := range part.steps {
			if c.takesStep(s.Lever) && s.IsByHand() {
				part.byHand = append(part.byHand, s.Advice)
			}
		}
		newPlanner(r, p.agent, byApply, p.inForce).propose(chosen, c, part)
		writesModel := slices.ContainsFunc(part.steps, func(s step) bool { return s.Lever == summary.NewerModel })
		if !writesModel && slices.ContainsFunc(part.byHand, func(a Advice) bool { return a.UpdatesClient }) {
			var updated agentPlan
			p.propose(chosen, c, &updated)
			part.afterUpdate = updated.steps
		}
	})
	shared := r.sumOf(parts)
	all.Baseline, all.Estimate = shared.Baseline, shared.Estimate
	for _, part := range parts {
		for _, s := range part.steps {
			if s.isOption {
				all.Options = append(all.Options, s.Advice)
			} else {
				all.Steps = append(all.Steps, s.Advice)
			}
		}
		for _, s := range part.afterUpdate {
			all.afterUpdate = append(all.afterUpdate, s.Advice)
		}
		all.Habits = append(all.Habits, part.habits...)
		all.ByHand = append(all.ByHand, part.byHand...)
		all.Agents = append(all.Agents, part.basis)
	}
	for _, lever := range slices.Concat(c.Only, c.With) {
		isFor := func(a Advice) bool { return a.Lever == lever }
		offered := slices.Concat(all.Options, all.Habits)
		if !c.takesExtra(lever) {
			offered = slices.Concat(all.Steps, all.ByHand)
		}
		if !slices.ContainsFunc(offered, isFor) && !slices.Contains(all.Missing, lever) {
			all.Missing = append(all.Missing, lever)
		}
	}
	return &all
}

// propose fills in an agent's part. The steps keep the values that the plan has chosen, and are
// replayed again, since they may save more or less without the others. One that then loses is left out.
func (p *planner) propose(planned setup, c Choice, part *agentPlan) {
	var dropped []summary.Lever
	for {
		var changes setup
		for _, m := range p.moves(setup{}, planned) {
			if c.takesStep(m.lever) && !slices.Contains(dropped, m.lever) {
				m.change(&changes)
			}
		}
		part.steps = p.steps(changes)
		options := p.optionsToWrite(changes, c)
		// The hook that cuts takes the place of the one that does not.
		cuts := slices.ContainsFunc(options, func(o option) bool { return o.Lever == summary.Compress })
		i := slices.IndexFunc(part.steps, func(s step) bool { return s.saved.Total() <= 0 || cuts && s.Lever == summary.Compress })
		if i >= 0 {
			dropped = append(dropped, part.steps[i].Lever)
			continue
		}
		for i := range part.steps {
			p.nameUnused(&part.steps[i].Advice)
		}
		part.steps = append(part.steps, p.oneAfterAnother(changes, options)...)
		if !p.projectOnly && len(p.client.InstructionFiles) > 0 && c.takesAnyExtra() { // The lines would be carried in every project.
			habits := p.habits(changes, nil)
			part.habits = slices.DeleteFunc(habits, func(a Advice) bool { return !c.takesExtra(a.Lever) || len(a.Instructions) == 0 })
		}
		return
	}
}

// optionsToWrite returns the options that a choice asks for, and that have settings.
func (p *planner) optionsToWrite(after setup, c Choice) []option {
	if !c.takesAnyExtra() {
		return nil // Each would take a replay.
	}
	all := p.options(after, c.takesExtra(summary.CheaperLine))
	return slices.DeleteFunc(all, func(o option) bool { return !c.takesExtra(o.Lever) || len(o.Edits) == 0 })
}

// oneAfterAnother prices each of some options on top of a setup and of the options before it.
func (p *planner) oneAfterAnother(s setup, options []option) (steps []step) {
	var extras []extra
	spent := p.spent(s)
	for _, o := range options {
		extras = append(extras, o.extra)
		before := spent
		spent = p.spentWith(s, extras...)
		saved := spent.SavingOn(before)
		o.Estimate = p.sample.Estimate(saved, p.baseline)
		steps = append(steps, step{Advice: o.Advice, saved: saved, isOption: true})
	}
	return steps
}

// Draft returns what a proposal makes of the user's files.
func (r *Replays) Draft(p *Proposal) (drafts settings.Drafts, err error) {
	all := slices.Concat(p.Steps, p.Options, p.Habits)
	for i, a := range all {
		for _, edit := range a.Edits {
			// An option may name another model than a step before it.
			isReplaced := slices.ContainsFunc(all[i+1:], func(later Advice) bool {
				return slices.ContainsFunc(later.Edits, func(other settings.Edit) bool {
					return other.Place == edit.Place && slices.Equal(other.Key, edit.Key) && !edit.HasEntries()
				})
			})
			if !isReplaced {
				err = cmp.Or(err, drafts.Add(a.Agent.Settings(), edit))
			}
		}
		if len(a.Instructions) > 0 {
			err = cmp.Or(err, drafts.AddInstructions(r.settingsOf[a.Agent].InstructionsFile(), Texts(a.Instructions)))
		}
	}
	return drafts, err
}

// Applied returns the account of a proposal that is written at some time. If nothing has run
// since an earlier apply, the two are one change, and it has the promises of both.
func (r *Replays) Applied(p *Proposal, earlier *Applied, at time.Time) Applied {
	if earlier != nil && len(p.Steps)+len(p.Options)+len(p.Habits) == 0 {
		return *earlier
	}
	applied := Applied{At: at}
	if earlier != nil && !r.hasRunSince(earlier.At) {
		applied.Promises = earlier.Promises
	}
	add := func(all []Advice, kind Promise) {
		for _, a := range all {
			promise := kind
			promise.Lever, promise.Agent, promise.Step = a.Lever, a.Agent, a.Step
			if i := slices.IndexFunc(p.afterUpdate, promise.isFor); i >= 0 {
				promise.NetAfterUpdate = p.afterUpdate[i].Net
			}
			basis := p.BasisOf(a.Agent)
			promise.Baseline = basis.Baseline
			if basis.ProjectOnly {
				promise.Projects = r.chosenProjects()
			}
			if i := slices.IndexFunc(applied.Promises, func(other Promise) bool { return other.Agent == a.Agent }); i >= 0 {
				promise.Baseline = applied.Promises[i].Baseline
			}
			applied.Promises = slices.DeleteFunc(applied.Promises, func(other Promise) bool { return other.isFor(a) })
			applied.Promises = append(applied.Promises, promise)
		}
	}
	isPromised := func(a Advice) bool {
		return slices.ContainsFunc(applied.Promises, func(other Promise) bool { return other.isFor(a) })
	}
	add(slices.DeleteFunc(slices.Clone(p.afterUpdate), func(a Advice) bool { return !a.UpdatesClient || isPromised(a) }), Promise{})
	add(p.Steps, Promise{})
	add(p.Options, Promise{IsOption: true})
	add(p.Habits, Promise{IsHabit: true})
	slices.SortStableFunc(applied.Promises, func(a, b Promise) int { return cmp.Compare(a.Agent, b.Agent) })
	return applied
}

// chosenProjects returns those of the requests that belong in the totals.
func (r *Replays) chosenProjects() []string {
	projects := map[string]bool{}
	for _, t := range r.ledger.Threads {
		for request := range t.CountedRequests {
			projects[r.ledger.Projects[request.Session]] = true
		}
	}
	return slices.Sorted(maps.Keys(projects))
}

func (r *Replays) hasRunSince(when time.Time) bool {
	for _, t := range r.everyThread {
		for request := range t.OwnedRequests {
			if request.At.Time().After(when) {
				return true
			}
		}
	}
	return false
}
