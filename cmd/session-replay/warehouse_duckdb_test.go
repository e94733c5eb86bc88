//go:build duckdb

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualsQueryInDuckDB(t *testing.T) {
	t.Run("awkward requests", func(t *testing.T) {
		folders := slices.Sorted(maps.Values(awkwardRequests(t)))
		// Nobody worked in the last of these, so its file has no rows.
		parts := append(slices.Collect(slices.Chunk(folders, 1)), []string{folders[0], "--since=2099-01-01"})
		queryGivesTheBill(t, folders, parts...)
	})
	t.Run("demo", func(t *testing.T) {
		queryGivesTheBill(t, []string{"--demo"},
			[]string{"--demo", "--until=2026-12-08"}, []string{"--demo", "--since=2026-12-04", "--bill-only"}, []string{"--demo", "--agent=codex"})
	})
	t.Run("corpus", func(t *testing.T) {
		if os.Getenv("SESSION_REPLAY_SHARED") == "" {
			t.Skip("SESSION_REPLAY_SHARED is not set")
		}
		corpus := filepath.Join(os.Getenv("SESSION_REPLAY_SHARED"), "corpus")
		projects, _ := filepath.Glob(filepath.Join(corpus, "*", "*"))
		parts := append(slices.Collect(slices.Chunk(projects, 1)), []string{corpus, "--limit=50", "--bill-only"})
		queryGivesTheBill(t, []string{corpus}, parts...)
	})
}

// queryGivesTheBill writes a CSV file for the arguments of each part. What the manual's query
// keeps of them has to add up to a replay of the whole.
func queryGivesTheBill(t *testing.T, whole []string, parts ...[]string) {
	t.Helper()
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "requests"), 0o700); err != nil {
		t.Fatal(err)
	}
	written := 0
	for i, args := range parts {
		out, _ := sessionreplayCall(t, slices.Concat(args, []string{"--by", "request", "--csv"})...)
		written += strings.Count(out, "\n") - 1
		if err := os.WriteFile(filepath.Join(folder, "requests", fmt.Sprint(i, ".csv")), []byte(out), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	query := regexp.MustCompile("(?s)```sql\n(.*?)```").FindStringSubmatch(manualPages(t)[filepath.Clean("../../docs/scripts.md")])
	if query == nil {
		t.Fatal("the manual has no query")
	}
	want := columnSums(spendIn(t, whole...))
	sums := "SELECT count(*) AS kept"
	for column := range want {
		sums += fmt.Sprintf(", sum(%[1]s)::DOUBLE AS %[1]s", column)
	}
	duckdb := exec.CommandContext(t.Context(), "duckdb", "-bail", "-json", "-c", query[1]+sums+" FROM requests")
	duckdb.Dir = folder
	duckdb.Env = []string{"HOME=" + folder}
	out, err := duckdb.CombinedOutput()
	var got []map[string]float64
	if err != nil || json.Unmarshal(out, &got) != nil || len(got) != 1 {
		t.Fatalf("%v: %s", err, out)
	}

	t.Logf("%d rows in %d files became %v, for $%.6f", written, len(parts), got[0]["kept"], got[0]["bill_usd"])
	if got[0]["kept"] >= float64(written) {
		t.Error("the files did not overlap")
	}
	for column, sum := range want {
		if math.Abs(got[0][column]-sum) > 1e-6 {
			t.Errorf("%s adds up to %v, want %v", column, got[0][column], sum)
		}
	}
}
