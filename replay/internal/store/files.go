package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/zeebo/xxh3"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// A record's file is named KEY-HASH.record, after its place and all its bytes. Those are the
// fields of an entry, each ended by a zero byte, and then the record's own.
const (
	recordEnding = ".record"
	// damagedEnding takes the place of that on a file whose bytes do not have its hash.
	damagedEnding = ".damaged"
	// earlierEnding names an empty file beside a record that has requests which the source at
	// its place has lost. If such a record is damaged, the source cannot rebuild it.
	earlierEnding = ".earlier"
	// temporaryPrefix starts the name of a file that is being written.
	temporaryPrefix = "writing-"

	headerFields = 7
)

// entry is a stored record, with what was known of its source.
type entry struct {
	// name is that of its file, without the ending.
	name string
	place
	// stamp is as in sessions.SourceInfo, and release as in Store.
	stamp, release string
	// isPartial is set if the source could not be read to its end.
	isPartial bool
	// thread, digest and bytes are as in record.Encoded.
	thread, digest uint64
	bytes          []byte
}

// keyOf returns the key of the place that a file is named after.
func keyOf(name string) string {
	key, _, _ := strings.Cut(name, "-")
	return key
}

func hashOf(content []byte) string { return fmt.Sprintf("%016x", xxh3.Hash(content)) }

// content returns the bytes of the entry's file, and names the entry after them.
func (e *entry) content() []byte {
	header := [headerFields]string{
		e.folder, e.below, e.stamp, e.release,
		strconv.FormatBool(e.isPartial), strconv.FormatUint(e.thread, 16), strconv.FormatUint(e.digest, 16),
	}
	content := slices.Concat([]byte(strings.Join(header[:], "\x00")+"\x00"), e.bytes)
	e.name = e.key() + "-" + hashOf(content)
	return content
}

// parseEntry returns the entry in a file's content. Its bytes are part of that.
func parseEntry(name string, content []byte) (*entry, error) {
	fields := bytes.SplitN(content, []byte{0}, headerFields+1)
	if len(fields) <= headerFields {
		return nil, record.ErrDamaged
	}
	e := &entry{
		name:    name,
		place:   place{folder: string(fields[0]), below: string(fields[1])},
		stamp:   string(fields[2]),
		release: string(fields[3]),
		bytes:   fields[headerFields],
	}
	var errs [3]error
	e.isPartial, errs[0] = strconv.ParseBool(string(fields[4]))
	e.thread, errs[1] = strconv.ParseUint(string(fields[5]), 16, 64)
	e.digest, errs[2] = strconv.ParseUint(string(fields[6]), 16, 64)
	if errors.Join(errs[:]...) != nil || name != e.key()+"-"+hashOf(content) {
		return nil, record.ErrDamaged
	}
	return e, nil
}

// unreadable is a file that gave no entry.
type unreadable struct {
	name, ending string
	err          error
}

// load passes each entry to use, and returns the files that gave none. A record of a later
// version makes the store unusable.
func (s *Store) load(use func(*entry)) (faults []unreadable) {
	seen := map[string]bool{}
	for names := s.names; len(names) > 0; {
		isListStale := false
		for _, file := range names {
			if seen[file] {
				continue
			}
			seen[file] = true
			if name, isAside := strings.CutSuffix(file, damagedEnding); isAside {
				faults = append(faults, unreadable{name, damagedEnding, record.ErrDamaged})
			}
			name, isRecord := strings.CutSuffix(file, recordEnding)
			if !isRecord {
				continue
			}
			switch e, err := s.loadEntry(name); {
			case err == nil && e.release != s.release && isNewer(e.bytes):
				s.unusable = ErrNewer
				return nil
			case err == nil:
				use(e)
			case isMissing(err):
				isListStale = true // Another run has put a newer record in its place.
			default:
				faults = append(faults, unreadable{name, recordEnding, sessions.WithoutPath(err)})
			}
		}
		names = nil
		if isListStale {
			names, _ = list(s.path("")) // It was listed a moment ago.
		}
	}
	return faults
}

func isNewer(data []byte) bool {
	_, err := record.MeasuringOf(data)
	return errors.Is(err, record.ErrNewer)
}

func (s *Store) loadEntry(name string) (*entry, error) {
	content, err := os.ReadFile(s.path(name + recordEnding))
	if err != nil {
		return nil, err
	}
	return parseEntry(name, content)
}

func (s *Store) has(file string) bool {
	_, err := os.Lstat(s.path(file))
	return err == nil
}

// put writes an entry's file.
func (s *Store) put(e *entry) error {
	content := e.content()
	return s.write(e.name+recordEnding, content)
}

// write makes a file appear whole, or not at all.
func (s *Store) write(name string, content []byte) error {
	file, err := os.CreateTemp(s.path(""), temporaryPrefix) // Only its owner can read it.
	if isMissing(err) {
		if err = s.create(); err == nil {
			file, err = os.CreateTemp(s.path(""), temporaryPrefix)
		}
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(file.Name(), s.path(name))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // The first fault is the one to report.
	}
	return err
}

// remove deletes all that the store has under a record's name.
func (s *Store) remove(name string) error {
	for _, ending := range [...]string{recordEnding, damagedEnding, earlierEnding} {
		if err := os.Remove(s.path(name + ending)); err != nil && !isMissing(err) {
			return err
		}
	}
	return nil
}

// replacement is a record that is no longer needed, and the one that has all its requests.
// That is empty if it could not be stored.
type replacement struct{ old, by string }

// replace deletes the records that are no longer needed. Two runs could each take the other's
// record for the needless one, so they take turns, and look that their own is still there.
func (s *Store) replace(replacements []replacement) error {
	replacements = slices.DeleteFunc(replacements, func(r replacement) bool { return r.by == "" || r.by == r.old })
	if len(replacements) == 0 {
		return nil
	}
	lock, err := lockedfile.OpenFile(s.path(lockName), os.O_RDWR|os.O_CREATE, ownerOnlyFile)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }() // Nothing was written to it.
	for _, r := range replacements {
		if !s.has(r.by + recordEnding) {
			continue
		}
		if err := s.remove(r.old); err != nil {
			return err
		}
	}
	return nil
}

// removeLeftovers deletes what runs were writing when they were killed, if it is older than an age.
func (s *Store) removeLeftovers(age time.Duration) {
	for _, name := range s.names {
		if !strings.HasPrefix(name, temporaryPrefix) {
			continue
		}
		if info, err := os.Stat(s.path(name)); err == nil && time.Since(info.ModTime()) >= age {
			_ = os.Remove(s.path(name)) // Its writer may have renamed it after all.
		}
	}
}
