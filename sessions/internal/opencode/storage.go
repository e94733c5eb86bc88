package opencode

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// dataFolder is the name of the folder that has the database and the older folder of JSON files.
const dataFolder, filesFolder = "opencode", "storage"

// otherFolders lie in the data folder and have no sessions. Some hold whole repositories.
var otherFolders = []string{"bin", "log", "plans", "repos", "shell", "snapshot", "tool-output", "worktree"}

// storage is the sessions.Finder for OpenCode.
type storage struct{}

// Holds also takes the client's other folders, so that they are not searched.
func (storage) Holds(path string, isFolder bool) bool {
	base, parent := filepath.Base(path), filepath.Dir(path)
	switch {
	case !isFolder:
		return base == "opencode.db" || strings.HasPrefix(base, "opencode-") && strings.HasSuffix(base, ".db")
	case base == filesFolder:
		return has(path, "session_diff") || has(path, "session") && has(path, "message") && has(path, "part")
	}
	return filepath.Base(parent) == dataFolder && slices.Contains(otherFolders, base) && (has(parent, "opencode.db") || has(parent, filesFolder))
}

func has(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

// HoldsStart implements sessions.ContentFinder. No other agent's sessions are in a database.
func (storage) HoldsStart(start []byte) bool {
	return strings.HasPrefix(string(start), "SQLite format 3\x00")
}

// Find implements sessions.Finder.
func (storage) Find(path string) ([]sessions.Source, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir() && filepath.Base(path) == filesFolder:
		return findInFiles(path)
	case info.IsDir() || info.Size() == 0: // A new database is empty at first.
		return nil, nil
	}
	return findInDatabase(path)
}

// source is one session, in a database or in files.
type source struct {
	sessions.SourceInfo
	header header
	// load adds the session's messages, or as many as can be read.
	load func(context.Context, *session) error
}

// Read implements sessions.Source. It loads the whole session before it reports any of it, so
// that a database is not kept waiting for what the caller does with the events.
func (src *source) Read(ctx context.Context, options sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	s := &session{header: src.header}
	err := src.load(ctx, s)
	s.report(&jsonl.Config{ReadOptions: options, Out: &jsonl.Sequencer{Emit: emit}, Results: new(jsonl.ResultBuffer)})
	if options.Progress != nil {
		options.Progress(int(src.Size))
	}
	end(s.transcript())
	return err
}
