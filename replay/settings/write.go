package settings

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"session-replay/sessions"
)

// Only their owner can read the files and folders that are made.
const ownerOnlyFile, ownerOnlyFolder = 0o600, 0o700

// checkUnchanged fails if a file is no longer what its draft was made from.
func (all Drafts) checkUnchanged() error {
	for _, d := range all {
		text, info, err := readText(d.Path)
		if err != nil || (info == nil) != d.IsNew || !bytes.Equal(text, d.before) {
			return fmt.Errorf("%s has changed since the diff was shown; run this again", d.Path)
		}
	}
	return nil
}

// write changes all the files or none. It reports false if it could not put them all back.
func (all Drafts) write() (isWhole bool, err error) {
	for i, d := range all {
		if err = d.put(d.after, d.Goes); err == nil {
			continue
		}
		isWhole = true
		err = fmt.Errorf("cannot write %s: %w", d.Path, sessions.WithoutPath(err))
		for _, begun := range slices.Backward(all[:i+1]) {
			if all := (Drafts{begun}); all.checkUnchanged() == nil {
				continue
			}
			if backErr := begun.put(begun.before, begun.IsNew); backErr != nil {
				isWhole = false
				err = errors.Join(err, fmt.Errorf("cannot put %s back: %w", begun.Path, sessions.WithoutPath(backErr)))
			}
		}
		return isWhole, err
	}
	return true, nil
}

// put gives the file some text, or deletes it.
func (d *Draft) put(text []byte, deletes bool) error {
	if !deletes {
		if err := os.MkdirAll(filepath.Dir(d.Path), ownerOnlyFolder); err != nil {
			return err
		}
		return overwrite(d.Path, text)
	}
	made, err := filepath.EvalSymlinks(d.Path) // A link to it was there before.
	if err == nil {
		err = os.Remove(made)
	}
	if d.note.FolderWasMissing {
		_ = os.Remove(filepath.Dir(d.Path)) // It stays if anything else is in it by now.
	}
	return err
}

// overwrite writes into the file itself. A new file in its place would lose its hard links, its
// owner and its attributes, and would be a second copy of its secrets. One write covers all the
// old text, so the file is whole even if the process is killed before the end is cut off.
func overwrite(path string, text []byte) (err error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, ownerOnlyFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	padding := bytes.Repeat([]byte("\n"), max(0, int(info.Size())-len(text)))
	if _, err := f.Write(slices.Concat(text, padding)); err != nil {
		return err
	}
	if err := f.Truncate(int64(len(text))); err != nil {
		return err
	}
	return f.Sync()
}
