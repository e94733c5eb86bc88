package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"session-replay/categories/mask"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// workplace is where a session was started: its folder and, if the transcript says, its repository.
type workplace struct {
	folder     string
	repository sessions.ID
}

var (
	// innerWorktree matches an agent's worktree inside its repository, and captures the repository.
	innerWorktree = regexp.MustCompile(`^(.+?)[\\/]` + worktreeFolders(false) + `[\\/][^\\/]`)
	// outerWorktree matches an agent's worktree in the agent's home. It captures the folder of
	// all worktrees, a separator, and the name of the repository's folder.
	outerWorktree = regexp.MustCompile(`^(.*[\\/]` + worktreeFolders(true) + `)([\\/])[^\\/]+[\\/]([^\\/]+)`)
)

// worktreeFolders returns a pattern for the agents' folders of worktrees: those in a home, or the others.
func worktreeFolders(inHome bool) string {
	var patterns []string
	for _, id := range agents.All() {
		if agent := id.Info(); agent.Worktrees != "" && agent.WorktreesInHome == inHome {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(agent.Worktrees), "/", `[\\/]`))
		}
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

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

// FolderOf returns where a session's project lies on the disk. It is not masked, so it is for
// opening files, and not for showing.
func (f *Facts) FolderOf(session record.SessionID) string {
	return cmp.Or(f.folders[session], f.Projects[session])
}

// WorktreeOf returns the path of a folder with some name that belongs to a project.
func WorktreeOf(project, name string) string {
	all := agents.All()
	inner := slices.IndexFunc(all, func(id agents.ID) bool { return id.Info().Worktrees != "" && !id.Info().WorktreesInHome })
	return project + "/" + all[inner].Info().Worktrees + "/" + name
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
		if mask.IsPseudonym("project", facts.project) { // A real name could be a part of it by chance.
			return facts.project == part
		}
		return strings.Contains(fold(facts.project)+"/", fold(part)) || strings.Contains(fold(facts.folder)+"/", fold(part))
	})
}

var (
	// windowsPath matches a drive, a network share, or a drive as WSL, Cygwin and Git Bash mount it.
	windowsPath = regexp.MustCompile(`^(?:[A-Za-z]:(?:[\\/]|$)|\\\\|//|/(?:mnt|cygdrive)/[A-Za-z](?:/|$)|/[A-Za-z]/Users/)`)
	// mountedDrive matches such a mount, and captures the drive's letter.
	mountedDrive = regexp.MustCompile(`^(?:/mnt|/cygdrive)?/([A-Za-z])(?:/|$)`)
	// linuxFromWindows matches the share through which Windows reaches the files of WSL.
	linuxFromWindows = regexp.MustCompile(`^//(?i:wsl\$|wsl\.localhost)/[^/]+`)
	// startsWithWorktree matches an agent's worktree at the start of a path within the repository.
	startsWithWorktree = regexp.MustCompile(`^` + worktreeFolders(false) + `/[^/]+/`)
	// homeFolder matches a user's home at the start of a path with forward slashes, and captures it.
	homeFolder = regexp.MustCompile(`^(/root|/home/[^/]+|(?:[A-Za-z]:|/[A-Za-z])?/Users/[^/]+)(?:/|$)`)
)

// usualSpelling returns a path with forward slashes, and with a drive as C:/. On Windows, any
// one letter at the root is a drive.
func usualSpelling(path string, onWindows bool) string {
	if !onWindows && !windowsPath.MatchString(path) {
		return path
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if share, isShare := strings.CutPrefix(path, "//?/UNC/"); isShare {
		path = "//" + share
	}
	path = linuxFromWindows.ReplaceAllString(strings.TrimPrefix(path, "//?/"), "")
	path = mountedDrive.ReplaceAllString(path, "$1:/")
	if len(path) > 1 && path[1] == ':' {
		return strings.ToUpper(path[:1]) + path[1:]
	}
	return path
}

// pathKey is the same for all spellings of a folder.
func pathKey(path string) string {
	path = usualSpelling(path, false)
	if windowsPath.MatchString(path) {
		path = strings.ToLower(path)
	}
	return cmp.Or(strings.TrimRight(path, "/"), path)
}

// withoutPrivate returns a path by the link that macOS has for it, as /tmp is for /private/tmp.
func withoutPrivate(path string) string {
	for _, folder := range [...]string{"/private/tmp/", "/private/var/", "/private/etc/"} {
		if strings.HasPrefix(path, folder) {
			return strings.TrimPrefix(path, "/private")
		}
	}
	return path
}

// NameInProject returns a path relative to its project if it lies in that, or in a worktree
// of it. Any other path gets its usual spelling. The path and the project are masked. Folder
// is where the thread was started.
func NameInProject(path, project, folder string) string {
	roots := []string{project}
	if worktree := outerWorktree.FindString(folder); worktree != "" && pathKey(folder) != pathKey(project) {
		roots = []string{mask.Name(worktree), project}
	}
	onWindows := IgnoresCase(project)
	usual := withoutPrivate(usualSpelling(path, onWindows))
	for _, root := range roots {
		root = withoutPrivate(strings.TrimRight(usualSpelling(root, false), "/") + "/")
		if root != "/" && len(usual) > len(root) && usual[len(root)-1] == '/' && pathKey(usual[:len(root)]) == pathKey(root) {
			return startsWithWorktree.ReplaceAllString(usual[len(root):], "")
		}
	}
	if !onWindows && strings.HasPrefix(path, "/mnt/") {
		return path // Linux may have any disk there.
	}
	return usual
}

// WithHome spells out a path that starts with ~/, if the folder that a thread was started in
// shows where the home is.
func WithHome(path, folder string) string {
	rest, isInHome := strings.CutPrefix(path, "~/")
	if !isInHome {
		return path
	}
	match := homeFolder.FindStringSubmatch(strings.ReplaceAll(folder, `\`, "/"))
	if match == nil {
		return path
	}
	return mask.Name(match[1]) + "/" + rest
}

// IgnoresCase reports whether the paths in a project are the same in any case.
func IgnoresCase(project string) bool { return windowsPath.MatchString(usualSpelling(project, false)) }
