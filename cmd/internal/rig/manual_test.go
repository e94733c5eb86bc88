//go:build rig

package rig_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// keysBlock is a block of the manual with a JSON object, and the keys in it.
var keysBlock = regexp.MustCompile("(?s)```json\n\\{([^`]*)\\}\n```")

// withManualsLines returns Claude Code's settings with the manual's lines for a subcommand.
func withManualsLines(t *testing.T, subcommand string) string {
	t.Helper()
	const placeholder = "/full/path/to/session-replay"
	pages, err := filepath.Glob("../../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		for _, block := range keysBlock.FindAllStringSubmatch(read(t, page), -1) {
			if strings.Contains(block[1], placeholder+" "+subcommand) {
				return pasteJSON(t, claude.settings, strings.Replace(block[1], placeholder, shellquote.Join(program), 1))
			}
		}
	}
	t.Fatalf("the manual has nothing to paste for %s", subcommand)
	return ""
}

func TestTheManualsHook(t *testing.T) {
	w := claude.run(t, withManualsLines(t, "hook"), script{
		Files: map[string]string{"log": noisyLog(), "Makefile": printsLog},
		Steps: []step{claude.shell("make")},
	})
	wantLossless(t, w.results[0])
}

// spacing is blanks and escape sequences. The client often moves the cursor in place of a blank.
var spacing = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\s`)

func TestTheManualsStatusLine(t *testing.T) {
	w := claude.run(t, withManualsLines(t, "statusline"), script{Keys: [][2]any{{15, "Go."}, {1, "\r"}, {15, ""}}})
	screen := spacing.ReplaceAllString(read(t, w.out, "client.log"), "")
	for _, part := range []string{`\$0\.\d\d`, `context\d+K\(\d+%\)`, `next\$[\d.]+warm,\$[\d.]+cold`, `cacheuntil\d\d:\d\d`, `largest\w+~\d`} {
		if !regexp.MustCompile(part).MatchString(screen) {
			t.Errorf("the screen lacks %s; it ends with %q", part, screen[max(0, len(screen)-300):])
		}
	}
}
