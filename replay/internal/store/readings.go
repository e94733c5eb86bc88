package store

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

const (
	// readingsName is a folder beside the records. Its number changes when its files' names or
	// lines do. Each file is named KEY.SESSION, after a config folder and a session's id.
	readingsName = "readings-1"

	// repeatAfter is how often a session that is at work has the same percentages kept again.
	repeatAfter = time.Minute
	// recentBytes is how much of a file's end is searched for a status that is no news.
	recentBytes = 4096
	// mostBytes is the size at which a file stops growing. That takes 50,000 lines or so.
	mostBytes = 4_000_000
)

var plainID = regexp.MustCompile(`^[\w-]{1,100}$`)

// Readings is the part of the store that has what status lines were told of a subscription's
// limits. Opening it costs nothing.
//
// Each session has a file, which only grows, by one write for each line. So nobody takes a
// lock, and a line that is torn spoils no other.
type Readings struct {
	// store has listed nothing.
	store *Store
}

// OpenReadings returns those of the store in a folder. Home is the user's, or empty.
func OpenReadings(folder, home string) *Readings {
	if home != "" {
		home = agents.Resolved(home)
	}
	return &Readings{&Store{Folder: folder, own: ownFolders{home: home}}}
}

func (r *Readings) path(name string) string { return filepath.Join(r.store.path(readingsName), name) }

// keyOf starts the names of a config folder's files. It stays the same when the user's home moves.
func (r *Readings) keyOf(configFolder string) string {
	return place{folder: r.store.own.nameOf(agents.Resolved(configFolder))}.key()
}

// Keep adds a session's status, unless that is no news. A status without limits marks a
// session on an API key, and is only kept for a user who has had readings.
func (r *Readings) Keep(configFolder, session string, status Status) error {
	if !plainID.MatchString(session) {
		session = "unknown"
	}
	if err := checkFormat(r.store.Folder); err != nil {
		return err
	}
	path := r.path(r.keyOf(configFolder) + "." + session)
	const appending = os.O_RDWR | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, appending, ownerOnlyFile)
	if isMissing(err) && len(status.Limits) > 0 {
		if err = cmp.Or(r.store.create(), os.MkdirAll(r.path(""), ownerOnlyFolder)); err == nil {
			file, err = os.OpenFile(path, appending, ownerOnlyFile)
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(appendNews(file, status), file.Close())
}

func appendNews(file *os.File, status Status) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() >= mostBytes {
		return err
	}
	recent := make([]byte, min(info.Size(), recentBytes))
	if _, err := file.ReadAt(recent, info.Size()-int64(len(recent))); err != nil {
		return err
	}
	if earlier, _ := parseStatuses(recent); slices.ContainsFunc(earlier, status.repeats) {
		return nil
	}
	_, err = file.Write(status.line())
	return err
}

// repeats reports whether a status adds nothing to an earlier one. An idle session goes on
// showing what its last response said.
func (s Status) repeats(earlier Status) bool {
	isSoonAfter := s.At.Sub(earlier.At).Abs() < repeatAfter
	return len(s.Limits) == 0 || s.isWithin(earlier) && (s.Work == earlier.Work || isSoonAfter)
}

// isWithin reports whether another status has all the same limits. It may have one more,
// which has reset since.
func (s Status) isWithin(other Status) bool {
	return !slices.ContainsFunc(s.Limits, func(l Limit) bool { return !slices.Contains(other.Limits, l) })
}

// SessionReadings is what one session's status line has kept.
type SessionReadings struct {
	Session  record.SessionID
	Statuses []Status
	// Damaged counts the lines that cannot be read, or else the file.
	Damaged int64
	// name is that of its file.
	name string
}

func (r *Readings) names() []string {
	if checkFormat(r.store.Folder) != nil {
		return nil
	}
	names, _ := list(r.path("")) // Listing the records brings such a fault to light.
	slices.Sort(names)
	return names
}

func (r *Readings) load(name string) SessionReadings {
	_, id, _ := strings.Cut(name, ".")
	kept := SessionReadings{Session: record.SessionNamed(id), name: name}
	content, err := os.ReadFile(r.path(name))
	kept.Statuses, kept.Damaged = parseStatuses(content)
	if err != nil && !isMissing(err) {
		kept.Damaged++
	}
	return kept
}

// All returns those of every session.
func (r *Readings) All() (all []SessionReadings) {
	for _, name := range r.names() {
		all = append(all, r.load(name))
	}
	return all
}

// ByAccount returns those of the config folders that some records' sources lie in.
func (r *Readings) ByAccount(records []record.Encoded) map[string][]SessionReadings {
	names := r.names()
	if len(names) == 0 {
		return nil
	}
	accounts, isSeen := map[string]string{}, map[string]bool{}
	for _, kept := range records {
		folder := ConfigFolder(kept.Source.Path)
		if kept.Export == record.NoExport && folder != "" && !isSeen[folder] {
			isSeen[folder] = true
			accounts[r.keyOf(folder)] = kept.Source.Account
		}
	}
	byAccount := map[string][]SessionReadings{}
	for _, name := range names {
		key, _, _ := strings.Cut(name, ".")
		if account, isRead := accounts[key]; isRead {
			byAccount[account] = append(byAccount[account], r.load(name))
		}
	}
	return byAccount
}

// ConfigFolder returns the one that has a transcript of the agent with the status line, or "".
func ConfigFolder(transcript string) string {
	subfolders := agents.WithStatusLine().Info().Subfolders
	for path := filepath.Dir(agents.Absolute(transcript)); path != filepath.Dir(path); path = filepath.Dir(path) {
		if slices.Contains(subfolders, filepath.Base(path)) {
			return filepath.Dir(path)
		}
	}
	return ""
}

// Forget deletes the readings of some sessions.
func (r *Readings) Forget(some []SessionReadings) error {
	for _, kept := range some {
		if err := os.Remove(r.path(kept.name)); err != nil && !isMissing(err) {
			return sessions.WithoutPath(err)
		}
	}
	return nil
}

// Readings returns that part of the store.
func (s *Store) Readings() *Readings { return OpenReadings(s.Folder, s.own.home) }
