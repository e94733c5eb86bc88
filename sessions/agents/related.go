package agents

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// subagentFinder adds the transcripts of subagents to the main transcripts that were
// named, since a session includes them.
type subagentFinder struct {
	*walker
	// siblings holds, for each folder, the paths of its subagents' files by session.
	siblings map[string]map[string][]string
}

func (w *walker) addSubagents() {
	finder := subagentFinder{walker: w, siblings: map[string]map[string][]string{}}
	for _, resolved := range w.named {
		file := w.files[resolved]
		finder.addFor(file, file.Path)
		if isLink(file.Path) {
			finder.addFor(file, resolved)
		}
	}
}

// SessionFolder returns the folder in which the subagents of a main transcript may be kept.
func SessionFolder(path string) string { return jsonl.Stem(path) }

// addFor adds the subagents that are kept beside path, which leads to the main transcript.
func (s *subagentFinder) addFor(main *jsonl.File, path string) {
	sessionFolder := SessionFolder(path)
	s.root = sessionFolder
	for _, format := range formats {
		if format.SubagentFolder != "" && !s.excludes(sessionFolder) {
			folder := filepath.Join(sessionFolder, format.SubagentFolder)
			if _, err := os.Lstat(folder); err == nil {
				s.visit(folder, false)
			}
		}
		if format.SubagentsBySession && format.SessionFile.MatchString(jsonl.FoldedName(path)) {
			s.addFolderNamed(sessionOf(main), filepath.Dir(path))
		}
	}
	if isSubagentName(path) {
		return
	}
	bySession := s.siblingsIn(filepath.Dir(path))
	if len(bySession) == 0 {
		return
	}
	session := sessionOf(main)
	for _, sibling := range bySession[session] {
		s.visit(sibling, false)
	}
	delete(bySession, session)
}

// addFolderNamed adds the folder of that name in a parent, if there is one. The name is a
// transcript's own word, so it must not lead anywhere else.
func (s *subagentFinder) addFolderNamed(name, parent string) {
	folder := filepath.Join(parent, name)
	if filepath.Base(folder) != name || !filepath.IsLocal(name) || name == "." {
		return
	}
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		s.visit(folder, false)
	}
}

// siblingsIn returns the subagents' files of a folder that are not listed yet. Older
// clients put those of all sessions there, so only their content says whose they are.
func (s *subagentFinder) siblingsIn(folder string) map[string][]string {
	if bySession, known := s.siblings[folder]; known {
		return bySession
	}
	candidates := newWalker(s.exclude)
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed can still hold a readable file.
	for _, entry := range entries {
		if !entry.IsDir() && isSubagentName(entry.Name()) {
			candidates.visit(filepath.Join(folder, entry.Name()), false)
		}
	}
	bySession := map[string][]string{}
	for resolved, file := range candidates.files {
		if _, listed := s.files[resolved]; listed {
			continue
		}
		if session := sessionOf(file); session != "" {
			bySession[session] = append(bySession[session], file.Path)
		}
	}
	s.siblings[folder] = bySession
	return bySession
}

// sessionOf returns the last session that a file names. A resumed session starts with
// copies of another's lines.
func sessionOf(file sessions.Source) (session string) {
	note := func(e sessions.Event) {
		switch e.Body.(type) {
		case sessions.Prompt, sessions.Subagent, sessions.LimitReading, sessions.Refusal:
			// A session that has only these has done no work yet.
		default:
			session = cmp.Or(e.Session, session)
		}
	}
	// A fault is reported when the file is read for the bill.
	_ = file.Read(context.Background(), sessions.ReadOptions{Detail: sessions.UsageOnly}, note, func(sessions.Transcript) {})
	return session
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// isSubagentName reports whether some agent names the transcripts of its subagents so.
func isSubagentName(path string) bool {
	return slices.ContainsFunc(formats, func(f *jsonl.Format) bool {
		return f.SubagentPrefix != "" && strings.HasPrefix(filepath.Base(path), f.SubagentPrefix) && f.Holds(path, false)
	})
}

// dropCopies takes out each file that only repeats transcripts which are listed too.
func (w *walker) dropCopies() {
	paths := slices.Sorted(maps.Keys(w.files))
	for _, path := range paths {
		for _, format := range formats {
			if jsonl.FoldedName(path) != format.CopyFile {
				continue
			}
			originals := filepath.Join(filepath.Dir(path), format.CopyOf) + string(filepath.Separator)
			next, _ := slices.BinarySearch(paths, originals)
			if next < len(paths) && strings.HasPrefix(paths[next], originals) {
				delete(w.files, path)
			}
		}
	}
}

// joinHalves lists a compressed file and the plain file beside it as one, where they are one.
func (w *walker) joinHalves() {
	for _, resolved := range slices.Sorted(maps.Keys(w.files)) {
		plain := jsonl.PlainName(resolved)
		if plain == resolved || w.files[plain] == nil {
			continue
		}
		if joined := jsonl.Join(w.files[resolved], w.files[plain]); joined != nil {
			w.files[resolved] = joined
			delete(w.files, plain)
		}
	}
}
