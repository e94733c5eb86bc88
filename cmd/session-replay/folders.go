package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"session-replay/sessions/agents"
)

// defaultFolders returns where each agent keeps its transcripts: in the homes that
// its environment variable names, or else in its default homes.
func defaultFolders(env environment, agents []agents.ID) (folders []string) {
	userHome, err := env.homeDir()
	hasUserHome := err == nil
	for _, agent := range agents {
		traits := agent.Info()
		homes := foldersIn(env, traits.HomeVariable)
		if len(homes) == 0 && hasUserHome {
			homes = within(userHome, traits.DefaultHomes)
		}
		for _, home := range homes {
			folders = append(folders, within(home, traits.Subfolders)...)
		}
		switch file := env.getenv(traits.FileVariable); {
		case filepath.IsAbs(file):
			folders = append(folders, file)
		case file != "" && len(homes) > 0:
			folders = append(folders, filepath.Join(homes[0], traits.Subfolders[0], file))
		}
		if folder := env.getenv(traits.SessionsVariable); folder != "" {
			folders = append(folders, withoutTilde(env, folder))
		}
	}
	return folders
}

// foldersIn returns the folders that a variable lists.
func foldersIn(env environment, variable string) []string {
	folders := splitFolders(env.getenv(variable))
	for i, folder := range folders {
		folders[i] = withoutTilde(env, folder)
	}
	return folders
}

// withoutTilde puts the home folder for a ~ that no shell has expanded, as pi does.
func withoutTilde(env environment, folder string) string {
	below, hasTilde := strings.CutPrefix(folder, "~/")
	if home, err := env.homeDir(); hasTilde && err == nil && !exists(folder) {
		return filepath.Join(home, below)
	}
	return folder
}

// splitFolders splits a list of folders at its commas, except at those that are part
// of the name of a folder that exists.
func splitFolders(list string) (folders []string) {
	pieces := strings.Split(list, ",")
	for len(pieces) > 0 {
		count := len(pieces)
		for count > 1 && !exists(strings.TrimSpace(strings.Join(pieces[:count], ","))) {
			count--
		}
		folder := strings.Join(pieces[:count], ",")
		if !exists(folder) {
			folder = strings.TrimSpace(folder)
		}
		if folder != "" {
			folders = append(folders, folder)
		}
		pieces = pieces[count:]
	}
	return folders
}

// appFolders returns where the applications that have an agent built in keep its transcripts.
func appFolders(env environment, agents []agents.ID) (folders []string) {
	var homes, dataFolders []string
	if home, err := env.homeDir(); err == nil {
		homes = []string{home}
		dataFolders = within(home, []string{
			"Library/Application Support", "Library/Caches", "AppData/Roaming", "AppData/Local", ".config", ".cache",
		})
	}
	for _, variable := range []string{"APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		if folder := env.getenv(variable); folder != "" {
			dataFolders = append(dataFolders, folder)
		}
	}
	for _, agent := range agents {
		folders = append(folders, matchWithin(homes, agent.Info().AppFolders)...)
		folders = append(folders, matchWithin(dataFolders, agent.Info().AppDataFolders)...)
	}
	slices.Sort(folders)
	return slices.Compact(folders) // A variable usually names one of the default folders.
}

// matchWithin returns what the patterns match in each folder. The folders' own names
// are not taken as patterns.
func matchWithin(folders, patterns []string) (paths []string) {
	for _, folder := range folders {
		for _, pattern := range patterns {
			if !strings.ContainsAny(pattern, "*{") {
				paths = append(paths, filepath.Join(folder, pattern))
				continue
			}
			start, rest := doublestar.SplitPattern(pattern)
			base := filepath.Join(folder, start)
			var options []doublestar.GlobOption
			if strings.Contains(rest, "**") {
				options = append(options, doublestar.WithNoFollow()) // A loop of links would have no end.
			}
			matches, _ := doublestar.Glob(os.DirFS(base), rest, options...) // Its only error is a malformed pattern.
			paths = append(paths, within(base, matches)...)
		}
	}
	return paths
}

func within(folder string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// existing keeps a path that cannot be reached, so that it is reported.
func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist) && !isBehindBrokenLink(path)
	})
}

// isBehindBrokenLink reports whether a folder on the way to a path is a link that leads
// nowhere, as one to a disk that is not mounted does.
func isBehindBrokenLink(path string) bool {
	for !exists(path) && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	_, err := os.Stat(path)
	return err != nil
}
