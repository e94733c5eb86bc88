package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"session-replay/replay/demo"
)

// user is somebody with a home of their own, who runs the command as a process.
type user struct {
	*testing.T
	home string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) projects() string { return filepath.Join(u.home, ".claude", "projects") }

func (u user) store() string { return filepath.Join(u.home, "store") }

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), program, args...)
	cmd.Env = []string{"HOME=" + u.home, "USERPROFILE=" + u.home, "TZ=UTC", "PATH=" + os.Getenv("PATH"), storeVariable + "=" + u.store(),
		rootVariable + "=" + u.home}
	return cmd
}

// report returns what a call prints. It may be called from any goroutine.
func (u user) report(args ...string) string {
	u.Helper()
	var stderr bytes.Buffer
	cmd := u.command("session-replay", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Errorf("%q: %v: %s", args, err, &stderr)
	}
	return string(out)
}

// work writes some sessions, each with the same start however many requests it has.
func (u user) work(count, requests int) {
	u.check(os.MkdirAll(u.projects(), 0o700))
	for i := range count {
		c := demo.NewClaude(fmt.Sprint("s", i)).Say("go")
		for j := range requests {
			id := fmt.Sprint(i, "-", j)
			c.Respond(id, demo.Usage(10, 100, 100*j, 5), demo.ReadCall(id)).Result(id, "text "+id)
		}
		u.check(os.WriteFile(filepath.Join(u.projects(), fmt.Sprint(i, ".jsonl")), []byte(c.Text()), 0o600))
	}
}

// storedFiles returns the content of each file in the store, and checks that nobody else can read it.
func (u user) storedFiles() map[string]string {
	files := map[string]string{}
	u.check(filepath.WalkDir(u.store(), func(path string, entry fs.DirEntry, err error) error {
		u.check(err)
		info, err := entry.Info()
		u.check(err)
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			u.Errorf("%s has the mode %v", path, info.Mode())
		}
		if !entry.IsDir() {
			content, err := os.ReadFile(path)
			files[path] = string(content)
			return err
		}
		return nil
	}))
	return files
}

// expectKept deletes the transcripts, and checks that the store has all their requests.
func (u user) expectKept(requests int) {
	u.Helper()
	u.check(os.RemoveAll(u.projects()))
	var s struct {
		Requests int
		Skipped  struct{ Files int }
	}
	u.check(json.Unmarshal([]byte(u.report("--summary-json", "-")), &s))
	if s.Requests != requests || s.Skipped.Files != 0 {
		u.Errorf("the store has %d requests and %d faults, want %d requests", s.Requests, s.Skipped.Files, requests)
	}
}

func TestTheStoreHoldsNoTextAndForgetsForGood(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.check(os.Mkdir(u.store(), 0o755)) //nolint:gosec // The store has to close it.
	u.check(os.CopyFS(u.projects(), os.DirFS(markedFolder(t))))
	u.report("top")
	// The folder of one session has a host in it, which --project has to match.
	keptAsWritten := strings.NewReplacer(markers.Replace(`\\SECRET\share\SECRET.example.com`), "", markers.Replace("--SECRET-share"), "")
	names := 0
	for path, content := range u.storedFiles() {
		if leak := lineWith(keptAsWritten.Replace(content), secretMarker); leak != "" {
			t.Errorf("%s holds what is never kept: %q", path, leak)
		}
		names += strings.Count(content, nameMarker)
	}
	if names == 0 {
		t.Fatal("the store holds no name, so the absence of a secret means nothing")
	}
	u.report("store", "forget", "--until", "2100-01", "--yes")
	for path, content := range u.storedFiles() {
		if content != "" {
			t.Errorf("%s is left", path)
		}
	}
}

func TestEightRunsAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, requests := range []int{3, 6} {
		u.work(30, requests)
		want := u.report("--no-store")
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				if got := u.report(); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
		runs.Wait()
	}
	u.expectKept(30 * 6)
}

func TestARunThatIsKilledLosesNothing(t *testing.T) {
	t.Parallel()
	const count = 100
	u := newUser(t)
	u.work(count+1, 1)
	u.report("store", "update")
	u.check(os.Remove(filepath.Join(u.projects(), fmt.Sprint(count, ".jsonl"))))
	for round := range 6 {
		u.work(count, 2+round)
		before, _ := os.ReadDir(filepath.Join(u.store(), "format-1"))
		cmd := u.command("session-replay", "store", "update")
		u.check(cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		// Each round kills it later among its writes.
		for len(ended) == 0 {
			if now, _ := os.ReadDir(filepath.Join(u.store(), "format-1")); len(now) > len(before)+round*count/5-1 && len(now) != len(before) {
				_ = cmd.Process.Kill() // It may just have ended.
			}
			time.Sleep(200 * time.Microsecond)
		}
		if want := fmt.Sprintf(`"requests": %d,`, count*(2+round)+1); !strings.Contains(u.report("--bill-only", "--summary-json", "-"), want) {
			t.Fatalf("round %d: the summary lacks %s", round, want)
		}
	}
	u.report("daily")
	u.expectKept(count*7 + 1)
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it takes a limit on the size of files")
	}
	u := newUser(t)
	u.work(3, 2)
	u.report("store", "update")
	u.work(3, 100)
	var stderr bytes.Buffer
	cmd := u.command("sh", "-c", "ulimit -f 1; exec session-replay") // A write then fails halfway.
	cmd.Stderr = &stderr
	got, err := cmd.Output()
	if want := u.report("--no-store"); err != nil || string(got) != want || !strings.Contains(stderr.String(), "cannot write the store") {
		t.Errorf("got %v, %s\n%s\nwant a warning and\n%s", err, &stderr, got, want)
	}
	if files := u.storedFiles(); len(files) != 3 {
		t.Errorf("the store has %d files, want the three of before", len(files))
	}
	u.expectKept(3 * 2)
}

// testdata/store-format-1 was made of testdata/transcripts, and is never made again.
func TestAStoreOfFormat1Opens(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.check(os.CopyFS(u.store(), os.DirFS("testdata/store-format-1")))
	type figures struct {
		Sessions, Requests int
		Bill               struct{ Total float64 } `json:"bill_usd"`
		Total              struct{ Results, Tokens int }
		Skipped            struct{ Lines, Files int }
	}
	var got figures
	u.check(json.Unmarshal([]byte(u.report("--summary-json", "-")), &got))
	want := figures{Sessions: 2, Requests: 3}
	want.Bill.Total = 1.04
	want.Total.Results = 2
	want.Total.Tokens = 23
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if items := u.report("top", "--csv"); !strings.Contains(items, "command,git status,") {
		t.Errorf("the names are gone:\n%s", items)
	}
}
