package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// A setting has changed if one value holds in 80% of a project's sessions before some time,
// and another in 80% of those from then on. Only the sessions that can show the setting are
// counted. One that spans the time is on both sides, each with its own requests.

// project is one agent's work in one project.
type project struct {
	Agent agents.ID
	Name  string
	// Later has the threads with a request from the time of the change on.
	Later []*ledger.Thread

	threads       []*ledger.Thread
	names         *record.Names
	before, after []*sessionPart
	// running counts the sessions whose later part is left out.
	running int64
	// survey is nil until a habit is measured, and baseline is zero until the changes are priced.
	survey   *levers.Survey
	baseline summary.Dollars
}

// HasBothSides reports whether there are requests before the change and after it.
func (p *project) HasBothSides() bool { return len(p.before) > 0 && len(p.after) > 0 }

// foundChange is what a report shows of a change, and how to undo it.
type foundChange struct {
	Change
	// addTo puts the old setting into an Undo. It is nil for a change that cannot be priced.
	addTo func(*levers.Undo)
}

// sessionPart is the part of a session that lies on one side of the change.
type sessionPart struct {
	id record.SessionID
	// last is the time of its last request. spansChange is set if the session has another part.
	last                 record.Instant
	isLater, spansChange bool
	// requests and results are in the order of their threads.
	requests []request
	results  []*ledger.Result
}

// request is one of a thread's Requests.
type request struct {
	*ledger.Request
	thread *ledger.Thread
	index  int
}

// findChanges returns those of the settings that can be replayed, in the order of the plan's steps.
func (p *project) findChanges() []foundChange {
	changes := slices.Concat(p.modelChange(), p.subagentModelChange(), p.windowChange(), p.lifetimeChanges(),
		p.capChange(), p.hookChange(), p.startupChange())
	for i := range changes {
		changes[i].Agent = p.Agent
		changes[i].Project = p.Name
	}
	return changes
}

func (p *project) newChange(lever summary.Lever, before, after Setting) Change {
	return Change{Lever: lever, Agent: p.Agent, Project: p.Name, Before: before, After: after}
}

// newestEarlier returns the sessions before the change, the newest first.
func (p *project) newestEarlier() []*sessionPart {
	return slices.SortedStableFunc(slices.Values(p.before), func(a, b *sessionPart) int { return cmp.Compare(b.last, a.last) })
}

func (p *project) client() *sessions.Settings { return p.Agent.Settings() }

type projectKey struct {
	agent agents.ID
	name  string
}

type sessionKey struct {
	agent   agents.ID
	id      record.SessionID
	isLater bool
}

// group returns every project with a dated request, by name and then by agent. For an apply,
// each agent has one for all its work, and a session that was running has no later part.
func group(l *ledger.Ledger, when record.Instant, isApply bool) []*project {
	projects := map[projectKey]*project{}
	parts := map[sessionKey]*sessionPart{}
	running := runningAt(l, when)
	leftOut := map[sessionKey]bool{}
	for _, t := range l.Threads {
		var p, later *project
		for i := range t.Requests {
			r := &t.Requests[i]
			if !r.Counted() || r.At == 0 {
				continue
			}
			place := projectKey{agent: t.Agent}
			if !isApply {
				place.name = l.Projects[r.Session]
			}
			if projects[place] == nil {
				projects[place] = &project{Agent: place.agent, Name: place.name, names: l.Names}
			}
			p = projects[place]
			key := sessionKey{t.Agent, r.Session, r.At >= when}
			if isApply && key.isLater && running[r.Session] {
				if !leftOut[key] {
					p.running++
				}
				leftOut[key] = true
				continue
			}
			if parts[key] == nil {
				parts[key] = p.addSession(key.isLater)
				parts[key].id = r.Session
				parts[key].spansChange = running[r.Session]
			}
			parts[key].requests = append(parts[key].requests, request{r, t, i})
			parts[key].last = max(parts[key].last, r.At)
			if key.isLater {
				later = p
			}
		}
		for r := range t.CountedResults {
			if part := parts[sessionKey{t.Agent, r.Session, r.At >= when}]; part != nil && r.At != 0 {
				part.results = append(part.results, r)
			}
		}
		if p != nil {
			p.threads = append(p.threads, t)
		}
		if later != nil {
			later.Later = append(later.Later, t)
		}
	}
	return slices.SortedFunc(maps.Values(projects), func(a, b *project) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Agent, b.Agent))
	})
}

// runningAt returns the sessions that have requests on both sides of some time, within the dates or not.
func runningAt(l *ledger.Ledger, when record.Instant) map[record.SessionID]bool {
	earlier, later := map[record.SessionID]bool{}, map[record.SessionID]bool{}
	for _, t := range l.Threads {
		for r := range t.OwnedRequests {
			if r.At >= when {
				later[r.Session] = true
			} else if r.At != 0 {
				earlier[r.Session] = true
			}
		}
	}
	maps.DeleteFunc(later, func(id record.SessionID, _ bool) bool { return !earlier[id] })
	return later
}

func (p *project) addSession(isLater bool) *sessionPart {
	s := &sessionPart{isLater: isLater}
	if isLater {
		p.after = append(p.after, s)
	} else {
		p.before = append(p.before, s)
	}
	return s
}

// tally is how many sessions of one side have a setting, of those that show it either way.
type tally struct{ having, showing int64 }

func (t *tally) add(has bool) {
	t.showing++
	if has {
		t.having++
	}
}

// holds reports whether 80% have it.
func (t tally) holds() bool { return t.having > 0 && 5*t.having >= 4*t.showing }

// of returns a setting with the counts that it rests on.
func (t tally) of(s Setting) Setting {
	s.Sessions = t.having
	s.Showing = t.showing
	return s
}

// commonest returns the value that most sessions have. The function returns false for a session
// that does not show it.
func commonest[V comparable](side []*sessionPart, valueOf func(*sessionPart) (V, bool)) (best V, t tally) {
	counts := map[V]int64{}
	for _, s := range side {
		value, shows := valueOf(s)
		if !shows {
			continue
		}
		t.showing++
		counts[value]++
		if counts[value] > t.having {
			best = value
			t.having = counts[value]
		}
	}
	return best, t
}

func newChange(lever summary.Lever, before, after Setting, addTo func(*levers.Undo)) foundChange {
	return foundChange{Change{Lever: lever, Before: before, After: after}, addTo}
}

// median sorts its values, of which there has to be one.
func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
