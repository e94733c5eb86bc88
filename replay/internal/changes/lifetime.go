package changes

import (
	"session-replay/cost"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

var leverOfMinutes = map[int]summary.Lever{5: summary.TTL5m, 60: summary.TTL1h}

// lifetimeChanges compares the cache's lifetime in main threads, and in subagents. The same
// change in both is one, with the counts of the main threads.
func (p *Project) lifetimeChanges() []Change {
	if !p.client().SetsLifetime {
		return nil
	}
	var found []Change
	for _, kind := range []summary.ThreadKind{summary.MainThread, summary.Subagent} {
		minutes := func(s *session) (int, bool) { return lifetimeMinutes(s, kind) }
		from, before := commonest(p.before, minutes)
		to, after := commonest(p.after, minutes)
		if !before.holds() || !after.holds() || from == to {
			continue
		}
		if lever := leverOfMinutes[to]; len(found) == 0 || found[0].Lever != lever {
			found = append(found, newChange(lever, before.of(plan.Setting{Minutes: from}), after.of(plan.Setting{Minutes: to})))
		}
		threads := &found[len(found)-1].Threads
		threads.Main = threads.Main || kind == summary.MainThread
		threads.Subagents = kind == summary.Subagent
	}
	return found
}

// lifetimeMinutes returns the lifetime that one kind of thread wrote most tokens for.
func lifetimeMinutes(s *session, kind summary.ThreadKind) (minutes int, shows bool) {
	var short, long int64
	for _, r := range s.requests {
		if r.thread.Kind == kind && r.Price != nil && r.Price.Vendor == cost.Anthropic {
			short += r.Usage.CacheWrite5m
			long += r.Usage.CacheWrite1h
		}
	}
	if long > short {
		return 60, true
	}
	return 5, short > 0
}
