package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/categories/mask"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// setInputs gives each source the name of its input: the first file or folder below the root
// that it was found under, or that root itself if it is a file. Of two roots that both hold a
// source the outer one counts, so their order does not matter.
//
// It goes by the sources' paths alone, since a stored one may no longer exist.
func setInputs(roots []string, sources []*sessions.SourceInfo) {
	paths := make([]string, len(sources))
	for i, source := range sources {
		paths[i] = agents.Absolute(source.Path)
	}
	if len(roots) == 0 { // Generated sessions were found nowhere, so each is its own input.
		roots = paths
	}
	finder := newInputFinder(roots, paths)
	inputs := map[string]bool{}
	for i, path := range paths {
		paths[i] = finder.find(path)
		inputs[paths[i]] = true
	}
	names := inputNames(slices.Sorted(maps.Keys(inputs)))
	for i, source := range sources {
		source.Input = names[paths[i]]
	}
}

// inputFinder finds the path of a source's input. Its keys are absolute paths, and its answers
// are the same however a root was spelled.
type inputFinder struct {
	// folders has the resolved path of each root that is not a file.
	folders map[string]string
	// files has the input of each root that is one, by its path and by the folder of its subagents.
	files map[string]string
	// neighbours has up to two of those inputs by the folder that they lie in.
	neighbours map[string][]string
}

func newInputFinder(roots, sources []string) inputFinder {
	f := inputFinder{folders: map[string]string{}, files: map[string]string{}, neighbours: map[string][]string{}}
	sources = slices.Sorted(slices.Values(sources))
	for _, root := range slices.Sorted(slices.Values(roots)) {
		root = agents.Absolute(agents.FixedStart(root))
		resolved := agents.Resolved(root)
		_, isSource := slices.BinarySearch(sources, root)
		if info, err := os.Stat(root); !isSource && (err != nil || info.IsDir()) {
			f.folders[root] = resolved
			f.folders[resolved] = resolved
			continue
		}
		folder := filepath.Dir(root)
		input := filepath.Join(agents.Resolved(folder), filepath.Base(root))
		for _, path := range []string{root, agents.SessionFolder(root), agents.SessionFolder(resolved)} {
			f.files[path] = input
		}
		if !slices.Contains(f.neighbours[folder], input) && len(f.neighbours[folder]) < 2 {
			f.neighbours[folder] = append(f.neighbours[folder], input)
		}
	}
	return f
}

func (f inputFinder) find(source string) string {
	var input string
	for path, parent := source, filepath.Dir(source); path != parent; path, parent = parent, filepath.Dir(parent) {
		if file, ok := f.files[path]; ok {
			input = file
		}
		if folder, ok := f.folders[parent]; ok {
			input = filepath.Join(folder, filepath.Base(path))
		}
	}
	if input != "" {
		return input
	}
	// Older clients keep a subagent beside its session. Among several, no path tells whose it is.
	if named := f.neighbours[filepath.Dir(source)]; len(named) == 1 {
		return named[0]
	}
	return source
}

// inputNames names each path by its last element, with as many folders as tell it from the others.
func inputNames(paths []string) map[string]string {
	uses := map[string]int{}
	for _, path := range paths {
		for _, end := range endsOf(path) {
			uses[end]++
		}
	}
	return maskedNames(paths, func(path string) string {
		ends := endsOf(path)
		return mask.File(ends[slices.IndexFunc(ends, func(end string) bool { return uses[end] == 1 })])
	})
}

// endsOf returns the ends of an absolute path, from its last element to all of it.
func endsOf(path string) (ends []string) {
	elements := strings.Split(filepath.ToSlash(path), "/")
	for i := range slices.Backward(elements) {
		ends = append(ends, strings.Join(elements[i:], "/"))
	}
	return ends
}
