package history

import (
	"strings"

	"session-replay/replay/internal/record"
)

// setSubagentTypes gives each subagent the type that the first file to say so gives it.
func setSubagentTypes(files []*record.Record, drafts []draft) {
	types := map[threadKey]record.NameID{}
	for _, f := range files {
		for _, known := range f.SubagentTypes {
			if key := (threadKey{known.Session, known.Thread}); types[key] == 0 {
				types[key] = known.Type
			}
		}
	}
	for _, d := range drafts {
		if len(d.entries) > 0 {
			d.Type = types[threadKey{d.entries[len(d.entries)-1].Session, d.Name}]
		}
	}
}

// withSessionsOfSubagents returns the ids that a user has asked for. One that no session
// has, but that starts a subagent's id, is replaced by the id of that subagent's session.
func withSessionsOfSubagents(wanted []string, drafts []draft, all map[record.SessionID]*sessionFacts) []string {
	var ids []string
	for _, text := range wanted {
		ids = append(ids, text)
		if startsASessionID(text, all) {
			continue
		}
		start := strings.TrimPrefix(text, "agent-") // A subagent's file has this before the id.
		found := map[record.SessionID]bool{}
		for _, d := range drafts {
			if d.Name == "" || !strings.HasPrefix(d.Name, start) {
				continue
			}
			for _, e := range d.entries {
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
