package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-replay/sessions"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s: got %q, %v\nwant %q", filepath.Base(path), got, err, want)
	}
}

func draftsOf(t *testing.T, path string, settings ...sessions.Setting) (drafts Drafts) {
	t.Helper()
	for _, s := range settings {
		must(t, drafts.Add(&sessions.Settings{Syntax: inJSON}, Edit{Place: Place{Path: path}, Setting: s}))
	}
	return drafts
}

func undo(t *testing.T, notes Notes) []Kept {
	t.Helper()
	note, err := notes.Last()
	must(t, err)
	drafts, kept, err := note.Undo()
	must(t, err)
	must(t, notes.Undo(note, drafts))
	return kept
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	t.Parallel()
	notes := Notes(t.TempDir())
	path := write(t, filepath.Join(t.TempDir(), "s.json"), "{\n  \"model\": \"old\",\n  \"env\": {\"KEY\": \"SECRET\"}\n}\n")
	drafts := draftsOf(t, path, set("model", `"new"`), set("window", "1"), set("tools.deny", `["a","b"]`), set("x.y", "1"), set("env.A", `"1"`))
	must(t, notes.Apply(drafts, nil))
	kept, _ := os.ReadFile(notes.pathOf(1))
	if len(kept) == 0 || strings.Contains(string(kept)+strings.Join(drafts[0].Diff, ""), "SECRET") {
		t.Errorf("the note: %s\nthe diff: %s", kept, drafts[0].Diff)
	}
	// The client writes the file anew, in its own order.
	write(t, path, `{"model": "new", "env": {"KEY": "SECRET", "A": "1"}, "tools": {"deny": ["mine", "a", "b"]}, "window": 2, "x": {"y": 1}}`)
	if kept := undo(t, notes); len(kept) != 1 || kept[0].Key.String() != "window" {
		t.Errorf("kept %v", kept)
	}
	wantText(t, path, `{"model": "old", "env": {"KEY": "SECRET"}, "tools": {"deny": ["mine"]}, "window": 2}`)
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	t.Parallel()
	notes, folder := Notes(t.TempDir()), t.TempDir()
	target, soft, hard := filepath.Join(folder, "target"), filepath.Join(folder, "soft"), filepath.Join(folder, "hard")
	write(t, target, `{"a": "a long value"}`)
	must(t, os.Chmod(target, 0o640))
	must(t, os.Link(target, hard))
	if os.Symlink(target, soft) != nil {
		t.Skip("no symbolic links here")
	}
	must(t, notes.Apply(draftsOf(t, soft, set("a", "1")), nil))
	wantText(t, hard, `{"a": 1}`)
	undo(t, notes)
	wantText(t, hard, `{"a": "a long value"}`)
	link, _ := os.Lstat(soft)
	file, _ := os.Stat(soft)
	if link.Mode().IsRegular() || file.Mode().Perm() != 0o640 {
		t.Errorf("the link is %v, and the file %v", link.Mode(), file.Mode())
	}
}

func TestAppliesAreUndoneOneByOne(t *testing.T) {
	t.Parallel()
	notes, folder := Notes(t.TempDir()), t.TempDir()
	path := filepath.Join(folder, "new", "s.json")
	must(t, notes.Apply(draftsOf(t, path, set("a", "1")), nil))
	must(t, notes.Apply(draftsOf(t, path, set("a", "2"), set("b", "1")), nil))
	undo(t, notes)
	wantText(t, path, "{\n  \"a\": 1\n}\n")
	undo(t, notes)
	left, _ := os.ReadDir(folder)
	if last, _ := notes.Last(); len(left) > 0 || last != nil {
		t.Errorf("left: %v, %v", left, last)
	}
}

func TestAFailureLeavesEveryFileAsItWas(t *testing.T) {
	t.Parallel()
	for fault, spoil := range map[string]func(second string){
		"has changed since": func(second string) { write(t, second, "{}") },
		"cannot write": func(second string) {
			must(t, os.Symlink(filepath.Join(second+"-nowhere", "s.json"), second))
		},
	} {
		notes, folder := Notes(t.TempDir()), t.TempDir()
		first, made, second := write(t, filepath.Join(folder, "first"), `{"z":1}`), filepath.Join(folder, "made"), filepath.Join(folder, "second")
		drafts := slices.Concat(draftsOf(t, first, set("a", "1")), draftsOf(t, made, set("a", "1")), draftsOf(t, second, set("a", "1")))
		spoil(second)
		if err := notes.Apply(drafts, nil); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("got %v, want %s", err, fault)
		}
		wantText(t, first, `{"z":1}`)
		_, err := os.Stat(made)
		if last, _ := notes.Last(); last != nil || err == nil {
			t.Errorf("%s: a note or a new file is left", fault)
		}
	}
}

func TestTheMarkedBlock(t *testing.T) {
	t.Parallel()
	notes := Notes(t.TempDir())
	path := write(t, filepath.Join(t.TempDir(), "AGENTS.md"), "Mine.")
	for _, lines := range [][]string{{"One."}, {"One.", "Two."}} {
		var drafts Drafts
		must(t, drafts.AddInstructions(path, lines))
		must(t, notes.Apply(drafts, nil))
	}
	block := blockStart + "\n- One.\n- Two.\n" + blockEnd + "\n"
	wantText(t, path, "Mine.\n\n"+block)
	write(t, path, "Mine.\n\n"+block+"Later.\n")
	undo(t, notes)
	undo(t, notes)
	wantText(t, path, "Mine.\nLater.\n")
}

// The text of this note is never made again: every release has to undo it.
func TestANoteOfFormat1(t *testing.T) {
	t.Parallel()
	notes := Notes(t.TempDir())
	path := write(t, filepath.Join(t.TempDir(), "c.toml"), "model = \"new\"\nmine = 1\n")
	write(t, notes.pathOf(7), `{"format":1,"applied":{},"files":[{"path":`+string(sessions.ValueOf(path))+`,"toml":true,"sha256":"",
		"splices":[{"at":8,"old":"'old'","new":"\"new\""}],"changes":[{"key":["model"],"old":"old","new":"new","levels":1}]}]}`)
	undo(t, notes)
	wantText(t, path, "model = \"old\"\nmine = 1\n")
	for text, want := range map[string]string{`{"format":2,"files":0}`: "later release", `{"format":1,"fil`: "damaged"} {
		write(t, notes.pathOf(1), text)
		if _, err := notes.Last(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
