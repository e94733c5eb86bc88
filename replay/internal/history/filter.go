package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"session-replay/categories/mask"
	"session-replay/replay/internal/record"
)

// Filter says which requests and results count. The zero value keeps them all. It
// applies after owners are settled: a fork's copy is no new request merely because
// its parent is filtered out.
type Filter struct {
	// Since and Until keep what happened at or after the one and before the other. A
	// zero time is no limit.
	Since, Until time.Time
	// Projects keeps the sessions whose folder holds one of these, in any case.
	Projects []string
	// Sessions keeps those with one of these ids, or else with an id that starts so, or
	// else with a subagent whose id does.
	Sessions []string
	// Limit, if above zero, keeps that many sessions: the last to be active.
	Limit int
}

// period is a filter's dates.
type period struct{ since, until record.Instant }

func (p period) isLimited() bool { return p != period{} }

func (p period) contains(at record.Instant) bool {
	return !p.isLimited() || at != 0 && at >= p.since && (p.until == 0 || at < p.until)
}

// selection is the outcome of a filter.
type selection struct {
	// kept is nil if every session is.
	kept              map[record.SessionID]bool
	projects, folders map[record.SessionID]string
	matched, undated  int
}

func (s selection) keeps(e entry) bool { return s.kept == nil || s.kept[e.Session] }

// applyFilter widens the scope of the owned entries that the filter keeps.
func applyFilter(threads []*Thread, filter Filter) selection {
	dates := period{record.InstantOf(filter.Since), record.InstantOf(filter.Until)}
	all := describeSessions(threads, dates)
	filter.Sessions = withSessionsOfSubagents(filter.Sessions, threads, all)
	selected := selectSessions(all, filter)
	for _, t := range threads {
		for i, e := range t.entries {
			if !e.scope.Owned() || !selected.keeps(e) {
				continue
			}
			t.entries[i].scope = OtherDate
			if dates.contains(e.At) {
				t.entries[i].scope = Counted
			} else if e.At == 0 && e.isActivity() {
				selected.undated++
			}
		}
	}
	return selected
}

// markBackground marks the threads that no report on some dates has to look into.
func markBackground(threads []*Thread, filter Filter) {
	if filter.Since.IsZero() && filter.Until.IsZero() {
		return
	}
	counted := map[record.SessionID]bool{}
	for _, t := range threads {
		for _, e := range t.entries {
			if e.scope == Counted {
				counted[e.Session] = true
			}
		}
	}
	for _, t := range threads {
		t.IsBackground = !slices.ContainsFunc(t.entries, func(e entry) bool { return counted[e.Session] })
	}
}

func selectSessions(all map[record.SessionID]*sessionFacts, filter Filter) selection {
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(id record.SessionID) bool {
		return !inProjects(all[id], filter.Projects) || !hasID(id, filter.Sessions, all)
	})
	selected := selection{matched: len(ids), projects: make(map[record.SessionID]string, len(all))}
	selected.folders = map[record.SessionID]string{}
	for id, facts := range all {
		selected.projects[id] = facts.project
		if mask.IsMasked(facts.project) {
			selected.folders[id] = facts.folder
		}
	}
	if filter.Limit > 0 {
		slices.SortFunc(ids, func(a, b record.SessionID) int {
			return cmp.Or(cmp.Compare(all[b].lastActive, all[a].lastActive), cmp.Compare(a.Value(), b.Value()))
		})
		ids = ids[:min(filter.Limit, len(ids))]
	}
	if len(ids) < len(all) {
		selected.kept = map[record.SessionID]bool{}
		for _, id := range ids {
			selected.kept[id] = true
		}
	}
	return selected
}

// hasID reports whether a session is one of those wanted, if any are. A text that is
// a whole id does not also stand for the longer ids that start with it.
func hasID(id record.SessionID, wanted []string, all map[record.SessionID]*sessionFacts) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(text string) bool {
		return id.Value() == text || strings.HasPrefix(id.Value(), text) && all[record.SessionNamed(text)] == nil
	})
}

type sessionFacts struct {
	// workplace is that of the main thread's earliest file, since a subagent may work
	// elsewhere. It was taken from an entry at placeTime.
	workplace
	placeTime     record.Instant
	placeFromMain bool
	project       string
	// firstActive and lastActive are the times of its first and last entry within the dates.
	firstActive, lastActive record.Instant
}

// describeSessions goes by the requests and results that each session owns.
func describeSessions(threads []*Thread, dates period) map[record.SessionID]*sessionFacts {
	return describeSessionsBy(threads, dates, func(e entry) bool { return e.scope.Owned() && e.isActivity() })
}

func describeSessionsBy(threads []*Thread, dates period, counts func(entry) bool) map[record.SessionID]*sessionFacts {
	all := map[record.SessionID]*sessionFacts{}
	for _, t := range threads {
		for _, e := range t.entries {
			if !counts(e) {
				continue
			}
			facts := all[e.Session]
			if facts == nil {
				facts = new(sessionFacts)
				all[e.Session] = facts
			}
			facts.offerWorkplace(t, e.At)
			if dates.contains(e.At) && e.At != 0 {
				facts.firstActive = min(cmp.Or(facts.firstActive, e.At), e.At)
				facts.lastActive = max(facts.lastActive, e.At)
			}
		}
	}
	places := map[workplace]bool{}
	for _, facts := range all {
		places[facts.workplace] = true
	}
	projects := projectsOf(slices.Collect(maps.Keys(places)))
	for _, facts := range all {
		facts.project = projects[facts.workplace]
	}
	return all
}

// offerWorkplace takes a thread's workplace if that is better evidence than what is known.
func (f *sessionFacts) offerWorkplace(t *Thread, at record.Instant) {
	isMain := t.Name == ""
	better := isMain && !f.placeFromMain || isMain == f.placeFromMain && at < f.placeTime
	if f.folder == "" || t.Project != "" && better {
		f.workplace = workplace{folder: t.Project, repository: t.file.Repository}
		f.placeTime = at
		f.placeFromMain = isMain
	}
}

// withSessionsOfSubagents returns the ids that a user has asked for. One that no session
// has, but that starts a subagent's id, is replaced by the id of that subagent's session.
func withSessionsOfSubagents(wanted []string, threads []*Thread, all map[record.SessionID]*sessionFacts) []string {
	var ids []string
	for _, text := range wanted {
		ids = append(ids, text)
		if startsASessionID(text, all) {
			continue
		}
		start := strings.TrimPrefix(text, "agent-") // A subagent's file has this before the id.
		found := map[record.SessionID]bool{}
		for _, t := range threads {
			if t.Name == "" || !strings.HasPrefix(t.Name, start) {
				continue
			}
			for _, e := range t.entries {
				if e.scope.Owned() && !found[e.Session] {
					found[e.Session] = true
					ids = append(ids, e.Session.Value())
				}
			}
		}
	}
	return ids
}

func startsASessionID(text string, all map[record.SessionID]*sessionFacts) bool {
	for id := range all {
		if strings.HasPrefix(id.Value(), text) {
			return true
		}
	}
	return false
}
