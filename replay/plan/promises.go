package plan

import (
	"cmp"
	"math"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// VerifyApplied puts what an apply promised beside what it has saved in the sessions that have
// started since. The new settings are known, so one session that shows them is enough, and all
// of an agent's projects are taken together. Each is undone only where it is in force.
func (r *Replays) VerifyApplied(applied Applied, zone *time.Location) *Verification {
	v := r.newVerifier(applied.At, zone)
	v.IsApply = true
	v.Promised = new(summary.Dollars)
	for _, agent := range agents.All() {
		promises := slices.DeleteFunc(slices.Clone(applied.Promises), func(p Promise) bool { return p.Agent != agent })
		if len(promises) == 0 {
			continue
		}
		p := &project{Agent: agent}
		if reached := group(reachedBy(promises, r.runner.Ledger), v.when, true); len(reached) > 0 {
			p = reached[0]
		}
		v.SessionsSince += int64(len(p.after))
		v.SessionsRunning += p.running
		v.Compared += min(1, int64(len(p.after)))
		v.keep(v.followUpdate(promised{p, r.runner, promises}))
	}
	return v.finish()
}

// reachedBy returns a ledger with only the threads that one agent's promises are about.
func reachedBy(promises []Promise, l *ledger.Ledger) *ledger.Ledger {
	reached := *l
	reached.Threads = slices.DeleteFunc(slices.Clone(l.Threads), func(t *ledger.Thread) bool {
		if t.Agent != promises[0].Agent || len(t.Requests) == 0 {
			return true
		}
		project := l.Projects[t.Requests[len(t.Requests)-1].Session]
		return !slices.ContainsFunc(promises, func(p Promise) bool { return p.Projects == nil || slices.Contains(p.Projects, project) })
	})
	return &reached
}

// Progress is the result of an apply so far. It has no date and no name.
type Progress struct {
	// Sessions have started since, and Unseen counts the changes that they contradict.
	Sessions, Unseen int64
	// IsPriced is set if they show a change that can be replayed.
	IsPriced        bool
	Saved, Promised summary.Dollars
}

// Progress returns what a shareable report may say of a verification after an apply.
func (v Verification) Progress() Progress {
	progress := Progress{Sessions: v.SessionsSince, IsPriced: len(v.Changes) > 0, Saved: *v.Net, Promised: *v.Promised}
	for _, c := range v.Unseen {
		progress.Unseen += min(1, c.After.Showing)
	}
	return progress
}

// followUpdate returns the promises as they stand with the update of the client that was left to
// the user, if a session shows it. Otherwise that one is no promise yet.
func (v *verifier) followUpdate(p promised) promised {
	i := slices.IndexFunc(p.promises, func(promise Promise) bool { return promise.UpdatesClient })
	if i < 0 {
		return p
	}
	if update := p.model(p.promises[i]).Change; update.After.Sessions == 0 {
		update.Lever, update.Agent = summary.NewerModel, p.Agent
		v.LeftToUser = append(v.LeftToUser, update)
		p.promises = slices.Delete(p.promises, i, i+1)
		return p
	}
	for i, promise := range p.promises {
		p.promises[i].Net = cmp.Or(promise.NetAfterUpdate, promise.Net)
	}
	return p
}

// keep checks one agent's promises, and scales them to its work since.
func (v *verifier) keep(p promised) {
	var seen []foundChange
	// Each promise is a share until the work since is priced.
	var shares []*summary.Dollars
	var pricedShare summary.Dollars
	for _, promise := range withOneForStartup(p.promises) {
		c := p.check(promise.Promise, float64(promise.share))
		c.Lever, c.With, c.Agent = promise.Lever, promise.with, p.Agent
		c.Promised = new(promise.share)
		shares = append(shares, c.Promised)
		isMeasured := promise.IsHabit || promise.Lever == summary.LowerEffort
		isUnseen := len(p.after) == 0 || c.After.Sessions == 0 && (c.After.Showing > 0 || c.addTo != nil || promise.Lever == summary.LowerEffort)
		switch {
		case isUnseen:
			v.Unseen = append(v.Unseen, c.Change)
		case isMeasured:
			v.Measured = append(v.Measured, c.Change)
		default:
			seen = append(seen, c)
		}
		if !isMeasured && c.addTo != nil {
			pricedShare += promise.share
		}
	}
	if len(p.after) > 0 {
		v.price(p.project, seen)
	}
	for _, share := range shares {
		*share *= p.baseline
	}
	*v.Promised += pricedShare * p.baseline
}

// promisedShare is a promise, with the share of its baseline that it was to save.
type promisedShare struct {
	Promise
	share summary.Dollars
	// with has the further levers that it stands for.
	with []summary.Lever
}

// shortensStartup reports whether all that a transcript shows of a lever is a shorter start-up prompt.
func shortensStartup(lever summary.Lever) bool {
	return lever == summary.TrimPrefix || lever == summary.NoMemory || lever == summary.NoGitInstructions
}

// withOneForStartup joins the promises that shorten the start-up prompt.
func withOneForStartup(promises []Promise) (all []promisedShare) {
	for _, promise := range promises {
		var share summary.Dollars
		if promise.Net != nil && promise.Baseline > 0 {
			share = *promise.Net / promise.Baseline
		}
		first := slices.IndexFunc(all, func(p promisedShare) bool { return shortensStartup(p.Lever) })
		if first < 0 || !shortensStartup(promise.Lever) {
			all = append(all, promisedShare{Promise: promise, share: share})
			continue
		}
		all[first].share += share
		all[first].with = append(all[first].with, promise.Lever)
	}
	return all
}

// promised is one agent's work in all projects, and what was applied for it.
type promised struct {
	*project
	runner   *levers.Runner
	promises []Promise
}

// check looks in the later sessions for the setting that was to save a share. The change has no
// way to undo it if nothing shows the old setting.
func (p promised) check(promise Promise, share float64) foundChange {
	switch lever := promise.Lever; {
	case promise.IsHabit && slices.Contains(measuredHabits, lever):
		return foundChange{Change: Change{Measure: p.habit(p.runner, lever)}}
	case lever == summary.NewerModel, lever == summary.CheaperLine:
		return p.model(promise)
	case lever == summary.SubagentModel:
		c := p.lookFor(Setting{Model: promise.Model}, named(subagentModel))
		c.Before = commonestValue(p.valuesOn(p.before, lever))
		if to := p.priceOf(promise.Model); to != nil && c.Before.Showing > 0 {
			c.addTo = onOldTerms(p.oldSubagentModels(to))
		}
		return c
	case lever == summary.LowerEffort:
		return p.effort(promise)
	case lifetimeOf[lever] > 0:
		return p.lifetime(promise)
	case lever == summary.CompactEarlier:
		return p.window(promise)
	case lever == summary.OutputCap:
		return p.outputCap(promise)
	case lever == summary.Compress:
		return p.hook(promise)
	case lever == summary.StandardTier:
		return p.tier()
	case shortensStartup(lever):
		return p.startup(share)
	}
	return foundChange{}
}

// lookFor counts the later sessions that have a value, and lists what the others have.
func (p promised) lookFor(want Setting, valueOf func(*sessionPart) (Setting, bool)) (c foundChange) {
	c.After = want
	for _, value := range valuesIn(p.after, valueOf) {
		c.After.Showing = value.Showing
		if (tally{}).of(value) == want {
			c.After.Sessions = value.Sessions
		} else {
			c.Instead = append(c.Instead, value)
		}
	}
	return c
}

func commonestValue(values []Setting) Setting {
	if len(values) == 0 {
		return Setting{}
	}
	return values[0]
}

// priceOf returns nil for a model that has none.
func (p promised) priceOf(name cost.Name) *cost.Model {
	model, _ := p.runner.Ledger.Prices.Lookup(name.String())
	return model
}

// model is for a change of the default model. A session on the model of a later promise has this one's too.
func (p promised) model(promise Promise) foundChange {
	c := p.lookFor(Setting{Model: promise.Model}, func(s *sessionPart) (Setting, bool) {
		value, shows := named(mainModel)(s)
		for _, later := range p.promises {
			if later.Replaces[promise.Model] == value.Model && shows {
				value.Model = promise.Model
			}
		}
		return value, shows
	})
	for old := range promise.Replaces { // It has one.
		c.Before.Model = old
	}
	if from, to := p.priceOf(c.Before.Model), p.priceOf(promise.Model); canStandIn(from, to) {
		c.addTo = onOldTerms(p.oldModel(from, to, p.client().StartupGrowth(from, to)))
	}
	return c
}

// effort compares the thinking on the line of the promise's model.
func (p promised) effort(promise Promise) foundChange {
	var line cost.Line
	if model := p.priceOf(promise.Model); model != nil {
		line = model.Line
	}
	isReached := func(m *ledger.Model) bool {
		return !p.client().Efforts.IsPerModel() || m != nil && m.Price != nil && m.Price.Line == line
	}
	c := p.lookFor(Setting{Effort: promise.Effort}, func(s *sessionPart) (Setting, bool) {
		value, shows := p.effortIn(s)
		model, _ := mainModel(s)
		return value, shows && isReached(model)
	})
	c.Before.Effort = promise.OldEffort
	// Of the later requests only those at the new effort count, and of the earlier ones only the others.
	c.Measure = p.thinking(func(s *sessionPart, r request) bool {
		return isReached(r.Model) && s.isLater == (p.effortOf(r) == promise.Effort)
	})
	return c
}

func (p promised) lifetime(promise Promise) foundChange {
	kind := summary.MainThread
	if !promise.Threads.Main {
		kind = summary.Subagent
	}
	lifetime := lifetimeOf[promise.Lever]
	c := p.lookFor(Setting{Minutes: int(lifetime.Minutes())}, lifetimeIn(kind))
	c.Before.Minutes = int(otherLifetime(lifetime).Minutes())
	c.Threads = promise.Threads
	c.addTo = oldLifetime(promise.Lever, promise.Threads)
	return c
}

// lookForLimit counts the later sessions that a limit has stopped, and those that have passed it.
func (p promised) lookForLimit(size, slack float64, of func(*sessionPart) bounds, sized func(int) Setting) (c foundChange) {
	var seen tally
	var others []bounds
	for _, b := range boundsOf(p.after, of) {
		if b.passed > slack*size {
			seen.add(false)
			others = append(others, b)
		} else if !math.IsInf(b.stopped, 1) {
			seen.add(true)
		}
	}
	c.After = seen.of(sized(int(size)))
	if len(others) > 0 {
		c.Instead = limitsIn(others, sized)
	}
	return c
}

// window takes the old size from the newest earlier compaction, as the plan did.
func (p promised) window(promise Promise) foundChange {
	c := p.lookForLimit(float64(promise.Window), levers.WindowSlack, windowBounds, func(size int) Setting { return Setting{Tokens: size} })
	old := Setting{AtLeast: true}
	for _, b := range boundsOf(p.newestEarlier(), windowBounds) {
		if !math.IsInf(b.stopped, 1) && float64(old.Tokens) <= levers.WindowSlack*b.stopped {
			old = Setting{Tokens: max(old.Tokens, int(b.stopped))}
			break
		}
		old.Tokens = max(old.Tokens, int(b.passed))
	}
	if c.Before = old; old.Tokens > promise.Window {
		undo := oldWindow(old, c.After)
		c.addTo = func(u *levers.Undo) {
			undo(u)
			if client := p.client(); client.SetsWindowByModel() {
				u.NewWindowHolds = func(r *ledger.Request) bool { return r.IsDirect() && r.Price != nil && client.WindowOf(r.Price) != nil }
			}
		}
	}
	return c
}

// outputCap takes the old cap to be the client's own, unless the earlier sessions show another.
func (p promised) outputCap(promise Promise) foundChange {
	of := func(s *sessionPart) bounds { return capBounds(s, p.client()) }
	length := float64(promise.OutputCap * sessions.BytesPerToken)
	c := p.lookForLimit(length, p.capSlack(), func(s *sessionPart) bounds {
		b := of(s)
		if !math.IsInf(b.stopped, 1) && !p.client().IsUnderOwnCap(int32(b.stopped)) {
			b.stopped = math.Inf(1) // The client would have shortened that anyway.
		}
		return b
	}, func(size int) Setting { return Setting{Characters: size} })
	c.Before.Characters = p.client().DefaultOutputCap * sessions.BytesPerToken
	if earlier := sideAt(boundsOf(p.before, of), length, p.capSlack(), false); earlier.having > 0 {
		c.Before = p.higherCap(earlier)
	}
	c.addTo = oldCap(c.Before, c.After)
	return c
}

// hook counts one that cuts as one that loses nothing too.
func (p promised) hook(promise Promise) foundChange {
	hookIn := p.hookIn()
	c := p.lookFor(Setting{Hook: true, Cuts: promise.IsOption}, func(s *sessionPart) (Setting, bool) {
		value, shows := hookIn(s)
		value.Cuts = value.Cuts && promise.IsOption
		return value, shows
	})
	if promise.IsOption {
		isStep := func(other Promise) bool { return other.Lever == summary.Compress && !other.IsOption }
		newest := valuesIn(p.newestEarlier(), hookIn)
		c.Before.Hook = slices.ContainsFunc(p.promises, isStep) || commonestValue(newest).Hook
	}
	c.addTo = p.oldHook(c.Before)
	return c
}

// tier can only be priced if the last few earlier sessions all paid for the same faster one.
func (p promised) tier() (c foundChange) {
	tierIn := func(s *sessionPart) (cost.Tier, bool) {
		return usualIn(s, summary.MainThread, func(r request) cost.Tier { return r.Tier })
	}
	var after tally
	for _, s := range p.after {
		if tier, shows := tierIn(s); shows {
			after.add(!levers.IsPremium(tier))
		}
	}
	earlier := p.newestEarlier()
	earlier = earlier[:min(len(earlier), lastFew)]
	old, before := commonest(earlier, tierIn)
	c.Before, c.After = before.of(Setting{}), after.of(Setting{})
	if before.holds() && levers.IsPremium(old) {
		inSubagents, _ := commonest(earlier, func(s *sessionPart) (cost.Tier, bool) {
			return usualIn(s, summary.Subagent, func(r request) cost.Tier { return r.Tier })
		})
		c.addTo = onOldTerms(func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			if terms.Tier == cost.Standard && (t.Kind == summary.MainThread || inSubagents == old) {
				terms.Tier = old
			}
			return terms
		})
	}
	return c
}
