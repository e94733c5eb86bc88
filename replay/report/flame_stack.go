// Package flame arranges a profile's items by project, kind and folder, as a flame graph
// shows them: as a tree for the explorer, and as stacks for pprof.

package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"session-replay/replay/profile"
)

// maxFolders bounds the height of a stack. Deeper folders stay part of the file's name.
const maxFolders = 12

// splitPath returns an item's folders, each with its closing slash, and the rest of its name.
func splitPath(item profile.Item) (folders []string, rest string) {
	if !item.Kind.IsPerProject() {
		return nil, item.Name
	}
	parts := strings.SplitAfterN(item.Name, "/", maxFolders+1)
	last := len(parts) - 1
	return parts[:last], cmp.Or(parts[last], ".")
}

// Labels has a short name for each project: as much of its path's end as tells it from the others.
type Labels map[string]string

// LabelProjects returns the labels of a profile's projects.
func LabelProjects(p *profile.Profile) Labels {
	projects := map[string]bool{}
	for _, item := range p.ByProject {
		projects[item.Project] = true
	}
	for _, session := range p.Sessions {
		projects[session.Project] = true
	}
	labels := Labels{}
	for project, short := range shortPaths(slices.Collect(maps.Keys(projects))) {
		labels[project] = Printable(cmp.Or(short, "(no project)"))
	}
	return labels
}
