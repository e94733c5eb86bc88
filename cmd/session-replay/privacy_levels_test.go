package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/spf13/pflag"

	"session-replay/replay/profile"
)

// shown is one output of one run.
type shown struct {
	args []string
	// where is "stdout", "stderr" or the flag that names a file.
	where, text string
}

func (s shown) String() string { return s.where + " of " + strings.Join(s.args, " ") }

func (s shown) isCSV() bool { return s.where == "stdout" && slices.Contains(s.args, "--csv") }

// isShareable reports whether an output is one of those that hold no name at all.
func (s shown) isShareable() bool {
	if s.where != "stdout" {
		return s.where == "summary-json" || s.where == "html"
	}
	if len(s.args) > 0 && s.args[0] != "levers" && !strings.HasPrefix(s.args[0], "-") || slices.Contains(s.args, "--session") {
		return false
	}
	i := slices.Index(s.args, "--by")
	return i < 0 || slices.Contains([]string{"category", "agent", "model"}, s.args[i+1])
}

// fileFlags returns the flags that write a file.
func fileFlags() []string {
	var names []string
	flags := newReplayCall(environment{}, "", "").flags
	flags.VisitAll(func(flag *pflag.Flag) {
		if value, _ := pflag.UnquoteUsage(flag); value == "FILE" && flag.Name != "prices" {
			names = append(names, flag.Name)
		}
	})
	return names
}

// runOn returns all that a run puts out, even one that is refused. The value of a flag that
// writes a file is added here.
func runOn(t *testing.T, folder string, args []string) (outputs []shown, succeeded bool) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	env := environment{
		stdin:   strings.NewReader(""),
		stdout:  &stdout,
		stderr:  &stderr,
		getenv:  func(string) string { return "" },
		homeDir: func() (string, error) { return "", os.ErrNotExist },
		now:     time.Date(2026, time.May, 3, 10, 0, 0, 0, time.UTC),
		program: installedProgram,
	}
	files := map[string]string{}
	var full []string
	for _, arg := range args {
		full = append(full, arg)
		if flag := strings.TrimPrefix(arg, "--"); slices.Contains(fileFlags(), flag) {
			files[flag] = filepath.Join(t.TempDir(), flag)
			full = append(full, files[flag])
		}
	}
	succeeded = run(t.Context(), append(full, folder), env) == 0
	outputs = []shown{{args, "stdout", stdout.String()}, {args, "stderr", stderr.String()}}
	if succeeded {
		for flag, path := range files {
			outputs = append(outputs, shown{args, flag, readUnzipped(t, path)})
		}
	}
	return outputs, succeeded
}

func readUnzipped(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if zipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(zipped); err != nil {
			t.Fatal(err)
		}
	}
	return string(data)
}

// everyReport returns the arguments for each command that takes a PATH, each view, and each session.
func everyReport(sessions []string) [][]string {
	reports := [][]string{{}, {"--model", "all", "--names"}, {"--bill-only"}, {"--caveats"}}
	readNoTranscripts := []string{"apply", "export", "store", "merge", "prices", "hook", "statusline", "compress", "bench", "help"}
	for _, c := range commands() {
		switch {
		case c.name == "verify":
			reports = append(reports, []string{c.name, "--changed", "2026-05-03T09:00:08Z"})
		case c.name == "explore": // Its page is that of --explore, byte for byte.
		case !slices.Contains(readNoTranscripts, c.name):
			reports = append(reports, []string{c.name})
		}
	}
	for _, key := range profile.Keys() {
		reports = append(reports, []string{"--by", key.String()})
	}
	for _, pair := range []string{"day,model", "project,file", "session,command", "branch,tool"} {
		reports = append(reports, []string{"--by", pair})
	}
	for _, id := range sessions {
		reports = append(reports, []string{"--session", id})
	}
	return reports
}

// everyOutput runs every report in every format. The views share their code for files and for
// shares, so one of them stands for all there.
func everyOutput(t *testing.T, folder string, sessions ...string) []shown {
	t.Helper()
	isExported := exists(filepath.Join(folder, "a.export"))
	printed := [][]string{{}, {"--json"}, {"--csv"}}
	others := [][]string{{"--no-cost"}}
	for _, flag := range fileFlags() {
		others = append(others, []string{"--" + flag})
	}
	var all []shown
	for _, report := range everyReport(sessions) {
		if isExported && slices.Contains(report, "--names") {
			continue // That needs the text.
		}
		formats := printed
		if !slices.Contains(report, "--by") || slices.Contains(report, "file") {
			formats = slices.Concat(printed, others)
		}
		for _, format := range formats {
			outputs, succeeded := runOn(t, folder, slices.Concat(report, format))
			// A report may refuse a format, but a plain replay takes them all.
			if !succeeded && (len(format) == 0 || len(report) == 0) {
				t.Errorf("%s: %s", outputs[1], outputs[1].text)
			}
			all = append(all, outputs...)
		}
	}
	return all
}

