package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestASummaryIsKeptInAnyEncoding(t *testing.T) {
	t.Parallel()
	const summary = `{"schema": 1, "by_model": {}}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(summary)
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range []string{"\ufeff" + summary, utf16} {
		path := filepath.Join(t.TempDir(), "april.json")
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		sessionreplayCall(t, "testdata/transcripts/codex", "--summary-json", path)
		if kept, err := os.ReadFile(path + ".bak"); string(kept) != old {
			t.Errorf("%q was kept as %q, %v", old, kept, err)
		}
	}
}

func TestAMissingPathCannotActOnTheTerminal(t *testing.T) {
	t.Parallel()
	stdout, _ := sessionreplayCall(t, "testdata/transcripts/codex", "none/*\x1b\n")
	if want := `Not found: none/*\x1b\n`; !strings.Contains(stdout, want) {
		t.Errorf("no %q in:\n%s", want, stdout)
	}
}
