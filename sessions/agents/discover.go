package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

var errNotRegular = errors.New("not a regular file: save it to one first")

// noMatchError is the fault of a glob that matches nothing.
type noMatchError struct{}

func (noMatchError) Error() string        { return "nothing matches this glob" }
func (noMatchError) Is(target error) bool { return target == fs.ErrNotExist }

// Discover lists the sources that paths name, sorted and each once. A path is a
// file of any name, a folder, or a glob in which ** crosses folders. Folders are
// walked to any depth, through symbolic links, for names that IsTranscriptName
// accepts. The same holds for the files that a glob matches, unless it spells out
// how they end, as *.json does. A main transcript brings in those of its subagents.
// A plain file that only makes sense after the compressed one beside it is joined to that.
// A log that only repeats listed transcripts is left out. A file or folder that an agent's
// Finder holds gives whatever sources that finds in it.
//
// A folder's exports are listed too, as an Export each, and so are its archives, so that
// reading them says to unpack them. Neither is looked for in the folders where an agent keeps
// other things than transcripts.
//
// A glob in exclude leaves out each file or folder on the way whose path it
// matches, in whole or from any folder on.
//
// What cannot be reached is listed too, and fails when it is read. The only
// error is a malformed glob.
func Discover(paths, exclude []string) ([]sessions.Source, error) {
	globs, err := excludedGlobs(exclude)
	if err != nil {
		return nil, err
	}
	w := newWalker(globs)
	for _, path := range slices.Sorted(slices.Values(paths)) {
		w.root = path
		if !isGlob(path) {
			w.visit(path, true)
		} else if err := w.visitGlob(path); err != nil {
			return nil, err
		}
	}
	w.addSubagents()
	w.dropCopies()
	w.joinHalves()

	var sources []sessions.Source
	for _, resolved := range slices.Sorted(maps.Keys(w.files)) {
		sources = append(sources, w.sourcesAt(resolved)...)
	}
	return sources, nil
}

// excludedGlobs returns the globs that match a path in whole, or from any folder on.
func excludedGlobs(patterns []string) (globs []string, err error) {
	for _, pattern := range patterns {
		glob := strings.TrimSuffix(filepath.ToSlash(filepath.Clean(pattern)), "/")
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%q is not a valid glob", pattern)
		}
		globs = append(globs, glob, "**/"+glob)
	}
	return globs, nil
}

// isGlob reports whether a path has a pattern's characters, and no file has that very name.
func isGlob(path string) bool {
	_, err := os.Lstat(path)
	return err != nil && strings.ContainsAny(path, "*?[{")
}

// sourcesAt returns the sources at a listed path.
func (w *walker) sourcesAt(resolved string) []sessions.Source {
	file := w.files[resolved]
	finder := w.finders[resolved]
	if w.exports[resolved] {
		return []sessions.Source{&Export{SourceInfo: file.SourceInfo, Open: file.Open}}
	}
	if finder == nil {
		return []sessions.Source{file}
	}
	sources, err := finder.Find(file.Path)
	sources = slices.DeleteFunc(sources, func(source sessions.Source) bool {
		return w.excludes(source.Info().Path) || w.excludesFolderBetween(file.Path, source.Info().Path)
	})
	if err != nil {
		sources = append(sources, failedFile(file.Path, err))
	}
	return sources
}

// finderOf returns the Finder of the agent that keeps sessions at a path, or nil.
func finderOf(path string, isFolder bool) sessions.Finder {
	for _, agent := range list {
		if finder, ok := agent.Storage.(sessions.Finder); ok && finder.Holds(path, isFolder) {
			return finder
		}
	}
	return nil
}

// finderOfContent returns the Finder that knows a file by its start, or nil.
func finderOfContent(path string) sessions.Finder {
	start := startOf(path)
	for _, agent := range list {
		if finder, ok := agent.Storage.(sessions.ContentFinder); ok && finder.HoldsStart(start) {
			return finder
		}
	}
	return nil
}

// walker keys files and folders by their resolved paths, which also ends loops.
type walker struct {
	exclude []string
	// files has each path that is listed. It is read as JSON lines, unless it has one of finders.
	files   map[string]*jsonl.File
	finders map[string]sessions.Finder
	// exports has those of the files that are exports.
	exports map[string]bool
	folders map[string]bool
	// root is the path at which the current walk began.
	root string
	// pattern, if set, is a glob whose matches are wanted whatever their names.
	pattern string
	// named lists the resolved paths of the files that were given outright or by a glob.
	named []string
	// stampers has the function of each format that has a NewStamper.
	stampers []func(path string) string
}

