package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// backupEnding matches what backupName adds to a path.
var backupEnding = regexp.MustCompile(`(\.bak(\.\d+)?)+$`)

// backupName returns NAME.bak for the first backup, and then NAME.bak.2 and so on.
func backupName(path string, number int) string {
	if number == 1 {
		return path + ".bak"
	}
	return fmt.Sprintf("%s.bak.%d", path, number)
}

// keepOldSummary copies the summary at path before another text replaces it, and returns
// the copy's path. That is empty if there is nothing to lose. No backup is ever replaced.
//
// A summary that is smaller in every figure is kept too: its fingerprints are a sample, and
// cannot show that the larger one holds all of its requests.
func keepOldSummary(path string, replacement []byte) (backup string, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && isStream(path, info) {
		return "", nil
	}
	if err != nil {
		return "", cannotWrite(path, err)
	}
	kind, err := kindOfFile(path)
	if err != nil || kind != summaryFile {
		return "", cannotWrite(path, err)
	}
	old, err := os.ReadFile(path)
	if err != nil || bytes.Equal(old, replacement) {
		return "", cannotWrite(path, err)
	}
	for number := 1; ; number++ {
		backup = backupName(path, number)
		if isCopy(backup, old) {
			return backup, nil
		}
		err := createFile(backup, old, info.Mode().Perm())
		if !errors.Is(err, fs.ErrExist) {
			return backup, cannotWrite(backup, err)
		}
	}
}

// isCopy reports whether a file holds exactly this text. A symbolic link is no copy,
// as it may lead to the file that is about to be replaced.
func isCopy(path string, text []byte) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) {
		return false
	}
	held, err := os.ReadFile(path)
	return err == nil && bytes.Equal(held, text)
}

// isBackupBesideOriginal reports whether a path is a backup, and the file that replaced it is still there.
func isBackupBesideOriginal(path string) bool {
	if !backupEnding.MatchString(path) {
		return false
	}
	_, err := os.Stat(backupEnding.ReplaceAllString(path, ""))
	return err == nil
}

// withoutBackups leaves out each backup whose summary, or another backup of which, is
// among the paths too. A pattern such as exports/* matches them all.
func withoutBackups(paths []string) (kept, warnings []string) {
	counted := map[string]string{}
	for _, path := range paths {
		if !backupEnding.MatchString(path) {
			counted[filepath.Clean(path)] = path
		}
	}
	for _, path := range paths {
		if backupEnding.MatchString(path) {
			original := filepath.Clean(backupEnding.ReplaceAllString(path, ""))
			if other, found := counted[original]; found {
				warnings = append(warnings, fmt.Sprintf(
					"%s is left out: it is a backup, and would count twice beside %s. If it holds other sessions, rename it",
					oneLine(path), oneLine(other)))
				continue
			}
			counted[original] = path
		}
		kept = append(kept, path)
	}
	return kept, warnings
}
