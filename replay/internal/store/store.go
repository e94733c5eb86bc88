// Package store keeps the records of the agents' own folders, so that an unchanged source is
// not read again and a deleted one is not forgotten. It stands beside package record: Read
// gives what record.Read would, and adds the records whose sources are gone.
//
// Each record is one file, named after its source and its content, and never changed. It is
// written under another name and then renamed, so a reader needs no lock and sees all of it
// or none. A file is only deleted once another has all its requests, or by Forget. Nothing
// is synced to the disk: a record is made while its transcript exists, and that is its backup.
//
// The status line's readings lie in a folder beside the records; see Readings.
//
// The format's number is in the name of the folder that holds those files. A release that
// finds a later number, or a record of a later version, neither reads nor writes the store.
package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"session-replay/sessions"
)

const (
	// format changes when the files' names or headers do. Each record has its own version.
	format       = 1
	formatPrefix = "format-"

	// The names in the format's folder, beside the records.
	lockName = "lock"
	keyName  = "key"
	// announcedName is outside that folder, so that it outlasts ForgetAll.
	announcedName = "announced"

	ownerOnlyFolder, ownerOnlyFile = 0o700, 0o600
)

// ErrNewer is the fault of a store that a later release has written.
var ErrNewer = errors.New("a newer release made this store, so it is left alone and its history is missing here; update session-replay")

// Store is one run's view of the store.
type Store struct {
	// Folder is where it lies.
	Folder string
	// release names the build of the program. What another build has recorded is read again.
	release string
	own     ownFolders

	// names has the files in the format's folder when the store was opened. Unusable is why
	// they could not be listed, or must not be used.
	names    []string
	unusable error

	mu       sync.Mutex
	writeErr error
}

// Open lists the store in a folder, which need not exist yet. It writes nothing.
//
// Own lists the agents' own folders, and home is the user's, or empty. Open the store before
// finding the sources: a record that another run has made of a new source in between would
// otherwise seem to have lost it.
func Open(folder, release, home string, own []string) *Store {
	s := &Store{Folder: folder, release: release, own: newOwnFolders(home, own)}
	err := checkFormat(folder)
	if err == nil {
		s.names, err = list(s.path(""))
	}
	s.names = slices.DeleteFunc(s.names, func(name string) bool { return name == readingsName })
	s.unusable = sessions.WithoutPath(err)
	return s
}

// checkFormat returns why the store in a folder must not be used, if it must not.
func checkFormat(folder string) error {
	formats, err := list(folder)
	for _, name := range formats {
		if number, _ := strconv.Atoi(strings.TrimPrefix(name, formatPrefix)); strings.HasPrefix(name, formatPrefix) && number > format {
			return ErrNewer
		}
	}
	return err
}

// path returns that of a file in the format's folder.
func (s *Store) path(name string) string {
	return filepath.Join(s.Folder, formatPrefix+strconv.Itoa(format), name)
}

// list returns the names in a folder, or none if it does not exist.
func list(folder string) ([]string, error) {
	file, err := os.Open(folder)
	if isMissing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsEmpty reports whether the store had no files when it was opened.
func (s *Store) IsEmpty() bool { return len(s.names) == 0 }

// Unusable returns why the store can neither be read nor written, if that is so. Loading it
// can bring a cause to light.
func (s *Store) Unusable() error { return s.unusable }

// WriteErr returns the first cause for which something could not be written. The store then
// lacks what is new, and has lost nothing.
func (s *Store) WriteErr() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writeErr
}

// succeeded reports whether a write had no error, and otherwise keeps that for WriteErr.
func (s *Store) succeeded(err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writeErr == nil {
		s.writeErr = sessions.WithoutPath(err)
	}
	return err == nil
}

// create makes the store's folders. A folder that the user has made for it is closed to
// others too, unless it holds something else.
func (s *Store) create() error {
	if names, err := list(s.Folder); err == nil && len(names) == 0 {
		_ = os.Chmod(s.Folder, ownerOnlyFolder) // It may not exist. The folder in it is private in any case.
	}
	return os.MkdirAll(s.path(""), ownerOnlyFolder)
}

// createEmpty makes a file whose name says it all. It fails if there is one.
func createEmpty(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerOnlyFile)
	if err != nil {
		return err
	}
	return file.Close()
}

// Announce reports true once in a store's life, as soon as it holds something. The caller
// then has to tell the user that it exists.
func (s *Store) Announce() bool {
	_, err := os.Stat(s.path(""))
	return err == nil && createEmpty(filepath.Join(s.Folder, announcedName)) == nil
}

// Secret returns random bytes that stay the same from run to run, and never leave the
// machine. If they cannot be kept, each call gives new ones.
func (s *Store) Secret() (secret [32]byte) {
	if kept, err := os.ReadFile(s.path(keyName)); err == nil && len(kept) == len(secret) {
		return [32]byte(kept)
	}
	_, _ = rand.Read(secret[:]) // It never fails.
	if s.unusable == nil {
		s.succeeded(s.write(keyName, secret[:]))
	}
	return secret
}

// Holds reports whether a fault's path is that of the store, or of a file in it.
func (s *Store) Holds(path string) bool {
	return path == s.Folder || filepath.Dir(path) == s.path("")
}
