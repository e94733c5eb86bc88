package history

import (
	"slices"

	"session-replay/replay/internal/record"
)

// Listed is a session that some records tell of, whoever owns its entries.
type Listed struct {
	// First and Last are the times of its entries, or zero if none has one.
	First, Last record.Instant
	// Aliases has the ids that its entries have in the records. A subagent's may name its parent.
	Aliases []record.SessionID
}

// List returns the sessions of some records that a filter's Projects and Sessions keep.
func List(records []record.Encoded, filter Filter) map[record.SessionID]*Listed {
	files, _ := decodeAll(slices.Clone(records), 0)
	threads := newThreads(files)
	linkLineages(threads)
	for _, t := range threads {
		for i := range t.entries {
			t.entries[i].scope = Counted
		}
	}
	all := describeSessionsBy(threads, period{}, func(entry) bool { return true })
	ids := withSessionsOfSubagents(filter.Sessions, threads, all)
	listed := map[record.SessionID]*Listed{}
	for id, facts := range all {
		if inProjects(facts, filter.Projects) && hasID(id, ids, all) {
			listed[id] = &Listed{First: facts.firstActive, Last: facts.lastActive, Aliases: []record.SessionID{id}}
		}
	}
	for _, t := range threads {
		if len(t.entries) == 0 || t.file.Lineage.Thread == "" {
			continue
		}
		if session := listed[t.entries[0].Session]; session != nil {
			session.Aliases = append(session.Aliases, record.SessionNamed(t.file.Lineage.Session))
		}
	}
	return listed
}
