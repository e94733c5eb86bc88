package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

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
		isChosen[p.runner.Ledger.Projects[session.id]] = true
	}
	threads := slices.DeleteFunc(slices.Clone(p.everyThread), func(t *ledger.Thread) bool { return t.Agent != p.agent })
	reached = newestFirst(threads, (*ledger.Thread).OwnedRequests)
	isElsewhere := func(s *sessionThreads) bool { return !isChosen[p.runner.Ledger.Projects[s.id]] }
	// Somebody who names a project does not expect their own file to be written, even if it is their only one.
	if !p.byProject || p.inForce == nil && !slices.ContainsFunc(reached, isElsewhere) {
		return reached, false
	}
	return slices.DeleteFunc(reached, isElsewhere), true
}
