package plan

import (
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// current is how an agent is set up now, as far as its newest typical sessions show it. For
// each setting, the newest of them that says anything about it decides.
type current struct {
	models presentModels
	setup
	// hookCuts is set if our hook runs with --cut.
	hookCuts bool
	// paysPremium is set if the newest session used a fast tier, and paidPremium if one of the last few did.
	paysPremium, paidPremium bool
	// renamesModels is set if one of the last few went through a cloud or a gateway that has
	// its own ids for the models, so that the vendor's id cannot be pasted.
	renamesModels bool
}

// currentSetup looks at a place's threads. A cap counts only if it is no higher than the one that the plan would set.
func (p *planner) currentSetup(threads []*ledger.Thread, models presentModels) current {
	client, outputCap := p.client, p.runner.OutputCap
	all := typical(newestFirst(threads, (*ledger.Thread).CountedRequests))
	c := current{models: models}
	c.window = currentWindow(all)
	if client.SetsLifetime {
		for kind := range c.lifetimes {
			c.lifetimes[kind] = currentLifetime(all, summary.ThreadKind(kind))
		}
	}
	c.capped = newestEvidence(all, func(r *ledger.Result) evidence { return evidenceOfCap(r, client, outputCap) })
	c.hooked = newestEvidence(all, evidenceOfHook)
	c.hookCuts = newestEvidence(all, evidenceOfCuttingHook)
	paysPremium := func(r *ledger.Billing) bool { return levers.IsPremium(r.Tier) }
	newest := all[:min(len(all), lastFew)]
	c.paysPremium = anyRequest(all[:min(len(all), 1)], paysPremium)
	c.paidPremium = anyRequest(newest, paysPremium)
	c.renamesModels = anyRequest(newest, func(r *ledger.Billing) bool {
		return lineOf(r) != 0 && (r.Routed || r.ThirdParty && client.CloudsRenameModels)
	})
	return c
}

// lifetimeWrites is the tokens that were written for each lifetime, where that can be chosen.
type lifetimeWrites struct{ short, long int64 }

func (w *lifetimeWrites) add(r *ledger.Billing, counts bool) {
	if counts && r.Price != nil && r.Price.Vendor.Rules().ChoosesLifetime {
		w.short += r.Usage.CacheWrite5m
		w.long += r.Usage.CacheWrite1h
	}
}

// usual returns the lifetime that most were written for, or zero if none were.
func (w lifetimeWrites) usual() time.Duration {
	switch {
	case w.long > w.short:
		return time.Hour
	case w.short > 0:
		return 5 * time.Minute
	}
	return 0
}

// currentLifetime returns the lifetime that the newest session with such threads wrote
// most for, or zero.
func currentLifetime(all []*sessionThreads, kind summary.ThreadKind) time.Duration {
	for _, session := range all {
		var written lifetimeWrites
		for _, t := range session.threads {
			for r := range t.CountedRequests {
				written.add(r, t.Kind == kind)
			}
		}
		if lifetime := written.usual(); lifetime > 0 {
			return lifetime
		}
	}
	return 0
}

// currentWindow returns about where the newest sessions compact unasked, or zero if a
// newer prompt has grown beyond every such compaction.
func currentWindow(all []*sessionThreads) int {
	// largest is the largest prompt so far, and unsure the size of a compaction that the
	// user may have asked for, as it came between turns. Another of the same size shows that they did not.
	var largest, unsure float64
	for _, session := range all {
		var window float64
		for _, t := range session.threads {
			for i := range t.Requests {
				r := &t.Requests[i]
				if !r.Counted() {
					continue
				}
				largest = max(largest, float64(r.Prompt()))
				if i == 0 || !r.StartsContext || r.Compacted == record.NotCompacted || r.Compacted == record.CompactedByUser {
					continue
				}
				size := float64(t.Requests[i-1].Prompt())
				if r.Compacted == record.CompactedByClient || !r.NewTurn || max(size, unsure) < levers.WindowSlack*min(size, unsure) {
					window = max(window, size)
				}
				unsure = size
			}
		}
		if window > 0 {
			if largest > levers.WindowSlack*window {
				return 0
			}
			return int(largest)
		}
	}
	return 0
}

// evidence is what a result says about whether a setting is on. Within a session, a later
// one of these outweighs an earlier one.
type evidence uint8

const (
	noEvidence evidence = iota
	seemsOff
	seemsOn
	surelyOff
)

// newestEvidence reports whether a setting is on in the newest session that shows it either way.
func newestEvidence(all []*sessionThreads, of func(*ledger.Result) evidence) bool {
	for _, session := range all {
		found := noEvidence
		for _, t := range session.threads {
			for r := range t.CountedResults {
				found = max(found, of(r))
			}
		}
		if found != noEvidence {
			return found == seemsOn
		}
	}
	return false
}
func evidenceOfHook(r *ledger.Result) evidence {
	switch {
	case r.Shortened.ByHook():
		return seemsOn
	case r.HookTokens < r.Tokens:
		return seemsOff
	}
	return noEvidence
}

func evidenceOfCuttingHook(r *ledger.Result) evidence {
	switch {
	case r.Shortened == record.HookedCut:
		return seemsOn
	case r.Shortened == record.HookedLossless || r.HookCutTokens < r.Tokens:
		return seemsOff
	}
	return noEvidence
}

// evidenceOfCap says whether a result shows a cap of at most some tokens. A model can ask
// for a short output by itself, so one long result in a session outweighs any short ones.
func evidenceOfCap(r *ledger.Result, client *sessions.Settings, tokens int) evidence {
	length := float64(r.Chars)
	switch {
	case !r.Category.IsShell() || r.Failed():
		return noEvidence
	case length > levers.SameLength*client.Capped(length, tokens, r.InScript()):
		return surelyOff
	case r.Shortened == record.Truncated:
		return seemsOn
	case r.Shortened == record.Previewed && r.Original.Chars > 0 && client.IsUnderOwnCap(r.Original.Chars):
		return seemsOn
	}
	return noEvidence
}
