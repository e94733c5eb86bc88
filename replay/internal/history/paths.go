package history

import (
	"cmp"
	"regexp"
	"strings"

	"session-replay/categories/mask"
)

var (
	// windowsPath matches a drive, a network share, or a drive as WSL, Cygwin and Git Bash mount it.
	windowsPath = regexp.MustCompile(`^(?:[A-Za-z]:(?:[\\/]|$)|\\\\|//|/(?:mnt|cygdrive)/[A-Za-z](?:/|$)|/[A-Za-z]/Users/)`)
	// mountedDrive matches such a mount, and captures the drive's letter.
	mountedDrive = regexp.MustCompile(`^(?:/mnt|/cygdrive)?/([A-Za-z])(?:/|$)`)
	// linuxFromWindows matches the share through which Windows reaches the files of WSL.
	linuxFromWindows = regexp.MustCompile(`^//(?i:wsl\$|wsl\.localhost)/[^/]+`)
	// startsWithWorktree matches an agent's worktree at the start of a path within the repository.
	startsWithWorktree = regexp.MustCompile(`^\.claude/worktrees/[^/]+/`)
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
