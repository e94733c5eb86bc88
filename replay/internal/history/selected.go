package history

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"session-replay/categories/mask"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Fingerprints returns those by which a merge recognises the counted requests. A copy that
// a fork inherits is not counted, so it has none.
func (h History) Fingerprints() *summary.Fingerprints {
	var sampler summary.Sampler
	bySession := map[record.SessionID][]summary.Sighting{}
	for _, t := range h.Threads {
		clear(bySession)
		for _, e := range t.entries {
			if e.scope == Counted && e.hasUsage() {
				bySession[e.Session] = append(bySession[e.Session], sightingOf(e))
			}
		}
		for _, requests := range bySession {
			sampler.AddTranscript(requests)
		}
	}
	h.addSessions(&sampler)
	return sampler.Fingerprints()
}

// addSessions gives the sampler the counted sessions. A total that was read with its session's
// requests holds only what they lack, so it overlaps none of them, whichever dates they have.
// Stored summaries hold these hashes, so they must never change.
func (h History) addSessions(sampler *summary.Sampler) {
	counted := map[record.SessionID]bool{}
	hasSingleRequests := map[record.SessionID]bool{}
	var settled record.SessionID // It is in both maps.
	for _, t := range h.Threads {
		for _, e := range t.entries {
			if e.Session == settled || !e.hasUsage() || !e.scope.Owned() {
				continue
			}
			isSingle := e.Request().FirstPass().Role != sessions.Summed
			if e.scope == Counted {
				counted[e.Session] = true
			}
			if isSingle {
				hasSingleRequests[e.Session] = true
			}
			if isSingle && e.scope == Counted {
				settled = e.Session
			}
		}
	}
	for session := range counted {
		hash := session.Hash()
		if hasSingleRequests[session] {
			sampler.AddSession(hash)
		} else {
			sampler.AddTotal(hash)
		}
	}
}

// sightingOf hashes what every copy of a request has, whichever other files are read: its id
// and the size of its prompt. Where a gateway may give everybody the same id, the session that
// made the request is added. Stored summaries hold these hashes, so they must never change.
func sightingOf(e entry) summary.Sighting {
	r := e.Request()
	var session sessions.ID
	if r.PromptVariant != 0 {
		session = cmp.Or(r.VariantSession, sessions.IDOf(e.Session.Value()))
	}
	var identity [24]byte
	binary.LittleEndian.PutUint64(identity[0:], e.ID.Short())
	binary.LittleEndian.PutUint64(identity[8:], session.Short())
	binary.LittleEndian.PutUint64(identity[16:], uint64(r.FirstPass().Usage.Prompt()))
	sum := xxh3.Hash128(identity[:])
	return summary.Sighting{Hash: sum.Hi, Rank: sum.Lo, At: int64(e.At)}
}

// Unplaced is what a filter has left out although it may belong: the transcript does not
// record what the filter asks about. Each history counts those requests, and has nothing else.
type Unplaced struct {
	// Undated was left out by dates or by a limit, and WithoutProject by a project.
	Undated, WithoutProject History
	// UndatedResults counts the tool results, and the responses without usage, that have no time.
	UndatedResults int64
}

// Unplaced returns what the filter could not place. That has to be the one which Settle was given.
func (h History) Unplaced(filter Filter) Unplaced {
	dates := period{record.InstantOf(filter.Since), record.InstantOf(filter.Until)}
	// A session that was not asked for by its id is rightly left out, whatever it lacks.
	mayBelong := func(e entry) bool { return e.scope == OtherSession && len(filter.Sessions) == 0 }
	// An export's pseudonym does not tell whether a project has the name that was asked for.
	asksForName := slices.ContainsFunc(filter.Projects, func(part string) bool { return !mask.IsPseudonym("project", part) })
	isUnknown := map[record.SessionID]bool{}
	for session, project := range h.Projects {
		isUnknown[session] = project == "" || asksForName && mask.IsPseudonym("project", project) && !slices.Contains(filter.Projects, project)
	}
	lacksProject := func(e entry) bool {
		return mayBelong(e) && len(filter.Projects) > 0 && isUnknown[e.Session] && (e.At == 0 || dates.contains(e.At))
	}
	isUndated := func(e entry) bool {
		if e.At != 0 {
			return false
		}
		facts := sessionFacts{project: h.Projects[e.Session]}
		return e.scope == OtherDate || mayBelong(e) && filter.Limit > 0 && inProjects(&facts, filter.Projects)
	}

	unplaced := Unplaced{Undated: h.countingOnly(isUndated), WithoutProject: h.countingOnly(lacksProject)}
	for _, t := range h.Threads {
		for _, e := range t.entries {
			if isUndated(e) && e.isActivity() && !e.hasUsage() {
				unplaced.UndatedResults++
			}
		}
	}
	return unplaced
}

// countingOnly returns a history of the requests that are wanted, all of them counted.
func (h History) countingOnly(isWanted func(entry) bool) History {
	var part History
	for _, t := range h.Threads {
		var entries []entry
		for _, e := range t.entries {
			if isWanted(e) && e.isRequest() {
				e.scope = Counted
				entries = append(entries, e)
			}
		}
		if len(entries) > 0 {
			thread := *t
			thread.entries = entries
			thread.base = nil
			part.Threads = append(part.Threads, &thread)
		}
	}
	return part
}
