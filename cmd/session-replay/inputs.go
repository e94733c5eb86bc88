package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/sessions"
)

// inputs is the flags that say where transcripts are.
type inputs struct {
	paths, claudeDirs, codexDirs, exclude []string
}

var (
	claudeFolders = []string{"projects"}
	codexFolders  = []string{"sessions", "archived_sessions"}
)

func (in inputs) explicit() bool { return len(in.paths)+len(in.claudeDirs)+len(in.codexDirs) > 0 }

// find returns the files to read, and the places where it looked for them.
func (in inputs) find(w world) (files []sessions.File, looked []string, err error) {
	var roots []string
	if in.explicit() {
		roots = slices.Concat(in.paths, agentFolders(in.claudeDirs, claudeFolders), agentFolders(in.codexDirs, codexFolders))
		looked = roots
	} else {
		looked = defaultFolders(w)
		roots = existing(looked)
	}
	if files, err = sessions.Discover(roots, in.exclude); err != nil {
		return nil, nil, wrongCall(err)
	}
	return files, looked, nil
}

// agentFolders takes each folder as an agent's home if it has the agent's
// subfolders, and otherwise as a folder of transcripts.
func agentFolders(homes, subfolders []string) (folders []string) {
	for _, home := range homes {
		inside := existing(within(home, subfolders))
		if len(inside) == 0 {
			inside = []string{home}
		}
		folders = append(folders, inside...)
	}
	return folders
}

func defaultFolders(w world) (folders []string) {
	home, err := w.homeDir()
	add := func(variable string, subfolders []string, defaults ...string) {
		if dir := w.getenv(variable); dir != "" {
			folders = append(folders, within(dir, subfolders)...)
		} else if err == nil {
			for _, dir := range within(home, defaults) {
				folders = append(folders, within(dir, subfolders)...)
			}
		}
	}
	add("CLAUDE_CONFIG_DIR", claudeFolders, ".claude", ".config/claude")
	add("CODEX_HOME", codexFolders, ".codex")
	return folders
}

func within(folder string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// existing keeps a path that cannot be reached, so that it is reported.
func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

func nothingFound(looked []string, excluding bool) error {
	message := "no Claude Code or Codex transcripts found"
	if excluding {
		message += " outside --exclude"
	}
	if len(looked) == 0 {
		message += ": there is no home folder to look in."
	} else {
		message += ". Looked in:\n  " + strings.Join(firstFew(looked), "\n  ")
	}
	if len(looked) > 0 && strings.HasSuffix(looked[0], ".json") {
		return errors.New(message + "\nTo report on summaries, use: session-replay merge FILE...")
	}
	return errors.New(message + "\nGive a PATH, or try --demo to see a report of generated sessions.")
}

// readWith opens a file for a parser. An error starts with the file's name.
func readWith[T any](path string, parser func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		value, err = parser(file)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", oneLine(path), err)
	}
	return value, err
}
