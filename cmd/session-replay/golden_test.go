package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"session-replay/replay/report"
	"session-replay/replay/summary"
)

var updateGolden = flag.Bool("update", false, "rewrite the files in testdata/golden, and the output shown in the manual")

// inEveryFormat returns each call as text, as CSV and as JSON.
func inEveryFormat(calls ...string) []string {
	var all []string
	for _, call := range calls {
		all = append(all, call, call+" --csv", call+" --json")
	}
	return all
}

// goldenCalls lists the calls whose output each golden file holds. A word in
// capitals stands for the arguments that goldenArguments gives it.
var goldenCalls = map[string][]string{
	"overview": slices.Concat(
		inEveryFormat("ALL", "ALL --model gpt-6-sol --model claude-haiku-5-5", "ALL --bill-only"),
		[]string{"ALL --caveats", "ALL --limit 2", "ALL --model all", "ALL --lossless", "ALL --names", "ALL --unscaled", "ALL --project blog", "--demo"},
		[]string{"ALL --since 2026-12-01 --until 2026-12-02", "ALL --bill-only --model gpt-6-sol"},
	),
	"views": slices.Concat(
		inEveryFormat("ALL --by category", "ALL --by agent", "ALL --by model", "ALL --by day", "ALL --by week"),
		inEveryFormat("ALL --by month", "ALL --by project", "ALL --by session", "ALL --by day --bill-only"),
		[]string{"ALL --by category --names", "ALL --by day --timezone Asia/Singapore"},
	),
	"top":     {"top ALL", "top ALL --csv", "top ALL --no-cost", "top ALL --kind command", "top --demo"},
	"session": inEveryFormat("ALL --session alpha", "ALL --session gamma"),
	"levers": slices.Concat(
		inEveryFormat("levers ALL"),
		[]string{"levers --demo", "levers ALL --session gamma"},
		[]string{"levers ALL --output-cap 900 --stale-after 5 --clear-batch 9000 --compact-at 60000 --summary-tokens 3000 --pings 1"},
	),
	"no-cost": slices.Concat(
		inEveryFormat("ALL --no-cost", "ALL --no-cost --by day", "levers ALL --no-cost", "ALL --no-cost --model gpt-6-sol"),
		[]string{"ALL --no-cost --by category", "ALL --no-cost --by model", "ALL --no-cost --session alpha"},
	),
	"compressor": slices.Concat(
		inEveryFormat("ALL COMPRESSOR --names", "levers ALL COMPRESSOR"),
		[]string{"ALL COMPRESSOR --by category", "ALL COMPRESSOR --names --html -", "ALL COMPRESSOR --names --summary-json -"},
	),
	"merge": slices.Concat(
		inEveryFormat("merge SHOP BLOG", "merge SHOP BLOG --levers", "merge SHOP BLOG --by agent", "merge SHOP BLOG --by model"),
		inEveryFormat("merge SHOP_NO_COST BLOG_NO_COST"),
		[]string{"merge SHOP BLOG --by category", "merge SHOP BLOG --no-cost", "merge SHOP_NO_COST", "merge SHOP BLOG_BILL_ONLY"},
	),
	"diff": slices.Concat(
		inEveryFormat("merge --diff SHOP BLOG", "merge --diff SHOP_NO_COST BLOG_NO_COST"),
		[]string{"merge --diff SHOP BLOG_BILL_ONLY"},
	),
	"summaries": {
		"ALL --model gpt-6-sol --summary-json -", "ALL --model gpt-6-sol --no-cost --summary-json -", "ALL --bill-only --summary-json -",
		"merge SHOP BLOG --summary-json -", "merge SHOP_NO_COST BLOG_NO_COST --summary-json -",
	},
	"pages": {
		"ALL --model gpt-6-sol --html -", "ALL --no-cost --html -", "ALL --bill-only --html -",
		"merge SHOP_NO_COST BLOG_NO_COST --html -",
	},
	"demo": {
		"plan --demo", "plan --demo --caveats", "verify --demo", "limits --demo", "daily --demo",
		"merge --demo --by input", "merge --demo --diff", "statusline --demo",
	},
	"prices": {"prices"},
	"help":   {"--help", "top --help", "levers --help", "plan --help", "verify --help", "limits --help", "daily --help", "export --help", "merge --help", "prices --help", "compress --help", "bench --help"},
}

