package settings

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"session-replay/sessions"
)

// fileNote is what was changed in one file. It has nothing else of that file but a digest.
type fileNote struct {
	Path             string `json:"path"`
	IsTOML           bool   `json:"toml,omitzero"`
	WasMissing       bool   `json:"was_missing,omitzero"`
	FolderWasMissing bool   `json:"folder_was_missing,omitzero"`
	// Splices take the file back byte for byte, as long as it has Digest.
	Digest  string   `json:"sha256"`
	Splices []splice `json:"splices"`
	// Changes and Lines say the same by meaning, for a file that has been edited since.
	Changes []keyChange `json:"changes,omitzero"`
	Lines   []string    `json:"lines,omitzero"`
}

// keyChange is a key that was given a new value. For a list, Old and New are the entries that
// were taken out and put in.
type keyChange struct {
	Key    sessions.Key    `json:"key"`
	IsList bool            `json:"list,omitzero"`
	Old    json.RawMessage `json:"old,omitzero"`
	New    json.RawMessage `json:"new"`
	// Levels is how many of the key's names were there before.
	Levels int `json:"levels"`
}

func digestOf(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

func (n fileNote) syntax() sessions.Syntax {
	if n.IsTOML {
		return sessions.TOMLSyntax
	}
	return sessions.JSONSyntax
}

// unspliced returns the text as it was before the splices. It reports false if it has been edited since.
func (n fileNote) unspliced(text []byte) ([]byte, bool) {
	if digestOf(text) != n.Digest {
		return nil, false
	}
	for _, s := range slices.Backward(n.Splices) {
		if s.At < 0 || s.At > len(text) || !bytes.HasPrefix(text[s.At:], []byte(s.New)) {
			return nil, false
		}
		text = splice{At: s.At, Old: s.New, New: s.Old}.on(text)
	}
	return text, true
}

// Kept is a key that the user has set to something else since it was applied. Undoing leaves it.
type Kept struct {
	Path string
	Key  sessions.Key
}

// Undo returns the drafts that take a note's changes back.
func (n *Note) Undo() (drafts Drafts, kept []Kept, err error) {
	for _, f := range n.Files {
		d, err := drafts.draftOf(f.Path)
		if err != nil {
			return nil, nil, err
		}
		d.note.FolderWasMissing = f.FolderWasMissing
		keys, err := d.undo(f)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot change %s: %w", f.Path, err)
		}
		for _, key := range keys {
			kept = append(kept, Kept{f.Path, key})
		}
		isEmpty := slices.Contains([]string{"", "{}"}, string(bytes.Join(bytes.Fields(d.after), nil)))
		d.Goes = f.WasMissing && !d.IsNew && isEmpty
	}
	drafts.dropUnchanged()
	return drafts, kept, nil
}

func (d *Draft) undo(f fileNote) (kept []sessions.Key, err error) {
	if original, isUntouched := f.unspliced(d.before); isUntouched {
		d.after = original
		d.showLines('-', f.Lines)
		for _, c := range f.Changes {
			d.show(f.syntax(), c.Key, c.New, c.Old)
		}
		return nil, nil
	}
	if len(f.Changes) == 0 {
		var removed []string
		d.after, removed = removeLines(d.before, f.Lines)
		d.showLines('-', removed)
		return nil, nil
	}
	e := new(editor)
	if e.document, err = parse(f.syntax(), d.before); err != nil {
		return nil, err
	}
	for _, c := range slices.Backward(f.Changes) {
		switch now := e.get(c.Key); {
		case c.IsList:
			ours := e.entriesOf(c.Key, c.New, true)
			if len(ours) > 0 {
				d.show(f.syntax(), c.Key, encoded(ours), c.Old)
				err = e.swapEntries(c.Key, c.New, c.Old, false)
			}
		case isSame(now, c.New) && c.Old != nil:
			d.show(f.syntax(), c.Key, c.New, c.Old)
			err = e.set(c.Key, c.Old)
		case isSame(now, c.New):
			d.show(f.syntax(), c.Key, c.New, nil)
			err = e.remove(c.Key)
		case !isSame(now, c.Old):
			kept = append(kept, c.Key)
		}
		if err != nil {
			return nil, err
		}
		e.removeEmpty(c)
	}
	d.after = e.text
	return kept, nil
}

// removeEmpty takes away the objects and the list that were made for a change, if they hold nothing now.
func (e *editor) removeEmpty(c keyChange) {
	for levels := len(c.Key); levels > max(0, c.Levels); levels-- {
		if value := string(e.get(c.Key[:levels])); value == "{}" || value == "[]" {
			_ = e.remove(c.Key[:levels]) // One that cannot go does no harm.
		}
	}
}
