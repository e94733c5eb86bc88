package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

func TestAnExportKeepsOnlyListedCommands(t *testing.T) {
	var lines string
	for i, command := range []string{
		"grep -r zebra .", "git diff zebra", "git cherry-pick zebra", "/opt/zebra/bin/go test", "git zebra", "pnpm zebra", "./zebra.sh test", "zebra diff",
	} {
		lines += fmt.Sprintf(`{"type":"assistant","message":{"id":"m%[1]d","model":"claude-sonnet-4-6","usage":{"input_tokens":%[1]d900,"output_tokens":50},`+
			`"content":[{"type":"tool_use","id":"t%[1]d","name":"Bash","input":{"command":%[2]q}}]}}`+"\n"+
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%[1]d","content":"done"}]}}`+"\n", i+1, command)
	}
	transcripts := t.TempDir()
	if err := os.WriteFile(filepath.Join(transcripts, "a.jsonl"), []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	commandsIn := func(path string) string {
		rows, _ := sessionreplayCall(t, "--by", "command", "--csv", path)
		rows = regexp.MustCompile(`command-[0-9a-f]{8}`).ReplaceAllString(rows, "?")
		var names []string
		for _, row := range slices.Collect(strings.Lines(rows))[1:] {
			name, _, _ := strings.Cut(row, ",")
			names = append(names, name)
		}
		slices.Sort(names)
		return strings.Join(names, ", ")
	}
	if got, want := commandsIn(transcripts), "git cherry-pick, git diff, git zebra, go test, grep, pnpm zebra, zebra, zebra.sh"; got != want {
		t.Errorf("the transcript has %s, want %s", got, want)
	}
	folder, content := exportOf(t, transcripts)
	if got, want := commandsIn(folder), "?, ?, ?, ?, git cherry-pick, git diff, go test, grep"; got != want {
		t.Errorf("the export has %s, want %s", got, want)
	}
	if leak := lineWith(content, "zebra"); leak != "" {
		t.Errorf("the export holds %q", leak)
	}
}

func TestTheNamesInAnExportStayText(t *testing.T) {
	folder, _ := exportOf(t, hostileFolder(t), "--with-names")
	checkNamesStayText(t, everyOutput(t, folder))
}
