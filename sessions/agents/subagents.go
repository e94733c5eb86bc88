package agents

import (
	"os"
	"path/filepath"
	"strings"

	"session-replay/sessions"
)

// subagentFinder adds the transcripts of subagents to the main transcripts that were
// named, since a session includes them.
type subagentFinder struct {
	*walker
	reader Reader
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

// addFor adds the subagents that are kept beside path, which leads to the main transcript.
func (s *subagentFinder) addFor(main File, path string) {
	plain := plainName(path)
	sessionFolder := strings.TrimSuffix(plain, filepath.Ext(plain))
	s.root = sessionFolder
	for i := range agentTable {
		row := &agentTable[i]
		if row.subagentFolder != "" && !s.excludes(sessionFolder) {
			folder := filepath.Join(sessionFolder, row.subagentFolder)
			if _, err := os.Lstat(folder); err == nil {
				s.visit(folder, false)
			}
		}
	}
	if isSubagentName(path) {
		return
	}
	bySession := s.siblingsIn(filepath.Dir(path))
	if len(bySession) == 0 {
		return
	}
	session := s.sessionOf(main)
	for _, sibling := range bySession[session] {
		s.visit(sibling, false)
	}
	delete(bySession, session)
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
		if session := s.sessionOf(file); session != "" {
			bySession[session] = append(bySession[session], file.Path)
		}
	}
	s.siblings[folder] = bySession
	return bySession
}

// sessionOf returns the last session that a file names. A resumed session starts with
// copies of another's lines.
func (s *subagentFinder) sessionOf(file File) (session string) {
	s.reader.Detail = sessions.UsageOnly
	// A fault is reported when the file is read for the bill.
	_, _ = s.reader.Read(file, func(e sessions.Event) {
		if e.Session != "" {
			session = e.Session
		}
	})
	return session
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