func newWalker(exclude []string) *walker {
	return &walker{
		exclude:  exclude,
		files:    map[string]*jsonl.File{},
		finders:  map[string]sessions.Finder{},
		exports:  map[string]bool{},
		folders:  map[string]bool{},
		stampers: newStampers(),
	}
}

func (w *walker) excludes(path string) bool {
	if len(w.exclude) == 0 {
		return false
	}
	absolute, _ := filepath.Abs(path)
	return slices.ContainsFunc(w.exclude, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, filepath.ToSlash(path)) ||
			filepath.IsAbs(glob) && doublestar.MatchUnvalidated(glob, filepath.ToSlash(absolute))
	})
}

// wants reports whether a file that was not named is to be listed.
func (w *walker) wants(path string) bool {
	if IsTranscriptName(path) || (IsArchiveName(path) || IsExportName(path)) && !w.isAmongOtherFiles(path) {
		return true
	}
	return w.pattern != "" && doublestar.MatchUnvalidated(w.pattern, filepath.ToSlash(path))
}

// isAmongOtherFiles reports whether the walk has reached a path through a folder in which
// an agent keeps other things than transcripts.
func (w *walker) isAmongOtherFiles(path string) bool {
	below, err := filepath.Rel(w.root, filepath.Dir(path))
	return err == nil && formats.InOtherFolder(below)
}

// visitGlob visits what a pattern matches. The only error is a malformed pattern.
func (w *walker) visitGlob(path string) error {
	pattern := filepath.ToSlash(filepath.Clean(path))
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid glob", path)
	}
	base, _ := doublestar.SplitPattern(pattern)
	base = filepath.FromSlash(base)
	w.root = base
	var matches []string
	if strings.Contains(pattern, "**") {
		matches = w.matchBelow(base, pattern)
	} else {
		matches, _ = doublestar.FilepathGlob(path) // Its only error is a malformed pattern.
	}
	if len(matches) == 0 {
		w.fail(path, noMatchError{})
	}
	for _, match := range slices.Sorted(slices.Values(matches)) {
		if !w.excludesFolderBetween(base, match) {
			w.visitMatch(match, pattern)
		}
	}
	return nil
}

// visitMatch visits one match of a pattern. It counts as named if it is a transcript
// by its name, or has the ending that the pattern spells out.
func (w *walker) visitMatch(match, pattern string) {
	hasEnding := spellsOutEnding(pattern) && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(match))
	w.visit(match, hasEnding || IsTranscriptName(match))
}

// matchBelow walks the folder base, and returns the files that a pattern with **
// matches. The library's own walk would either stop at a link or follow a loop of
// links without end.
func (w *walker) matchBelow(base, pattern string) (matches []string) {
	all := newWalker(w.exclude)
	all.root = base
	if spellsOutEnding(pattern) {
		all.pattern = pattern
	}
	all.visit(base, false)
	for _, f := range all.files {
		path := filepath.ToSlash(f.Path)
		if doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path) {
			matches = append(matches, f.Path)
		}
	}
	return matches
}

// excludesFolderBetween reports whether a folder on the way from base to path is excluded.
func (w *walker) excludesFolderBetween(base, path string) bool {
	folder := filepath.Dir(path)
	for len(folder) > len(base) || base == "." && folder != "." {
		if w.excludes(folder) {
			return true
		}
		folder = filepath.Dir(folder)
	}
	return false
}

// visit takes a path that may be or pass through a link. Named is set if the
// user gave it as it is.
func (w *walker) visit(path string, named bool) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err == nil {
		w.visitResolved(path, resolved, named)
		return
	}
	mayBeFolder := mayLinkToFolder(path) && !w.isAmongOtherFiles(path)
	if (named || w.wants(path) || mayBeFolder) && !w.excludes(path) {
		_, err := os.Stat(path)
		w.fail(path, cmp.Or(err, errNotRegular)) // A link to a pipe resolves to nothing.
	}
}

