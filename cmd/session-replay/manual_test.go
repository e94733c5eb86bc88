package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"session-replay/replay/demo"
)

// runOfClaude stands for what the manual's call of claude -p prints.
const runOfClaude = `{"type":"result","subtype":"success","session_id":"ci","uuid":"r","result":"Done.","modelUsage":{"claude-sonnet-4-6":` +
	`{"inputTokens":0,"cacheCreationInputTokens":120000,"cacheReadInputTokens":2000000,"outputTokens":20000}}}`

// pageSetup has the command line that writes the files which a page's examples read.
var pageSetup = map[string]string{
	"teams.md": "session-replay --until 2026-12-07 --summary-json before.json && " +
		"session-replay --since 2026-12-08 --summary-json after.json && mkdir -p all team/ann team/bob && " +
		"session-replay export team/bob/2026-12.export --agent codex && " +
		"session-replay --agent claude-code --summary-json all/laptop.json && " +
		"session-replay --agent codex --summary-json all/server.json",
}

var (
	exampleBlock = regexp.MustCompile("(?ms)^(<!-- public sessions -->\n)?```(sh|console)\n(.*?)^```$")
	// ourCall matches a command line that calls this program. No other line is run.
	ourCall = regexp.MustCompile(`^(go run \./cmd/|.*\| )?session-replay\b`)
)

// manualPages returns the text of each page by its path.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatal("the manual was not found:", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Clean(path)] = string(text)
	}
	return pages
}

// TestTheManualsExamples runs every example, in a home that holds the sessions of --demo.
//
// A command in an sh block has to succeed. In a console block it follows "$ ", and has to
// print the lines below it, where "..." stands for lines that are left out. With -update
// those lines are rewritten. A block under <!-- public sessions --> is run on real sessions,
// if SESSION_REPLAY_SHARED has them.
func TestTheManualsExamples(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for sh")
	}
	for path, page := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var generated *exampleShell
			updated := exampleBlock.ReplaceAllStringFunc(page, func(block string) string {
				parts := exampleBlock.FindStringSubmatch(block)
				isPublic, language, text := parts[1] != "", parts[2], parts[3]
				if generated == nil {
					generated = shellWithGeneratedSessions(t)
					generated.run(pageSetup[filepath.Base(path)])
				}
				shell := generated
				if isPublic {
					shell = shellWithPublicSessions(t)
				}
				switch {
				case shell == nil:
					t.Log("an example is skipped, since SESSION_REPLAY_SHARED is not set")
				case language == "console":
					return strings.Replace(block, text, shell.replayConsole(text), 1)
				default:
					for line := range strings.Lines(text) {
						shell.run(line)
					}
				}
				return block
			})
			if updated == page {
				return
			}
			if !*updateGolden {
				t.Fatalf("the output differs; -update rewrites it:\n%s", diff.Diff(path, []byte(page), "real output", []byte(updated)))
			}
			if err := os.WriteFile(path, []byte(updated), 0o600); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// exampleShell runs examples in a temporary home, with a stopped clock.
type exampleShell struct {
	t    *testing.T
	home string
}

func newExampleShell(t *testing.T) *exampleShell {
	s := &exampleShell{t: t, home: t.TempDir()}
	s.write("bin/session-replay", []byte("#!/bin/sh\nexec session-replay-at "+demo.TourNow().Format(time.RFC3339)+" \"$@\"\n"))
	// The example of a filter does not depend on ripgrep being installed.
	s.write("bin/rg", []byte("#!/bin/sh\necho 'cart.go:7:// TODO'\n"))
	return s
}

func shellWithGeneratedSessions(t *testing.T) *exampleShell {
	s := newExampleShell(t)
	for _, file := range demo.Tour() {
		reader, err := file.(interface{ Stored() (io.ReadCloser, error) }).Stored()
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(reader)
		if err != nil {
			t.Fatal(err)
		}
		folder := ".claude/projects"
		if bytes.Contains(text, []byte(`"session_meta"`)) {
			folder = ".codex/sessions"
		}
		s.write(filepath.Join(folder, file.Info().Path), text)
	}
	s.write("run.json", []byte(runOfClaude))
	return s
}

// shellWithPublicSessions returns nil if the real transcripts are not at hand.
func shellWithPublicSessions(t *testing.T) *exampleShell {
	shared := os.Getenv("SESSION_REPLAY_SHARED")
	if shared == "" {
		return nil
	}
	s := newExampleShell(t)
	for folder, agent := range map[string]string{".claude/projects": "claude", ".codex/sessions": "codex"} {
		transcripts := os.DirFS(filepath.Join(shared, "corpus", agent, "entireio+git-sync"))
		if err := os.CopyFS(filepath.Join(s.home, folder), transcripts); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s *exampleShell) write(name string, text []byte) {
	path := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o700); err != nil {
		s.t.Fatal(err)
	}
}

