package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// summarySet is the summaries that some arguments of merge stand for.
type summarySet struct {
	// paths are the files to read. isNamed has those that an argument names itself, which
	// have to be summaries. The others were found in a folder or by a glob.
	paths   []string
	isNamed map[string]bool
	inputs  []report.Input
	// leftOut has a message for each file that is not counted. unread has the paths of those
	// that may hold summaries, and so may be missing from the bill.
	leftOut, unread []string
	warnings        []string
	// folders has the resolved paths of those that have been searched, which ends a loop of links.
	folders map[string]bool
}

// expandGlobs replaces each glob by its matches, because a Windows shell does not.
func expandGlobs(args []string) (paths []string) {
	for _, arg := range args {
		matches, _ := doublestar.FilepathGlob(arg) // A bad pattern is a name like any other.
		if _, err := os.Lstat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		slices.Sort(matches)
		paths = append(paths, matches...)
	}
	return paths
}

// findSummaries lists the files that some files, folders and globs stand for.
func findSummaries(args []string) (*summarySet, error) {
	set := &summarySet{isNamed: map[string]bool{}, folders: map[string]bool{}}
	for _, path := range expandGlobs(args) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if err := set.addFolder(path); err != nil {
				return nil, err
			}
			continue
		}
		set.paths = append(set.paths, path)
		set.isNamed[path] = slices.Contains(args, path)
	}
	// A folder and a glob may both hold a file. That is one file, and no copy of it.
	listed := map[string]bool{}
	set.paths = slices.DeleteFunc(set.paths, func(path string) bool {
		wasListed := listed[filepath.Clean(path)]
		listed[filepath.Clean(path)] = true
		return wasListed && !set.isNamed[path]
	})
	paths, backups := withoutBackups(set.paths)
	set.paths = paths
	set.leftOut = append(set.leftOut, backups...)
	return set, nil
}

// summaryName matches the names that a folder is searched for.
var summaryName = regexp.MustCompile(`(?i)\.json(\.gz|\.zst)?$`)

const howToReadExports = "Exports need no merge: session-replay PATH... adds them up"

// addFolder takes the summaries at any depth, also through links, outside hidden folders.
func (set *summarySet) addFolder(folder string) error {
	others, err := set.search(folder)
	for _, path := range others {
		if agents.IsExportName(path) {
			set.leaveUnread(path, "it is an export. "+howToReadExports)
		} else if mayHoldSummaries(path) {
			set.leaveUnread(path, "it may hold summaries. To count them, unpack them or name them")
		}
	}
	if len(others) > 0 {
		set.leftOut = append(set.leftOut, fmt.Sprintf("%s: hidden folders and files other than .json are left out: %d, such as %s",
			oneLine(folder), len(others), oneLine(others[0])))
	}
	return err
}

// search adds the summaries below a folder, and returns what else it holds.
func (set *summarySet) search(folder string) (others []string, err error) {
	resolved, err := filepath.EvalSymlinks(folder)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || set.folders[resolved] {
		return nil, err
	}
	set.folders[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
			set.leaveUnread(path, "it leads nowhere")
		case info.IsDir() && !strings.HasPrefix(name, "."):
			below, err := set.search(path)
			if err != nil {
				return nil, err
			}
			others = append(others, below...)
		case !info.Mode().IsRegular() && !info.IsDir() && summaryName.MatchString(name):
			set.leaveUnread(path, "it is not a regular file")
		case !info.Mode().IsRegular() || strings.HasPrefix(name, "._"): // macOS keeps a file's attributes in ._NAME.
			others = append(others, path)
		case isBackupBesideOriginal(path):
			set.leftOut = append(set.leftOut, oneLine(path)+" is left out: it is a backup. If it holds other sessions, rename it")
		case summaryName.MatchString(name):
			set.paths = append(set.paths, path)
		default:
			others = append(others, path)
		}
	}
	return others, nil
}

func (set *summarySet) leaveUnread(path, why string) {
	set.leftOut = append(set.leftOut, oneLine(path)+" is left out: "+why)
	set.unread = append(set.unread, path)
}

