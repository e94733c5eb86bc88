package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"session-replay/categories/mask"
	"session-replay/sessions"
)

// workplace is where a session was started: its folder and, if the transcript says, its repository.
type workplace struct {
	folder     string
	repository sessions.ID
}

var (
	// innerWorktree matches an agent's worktree inside its repository, and captures the repository.
	innerWorktree = regexp.MustCompile(`^(.+?)[\\/]\.claude[\\/]worktrees[\\/][^\\/]`)
	// outerWorktree matches an agent's worktree in the agent's home. It captures the folder of
	// all worktrees, a separator, and the name of the repository's folder.
	outerWorktree = regexp.MustCompile(`^(.*[\\/]\.codex[\\/]worktrees)([\\/])[^\\/]+[\\/]([^\\/]+)`)
)

// projectsOf returns the project of each workplace. An agent's own worktree belongs to its
// repository where that is known, and all spellings of a path are one project. It is masked.
func projectsOf(places []workplace) map[workplace]string {
	checkouts := map[checkoutKey]string{}
	for _, place := range places {
		if place.repository != (sessions.ID{}) && !outerWorktree.MatchString(place.folder) {
			addCheckouts(checkouts, place)
		}
	}
	projects := map[workplace]string{}
	spellings := map[string]string{}
	for _, place := range places {
		project := withoutWorktree(place, checkouts)
		projects[place] = project
		if known, ok := spellings[pathKey(project)]; !ok || project < known {
			spellings[pathKey(project)] = project
		}
	}
	for place, project := range projects {
		projects[place] = mask.Name(spellings[pathKey(project)])
	}
	return projects
}

// ProjectDependsOnOthers reports whether other sessions can have a say in the project of
// one that was started in a folder.
func ProjectDependsOnOthers(folder string) bool {
	project := withoutWorktree(workplace{folder: folder}, nil)
	return outerWorktree.MatchString(folder) || windowsPath.MatchString(folder) || pathKey(project) != project
}

// checkoutKey is a repository and the name, in lower case, of a folder that holds a clone of it.
type checkoutKey struct {
	repository sessions.ID
	name       string
}

// addCheckouts notes the folders that may be the top of a session's clone: its own, and
// each above it. Of several with one name, the shortest path stays, and then the first.
func addCheckouts(checkouts map[checkoutKey]string, place workplace) {
	for folder := strings.TrimRight(place.folder, `\/`); folder != ""; {
		separator := strings.LastIndexAny(folder, `\/`)
		key := checkoutKey{place.repository, strings.ToLower(folder[separator+1:])}
		known, ok := checkouts[key]
		if !ok || cmp.Or(cmp.Compare(len(folder), len(known)), cmp.Compare(folder, known)) < 0 {
			checkouts[key] = folder
		}
		folder = folder[:max(separator, 0)]
	}
}

// withoutWorktree returns the folder of the repository that a worktree was made from. If
// no session worked in that folder, the repository's worktrees are one project, with a
// star in place of their random name.
func withoutWorktree(place workplace, checkouts map[checkoutKey]string) string {
	folder := place.folder
	if match := outerWorktree.FindStringSubmatch(folder); match != nil && place.repository != (sessions.ID{}) {
		worktrees, separator, name := match[1], match[2], match[3]
		anyWorktree := strings.Join([]string{worktrees, "*", name}, separator)
		folder = cmp.Or(checkouts[checkoutKey{place.repository, strings.ToLower(name)}], anyWorktree)
	}
	if match := innerWorktree.FindStringSubmatch(folder); match != nil {
		return match[1]
	}
	return folder
}

// inProjects reports whether a session's project, or the folder that it was started in,
// has one of some parts in its path. If none is given, every session has.
func inProjects(facts *sessionFacts, parts []string) bool {
	fold := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, `\`, "/")) }
	return len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool {
		return strings.Contains(fold(facts.project)+"/", fold(part)) || strings.Contains(fold(facts.folder)+"/", fold(part))
	})
}
