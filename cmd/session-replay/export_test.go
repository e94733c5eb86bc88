package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// exportOf returns a folder with nothing but an export of another, and the export's bytes.
func exportOf(t *testing.T, transcripts string, flags ...string) (folder, content string) {
	t.Helper()
	folder = t.TempDir()
	path := filepath.Join(folder, "a.export")
	sessionreplayCall(t, append([]string{"export", path, transcripts}, flags...)...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return folder, string(data)
}

func TestAnExportHoldsNamesOnlyIfAsked(t *testing.T) {
	transcripts := markedFolder(t)
	folder, content := exportOf(t, transcripts)
	_, named := exportOf(t, transcripts, "--with-names")
	for _, unwanted := range []string{secretMarker, ".jsonl", strings.ToLower(transcripts), nameMarker + "-claude"} {
		if leak := lineWith(content+named, unwanted); leak != "" {
			t.Errorf("an export holds %q", leak)
		}
	}
	if leak := lineWith(content, nameMarker); leak != "" || lineWith(named, nameMarker+"-read.go") == "" {
		t.Errorf("the export without names holds %q, or the one with names lacks them", leak)
	}

	// The same items are there, under other names.
	original, _ := sessionreplayCall(t, "top", "--csv", transcripts)
	exported, _ := sessionreplayCall(t, "top", "--csv", folder)
	if strings.Count(exported, "\n") != strings.Count(original, "\n") {
		t.Errorf("got the items\n%s\nfor\n%s", exported, original)
	}
}

func TestTheNamesInAnExportStayText(t *testing.T) {
	folder, _ := exportOf(t, hostileFolder(t), "--with-names")
	checkNamesStayText(t, everyOutput(t, folder))
}
