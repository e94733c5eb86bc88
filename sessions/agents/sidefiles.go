package agents

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// sessionName matches the names that the agents give to a session's file.
var sessionName = regexp.MustCompile(`^(?:agent-.+|rollout-.+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl$`)

// foldedName returns the name of a file in lower case, without the ending of a compressed one.
func foldedName(path string) string { return plainName(strings.ToLower(filepath.Base(path))) }

// isSideFileName reports whether some agent lists the file's name in its sideFileNames.
func isSideFileName(path string) bool {
	return slices.ContainsFunc(agentTable, func(row agentRow) bool { return slices.Contains(row.sideFileNames, foldedName(path)) })
}

// isBookkeeping reports whether some agent takes a well-formed line for its bookkeeping.
func isBookkeeping(line []byte) bool {
	return slices.ContainsFunc(agentTable, func(row agentRow) bool { return row.isBookkeeping != nil && row.isBookkeeping(line) })
}

// isSideFile reports whether a file that held no conversation is one that an agent is known
// to leave among its transcripts. Any other may be a transcript that could not be understood.
func (f *fileReader) isSideFile() bool {
	path := f.config.Path
	switch {
	case isSideFileName(path):
		return true
	case f.lastSkipped > 0 || f.hasExecOutput:
		return false
	case !f.looksLikeJSON:
		return sessionName.MatchString(foldedName(path)) // The session ended before its first message.
	}
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	return !f.hasUnknownRecord || slices.ContainsFunc(folders, isOtherFolderName)
}

// dropCopies takes out each file that only repeats transcripts which are listed too.
func (w *walker) dropCopies() {
	paths := slices.Sorted(maps.Keys(w.files))
	for _, path := range paths {
		for _, row := range agentTable {
			if foldedName(path) != row.copyName {
				continue
			}
			originals := filepath.Join(filepath.Dir(path), row.copyOf) + string(filepath.Separator)
			next, _ := slices.BinarySearch(paths, originals)
			if next < len(paths) && strings.HasPrefix(paths[next], originals) {
				delete(w.files, path)
			}
		}
	}
}