// mayHoldSummaries reports whether a path is a summary, an archive, or a folder with a summary in it.
func mayHoldSummaries(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return err != nil || agents.IsArchiveName(path) || info.Mode().IsRegular() && holdsSummary(path)
	}
	below, _ := doublestar.Glob(os.DirFS(path), "**/*.json*", doublestar.WithNoFollow()) // The pattern is valid.
	return slices.ContainsFunc(below, func(name string) bool {
		file := filepath.Join(path, name)
		info, err := os.Stat(file)
		return err == nil && info.Mode().IsRegular() && summaryName.MatchString(name) && holdsSummary(file)
	})
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// holdsSummary reports whether a file starts as a summary does, plain or compressed.
func holdsSummary(path string) bool {
	start, _ := readUnpacked(path, readStart) // What came before a fault is enough to tell by.
	return isSummary(start)
}

// readUnpacked is readWith for a file that may be compressed, as its name says.
func readUnpacked[T any](path string, parser func(io.Reader) (T, error)) (T, error) {
	return readWith(path, func(r io.Reader) (value T, err error) {
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			if r, err = gzip.NewReader(r); err != nil {
				return value, err
			}
		case ".zst":
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
			if err != nil {
				return value, err
			}
			defer decoder.Close()
			r = decoder
		}
		return parser(r)
	})
}

// read reads the files. A file that was only found may hold something else, and is then
// left out. A summary that is damaged or impossible is an error wherever it is.
func (set *summarySet) read() error {
	for _, path := range set.paths {
		var unknownKeys bool
		s, err := readUnpacked(path, func(r io.Reader) (s summary.Summary, err error) {
			s, unknownKeys, err = summary.Read(r)
			return s, err
		})
		switch {
		case err == nil:
		case agents.IsExportName(path) || set.isNamed[path] && isRegularFile(path) && agents.HoldsExport(path):
			return fmt.Errorf("%s is an export, not a summary.\n%s", oneLine(path), howToReadExports)
		case set.isNamed[path]:
			return err
		case errors.Is(err, summary.ErrNotSummary):
			set.leftOut = append(set.leftOut, oneLine(path)+" is left out: it is not a summary")
			continue
		case holdsSummary(path):
			return err
		case summaryName.MatchString(path) || mayHoldSummaries(path):
			set.leaveUnread(path, "it cannot be read as a summary")
			continue
		default:
			set.leftOut = append(set.leftOut, oneLine(path)+" is left out: it is not a summary")
			continue
		}
		if unknownKeys {
			set.warnings = append(set.warnings, oneLine(path)+" has keys that this release does not know; they are left out"+unknownNames(s))
		}
		set.inputs = append(set.inputs, report.Input{Name: path, Summary: s})
	}
	return nil
}

// unknownNames continues a warning with what became of a later release's names, if there are any.
func unknownNames(s summary.Summary) string {
	if s.Unknown == (summary.UnknownNames{}) {
		return ""
	}
	return ". " + report.DescribeUnknown(s.Unknown)
}

// checkTokenizers refuses summaries whose tokens cannot be added or compared.
func checkTokenizers(inputs []report.Input) error {
	for _, input := range inputs {
		if first := inputs[0]; input.Summary.Tokenizer != first.Summary.Tokenizer {
			return fmt.Errorf("%s is counted in %v and %s in %v: make all with one --tokenizer",
				oneLine(input.Name), input.Summary.Tokenizer, oneLine(first.Name), first.Summary.Tokenizer)
		}
	}
	return nil
}

// withoutRepeats drops each summary that equals an earlier one. Empty summaries may repeat,
// as they add nothing.
func withoutRepeats(all []report.Input) (kept []report.Input, warnings []string) {
	byText := map[string]string{}
	for _, input := range all {
		text, _ := json.Marshal(input.Summary) // it has just been read
		path := oneLine(input.Name)
		if first, repeated := byText[string(text)]; repeated && input.Summary.Sessions > 0 {
			warnings = append(warnings, path+" is the same summary as "+first+", and is counted once")
			continue
		}
		kept = append(kept, input)
		byText[string(text)] = path
	}
	return kept, warnings
}
