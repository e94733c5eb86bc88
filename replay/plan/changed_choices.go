package plan

import (
	"cmp"
	"iter"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// modelChange compares the models of the main threads.
func (p *project) modelChange() []foundChange {
	from, before := commonest(p.before, mainModel)
	to, after := commonest(p.after, mainModel)
	if !before.holds() || !after.holds() || from == to || !isNamed(from) || !isNamed(to) {
		return nil
	}
	c := newChange(summary.NewerModel, before.of(Setting{Model: from.Name}), after.of(Setting{Model: to.Name}), nil)
	if canStandIn(from.Price, to.Price) {
		c.addTo = onOldTerms(p.oldModel(from.Price, to.Price, 0))
	}
	return []foundChange{c}
}

// canStandIn reports whether one model can be priced for another. The caches and the rates
// of two vendors cannot be matched.
func canStandIn(a, b *cost.Model) bool { return a != nil && b != nil && a.Vendor == b.Vendor }

func onOldTerms(terms levers.Terms) func(*levers.Undo) {
	return func(u *levers.Undo) { u.OldTerms = append(u.OldTerms, terms) }
}

// oldModel puts one model back in the place of another, whose instructions are some tokens longer.
func (p *project) oldModel(from, to *cost.Model, growth int64) levers.Terms {
	// Subagents inherit the main thread's model, unless they were given one of their own.
	subagentsFollow := subagentRequests(p.before, to) <= subagentRequests(p.before, from)
	return func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		if terms.Price == to && (t.Kind == summary.MainThread || subagentsFollow) {
			terms.Price = from
			terms.StartupGrowth -= growth
		}
		return terms
	}
}

// isNamed is false for a mix of models, and where the transcript does not say which it was.
func isNamed(m *ledger.Model) bool { return m != nil && (m.Price != nil || m.UnpricedID != "") }

// usualIn returns the value that over half of a session's requests in one kind of thread have,
// or zero if none does. It reports false if there is no such request.
func usualIn[V comparable](s *sessionPart, kind summary.ThreadKind, valueOf func(request) V) (usual V, shows bool) {
	counts := map[V]int{}
	all := 0
	for _, r := range s.requests {
		if r.thread.Kind == kind {
			counts[valueOf(r)]++
			all++
		}
	}
	for value, count := range counts {
		if 2*count > all {
			return value, true
		}
	}
	return usual, all > 0
}

func modelOf(r request) *ledger.Model { return r.Model }

func mainModel(s *sessionPart) (*ledger.Model, bool) { return usualIn(s, summary.MainThread, modelOf) }

func subagentModel(s *sessionPart) (*ledger.Model, bool) {
	return usualIn(s, summary.Subagent, modelOf)
}

// ownSubagentModel is nil where the subagents have the main thread's.
func ownSubagentModel(s *sessionPart) (*ledger.Model, bool) {
	model, _ := subagentModel(s)
	if main, _ := mainModel(s); model == main {
		return nil, model != nil
	}
	return model, model != nil
}

func subagentRequests(side []*sessionPart, model *cost.Model) (count int) {
	for _, s := range side {
		for _, r := range s.requests {
			if r.thread.Kind == summary.Subagent && r.Price == model {
				count++
			}
		}
	}
	return count
}

// subagentModelChange compares the models of the subagents, unless they have only followed the main threads.
func (p *project) subagentModelChange() []foundChange {
	ownFrom, before := commonest(p.before, ownSubagentModel)
	ownTo, after := commonest(p.after, ownSubagentModel)
	from, _ := commonest(p.before, subagentModel)
	to, _ := commonest(p.after, subagentModel)
	if !before.holds() || !after.holds() || ownFrom == ownTo || from == to || !isNamed(from) || !isNamed(to) {
		return nil
	}
	// Each type may have a model of its own, so other types are no change.
	hadOld := map[record.NameID]bool{}
	for _, r := range subagentStarts(p.before) {
		hadOld[r.thread.Type] = hadOld[r.thread.Type] || r.Model == from
	}
	hasChanged := false
	for _, r := range subagentStarts(p.after) {
		hasChanged = hasChanged || r.Model == to && hadOld[r.thread.Type]
	}
	if !hasChanged {
		return nil
	}
	c := newChange(summary.SubagentModel, before.of(Setting{Model: from.Name}), after.of(Setting{Model: to.Name}), nil)
	if canStandIn(from.Price, to.Price) {
		c.addTo = onOldTerms(p.oldSubagentModels(to.Price))
	}
	return []foundChange{c}
}

// oldSubagentModels gives each subagent on a model the one that its type mostly had before.
// Where that was the main thread's, it is that of its own session now.
func (p *project) oldSubagentModels(to *cost.Model) levers.Terms {
	var all []*cost.Model // Here nil stands for the main thread's.
	byType := map[record.NameID][]*cost.Model{}
	for s, r := range subagentStarts(p.before) {
		own := r.Price
		if main, _ := mainModel(s); main == r.Model {
			own = nil
		}
		all = append(all, own)
		byType[r.thread.Type] = append(byType[r.thread.Type], own)
	}
	old := map[*ledger.Thread]*cost.Model{}
	for s, r := range subagentStarts(p.after) {
		if earlier := byType[r.thread.Type]; len(earlier) > 0 {
			old[r.thread] = mostCommon(earlier)
		} else if len(all) > 0 {
			old[r.thread] = mostCommon(all)
		}
		if main, _ := mainModel(s); main != nil {
			old[r.thread] = cmp.Or(old[r.thread], main.Price)
		}
	}
	return func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		if terms.Price == to && canStandIn(old[t], to) {
			terms.Price = old[t]
		}
		return terms
	}
}

