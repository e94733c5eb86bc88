package needed

import (
	"slices"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// idSet holds ids in the form that an outline mentions them in.
type idSet map[uint64]bool

func (s idSet) addNames(names ...string) {
	for _, name := range names {
		if name != "" {
			s[sessions.IDOf(name).Short()] = true
		}
	}
}

func (s idSet) isMentionedBy(o *sessions.Outline) bool {
	return slices.ContainsFunc(o.Mentions, func(id uint64) bool { return s[id] })
}

// longestChain is how many links in a row are followed. Each step searches all outlines,
// so after that many it is quicker to read every file.
const longestChain = 16

// follow reads the files that mention an id which collect takes from a log, and so on
// from the logs of those.
func (c *chooser) follow(as depth, collect func(*record.Transcript, idSet)) {
	latest := c.logs
	for step := 0; len(latest) > 0 && len(c.unread) > 0; step++ {
		ids := idSet{}
		for _, f := range latest {
			collect(f, ids)
		}
		switch {
		case len(ids) == 0:
			return
		case step == longestChain:
			latest = c.read(as, everyFile)
		default:
			latest = c.read(as, ids.isMentionedBy)
		}
	}
}

// measuredWith collects the names of the files whose results decide what a file's items cost:
// those that it can carry, and all of its sessions, on which their token scales are fitted.
func measuredWith(f *record.Transcript, ids idSet) {
	ids.addNames(f.Lineage.Base, f.Lineage.Thread, f.Lineage.Session)
	var session record.SessionID
	for e := range f.Entries {
		if e.Session != session {
			session = e.Session
			ids.addNames(session.Value())
		}
	}
}

// linksOf collects all that history can relate a file to another by. An id that a
// reader has made up for an entry is scoped by its thread or its session.
func linksOf(f *record.Transcript, ids idSet) {
	measuredWith(f, ids)
	ids.addNames(f.Lineage.Rollout, f.Lineage.Unmarked)
	for e := range f.Entries {
		if e.ID != (sessions.ID{}) {
			ids[e.ID.Short()] = true
		}
	}
}

// dependsOnAll reports whether the logs can be related to a file that mentions none of
// their ids. A run's totals are matched with other sessions by their figures, and a session
// or a result that has no id is known by its line.
func dependsOnAll(logs []*record.Transcript) bool {
	for _, f := range logs {
		for e := range f.Entries {
			hasTotals := e.Marker() != nil && e.Marker().Kind == record.RunTotals
			lacksCall := e.Result() != nil && e.Result().Call == 0
			if hasTotals || lacksCall || sessions.IsStandInName(e.Session.Value()) {
				return true
			}
		}
	}
	return false
}

// projectsDependOnAll reports whether any other session could rename a project of the logs.
func projectsDependOnAll(logs []*record.Transcript) bool {
	return slices.ContainsFunc(logs, func(f *record.Transcript) bool { return history.ProjectDependsOnOthers(f.Project) })
}

// hasSchemas reports whether the logs define tools, which are only unused if no session calls them.
func hasSchemas(logs []*record.Transcript) bool {
	for _, f := range logs {
		for e := range f.Entries {
			if r := e.Request(); r != nil && r.Content.HasSchemas {
				return true
			}
		}
	}
	return false
}