// lineWith returns some of the text around a word, or nothing if the word is not there in either case.
func lineWith(text, word string) string {
	text = strings.ToLower(text)
	i := strings.Index(text, word)
	if i < 0 {
		return ""
	}
	return text[max(0, i-60):min(len(text), i+60)]
}

func TestEachOutputKeepsToItsLevel(t *testing.T) {
	dollars := regexp.MustCompile(`\$\d+\.\d+`)
	for _, output := range everyOutput(t, markedFolder(t), nameMarker+"-claude", nameMarker+"-codex", nameMarker+"-masked") {
		if leak := lineWith(output.text, secretMarker); leak != "" {
			t.Errorf("%s shows what is never shown: %q", output, leak)
		}
		if amount := dollars.FindString(output.text); amount != "" && slices.Contains(output.args, "--no-cost") {
			t.Errorf("%s shows an amount: %s", output, amount)
		}
		name := lineWith(output.text, nameMarker)
		switch {
		case output.isShareable() && name != "":
			t.Errorf("%s is for sharing, and holds a name: %q", output, name)
		case output.isShareable(), output.where == "stderr", output.isCSV(), output.text == "":
		case name == "" && output.where != "stdout":
			t.Errorf("%s holds no name", output)
		case output.where == "stdout" && !slices.Contains(output.args, "--json"):
			if notice := lineWith(output.text, "not for publishing"); notice != "" {
				t.Errorf("%s is no file, and says %q", output, notice)
			}
		case lineWith(output.text, "not for publishing") == "":
			t.Errorf("%s does not say that it is not for publishing", output)
		}
	}
}

// This also shows that the fixtures are read, so that the absence of a marker means something.
func TestNamedOutputsShowTheNames(t *testing.T) {
	folder := markedFolder(t)
	for args, names := range map[string]string{
		"top --csv": `NAME-read.go NAME-edited.go NAME-folder/NAME-viewed.go NAME-written.txt NAME-patched.go NAME-applied.go
			NAME-shown.cs NAME-image.png NAME-direct/NAME-written.txt NAME-scripted/NAME-written.txt NAME-program NAME-verb
			NAME-server/NAME-tool NAME/scripted NAME-skill NAME-project
			NAME-rules/CLAUDE.md NAME-nested/CLAUDE.md NAME-attached.go NAME-hook NAME-idle NAME-shared.txt`,
		"--by file --csv":       "NAME-read.go",
		"--by command --csv":    "NAME-program",
		"--by mcp --csv":        "NAME-server",
		"--by tool --csv":       "NAME-tool",
		"--by branch --csv":     "NAME-branch NAME-codex-branch",
		"--by skill --csv":      "NAME-skill",
		"--by subagent --csv":   "NAME-agent",
		"--by project --csv":    "NAME-project",
		"--by session --csv":    "NAME-claude NAME-codex",
		"--by turn --csv":       "NAME-claude.jsonl rollout-NAME.jsonl",
		"--session NAME-claude": "NAME-project",
	} {
		stdout, _ := sessionreplayCall(t, append(strings.Fields(markers.Replace(args)), folder)...)
		for name := range strings.FieldsSeq(markers.Replace(names)) {
			if !strings.Contains(stdout, name) {
				t.Errorf("%s does not show %s", args, name)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	checkNamesStayText(t, everyOutput(t, hostileFolder(t), "=1+", "\x1b[2J"))
}

func checkNamesStayText(t *testing.T, outputs []shown) {
	t.Helper()
	acts := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	seen := map[string]bool{}
	for _, output := range outputs {
		seen[output.where] = seen[output.where] || strings.Contains(output.text, nameMarker)
		switch output.where {
		case "stdout", "stderr":
			if i := strings.IndexFunc(output.text, acts); i >= 0 {
				t.Errorf("%q has a control character: %.30q", output, output.text[i:])
			}
		case "pprof": // go tool pprof prints its names as they are.
			if code := lineWith(output.text, "\x1b[2j"); code != "" {
				t.Errorf("%q has an escape code: %q", output, code)
			}
		default:
			if markup := lineWith(output.text, "<img src=x"); markup != "" {
				t.Errorf("%q has a name as markup: %q", output, markup)
			}
		}
		if output.isCSV() {
			checkNoFormula(t, output)
		}
	}
	if !seen["stdout"] || !seen["stderr"] || !seen["explore"] || !seen["pprof"] {
		t.Errorf("the names were not shown: %v", seen)
	}
}

func checkNoFormula(t *testing.T, output shown) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(output.text)).ReadAll()
	if err != nil {
		t.Errorf("%q: %v", output, err)
	}
	for _, cell := range slices.Concat(rows...) {
		if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@\t\r") == 0 {
			t.Errorf("%q has a formula: %q", output, cell)
		}
	}
}