// subagentStarts yields the first request of each subagent on one side, if that has a price.
func subagentStarts(side []*sessionPart) iter.Seq2[*sessionPart, request] {
	return func(yield func(*sessionPart, request) bool) {
		for _, s := range side {
			for i, r := range s.requests {
				isFirst := i == 0 || s.requests[i-1].thread != r.thread
				if isFirst && r.thread.Kind == summary.Subagent && r.Price != nil && !yield(s, r) {
					return
				}
			}
		}
	}
}

// lifetimeIn returns a function that gives the cache's lifetime in one kind of a session's threads.
func lifetimeIn(kind summary.ThreadKind) func(*sessionPart) (Setting, bool) {
	return func(s *sessionPart) (Setting, bool) {
		var written lifetimeWrites
		for _, r := range s.requests {
			written.add(&r.Billing, r.thread.Kind == kind)
		}
		return Setting{Minutes: int(written.usual().Minutes())}, written.usual() > 0
	}
}

// lifetimeChanges compares the cache's lifetime in main threads, and in subagents. The same
// change in both is one, with the counts of the main threads.
func (p *project) lifetimeChanges() []foundChange {
	if !p.client().SetsLifetime {
		return nil
	}
	var all []foundChange
	for _, kind := range []summary.ThreadKind{summary.MainThread, summary.Subagent} {
		from, before := commonest(p.before, lifetimeIn(kind))
		to, after := commonest(p.after, lifetimeIn(kind))
		if !before.holds() || !after.holds() || from == to {
			continue
		}
		lever := summary.TTL5m
		if to.Minutes > from.Minutes {
			lever = summary.TTL1h
		}
		if len(all) == 0 || all[0].Lever != lever {
			all = append(all, newChange(lever, before.of(from), after.of(to), nil))
		}
		c := &all[len(all)-1]
		c.Threads.Main = c.Threads.Main || kind == summary.MainThread
		c.Threads.Subagents = kind == summary.Subagent
		c.addTo = oldLifetime(lever, c.Threads)
	}
	return all
}

// oldLifetime undoes one of the two levers of the cache's lifetime.
func oldLifetime(lever summary.Lever, in summary.Threads) func(*levers.Undo) {
	return func(u *levers.Undo) {
		if in.Main {
			u.OldLifetimes[summary.MainThread] = otherLifetime(lifetimeOf[lever])
		}
		if in.Subagents {
			u.OldLifetimes[summary.Subagent] = otherLifetime(lifetimeOf[lever])
		}
	}
}

// hookIn returns a function that gives a session's hook. The session has ours if it has a record
// of that, and lacks it if it has none although the hook would have shortened a result.
func (p *project) hookIn() func(*sessionPart) (Setting, bool) {
	isCut := func(r *ledger.Result) bool { return r.Shortened == record.HookedCut }
	anyCuts := slices.ContainsFunc(slices.Concat(p.before, p.after), func(s *sessionPart) bool { return s.hasResult(isCut) })
	return func(s *sessionPart) (Setting, bool) {
		if s.hasResult(func(r *ledger.Result) bool { return r.Shortened.ByHook() }) {
			return Setting{Hook: true, Cuts: s.hasResult(isCut)}, true
		}
		return Setting{}, s.hasResult(func(r *ledger.Result) bool { return r.HookTokens < r.Tokens || anyCuts && r.HookCutTokens < r.Tokens })
	}
}

// hookChange compares whether our hook runs, and whether it cuts.
func (p *project) hookChange() []foundChange {
	from, before := commonest(p.before, p.hookIn())
	to, after := commonest(p.after, p.hookIn())
	if !before.holds() || !after.holds() || from == to {
		return nil
	}
	return []foundChange{newChange(summary.Compress, before.of(from), after.of(to), p.oldHook(from))}
}

func (p *project) oldHook(from Setting) func(*levers.Undo) {
	old, tokens := levers.NoHook, p.losslessTokens()
	if from.Cuts {
		old = levers.CuttingHook
	} else if from.Hook {
		old = levers.LosslessHook
	}
	return func(u *levers.Undo) {
		u.OldHook = &old
		u.LosslessTokens = tokens
	}
}

// losslessTokens returns how many a lossless hook leaves for each byte of the earlier results that
// either mode would shorten.
func (p *project) losslessTokens() float64 {
	var left, bytes float64
	for _, s := range p.before {
		for _, r := range s.results {
			if r.Shortened.ByHook() {
				left += float64(r.HookTokens)
				bytes += float64(r.Original.HookBytesBefore)
			} else if r.HookCutTokens < r.Tokens {
				left += float64(r.HookTokens)
				bytes += float64(r.Chars)
			}
		}
	}
	return left / max(1, bytes)
}

func (s *sessionPart) hasResult(matches func(*ledger.Result) bool) bool {
	return slices.ContainsFunc(s.results, matches)
}
