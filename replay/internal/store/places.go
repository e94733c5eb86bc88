package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// place is where a source lies. Both paths have forward slashes.
type place struct {
	// folder is one of the own folders. In the user's home it starts with homePrefix, so that
	// the store still fits when the home has moved, as to a new machine.
	folder string
	// below is the rest of the path.
	below string
}

const homePrefix = "~/"

// key starts the name of each file that holds a record of the place.
func (p place) key() string {
	return fmt.Sprintf("%016x", xxh3.HashString(p.folder+"\x00"+p.below))
}

// ownFolders is the folders whose sources are kept.
type ownFolders struct {
	home string
	all  []ownFolder
}

type ownFolder struct {
	// name is as in a place. Links that lead to one folder have the name of the first.
	name string
	// absolute is its path as it is spelled, and resolved that without links.
	absolute, resolved string
}

func newOwnFolders(home string, paths []string) ownFolders {
	own := ownFolders{home: home}
	for _, path := range paths {
		own.add(path)
	}
	return own
}

func (o *ownFolders) add(path string) {
	folder := ownFolder{absolute: agents.Absolute(path), resolved: agents.Resolved(path)}
	folder.name = o.nameOf(folder.absolute)
	if i := slices.IndexFunc(o.all, func(other ownFolder) bool { return other.resolved == folder.resolved }); i >= 0 {
		folder.name = o.all[i].name
	}
	o.all = append(o.all, folder)
}

// nameOf returns a folder's path as it is in a place.
func (o *ownFolders) nameOf(absolute string) string {
	if below, isInHome := agents.Below(o.home, absolute); isInHome {
		return homePrefix + filepath.ToSlash(below)
	}
	return filepath.ToSlash(absolute)
}

func (o *ownFolders) paths() (paths []string) {
	for _, folder := range o.all {
		paths = append(paths, folder.absolute)
	}
	return paths
}

// pathOf returns the absolute path of a place's folder.
func (o *ownFolders) pathOf(name string) string {
	if below, isInHome := strings.CutPrefix(name, homePrefix); isInHome {
		return agents.Absolute(filepath.Join(o.home, filepath.FromSlash(below)))
	}
	return filepath.FromSlash(name)
}

// placeOf returns the place of a path. It reports false for one outside the own folders.
func (o *ownFolders) placeOf(path string) (place, bool) {
	absolute := agents.Absolute(path)
	for _, folder := range o.all {
		if below, isInside := agents.Below(folder.absolute, absolute); isInside {
			return place{folder.name, filepath.ToSlash(below)}, true
		}
	}
	resolved := agents.Resolved(path)
	for _, folder := range o.all {
		if below, isInside := agents.Below(folder.resolved, resolved); isInside {
			return place{folder.name, filepath.ToSlash(below)}, true
		}
	}
	return place{}, false
}

// Sources finds those of all the own folders that exist.
func (s *Store) Sources() []sessions.Source {
	existing := slices.DeleteFunc(s.own.paths(), func(path string) bool {
		_, err := os.Lstat(path)
		return isMissing(err)
	})
	sources, _ := agents.Discover(existing, nil) // Only a glob can make it fail.
	return sources
}

// Concerns reports whether a search can find anything in the own folders. Any other has
// nothing to do with the store.
func (s *Store) Concerns(search *agents.Search) bool {
	return slices.ContainsFunc(s.own.all, func(folder ownFolder) bool {
		return search.Reaches(folder.absolute) || search.Reaches(folder.resolved)
	})
}

// locator says which of the places whose sources were not found belong in a run.
type locator struct {
	ownFolders *ownFolders
	Scope
	// folders remembers what has been found out about each folder.
	folders map[string]storedFolder
}

type storedFolder struct {
	absolute, resolved string
	// search is nil if the folder is none of the run's business.
	search *agents.Search
}

// locate returns the path under which the run would have found a source at a place. It
// reports false if it would not have.
func (l *locator) locate(p place) (string, bool) {
	folder, isKnown := l.folders[p.folder]
	if !isKnown {
		folder = l.describe(l.ownFolders.pathOf(p.folder))
		l.folders[p.folder] = folder
	}
	if folder.search == nil {
		return "", false
	}
	below := filepath.FromSlash(p.below)
	if path, isListed := folder.search.Locate(filepath.Join(folder.absolute, below)); isListed {
		return path, true
	}
	return folder.search.Locate(filepath.Join(folder.resolved, below))
}

func (l *locator) describe(path string) storedFolder {
	folder := storedFolder{absolute: path, resolved: agents.Resolved(path)}
	isOwn := slices.ContainsFunc(l.ownFolders.all, func(own ownFolder) bool { return own.resolved == folder.resolved })
	_, err := os.Stat(path)
	switch {
	case isOwn:
		folder.search = l.Search
	case l.IsDefault && isMissing(err):
		// No setting leads to a folder that is gone, so its history is everybody's. One that still
		// exists is another login's, and is read when that is chosen.
		folder.search = l.Search.Instead(path)
	}
	return folder
}
