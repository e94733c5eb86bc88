package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/rogpeppe/go-internal/txtar"
)

func TestTheDefaultReportAndThePlanFitOneScreen(t *testing.T) {
	t.Parallel()
	calls := [][]string{
		{"--demo"}, {"--demo", "--no-cost"}, {"--demo", "--bill-only"}, {"--demo", "--limit", "1"}, {"testdata/transcripts"},
		{"merge", export(t, "--agent", "codex"), export(t, "--agent", "claude-code")}, {"plan", "--demo"},
	}
	if shared := os.Getenv("SESSION_REPLAY_SHARED"); shared != "" {
		unseen := filepath.Join(shared, "unseen")
		calls = append(calls, []string{unseen}, []string{"plan", unseen}, []string{filepath.Join(shared, "agents", "real")})
	}
	for _, args := range calls {
		out, _ := sessionreplayCall(t, args...)
		// The plan's lines to paste are never cut.
		if strings.Count(out, "\n") > 40 || args[0] != "plan" && text.LongestLineLen(out) > 80 {
			t.Errorf("%q does not fit:\n%s", args, out)
		}
	}
}

// TestTextHasNoneOfOurOwnTerms reads the golden files, which hold every report.
func TestTextHasNoneOfOurOwnTerms(t *testing.T) {
	t.Parallel()
	ownTerm := regexp.MustCompile(`(?i)\b(rework|baseline|ceiling|a floor|framing|contexts began|line down|(each|cheaper) line|shell:\w+|\w+_(delta|reminder))\b`)
	for name := range goldenCalls {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "golden", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.ContainsAny(string(file.Data), "\u00a0\u2060") {
				t.Errorf("%s has a mark that is meant for wrapping lines", file.Name)
			}
			isForPrograms := strings.Contains(file.Name, "json") || strings.Contains(file.Name, "csv") || strings.Contains(file.Name, "--html")
			if term := ownTerm.Find(file.Data); term != nil && !isForPrograms {
				t.Errorf("%s says %q", file.Name, term)
			}
		}
	}
}
