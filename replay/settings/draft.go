package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"session-replay/sessions"
)

// A Draft is what one file is to become. Nothing has been written yet.
type Draft struct {
	// Path is the file, as the client finds it. It may be a link.
	Path string
	// IsNew is set if the file is to be made, and Goes if it is to be deleted.
	IsNew, Goes bool
	// IsLoose is set if it is JSON with comments or stray commas, which the client does not take.
	IsLoose bool
	// Diff has what changes and nothing else of the file. Each line starts with a minus or a plus.
	Diff []string

	info          fs.FileInfo
	before, after []byte
	// note says how to take the change back.
	note fileNote
}

// Drafts are the files that change together.
type Drafts []*Draft

// draftOf returns the draft of a file, and starts one if there is none. Two paths may lead to one file.
func (all *Drafts) draftOf(path string) (*Draft, error) {
	text, info, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	for _, d := range *all {
		if d.Path == path || info != nil && d.info != nil && os.SameFile(info, d.info) {
			return d, nil
		}
	}
	d := &Draft{Path: path, IsNew: info == nil, info: info, before: text, after: text}
	d.note = fileNote{Path: path, WasMissing: d.IsNew}
	if _, err := os.Lstat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		d.note.FolderWasMissing = true
	}
	*all = append(*all, d)
	return d, nil
}

// dropUnchanged leaves out the files in which nothing has come to change.
func (all *Drafts) dropUnchanged() {
	*all = slices.DeleteFunc(*all, func(d *Draft) bool { return bytes.Equal(d.before, d.after) && !d.Goes })
}

// Add plans an edit. It has to be of a file that is the user's.
func (all *Drafts) Add(client *sessions.Settings, edit Edit) error {
	syntax := client.Syntax
	if edit.Owner != User {
		return fmt.Errorf("%s is not yours alone", edit.Path)
	}
	d, err := all.draftOf(edit.Path)
	if err != nil {
		return err
	}
	defer all.dropUnchanged()
	d.note.IsTOML = syntax == sessions.TOMLSyntax
	e := new(editor)
	if e.document, err = parse(syntax, d.after); err != nil {
		return fmt.Errorf("cannot read %s: %w", d.Path, err)
	}
	for _, setting := range e.apart(edit.Setting) {
		before := len(e.splices)
		made, err := e.change(setting)
		if err != nil {
			return fmt.Errorf("cannot change %s: %w", d.Path, err)
		}
		if len(e.splices) > before {
			d.after = e.text
			d.IsLoose = e.isLoose && !client.TakesComments
			d.note.Splices = append(d.note.Splices, e.splices[before:]...)
			d.note.Changes = append(d.note.Changes, made)
			d.show(syntax, made.Key, made.Old, made.New)
		}
	}
	return nil
}

// apart returns a setting as it is, or each of its members if it is an object that the file has already.
func (e *editor) apart(s sessions.Setting) []sessions.Setting {
	members := sessions.Members(s.Value)
	if len(members) == 0 || !bytes.HasPrefix(e.get(s.Key), []byte("{")) {
		return []sessions.Setting{s}
	}
	for i, member := range members {
		members[i].Key = below(s.Key, member.Key...)
	}
	return members
}

// change makes a setting, and returns what that has changed.
func (e *editor) change(s sessions.Setting) (keyChange, error) {
	c := keyChange{Key: s.Key, IsList: s.HasEntries()}
	for c.Levels < len(s.Key) && e.get(s.Key[:c.Levels+1]) != nil {
		c.Levels++
	}
	if !c.IsList {
		c.Old, c.New = e.get(s.Key), s.Value
		if isSame(c.Old, c.New) {
			return c, nil
		}
		return c, e.set(s.Key, s.Value)
	}
	if s.InPlaceOf != nil && indexOf(e.get(s.Key), s.InPlaceOf) >= 0 {
		c.Old = encoded([]json.RawMessage{s.InPlaceOf})
	}
	c.New = encoded(e.entriesOf(s.Key, s.Value, false))
	return c, e.swapEntries(s.Key, c.Old, c.New, s.GoesLast)
}

// entriesOf returns those of some entries that a key's list has, or those that it lacks.
func (e *editor) entriesOf(key sessions.Key, entries json.RawMessage, has bool) []json.RawMessage {
	return slices.DeleteFunc(as[[]json.RawMessage](entries), func(entry json.RawMessage) bool { return (indexOf(e.get(key), entry) >= 0) != has })
}

// swapEntries takes some entries out of a key's list, and puts others in.
func (e *editor) swapEntries(key sessions.Key, out, in json.RawMessage, goLast bool) error {
	for _, entry := range slices.Backward(e.entriesOf(key, in, false)) {
		if err := e.addEntry(key, entry, goLast); err != nil {
			return err
		}
	}
	for _, entry := range e.entriesOf(key, out, true) {
		if err := e.removeEntry(key, entry); err != nil {
			return err
		}
	}
	return nil
}

// show adds a key's change to the diff. Either value may be nil.
func (d *Draft) show(syntax sessions.Syntax, key sessions.Key, from, to json.RawMessage) {
	for i, value := range []json.RawMessage{from, to} {
		if value != nil {
			d.showLines("-+"[i], syntax.Lines([]sessions.Setting{{Key: key, Value: value}}))
		}
	}
}

func (d *Draft) showLines(sign byte, lines []string) {
	for _, line := range lines {
		d.Diff = append(d.Diff, string(sign)+" "+line)
	}
}

// AddInstructions plans to put lines into the marked block of a file of instructions, as a list.
func (all *Drafts) AddInstructions(path string, lines []string) error {
	d, err := all.draftOf(path)
	if err != nil {
		return err
	}
	defer all.dropUnchanged()
	if bytes.ContainsRune(d.after, 0) {
		return fmt.Errorf("cannot change %s: it is not text in UTF-8", path)
	}
	lines = lacking(d.after, lines)
	for i, line := range lines {
		lines[i] = "- " + line
	}
	if len(lines) > 0 {
		added := addLines(d.after, lines)
		d.after = added.on(d.after)
		d.note.Splices = append(d.note.Splices, added)
		d.note.Lines = append(d.note.Lines, lines...)
		d.showLines('+', lines)
	}
	return nil
}
