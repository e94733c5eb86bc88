//go:build rig

package rig_test

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// user has installed a client and changed nothing. The rig gives each run a new home, so this
// one gets a copy of each run's transcripts, and lends it the settings.
type user struct {
	client client
	home   string
	// out is the folder of every run, so that all the sessions have one project.
	out string
	// sessions counts those that have been run.
	sessions int
}

func newUser(t *testing.T, c client) *user {
	t.Helper()
	return &user{client: c, home: t.TempDir(), out: filepath.Join(t.TempDir(), "out")}
}

const (
	loopSessions = 20
	twoWeeks     = 14 * 24 * time.Hour
)

// loopScript is one of a user's sessions. They differ in length, and a few of Claude Code's start a subagent.
func loopScript(c client, nth int) script {
	s := script{Files: map[string]string{"notes": prose(1500 + 100*nth)}}
	s.Steps = append(repeated(2+nth%4, c.shell("echo ok")), c.shell("cat notes"))
	if c.name == claude.name && nth%5 == 0 {
		s.Steps = append(s.Steps, claudeSubagent("general-purpose"))
		s.SubagentSteps = repeated(3, c.shell("echo ok"))
	}
	return s
}

func TestThePlanIsAppliedProvedAndUndone(t *testing.T) {
	for _, test := range []struct {
		client client
		// smaller is the least share by which the first request has to shrink.
		smaller float64
	}{{claude, 0.35}, {codex, 0.1}} {
		t.Run(test.client.name, func(t *testing.T) {
			u := newUser(t, test.client)
			var firstBefore, firstAfter int
			for nth := range loopSessions {
				age := time.Hour + twoWeeks*time.Duration(loopSessions-1-nth)/(loopSessions-1)
				firstBefore = len(u.work(t, loopScript(u.client, nth), age).of(t, "main")[0].Body)
			}
			billBefore := u.bill(t)
			files := u.otherFiles(t)
			promised := u.net(t, "plan")
			t.Log(outputAt(t, u.home, "plan"))
			t.Log(outputAt(t, u.home, "apply", "--yes"))

			for nth := range loopSessions {
				firstAfter = len(u.work(t, loopScript(u.client, nth), 0).of(t, "main")[0].Body)
			}
			saved := billBefore - (u.bill(t) - billBefore)
			verified := u.net(t, "verify")
			t.Log(outputAt(t, u.home, "verify"))
			smaller := 1 - float64(firstAfter)/float64(firstBefore)
			t.Logf("the first request went from %d to %d bytes, %.1f%% less", firstBefore, firstAfter, 100*smaller)
			t.Logf("of $%.4f, $%.4f was promised, $%.4f saved and $%.4f verified", billBefore, promised, saved, verified)
			if smaller < test.smaller {
				t.Errorf("want a first request that is %.0f%% smaller", 100*test.smaller)
			}
			for name, figure := range map[string]float64{"the promise": promised, "verify": verified} {
				if math.Abs(figure-saved) > 0.1*saved {
					t.Errorf("%s is %.2f times the difference of the bills", name, figure/saved)
				}
			}

			if maps.Equal(u.otherFiles(t), files) {
				t.Error("apply has changed no file")
			}
			outputAt(t, u.home, "apply", "--undo", "--yes")
			if got := u.otherFiles(t); !maps.Equal(got, files) {
				t.Errorf("after undoing, the files are %q, want %q", got, files)
			}
		})
	}
}

// work runs one session on the user's settings, as if some time ago.
func (u *user) work(t *testing.T, s script, age time.Duration) wire {
	t.Helper()
	settings, err := os.ReadFile(filepath.Join(u.home, u.client.settingsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if err := os.RemoveAll(u.out); err != nil {
		t.Fatal(err)
	}
	w := u.client.start(t, string(settings), s, u.out)
	u.sessions++
	for path, text := range filesIn(t, filepath.Join(u.out, "home", u.client.transcripts)) {
		// Each run of the mock gives the same ids.
		write(t, filepath.Join(u.home, u.client.transcripts), renumbered(path, u.sessions), aged(renumbered(text, u.sessions), age))
	}
	return w
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z`)

// aged moves each time in a transcript back.
func aged(transcript string, age time.Duration) string {
	return timestamp.ReplaceAllStringFunc(transcript, func(text string) string {
		at, _ := time.Parse(time.RFC3339, text) // The pattern matches nothing else.
		return at.Add(-age).Format("2006-01-02T15:04:05.000Z")
	})
}

// filesIn returns the text of each file, by its path within a folder.
func filesIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(t, folder, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// otherFiles returns all that the home holds but the transcripts and the program's own state.
func (u *user) otherFiles(t *testing.T) map[string]string {
	t.Helper()
	files := filesIn(t, u.home)
	maps.DeleteFunc(files, func(path, _ string) bool {
		return strings.HasPrefix(path, u.client.transcripts) || strings.HasPrefix(path, ".local/state/")
	})
	return files
}

func (u *user) bill(t *testing.T) float64 {
	t.Helper()
	return billOf(t, filepath.Join(u.home, u.client.transcripts))
}

// net returns the saving that a command reports.
func (u *user) net(t *testing.T, command string) float64 {
	t.Helper()
	return decode[advice](t, outputAt(t, u.home, command, "--json")).Net
}
