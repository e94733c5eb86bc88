package plan

import (
	"slices"
	"time"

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
	// The caches and the rates of two vendors cannot be matched.
	if from.Price != nil && to.Price != nil && from.Price.Vendor == to.Price.Vendor {
		c.addTo = func(u *levers.Undo) {
			u.OldModel = from.Price
			u.NewModel = to.Price
			// Subagents inherit the main thread's model, unless they were given one of their own.
			u.SubagentsFollow = subagentRequests(p.before, to) <= subagentRequests(p.before, from)
		}
	}
	return []foundChange{c}
}

// isNamed is false for a mix of models, and where the transcript does not say which it was.
func isNamed(m *ledger.Model) bool { return m != nil && (m.Price != nil || m.UnpricedID != "") }

// mainModel returns the model that answered over half of the main thread's requests, or nil
// if none did.
func mainModel(s *sessionPart) (model *ledger.Model, shows bool) {
	counts := map[*ledger.Model]int{}
	all := 0
	for _, r := range s.requests {
		if r.thread.Kind == summary.MainThread {
			counts[r.Model]++
			all++
		}
	}
	for model, count := range counts {
		if 2*count > all {
			return model, true
		}
	}
	return nil, all > 0
}

func subagentRequests(side []*sessionPart, model *ledger.Model) (count int) {
	for _, s := range side {
		for _, r := range s.requests {
			if r.thread.Kind == summary.Subagent && r.Model == model {
				count++
			}
		}
	}
	return count
}

// lifetimeChanges compares the cache's lifetime in main threads, and in subagents. The same
// change in both is one, with the counts of the main threads.
func (p *project) lifetimeChanges() []foundChange {
	if !p.client().SetsLifetime {
		return nil
	}
	var all []foundChange
	for _, kind := range []summary.ThreadKind{summary.MainThread, summary.Subagent} {
		lifetimeIn := func(s *sessionPart) (time.Duration, bool) {
			var written lifetimeWrites
			for _, r := range s.requests {
				written.add(&r.Billing, r.thread.Kind == kind)
			}
			return written.usual(), written.usual() > 0
		}
		from, before := commonest(p.before, lifetimeIn)
		to, after := commonest(p.after, lifetimeIn)
		if !before.holds() || !after.holds() || from == to {
			continue
		}
		lever := summary.TTL5m
		if to == time.Hour {
			lever = summary.TTL1h
		}
		if len(all) == 0 || all[0].Lever != lever {
			old, now := Setting{Minutes: int(from.Minutes())}, Setting{Minutes: int(to.Minutes())}
			all = append(all, newChange(lever, before.of(old), after.of(now), func(*levers.Undo) {}))
		}
		c := &all[len(all)-1]
		c.Threads.Main = c.Threads.Main || kind == summary.MainThread
		c.Threads.Subagents = kind == summary.Subagent
		addOtherKind := c.addTo
		c.addTo = func(u *levers.Undo) {
			addOtherKind(u)
			u.OldLifetimes[kind] = from
		}
	}
	return all
}

// hookChange looks for our hook. A session has it if it has a record of the hook, and lacks
// it if it has none although the hook would have shortened a result.
func (p *project) hookChange() []foundChange {
	cuts := slices.ContainsFunc(slices.Concat(p.before, p.after), func(s *sessionPart) bool {
		return s.hasResult(func(r *ledger.Result) bool { return r.Shortened == record.HookedCut })
	})
	isHooked := func(s *sessionPart) (hooked, shows bool) {
		if s.hasResult(func(r *ledger.Result) bool { return r.Shortened.ByHook() }) {
			return true, true
		}
		return false, s.hasResult(func(r *ledger.Result) bool { return r.HookTokens < r.Tokens || cuts && r.HookCutTokens < r.Tokens })
	}
	from, before := commonest(p.before, isHooked)
	to, after := commonest(p.after, isHooked)
	if !before.holds() || !after.holds() || from == to {
		return nil
	}
	setting := func(hooked bool) Setting { return Setting{Hook: hooked, Cuts: hooked && cuts} }
	old := levers.NoHook
	if from && cuts {
		old = levers.CuttingHook
	} else if from {
		old = levers.LosslessHook
	}
	return []foundChange{newChange(summary.Compress, before.of(setting(from)), after.of(setting(to)), func(u *levers.Undo) { u.OldHook = &old })}
}

func (s *sessionPart) hasResult(matches func(*ledger.Result) bool) bool {
	return slices.ContainsFunc(s.results, matches)
}
