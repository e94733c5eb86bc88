package levers

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// current is how an agent is set up now, as far as its newest typical sessions show it. For
// each setting, the newest of them that says anything about it decides.
type current struct {
	models presentModels
	// projectOnly is set if the plan is for some of the user's projects, and not for the others.
	projectOnly bool
	setup
	// hookCuts is set if our hook runs with --cut.
	hookCuts bool
	// paysPremium is set if the newest session used a fast tier, and paidPremium if one of the last few did.
	paysPremium, paidPremium bool
	// renamesModels is set if one of the last few went through a cloud or a gateway that has
	// its own ids for the models, so that the vendor's id cannot be pasted.
	renamesModels bool
}

// sessionThreads is the threads of one session, and the time of its last billed request.
type sessionThreads struct {
	id      record.SessionID
	last    record.Instant
	threads []*ledger.Thread
}

// mainRequests yields the requests that the session's main thread made over its context,
// also those outside the dates.
func (s *sessionThreads) mainRequests(yield func(*ledger.Billing) bool) {
	for _, t := range s.threads {
		for i := range t.Requests {
			r := &t.Requests[i].Billing
			if t.Kind == summary.MainThread && r.Scope.Owned() && r.Session == s.id && !yield(r) {
				return
			}
		}
	}
}

// startLine returns the line of the session's first request, or zero.
func (s *sessionThreads) startLine() cost.Line {
	for r := range s.mainRequests {
		return lineOf(r)
	}
	return 0
}

// anyRequest reports whether one of some sessions' counted requests matches.
func anyRequest(sessions []*sessionThreads, matches func(*ledger.Billing) bool) bool {
	for _, session := range sessions {
		for _, t := range session.threads {
			for r := range t.CountedRequests {
				if matches(r) {
					return true
				}
			}
		}
	}
	return false
}

// newestFirst groups threads into their sessions, by some of their requests.
func newestFirst(threads []*ledger.Thread, requests func(*ledger.Thread, func(*ledger.Billing) bool)) []*sessionThreads {
	byID := map[record.SessionID]*sessionThreads{}
	for _, t := range threads {
		var session *sessionThreads
		requests(t, func(r *ledger.Billing) bool {
			if session == nil || session.id != r.Session {
				session = cmp.Or(byID[r.Session], &sessionThreads{id: r.Session})
				byID[r.Session] = session
			}
			session.last = max(session.last, r.At)
			if n := len(session.threads); n == 0 || session.threads[n-1] != t {
				session.threads = append(session.threads, t)
			}
			return true
		})
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b *sessionThreads) int {
		return cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(a.id.Value(), b.id.Value()))
	})
}

// keptIfAny returns the sessions that pass a test, or all of them if none does.
func keptIfAny(all []*sessionThreads, keeps func(*sessionThreads) bool) []*sessionThreads {
	kept := slices.DeleteFunc(slices.Clone(all), func(s *sessionThreads) bool { return !keeps(s) })
	if len(kept) == 0 {
		return all
	}
	return kept
}

// interactive leaves out the sessions that a program has started, which mostly come with
// a model and settings of their own.
func interactive(all []*sessionThreads) []*sessionThreads {
	return keptIfAny(all, func(s *sessionThreads) bool {
		return slices.ContainsFunc(s.threads, func(t *ledger.Thread) bool { return t.Kind == summary.MainThread && !t.IsScripted })
	})
}

// typical returns the sessions that can show how the user is set up. A very short one may have been a trial.
func typical(all []*sessionThreads) []*sessionThreads {
	const fewestRequests = 5
	return keptIfAny(interactive(all), func(s *sessionThreads) bool {
		requests := 0
		for range s.mainRequests {
			requests++
		}
		return requests >= fewestRequests
	})
}

// reachedSessions returns all the sessions that a setting would reach, also those that the
// filters leave out. If the filters choose whole projects, the setting is for those alone.
func (p *planner) reachedSessions(chosen []*sessionThreads) (reached []*sessionThreads, projectOnly bool) {
	isChosen := map[string]bool{}
	for _, session := range chosen {
		isChosen[p.ledger.Projects[session.id]] = true
	}
	threads := slices.DeleteFunc(slices.Clone(p.everyThread), func(t *ledger.Thread) bool { return t.Agent != p.agent })
	reached = newestFirst(threads, (*ledger.Thread).OwnedRequests)
	isElsewhere := func(s *sessionThreads) bool { return !isChosen[p.ledger.Projects[s.id]] }
	if !p.byProject || !slices.ContainsFunc(reached, isElsewhere) {
		return reached, false
	}
	return slices.DeleteFunc(reached, isElsewhere), true
}

// currentSetup looks at the agent's threads. A cap counts only if it is no higher than the one that the plan would set.
func (p *planner) currentSetup() current {
	client, outputCap := p.client, p.settings.OutputCap
	chosen := newestFirst(p.allThreads(), (*ledger.Thread).CountedRequests)
	all := typical(chosen)
	var c current
	var reached []*sessionThreads
	reached, c.projectOnly = p.reachedSessions(chosen)
	c.models = p.presentModels(chosen, reached)
	c.window = currentWindow(all)
	if client.SetsLifetime {
		for kind := range c.lifetimes {
			c.lifetimes[kind] = currentLifetime(all, summary.ThreadKind(kind))
		}
	}
	c.capped = newestEvidence(all, func(r *ledger.Result) evidence { return evidenceOfCap(r, client, outputCap) })
	c.hooked = newestEvidence(all, evidenceOfHook)
	c.hookCuts = newestEvidence(all, evidenceOfCuttingHook)
	paysPremium := func(r *ledger.Billing) bool { return isPremium(r.Tier) }
	newest := all[:min(len(all), lastFew)]
	c.paysPremium = anyRequest(all[:1], paysPremium)
	c.paidPremium = anyRequest(newest, paysPremium)
	c.renamesModels = anyRequest(newest, func(r *ledger.Billing) bool {
		return lineOf(r) != 0 && (r.Routed || r.ThirdParty && client.CloudsRenameModels)
	})
	return c
}

// currentLifetime returns the lifetime that the newest session with such threads wrote
// most for, or zero.
func currentLifetime(all []*sessionThreads, kind summary.ThreadKind) time.Duration {
	for _, session := range all {
		var short, long int64
		for _, t := range session.threads {
			for r := range t.CountedRequests {
				if t.Kind == kind && r.Price != nil && r.Price.Vendor == cost.Anthropic {
					short += r.Usage.CacheWrite5m
					long += r.Usage.CacheWrite1h
				}
			}
		}
		switch {
		case long > short:
			return time.Hour
		case short > 0:
			return 5 * time.Minute
		}
	}
	return 0
}

// windowSlack is how far the last prompt before a compaction may be from the window that
// caused it. The prompt that crosses the window is never sent.
const windowSlack = 1.15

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
				if r.Compacted == record.CompactedByClient || !r.NewTurn || max(size, unsure) < windowSlack*min(size, unsure) {
					window = max(window, size)
				}
				unsure = size
			}
		}
		if window > 0 {
			if largest > windowSlack*window {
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
