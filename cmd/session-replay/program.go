package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"

	"session-replay/sessions/agents"
)

// lastingProgram returns the path by which a setting may name this program. Nothing else decides
// that. The path is the native program's, never a launcher's. It has forward slashes, because
// Claude Code runs a command in a POSIX shell also on Windows, and it is not yet quoted.
// If no path lasts, the error tells the user what to do.
func lastingProgram(env environment) (string, error) {
	if env.program == "" {
		return "", errors.New("the system does not say where this program is")
	}
	program := agents.Resolved(env.program)
	if builtByGoRun.MatchString(filepath.ToSlash(program)) {
		return "", errors.New("go run deletes its copy of this program.\n" +
			"Install it with go install ./cmd/session-replay, and run the installed one")
	}
	if !isTemporary(env, program) {
		// A link comes first, since an upgrade points it at the new version.
		for _, path := range append(linksTo(env, program), program) {
			if !isTemporary(env, path) && !ofOneVersion.MatchString(filepath.ToSlash(path)) {
				return filepath.ToSlash(path), nil
			}
		}
	}
	return "", fmt.Errorf("this program is in a folder that does not last:\n  %s\n"+
		"Copy it to one that does, such as ~/.local/bin, and run the copy", oneLine(program))
}

var (
	// builtByGoRun matches a program in Go's temporary folder, or in its build cache.
	builtByGoRun = regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)
	// inCache matches the user's cache folder, those of npx, pnpm dlx, yarn dlx and bunx, and
	// the links that fnm makes for one shell.
	inCache = regexp.MustCompile(`/(\.cache|Library/Caches|_npx|dlx/.+/node_modules|dlx-\d+|bunx-[^/]+|\.bun/install/cache|fnm_multishells)/`)
	// ofOneVersion matches the folders that Homebrew, Nix, pnpm and Yarn drop after an upgrade.
	ofOneVersion = regexp.MustCompile(`/(Cellar|Caskroom|nix/store|\.pnpm/[^/]+@[^/]+|store/v\d+/links|pnpm/global/v\d+|\.yarn/unplugged)/`)
	// pnpmVersion is the part of a path that pnpm's link to the present version does without.
	pnpmVersion = regexp.MustCompile(`/\.pnpm/[^/]+@[^/]+/`)
)

// linksTo returns other paths of the same file: those on the PATH, and those that pnpm keeps.
func linksTo(env environment, program string) []string {
	var paths []string
	for _, folder := range filepath.SplitList(env.getenv("PATH")) {
		paths = append(paths, filepath.Join(folder, filepath.Base(program)))
	}
	paths = append(paths, filepath.FromSlash(pnpmVersion.ReplaceAllString(filepath.ToSlash(program), "/.pnpm/")))
	own, err := os.Stat(program)
	return slices.DeleteFunc(paths, func(path string) bool {
		other, otherErr := os.Stat(path)
		return err != nil || otherErr != nil || !filepath.IsAbs(path) || !os.SameFile(own, other)
	})
}

// isTemporary reports whether a file or a link lies in a cache, or in a temporary folder.
// A temporary folder that holds the user's home does not count: it lasts as long as the settings do.
func isTemporary(env environment, path string) bool {
	if inCache.MatchString(filepath.ToSlash(path)) {
		return true
	}
	home, _ := env.homeDir() // Without one, every temporary folder counts.
	temporary := temporaryFolders(env)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if folder := agents.Resolved(filepath.Dir(path)); slices.Contains(temporary, folder) {
			_, holdsHome := agents.Below(folder, agents.Resolved(home))
			return home == "" || !holdsHome
		}
	}
	return false
}

// temporaryFolders returns those that the system or the user may empty at any time.
func temporaryFolders(env environment) (folders []string) {
	named := []string{env.getenv("TMPDIR"), env.getenv("TMP"), env.getenv("TEMP"), env.getenv("XDG_CACHE_HOME"), env.getenv("XDG_RUNTIME_DIR")}
	if runtime.GOOS != "windows" {
		for _, folder := range []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm"} {
			named = append(named, filepath.Join(env.getenv(rootVariable), folder))
		}
	}
	for _, folder := range named {
		if filepath.IsAbs(folder) {
			folders = append(folders, agents.Resolved(folder))
		}
	}
	return folders
}

// buildName differs between any two builds of the program, also those of one version. Size and time
// are not enough, since an archive gives every build the same time. Go's build ID, which is a hash of
// the whole, lies in the file's first pages.
func buildName(program string) string {
	name := version
	if info, ok := debug.ReadBuildInfo(); ok {
		name += info.Main.Version
	}
	file, err := os.Open(program)
	if err != nil {
		return name
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		name += fmt.Sprint(" ", info.Size(), " ", info.ModTime().Unix())
	}
	start, _ := io.ReadAll(io.LimitReader(file, 32<<10)) // A fault only makes it look like another build.
	return fmt.Sprintf("%s %.8x", name, sha256.Sum256(start))
}
