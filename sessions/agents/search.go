package agents

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Search answers from paths alone what Discover finds out on the disk. That serves for
// files which no longer exist.
type Search struct {
	roots []searchRoot
	// walker only knows what is excluded.
	walker *walker
}

// searchRoot is a file or a folder at which a search starts.
type searchRoot struct {
	// given is its path as the search spells it.
	given, absolute, resolved string
	// pattern is the whole of a glob that starts there, or empty.
	pattern string
}

// NewSearch takes the arguments of Discover. The paths need not exist.
func NewSearch(paths, exclude []string) (*Search, error) {
	globs, err := excludedGlobs(exclude)
	s := &Search{walker: newWalker(globs)}
	return s.Instead(paths...), err
}

// Instead returns a search of other paths, which excludes the same.
func (s *Search) Instead(paths ...string) *Search {
	other := &Search{walker: s.walker}
	add := func(path, pattern string) {
		other.roots = append(other.roots, searchRoot{given: path, absolute: Absolute(path), resolved: Resolved(path), pattern: pattern})
	}
	for _, path := range slices.Sorted(slices.Values(paths)) {
		add(path, "")
		if isGlob(path) {
			add(FixedStart(path), filepath.ToSlash(filepath.Clean(path)))
		} else if IsTranscriptName(path) {
			add(SessionFolder(path), "") // A main transcript brings in those of its subagents.
		}
	}
	return other
}

// FixedStart returns the folder in which a glob starts to match, and any other path as it is.
func FixedStart(path string) string {
	if !isGlob(path) {
		return path
	}
	start, _ := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(path)))
	return filepath.FromSlash(start)
}

// Reaches reports whether the search starts in a folder or above it. Its path is absolute.
func (s *Search) Reaches(folder string) bool {
	return slices.ContainsFunc(s.roots, func(root searchRoot) bool {
		_, startsAbove := root.below(folder)
		_, startsInside := Below(folder, root.absolute)
		_, leadsInside := Below(folder, root.resolved)
		return startsAbove || startsInside || leadsInside
	})
}

// Locate returns the path under which Discover would list a transcript, if it would. The
// transcript's own path is absolute.
func (s *Search) Locate(file string) (path string, isListed bool) {
	for _, root := range s.roots {
		below, isBelow := root.below(file)
		if !isBelow {
			continue
		}
		steps := root.stepsTo(below)
		if slices.ContainsFunc(steps, root.matches) && !slices.ContainsFunc(steps, s.walker.excludes) {
			return steps[len(steps)-1], true
		}
	}
	return "", false
}

func (r searchRoot) below(path string) (string, bool) {
	if below, isBelow := Below(r.absolute, path); isBelow {
		return below, true
	}
	return Below(r.resolved, path)
}

// stepsTo returns each path that a walk visits on its way to one below the root, which comes last.
func (r searchRoot) stepsTo(below string) []string {
	var steps []string
	if r.pattern == "" || below == "" {
		steps = append(steps, r.given)
	}
	path := r.given
	for name := range strings.FieldsFuncSeq(filepath.ToSlash(below), func(r rune) bool { return r == '/' }) {
		path = filepath.Join(path, name)
		steps = append(steps, path)
	}
	return steps
}

// matches reports whether a path is wanted with all that is below it. So is the folder of a
// transcript that is wanted, since it holds the subagents.
func (r searchRoot) matches(path string) bool {
	path = filepath.ToSlash(path)
	return r.pattern == "" || doublestar.MatchUnvalidated(r.pattern, path) || doublestar.MatchUnvalidated(r.pattern, path+".jsonl")
}

// Below returns the rest of a path that is a folder's or lies in it. Both are clean and absolute.
func Below(folder, path string) (rest string, isBelow bool) {
	const separator = string(filepath.Separator)
	if path == folder {
		return "", true
	}
	rest, isBelow = strings.CutPrefix(path, strings.TrimSuffix(folder, separator)+separator)
	return rest, isBelow && folder != ""
}

// Absolute leaves a path as it is if the working folder is unknown.
func Absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Resolved returns an absolute path without links, which is the same for all its spellings.
// The end of it need not exist.
func Resolved(path string) string {
	path = Absolute(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}
