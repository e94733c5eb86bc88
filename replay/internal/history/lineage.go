package history

import (
	"cmp"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// linkLineages settles what a file with a sessions.Lineage can only learn from
// others: the session that it belongs to, the file that holds its earlier history,
// and how much of it is a copy. Such a file has one thread.
func linkLineages(threads []*Thread) {
	linked := slices.DeleteFunc(slices.Clone(threads), func(t *Thread) bool { return t.file.Lineage.Thread == "" })
	byName := map[string][]*Thread{}
	parents := map[string]string{}
	for _, t := range linked {
		lineage := t.file.Lineage
		byName[lineage.Thread] = append(byName[lineage.Thread], t)
		if lineage.Rollout != lineage.Thread {
			byName[lineage.Rollout] = append(byName[lineage.Rollout], t)
		}
		if lineage.Session != lineage.Thread {
			parents[lineage.Thread] = lineage.Session
		}
	}
	roots := rootsOf(parents)
	bases := newBaseFinder(linked)
	for _, t := range linked {
		lineage := t.file.Lineage
		t.moveToSession(cmp.Or(roots[lineage.Session], lineage.Session))
		if lineage.Base != "" {
			bases.link(t)
		}
	}
	endCopiedHistories(linked, byName)
}

// rootsOf returns the root session of each subagent, given their parents. Each link is
// followed once. Where the parents form a loop, the first name in it stands for the root.
func rootsOf(parents map[string]string) map[string]string {
	roots := make(map[string]string, len(parents))
	for session := range parents {
		var path []string
		placeInPath := map[string]int{}
		root := ""
		for root == "" {
			place, looped := placeInPath[session]
			switch {
			case roots[session] != "":
				root = roots[session]
			case looped:
				root = slices.Min(path[place:])
			case parents[session] == "":
				root = session
			default:
				placeInPath[session] = len(path)
				path = append(path, session)
				session = parents[session]
			}
		}
		for _, descendant := range path {
			roots[descendant] = root
		}
	}
	return roots
}

func (t *Thread) moveToSession(id string) {
	session := record.SessionNamed(id)
	for _, e := range t.entries {
		e.Session = session
	}
}

// fingerprint returns what a fork's copy of an entry has in common with the original,
// or zero if there is nothing.
func fingerprint(e entry) uint64 {
	switch body := e.Body.(type) {
	case *record.Request:
		if body.Totals == 0 {
			return e.ID.Short()
		}
		return body.Totals
	case *record.Result:
		return body.Call
	}
	return 0
}

// fingerprintsOf returns the fingerprints of all that the files of a thread hold.
func fingerprintsOf(files []*Thread) map[uint64]bool {
	fingerprints := map[uint64]bool{}
	for _, t := range files {
		for _, e := range t.entries {
			if f := fingerprint(e); f != 0 {
				fingerprints[f] = true
			}
		}
	}
	return fingerprints
}

// endCopiedHistories finds where each fork's own history starts, if its file leaves
// that in doubt. A parent is indexed once, however many forks it has.
func endCopiedHistories(threads []*Thread, byName map[string][]*Thread) {
	forksOf := map[string][]*Thread{}
	for _, t := range threads {
		if parent := t.file.Lineage.Unmarked; parent != "" {
			forksOf[parent] = append(forksOf[parent], t)
		}
	}
	for parent, forks := range forksOf {
		inParent := fingerprintsOf(byName[parent])
		for _, t := range forks {
			if len(byName[parent]) > 0 {
				t.startOwnHistoryAt(t.endOfCopyOf(inParent))
			} else {
				t.startOwnHistoryAt(t.endOfCopyWithoutParent())
			}
		}
	}
}

// endOfCopyOf returns the length of the opening run of requests and results that the
// parent has too. The run goes on over a gap in the burst that created the file, since
// a migration takes the turns that were rolled back out of the parent.
func (t *Thread) endOfCopyOf(inParent map[uint64]bool) int {
	end := 0
	for i, e := range t.entries {
		if inParent[fingerprint(e)] || e.lacksUsage() && t.inOpeningBurst(e) {
			end = i + 1
		} else if e.isRequest() && !t.inOpeningBurst(e) {
			break
		}
	}
	return end
}

// endOfCopyWithoutParent goes by the times if they show a copy, and else by where the
// reader took the fork's own history to start.
func (t *Thread) endOfCopyWithoutParent() int {
	if t.file.Lineage.CopiedUntil.IsZero() {
		return max(0, slices.IndexFunc(t.entries, func(e entry) bool { return e.origin != sessions.Inherited }))
	}
	end := 0
	for i, e := range t.entries {
		if t.inOpeningBurst(e) {
			end = i + 1
		} else if e.isRequest() {
			break
		}
	}
	return end
}

// inOpeningBurst reports whether an entry was written as the file was created.
func (t *Thread) inOpeningBurst(e entry) bool {
	burstEnd := record.InstantOf(t.file.Lineage.CopiedUntil)
	return burstEnd != 0 && e.At <= burstEnd
}

func (t *Thread) startOwnHistoryAt(firstOwn int) {
	for i := range t.entries {
		if i < firstOwn {
			t.entries[i].origin = sessions.Inherited
		} else {
			t.entries[i].origin = sessions.Native
		}
	}
}

// LimitEvent is a reading or a refusal, once however many files copy it.
type LimitEvent struct {
	Agent   agents.ID
	Account string
	Session record.SessionID
	At      record.Instant
	Scope   Scope
	*record.Limit
}

// limitEvents returns the owned markers of one kind, whether the filter keeps them or not.
func limitEvents(threads []*Thread, kind record.MarkerKind) (events []LimitEvent) {
	for _, t := range threads {
		for _, e := range t.entries {
			if e.isMarker(kind) && e.scope.Owned() && !t.endsCopy(e) {
				events = append(events, LimitEvent{Agent: t.Agent, Account: t.Account, Session: e.Session, At: e.At, Scope: e.scope, Limit: e.Marker().Limit})
			}
		}
	}
	return events
}

// endsCopy reports whether a marker is part of a fork's copy, although it follows the last
// request that shows the copy to be one.
func (t *Thread) endsCopy(e entry) bool {
	switch lineage := t.file.Lineage; {
	case lineage.Unmarked == "":
		return false
	case lineage.CopiedUntil.IsZero():
		return e.Origin == sessions.Inherited
	}
	return t.inOpeningBurst(e)
}
