package plan

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// cheaperLine returns the option that makes the next line down the default, for a user who
// starts on the most capable one.
func (p *planner) cheaperLine(after setup) (a Advice, change func(*levers.Setup), isOffered bool) {
	usual := p.current.models.usual()
	if usual == nil || p.current.renamesModels || p.runner.Lines.Cheaper(usual) == usual || !p.clientKnows(p.runner.Lines.Cheaper(usual)) {
		return a, nil, false
	}
	cheaper := p.runner.Lines.Cheaper(usual)
	a = Advice{Lever: summary.CheaperLine, Step: p.switchTo(cheaper)}
	a.Replaces = map[cost.Name]cost.Name{cost.PublicName(p.usualAfter(after, usual)): a.Model}
	// A model with a larger window would let a context grow further, at a higher price.
	if p.usualAfter(after, usual).Window < cheaper.Window && !p.keepsWindow(after, cheaper) {
		a.Window = p.client.SmallModelsWindow
	}
	return a, onTerms(func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		if p.current.models.isDefault(t, terms.Price) {
			terms.StartupGrowth += p.client.StartupGrowth(terms.Price, cheaper)
			terms.Price = cheaper
		}
		return terms
	}), true
}

// usualAfter returns the model that has the place of a present one in sessions that take the default.
func (p *planner) usualAfter(s setup, present *cost.Model) *cost.Model {
	if s.newer && p.places[0].renews && present.Line == p.current.models.usualLine {
		return p.runner.Lines.Newest(present)
	}
	return present
}

// keepsWindow reports whether a setting says where a model compacts in a setup: one of the steps, or the user's own.
func (p *planner) keepsWindow(s setup, m *cost.Model) bool {
	at := p.places[0]
	if p.byModel != nil {
		return p.byModel.reaches(at, m, s.window)
	}
	return at.has.window > 0 || at.with(s).window != at.window || s.newer && at.windowToKeep > 0
}

// lowerEffort returns the option that takes the effort one level down, on the model that the
// user has after the steps, and after the option of a cheaper line if that is taken.
func (p *planner) lowerEffort(after setup, isCheaper bool) (a Advice, change func(*levers.Setup), isOffered bool) {
	efforts := &p.client.Efforts
	all := newestFirst(p.threads, (*ledger.Thread).CountedRequests)
	latest := p.latestMainRequest(newestFirst(slices.Concat(p.places[0].threads[:]...), (*ledger.Thread).CountedRequests))
	if latest == nil || p.current.renamesModels && efforts.IsPerModel() {
		return a, nil, false
	}
	model := p.usualAfter(after, p.current.models.inUse[modelUse{line: latest.Price.Line}])
	if isCheaper {
		model = p.runner.Lines.Cheaper(model)
	}
	present := efforts.Level(latest.Effort, model)
	// A variable is for every model.
	byVariable := p.places[0].stacks[0].Find(efforts.BeatenBy...).Key != nil
	if efforts.IsPerModel() && model != latest.Price && !byVariable {
		present = efforts.Defaults[model.ID]
	}
	lower := efforts.Below(present)
	if lower == sessions.UnknownEffort || !isBuiltIn(model) {
		return a, nil, false
	}
	a = Advice{Lever: summary.LowerEffort, Step: summary.Step{Model: cost.PublicName(model), Effort: lower, OldEffort: present}}
	hasOwnEffort := subagentsWithOwnEffort(all, efforts)
	return a, onTerms(func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		isReached := t.Kind == summary.MainThread || p.placeOfThread(t).models.inherits[t]
		if efforts.IsPerModel() {
			isReached = terms.Price == model
		}
		if isReached && !hasOwnEffort[t] {
			terms.ThinksLess = efforts.Spared(terms.Effort, present, lower)
		}
		return terms
	}), true
}

// latestMainRequest returns the last one on the usual line, or on any line if none is usual,
// in the newest typical session that has one.
func (p *planner) latestMainRequest(all []*sessionThreads) (latest *ledger.Billing) {
	usual := p.current.models.usualLine
	for _, session := range typical(all) {
		for r := range session.mainRequests {
			if r.Counted() && lineOf(r) != 0 && (usual == 0 || lineOf(r) == usual) {
				latest = r
			}
		}
		if latest != nil {
			break
		}
	}
	return latest
}

// isBuiltIn reports whether a summary can name a model.
func isBuiltIn(m *cost.Model) bool { return cost.PublicName(m).String() == m.ID }

// subagentsWithOwnEffort returns those that started on a model of their main thread, at a level
// that it never had there. Another setting has chosen that.
func subagentsWithOwnEffort(all []*sessionThreads, efforts *sessions.Efforts) map[*ledger.Thread]bool {
	own := map[*ledger.Thread]bool{}
	for _, session := range all {
		for _, t := range session.threads {
			if t.Kind != summary.Subagent {
				continue
			}
			for first := range t.OwnedRequests {
				own[t] = first.Price != nil && differsInEffort(first, session, efforts)
				break
			}
		}
	}
	return own
}

func differsInEffort(first *ledger.Billing, session *sessionThreads, efforts *sessions.Efforts) (differs bool) {
	level := efforts.Level(first.Effort, first.Price)
	for r := range session.mainRequests {
		if r.Price != first.Price {
			continue
		}
		if efforts.Level(r.Effort, r.Price) == level {
			return false
		}
		differs = true
	}
	return differs
}
