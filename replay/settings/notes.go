package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/renameio" //nolint:staticcheck // Its successor does not work on Windows.
)

// Notes is the folder with a note of each apply that has not been undone.
type Notes string

// noteFormat is the version of a note's file. Every later release has to read this one.
const noteFormat = 1

// A Note is what one apply has changed.
type Note struct {
	Format int `json:"format"`
	// Applied is the caller's account of it.
	Applied json.RawMessage `json:"applied"`
	Files   []fileNote      `json:"files"`

	number int
}

func (n Notes) pathOf(number int) string {
	return filepath.Join(string(n), strconv.Itoa(number)+".json")
}

// numbers returns those of the notes, the oldest first.
func (n Notes) numbers() (numbers []int, err error) {
	entries, err := os.ReadDir(string(n))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the notes of apply: %w", err)
	}
	for _, entry := range entries {
		if number, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json")); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, nil
}

// Last returns the newest note, or nil if there is none.
func (n Notes) Last() (*Note, error) {
	numbers, err := n.numbers()
	if len(numbers) == 0 {
		return nil, err
	}
	note := &Note{number: numbers[len(numbers)-1]}
	text, _, err := readText(n.pathOf(note.number))
	switch isValid := json.Unmarshal(text, note) == nil; {
	case err != nil:
	case note.Format > noteFormat:
		err = errors.New("a later release wrote it")
	case !isValid || note.Format < 1 || slices.ContainsFunc(note.Files, fileNote.isDamaged):
		err = errors.New("it is damaged; delete it to go on")
	default:
		return note, nil
	}
	return nil, fmt.Errorf("cannot read the note of the last apply, %s: %w", n.pathOf(note.number), err)
}

func (n fileNote) isDamaged() bool {
	return !filepath.IsAbs(n.Path) || slices.ContainsFunc(n.Changes, func(c keyChange) bool { return len(c.Key) == 0 || len(c.New) == 0 })
}

// inTurn runs a function while no other run changes files, and only if the drafts still hold.
func (n Notes) inTurn(drafts Drafts, work func() error) error {
	if err := os.MkdirAll(string(n), ownerOnlyFolder); err != nil {
		return fmt.Errorf("cannot keep a note for --undo: %w", err)
	}
	lock, err := lockedfile.OpenFile(filepath.Join(string(n), "lock"), os.O_RDWR|os.O_CREATE, ownerOnlyFile)
	if err != nil {
		return fmt.Errorf("cannot keep a note for --undo: %w", err)
	}
	defer func() { _ = lock.Close() }() // Nothing was written to it.
	if err := drafts.checkUnchanged(); err != nil {
		return err
	}
	return work()
}

// ErrHalfDone is in an error after which some files are changed and others are not.
var ErrHalfDone = errors.New("some files stay changed")

// Apply writes the drafts. The note comes first, so that even a run that is killed can be undone.
func (n Notes) Apply(drafts Drafts, applied json.RawMessage) error {
	note := Note{Format: noteFormat, Applied: applied}
	for _, d := range drafts {
		d.note.Digest = digestOf(d.after)
		note.Files = append(note.Files, d.note)
	}
	return n.inTurn(drafts, func() error {
		numbers, err := n.numbers()
		if err != nil {
			return err
		}
		path := n.pathOf(slices.Max(append(numbers, 0)) + 1)
		if err := renameio.WriteFile(path, encoded(note)); err != nil {
			return fmt.Errorf("cannot keep a note for --undo: %w", err)
		}
		isWhole, err := drafts.write()
		switch {
		case !isWhole:
			return errors.Join(ErrHalfDone, err)
		case err != nil:
			return errors.Join(err, os.Remove(path))
		}
		return nil
	})
}

// Undo writes the drafts that a note's Undo gave, and deletes the note.
func (n Notes) Undo(note *Note, drafts Drafts) error {
	return n.inTurn(drafts, func() error {
		if isWhole, err := drafts.write(); !isWhole {
			return errors.Join(ErrHalfDone, err)
		} else if err != nil {
			return err
		}
		return os.Remove(n.pathOf(note.number))
	})
}