func (w *walker) visitResolved(path, resolved string, named bool) {
	if _, seen := w.files[resolved]; seen || w.folders[resolved] || w.excludes(path) {
		return
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		w.fail(path, err)
	case info.IsDir() && finderOf(path, true) == nil:
		w.walk(path, resolved)
	case info.IsDir():
		w.add(path, resolved, info)
	case !named && !w.wants(path), named && isReadWithAnother(path):
	case !info.Mode().IsRegular():
		w.fail(path, errNotRegular)
	default:
		w.add(path, resolved, info)
		w.exports[resolved] = isExport(path, named)
		if named && w.finders[resolved] == nil {
			w.finders[resolved] = finderOfContent(path)
		}
		if named && w.finders[resolved] == nil && !w.exports[resolved] {
			w.named = append(w.named, resolved)
		}
	}
}

// isReadWithAnother reports whether a file is an agent's database of usage, or a side file of a
// database that is there. A shell's * names those along with the sessions.
func isReadWithAnother(path string) bool {
	for _, ending := range []string{"-wal", "-shm", "-journal"} {
		if database, isSide := strings.CutSuffix(path, ending); isSide {
			info, err := os.Stat(database)
			return err == nil && info.Mode().IsRegular() && finderOfContent(database) != nil
		}
	}
	return slices.ContainsFunc(list, func(agent *sessions.Agent) bool { return agent.UsageFile == filepath.Base(path) })
}

func (w *walker) add(path, resolved string, info fs.FileInfo) {
	w.files[resolved] = &jsonl.File{
		SourceInfo: sessions.SourceInfo{Path: path, Size: info.Size(), Stamp: w.stampOf(path, info)},
		Formats:    formats,
		Open:       func() (io.ReadCloser, error) { return os.Open(resolved) },
		IsOnDisk:   true,
	}
	if finder := finderOf(path, info.IsDir()); finder != nil {
		w.finders[resolved] = finder
	}
}

func (w *walker) walk(path, resolved string) {
	w.folders[resolved] = true
	entries, err := os.ReadDir(resolved)
	if err != nil {
		w.fail(path, err)
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		switch {
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // A Windows junction is irregular.
			w.visit(child, false)
		case entry.IsDir() || w.wants(child):
			w.visitResolved(child, filepath.Join(resolved, entry.Name()), false)
		}
	}
}

// fail lists a path as a file that gives err when it is opened.
func (w *walker) fail(path string, err error) {
	key := path
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		key, _ = filepath.Abs(filepath.Join(folder, filepath.Base(path)))
	}
	w.files[key] = failedFile(path, err)
	w.exports[key] = IsExportName(path)
}

func failedFile(path string, err error) *jsonl.File {
	return &jsonl.File{SourceInfo: sessions.SourceInfo{Path: path}, Open: func() (io.ReadCloser, error) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: sessions.WithoutPath(err)}
	}}
}

// IsTranscriptName reports whether any agent could have named a file of its sessions so.
func IsTranscriptName(path string) bool {
	return slices.ContainsFunc(list, func(agent *sessions.Agent) bool {
		return agent.Storage.Holds(path, false) || agent.Saved != nil && agent.Saved.Holds(path, false)
	})
}

var archiveEndings = []string{".tar", ".tgz", ".tbz2", ".txz", ".tzst", ".zip", ".xz", ".bz2", ".7z", ".rar", ".lz4"}

// IsArchiveName reports whether a name is that of an archive which has to be unpacked
// before the transcripts in it can be read.
func IsArchiveName(path string) bool {
	return slices.Contains(archiveEndings, filepath.Ext(jsonl.PlainName(strings.ToLower(path))))
}

// otherFileEndings are those of the files that agents keep beside their transcripts.
var otherFileEndings = []string{".txt", ".md", ".json", ".toml", ".log", ".lock", ".sock", ".output", ".png", ".jpg", ".pdf"}

// mayLinkToFolder reports whether a link that leads nowhere may have led to a folder.
// Only the names are left to tell by.
func mayLinkToFolder(path string) bool {
	target, err := os.Readlink(path)
	return err == nil && !slices.Contains(otherFileEndings, filepath.Ext(path)) && !slices.Contains(otherFileEndings, filepath.Ext(target))
}

// spellsOutEnding reports whether a glob says how the names that it matches end, as *.json does.
func spellsOutEnding(pattern string) bool {
	return !strings.ContainsAny(pattern[len(pattern)-1:], "*?]")
}
