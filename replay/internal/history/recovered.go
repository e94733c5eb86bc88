package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// dropRecoveredCopies takes out each recovered request that some transcript has, since that says
// more of it. Their ids differ, so they are known by their model, their usage and their time.
func dropRecoveredCopies(threads []*Thread) {
	const margin = record.Instant(10 * time.Second / time.Microsecond)
	isRecovered := func(e entry) bool { return e.hasRole(sessions.Recovered) }
	keyOf := func(e entry) sessions.Pass {
		return sessions.Pass{Model: e.Request().Model, Usage: e.Request().FirstPass().Usage}
	}
	logged := map[sessions.Pass][]record.Instant{}
	for _, t := range threads {
		for _, e := range t.entries {
			if isRecovered(e) {
				logged[keyOf(e)] = nil
			}
		}
	}
	if len(logged) == 0 {
		return
	}
	for _, t := range threads {
		for _, e := range t.entries {
			if !e.isRequest() || isRecovered(e) {
				continue
			}
			if times, isWanted := logged[keyOf(e)]; isWanted {
				logged[keyOf(e)] = append(times, e.At)
			}
		}
	}
	for _, t := range threads {
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool {
			isNear := func(at record.Instant) bool { return max(at-e.At, e.At-at) <= margin }
			return isRecovered(e) && slices.ContainsFunc(logged[keyOf(e)], isNear)
		})
	}
}

// dropSharesOfRecovered is for a transcript that is there twice, with its database and without.
// A call that left no message is then recovered in one, and a share of the next totals in the
// other. Their ids differ, so each recovered request takes the place of one such share.
func dropSharesOfRecovered(threads []*Thread) {
	type key struct {
		session record.SessionID
		model   string
	}
	recovered := map[sessions.ID]entry{}
	filesWithRecovered := map[*file]bool{}
	shares := map[key][]entry{}
	for _, t := range threads {
		for _, e := range t.entries {
			switch {
			case e.hasRole(sessions.Recovered):
				recovered[e.ID] = e
				filesWithRecovered[t.file] = true
			case e.hasRole(sessions.Shared):
				k := key{e.Session, e.Request().Model}
				shares[k] = append(shares[k], e)
			}
		}
	}
	if len(recovered) == 0 || len(shares) == 0 {
		return
	}
	isMatched := map[sessions.ID]bool{}
	for _, t := range threads {
		if filesWithRecovered[t.file] {
			for _, id := range t.requestIDs() {
				isMatched[id] = true
			}
		}
	}
	byTime := func(a, b entry) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID.Short(), b.ID.Short())) }
	for _, own := range shares {
		slices.SortFunc(own, byTime)
	}
	isReplaced := map[sessions.ID]bool{}
	for _, r := range slices.SortedFunc(maps.Values(recovered), byTime) {
		own := shares[key{r.Session, r.Request().Model}]
		if i := slices.IndexFunc(own, func(e entry) bool { return e.At >= r.At && !isMatched[e.ID] && !isReplaced[e.ID] }); i >= 0 {
			isReplaced[own[i].ID] = true
		}
	}
	for _, t := range threads {
		t.entries = slices.DeleteFunc(t.entries, func(e entry) bool { return e.hasRole(sessions.Shared) && isReplaced[e.ID] })
	}
}

func (e entry) hasRole(role sessions.Role) bool {
	return e.isRequest() && e.Request().FirstPass().Role == role
}
