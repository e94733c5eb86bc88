package agents

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"session-replay/sessions/internal/jsonl"
)

func TestDiscover(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range strings.Fields(`real/p/s.jsonl real/p/s/subagents/workflows/wf/agent-a.jsonl real/p/s/calls.jsonl.record
		real/p/a.meta.json real/old/both.jsonl real/old/both.jsonl.zst real/old/one.jsonl.gz odd[1]/x.jsonl notes.txt`) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("{}"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"projects": "real", "real/loop": ".", "real/gone": "nowhere", "real/p/twin.jsonl": "s.jsonl", "real/gone.jsonl": "nowhere",
		"real/latest": "gone.txt",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("no symbolic links:", err)
		}
	}
	const all = "!gone !gone.jsonl agent-a.jsonl both.jsonl both.jsonl.zst calls.jsonl.record one.jsonl.gz s.jsonl"
	for _, c := range []struct{ paths, exclude, want string }{
		{"projects", "", all},
		{"real/p/s.jsonl real/p real/p/twin.jsonl", "", "agent-a.jsonl calls.jsonl.record s.jsonl"},
		{"notes.txt missing", "", "!missing notes.txt"},
		{"real/**/agent-* real/p/*.json", "", "a.meta.json agent-a.jsonl"},
		{"proj*/*/s.jsonl", "", "agent-a.jsonl s.jsonl"},
		{"{projects,none}/**/wf", "", "agent-a.jsonl"},
		{"*/*/*.jsonl", "old", "!gone.jsonl agent-a.jsonl s.jsonl"},
		{"real/old", "real", "both.jsonl both.jsonl.zst one.jsonl.gz"},
		{"odd[1] *.none", "", "!*.none x.jsonl"},
		{"projects", "subagents old/ gone.*", "!gone calls.jsonl.record s.jsonl"},
		{"projects", "**/p/** *.gz projects/gone.jsonl", "!gone both.jsonl both.jsonl.zst"},
	} {
		files, err := Discover(strings.Fields(c.paths), strings.Fields(c.exclude))
		var got []string
		for _, f := range files {
			name := filepath.Base(f.Info().Path)
			if file, err := f.(*jsonl.File).Open(); err != nil {
				name = "!" + name
			} else if err := file.Close(); err != nil {
				t.Fatal(err)
			}
			got = append(got, name)
		}
		slices.Sort(got)
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%q without %q: got %q, %v; want %q", c.paths, c.exclude, got, err, c.want)
		}
	}
	if err := os.Symlink("self", "self"); err != nil {
		t.Fatal(err)
	}
	files, _ := Discover([]string{"self"}, nil)
	if _, _, err := readAll(files[0]); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a link to itself: %v", err)
	}
	if _, err := Discover([]string{"real"}, []string{"[a"}); err == nil {
		t.Error("a malformed glob was accepted")
	}
}

func TestDiscoverFindsWhatBelongsToAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	sessionByPath := map[string]string{
		"p/s.jsonl.gz": "s", "p/s/subagents/workflows/w/agent-deep.jsonl": "s", "p/agent-old.jsonl": "s",
		"p/t.jsonl": "t", "p/agent-other.jsonl": "t", "p/s/tool-results/download.zip": "",
		"out/run.json": "r", "out/more/deep.json": "d", "out/a.tar.gz": "", "out/b.ZIP": "", "out/c.jsonl.xz": "", "out/d.txt.gz": "",
	}
	for path, session := range sessionByPath {
		line := `{"type":"assistant","sessionId":"` + session + `","message":{"id":"m","usage":{"input_tokens":1}}}`
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(line), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ path, exclude, want string }{
		{"p/s.jsonl.gz", "", "agent-deep.jsonl agent-old.jsonl s.jsonl.gz"},
		{"p/s.*", "", "agent-deep.jsonl agent-old.jsonl s.jsonl.gz"},
		{"**/s.jsonl.gz", "workflows", "agent-old.jsonl s.jsonl.gz"},
		{"p/s.jsonl.gz", "p/s agent-old*", "s.jsonl.gz"},
		{"p/s.jsonl.gz", "*.gz", ""},
		{"p/t.jsonl", "", "agent-other.jsonl t.jsonl"},
		{"p/agent-old.jsonl", "", "agent-old.jsonl"},
		{"p/s", "", "agent-deep.jsonl"},
		{"out", "", "a.tar.gz b.ZIP c.jsonl.xz"},
		{"out/*", "", "a.tar.gz b.ZIP c.jsonl.xz"},
		{"out/**", "", "a.tar.gz b.ZIP c.jsonl.xz"},
		{"out/*.json", "", "run.json"},
		{"out/**/*.json", "", "deep.json run.json"},
	} {
		files, err := Discover([]string{c.path}, strings.Fields(c.exclude))
		var got []string
		for _, f := range files {
			got = append(got, filepath.Base(f.Info().Path))
		}
		slices.Sort(got)
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%q without %q: got %q, %v; want %q", c.path, c.exclude, got, err, c.want)
		}
	}
}

func TestTheFilesBesideSessionsAreNoSources(t *testing.T) {
	t.Chdir(t.TempDir())
	const database = "SQLite format 3\x00"
	textByPath := map[string]string{
		"session-store.db": database, "session-store.db-shm": "x",
		"copy.db": database, "copy.db-wal": "x", "notes": "{}", "notes-wal": "{}",
	}
	var paths []string
	for path, text := range textByPath {
		paths = append(paths, path)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := Discover(paths, nil)
	var got []string
	for _, source := range sources {
		got = append(got, source.Info().Path)
	}
	if want := []string{"copy.db", "notes", "notes-wal"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