// goldenArguments writes the made-up sessions and their summaries, and returns the
// arguments that each word in capitals stands for.
func goldenArguments(t *testing.T) map[string][]string {
	t.Helper()
	transcripts := t.TempDir()
	writeMadeUpSessions(t, transcripts)
	summary := func(project string, flags ...string) []string {
		path := filepath.Join(t.TempDir(), project+".json")
		sessionreplayCall(t, append(flags, filepath.Join(transcripts, project), "--summary-json", path)...)
		return []string{path}
	}
	return map[string][]string{
		"ALL":            {transcripts, "--timezone", "UTC"},
		"COMPRESSOR":     {"--compressor", "lossless=session-replay compress --jsonl --lossless"},
		"SHOP":           summary("shop"),
		"BLOG":           summary("blog"),
		"SHOP_NO_COST":   summary("shop", "--no-cost"),
		"BLOG_NO_COST":   summary("blog", "--no-cost"),
		"BLOG_BILL_ONLY": summary("blog", "--bill-only"),
	}
}

// TestGolden holds every report in every format. After a change that is meant, run
//
//	go test ./cmd/session-replay -run Golden -update
func TestGolden(t *testing.T) {
	t.Parallel()
	arguments := goldenArguments(t)
	for name, calls := range goldenCalls {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "compressor" && runtime.GOOS == "windows" {
				t.Skip("the clock is too coarse to give every compressor a latency")
			}
			var outputs []txtar.File
			for _, line := range calls {
				var args []string
				for word := range strings.FieldsSeq(line) {
					if expansion, ok := arguments[word]; ok {
						args = append(args, expansion...)
					} else {
						args = append(args, word)
					}
				}
				outputs = append(outputs, txtar.File{Name: line, Data: []byte(stableOutput(t, args))})
			}
			compareWithGolden(t, name, outputs)
		})
	}
}

func TestGoldenOnATerminal(t *testing.T) {
	t.Parallel()
	transcripts := t.TempDir()
	writeMadeUpSessions(t, transcripts)
	text, _ := sessionreplayCall(t, transcripts, "--model", "gpt-6-sol", "--summary-json", "-")
	summary, _, err := summary.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	terminal := report.Terminal{Blocks: true, Colour: true}
	var overview, levers bytes.Buffer
	if err := report.Overview(summary, nil, report.Options{}).WriteText(&overview, terminal); err != nil {
		t.Fatal(err)
	}
	if err := report.Levers(summary, report.Options{}).WriteText(&levers, terminal); err != nil {
		t.Fatal(err)
	}
	visible := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\x1b"), []byte(`\e`)) }
	compareWithGolden(t, "terminal", []txtar.File{
		{Name: "overview", Data: visible(overview.Bytes())},
		{Name: "levers", Data: visible(levers.Bytes())},
	})
}

var (
	latencyInJSON = regexp.MustCompile(`("p50"|"p95"): [\d.e+-]+`)
	// The last two columns of a table are latencies, whose widths vary with them.
	latencyCells    = regexp.MustCompile(`(?m)( +[\d.]+[num]?s){2}$`)
	latencyHeadings = regexp.MustCompile(`(?m) +p50 +p95$`)
	styleSheet      = regexp.MustCompile(`(?s)<style>.*</style>`)
	summaryInJSON   = regexp.MustCompile(`(?s)\n  "summary": (\{.*\n  \})`)
)

// stableOutput runs the command and masks its latencies and styles. The summary inside
// a JSON view is checked against the one that --summary-json writes, and then left out.
func stableOutput(t *testing.T, args []string) string {
	t.Helper()
	summaryPath := filepath.Join(t.TempDir(), "summary.json")
	holdsSummary := slices.Contains(args, "--json") && !slices.Contains(args, "--diff")
	if holdsSummary {
		args = append(args, "--summary-json", summaryPath)
	}
	out, _ := sessionreplayCall(t, args...)
	if holdsSummary {
		written, err := os.ReadFile(summaryPath)
		if err != nil {
			t.Fatal(err)
		}
		match := summaryInJSON.FindStringSubmatch(out)
		if match == nil || !slices.Equal(strings.Fields(match[1]), strings.Fields(string(written))) {
			t.Fatalf("%q: the JSON does not hold the summary", args)
		}
		out = strings.Replace(out, match[1], "SUMMARY", 1)
	}
	out = styleSheet.ReplaceAllString(out, "STYLE")
	out = latencyInJSON.ReplaceAllString(out, "$1: LATENCY")
	out = latencyHeadings.ReplaceAllString(out, "  p50  p95")
	return latencyCells.ReplaceAllString(out, "  LATENCY")
}

func compareWithGolden(t *testing.T, name string, outputs []txtar.File) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name+".txtar")
	got := txtar.Format(&txtar.Archive{Files: outputs})
	if *updateGolden {
		if err := os.WriteFile(path, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want = bytes.ReplaceAll(want, []byte("\r\n"), []byte("\n")) // Git may convert line ends on Windows
	if !bytes.Equal(got, want) {
		t.Errorf("the output has changed; if that is meant, run this test with -update\n%s", diff.Diff(path, want, "output", got))
	}
}