// run returns what a command line shows in a terminal, and whether it was run at all.
func (s *exampleShell) run(line string) (output string, wasRun bool) {
	if !ourCall.MatchString(line) {
		return "", false
	}
	if _, err := exec.LookPath("jq"); err != nil && strings.Contains(line, "| jq ") {
		s.t.Log("an example is skipped, since jq is not installed")
		return "", false
	}
	command := exec.CommandContext(s.t.Context(), "sh", "-c", strings.TrimPrefix(line, "go run ./cmd/"))
	command.Dir = s.home
	command.Env = []string{"HOME=" + s.home, "TZ=UTC", storeVariable + "=off", rootVariable + "=" + s.home, "PATH=" + filepath.Join(s.home, "bin") + ":" + os.Getenv("PATH")}
	text, err := command.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s%v\n%s", line, err, text)
	}
	return string(text), true
}

// replayConsole returns a console block with the output that its commands really give.
func (s *exampleShell) replayConsole(block string) string {
	var updated strings.Builder
	for _, example := range strings.Split("\n"+strings.TrimSuffix(block, "\n"), "\n$ ")[1:] {
		line, shown, _ := strings.Cut(example+"\n", "\n")
		if output, wasRun := s.run(line + "\n"); wasRun {
			shown = excerptLike(shown, output)
		}
		fmt.Fprintf(&updated, "$ %s\n%s", line, shown)
	}
	return updated.String()
}

const omission = "...\n"

// excerptLike returns the parts of an output that are most like those shown. It returns shown
// itself only if that is true to the output.
func excerptLike(shown, output string) string {
	if !slices.Contains(slices.Collect(strings.Lines(shown)), omission) {
		return output
	}
	rest := slices.Collect(strings.Lines(output))
	var excerpt, part []string
	takePart := func() {
		start := 0
		if len(excerpt) > 0 {
			start = mostAlike(part, rest)
		}
		end := min(start+len(part), len(rest))
		excerpt = append(excerpt, rest[start:end]...)
		rest, part = rest[end:], nil
	}
	for line := range strings.Lines(shown) {
		if line != omission {
			part = append(part, line)
			continue
		}
		takePart()
		excerpt = append(excerpt, omission)
	}
	// A part with no omission after it is the end of the output.
	return strings.Join(append(excerpt, rest[max(0, len(rest)-len(part)):]...), "")
}

// mostAlike returns the index in lines from which they share the most words with part.
func mostAlike(part, lines []string) int {
	best, bestScore := 0, 0
	for start := 0; start+len(part) <= len(lines); start++ {
		if slices.Equal(part, lines[start:start+len(part)]) {
			return start
		}
		score := 0
		for i, line := range part {
			words := strings.Fields(lines[start+i])
			for word := range strings.FieldsSeq(line) {
				if slices.Contains(words, word) {
					score++
				}
			}
		}
		if score > bestScore {
			best, bestScore = start, score
		}
	}
	return best
}

func TestAnExcerptInTheManualFollowsTheOutput(t *testing.T) {
	const output = "title\nfiles $2\ntools $3\nend\n"
	for shown, want := range map[string]string{
		"...\nfiles $2\n...\n":        "...\nfiles $2\n...\n",
		"...\ntools $9\n...\n":        "...\ntools $3\n...\n",
		"files $2\n...\ntools $3\n":   "title\n...\nend\n",
		"...\nend\n...\ntitle\n...\n": "...\nend\n...\n...\n",
		"title\nfiles $2\ntools $3\n": output,
	} {
		if got := excerptLike(shown, output); got != want {
			t.Errorf("%q becomes %q, want %q", shown, got, want)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	pages := manualPages(t)
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			hasAnchor := slices.ContainsFunc(heading.FindAllStringSubmatch(pages[target], -1), func(title []string) bool {
				return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
			})
			if err != nil || anchor != "" && !hasAnchor {
				t.Errorf("%s: the link %s leads nowhere", path, match[0])
			}
		}
	}
}

func TestTheManualExplainsEveryColumn(t *testing.T) {
	page := manualPages(t)[filepath.Clean("../../docs/scripts.md")]
	before, after := export(t, "--agent", "claude-code"), export(t, "--agent", "codex")
	for _, args := range [][]string{
		{"--demo", "--by", "session"}, {"--demo", "--by", "turn"}, {"--demo", "--by", "day,model"}, {"--demo", "--model", "all"},
		{"--demo", "--by", "request"}, {"--demo", "--by", "input"}, {"top", "--demo"}, {"levers", "--demo"}, {"merge", "--by", "input", before, after}, {"merge", "--diff", before, after},
	} {
		out, _ := sessionreplayCall(t, append(args, "--csv")...)
		header, _, _ := strings.Cut(out, "\n")
		for column := range strings.SplitSeq(header, ",") {
			if !strings.Contains(page, "`"+column+"`") {
				t.Errorf("%q: the column %q is not in docs/scripts.md", args, column)
			}
		}
	}
}
