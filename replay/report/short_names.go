package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// shortNames has a short form of each project's path, session's id and account's folder in a
// report. No two are the same.
type shortNames struct{ projects, sessions, accounts map[string]string }

// shortenNames finds the projects and the sessions of a view, and of some limits, which may be nil.
func shortenNames(view profile.View, limits *profile.Limits) shortNames {
	projects := map[string]bool{}
	sessions := map[string]bool{}
	accounts := map[string]bool{}
	keys := view.Keys()
	for _, r := range view.Rows {
		projects[r.Project] = true
		sessions[r.Session] = true
		accounts[orZero(r.ViewsBlock).Account] = true
		for i, group := range groupsOf(view, r) {
			switch keys[i] {
			case profile.ByProject:
				projects[group] = true
			case profile.BySession:
				sessions[group] = true
			default:
			}
		}
	}
	for _, r := range orZero(limits).Refusals {
		accounts[r.Account] = true
	}
	for _, blocks := range orZero(limits).RefusedBlocks {
		accounts[blocks.Account] = true
	}
	for _, window := range orZero(limits).Windows {
		accounts[window.Account] = true
		for _, s := range window.Sessions {
			projects[s.Project] = true
			sessions[s.Session] = true
		}
	}
	return shortNames{
		projects: ShortPaths(slices.Collect(maps.Keys(projects))),
		accounts: ShortPaths(slices.Collect(maps.Keys(accounts))),
		sessions: ShortIDs(slices.Collect(maps.Keys(sessions))),
	}
}

func (n shortNames) project(path string) string {
	return cmp.Or(strings.TrimRight(n.projects[path], `/\`), path)
}

func (n shortNames) session(id string) string { return cmp.Or(n.sessions[id], id) }

// account names an agent, with the folder of any account but its default one.
func (n shortNames) account(agent agents.ID, folder string) string {
	if folder == "" {
		return agent.Info().Title
	}
	return agent.Info().Title + " (" + Printable(n.accounts[folder]) + ")"
}
