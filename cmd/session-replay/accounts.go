package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"session-replay/categories/mask"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// configFolder is where an agent keeps one login, with its transcripts. The path is empty
// for the default account.
type configFolder struct {
	agent  agents.ID
	path   string
	isApps bool
}

// setAccounts gives each file the account of the config folder that it lies in.
//
// An agent's default homes, and the folders of the applications that have it built in, are
// all the default account: they are one user's, who has not asked for a second login. So is
// a transcript in no config folder. Where an agent has only one config folder, there is
// nothing to tell apart, and that is the default account wherever it lies.
func (in *inputs) setAccounts(env environment, files []*sessions.SourceInfo) {
	finder := in.newFolderFinder(env)
	folders := make([]configFolder, len(files))
	paths := map[agents.ID]map[string]bool{}
	for i, file := range files {
		folder := finder.find(filepath.Dir(file.Path))
		if paths[folder.agent] == nil {
			paths[folder.agent] = map[string]bool{}
		}
		paths[folder.agent][folder.path] = true
		folders[i] = folder
	}
	names := map[agents.ID]map[string]string{}
	for agent, own := range paths {
		if len(own) > 1 {
			names[agent] = maskedNames(slices.Sorted(maps.Keys(own)), mask.Name)
		}
	}
	for i, folder := range folders {
		files[i].Account = names[folder.agent][folder.path]
		files[i].InApp = folder.isApps
	}
}

// maskedNames returns the masked name of each path. It numbers those that are masked alike,
// so that they stay apart.
func maskedNames(paths []string, nameOf func(string) string) map[string]string {
	names := map[string]string{}
	uses := map[string]int{}
	for _, path := range paths {
		name := nameOf(path)
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		names[path] = name
	}
	return names
}

// folderFinder finds the config folder above a transcript.
type folderFinder struct {
	// defaults has the resolved paths of each agent's default homes.
	defaults map[agents.ID][]string
	// found has the answer for each folder that has been asked about, or that a flag names.
	found map[string]configFolder
}

func (in *inputs) newFolderFinder(env environment) *folderFinder {
	f := &folderFinder{defaults: map[agents.ID][]string{}, found: map[string]configFolder{}}
	if userHome, err := env.homeDir(); err == nil {
		for _, agent := range agents.All() {
			for _, home := range within(userHome, agent.Info().DefaultHomes) {
				f.defaults[agent] = append(f.defaults[agent], agents.Resolved(home))
			}
		}
	}
	for i, agent := range agents.All() {
		for _, home := range in.homes[i].folders {
			// Above a config folder this changes nothing, since the nearest one counts.
			if !slices.Contains(agent.Info().Subfolders, filepath.Base(home)) {
				f.found[agents.Absolute(home)] = f.describe(agent, home)
			}
		}
	}
	return f
}

// find returns the nearest folder that a flag names, or that has the path in one of an
// agent's subfolders. It returns the zero value if there is none.
func (f *folderFinder) find(path string) configFolder {
	folder, isKnown := f.found[path]
	if !isKnown {
		folder = f.search(path)
		f.found[path] = folder
	}
	return folder
}

func (f *folderFinder) search(path string) configFolder {
	if absolute := agents.Absolute(path); absolute != path {
		return f.find(absolute)
	}
	parent := filepath.Dir(path)
	if parent == path {
		return configFolder{}
	}
	for _, agent := range agents.All() {
		switch {
		case !slices.Contains(agent.Info().Subfolders, filepath.Base(path)):
		case isAppFolder(agent.Info(), path):
			return configFolder{agent: agent, isApps: true}
		default:
			return f.describe(agent, parent)
		}
	}
	return f.find(parent)
}

func (f *folderFinder) describe(agent agents.ID, home string) configFolder {
	home = agents.Resolved(home)
	if slices.Contains(f.defaults[agent], home) {
		return configFolder{agent: agent}
	}
	return configFolder{agent: agent, path: home}
}

// isAppFolder reports whether an application keeps the agent's transcripts in a folder.
func isAppFolder(traits *sessions.Agent, path string) bool {
	return slices.ContainsFunc(slices.Concat(traits.AppFolders, traits.AppDataFolders), func(pattern string) bool {
		return doublestar.MatchUnvalidated("**/"+pattern, filepath.ToSlash(path))
	})
}
