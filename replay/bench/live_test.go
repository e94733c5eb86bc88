package bench

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func live(t *testing.T, cases string, timeout time.Duration) Live {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX tools")
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.txt"), []byte("one\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	parsed, err := ReadCases(strings.NewReader(cases))
	if err != nil {
		t.Fatal(err)
	}
	l, err := RunLive(t.Context(), folder, parsed, LiveOptions{Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestLiveRecordsWhatGoesWrong(t *testing.T) {
	t.Parallel()
	l := live(t, "\ufeff"+`[{"command": "cat a.txt", "alternative": "true"}, {"command": "cat *.txt"},
		{"command": "no-such-program"}, {"command": "yes"}]`, time.Minute)
	plain, glob, missing, endless := l.Cases[0], l.Cases[1], l.Cases[2], l.Cases[3]
	if plain.Tokens != 2 || plain.Exit != 0 || plain.Alternative.Tokens != 0 {
		t.Errorf("cat: %+v", plain)
	}
	if glob.Exit != 1 || glob.Skipped != "" {
		t.Errorf("a glob should stay as it is, and fail: %+v", glob)
	}
	if missing.Skipped != "no-such-program is not installed" {
		t.Errorf("missing: %+v", missing)
	}
	if !endless.Capped || endless.Tokens != maxOutput {
		t.Errorf("yes: %+v", endless)
	}
	if len(l.Verbs) != 2 || l.Verbs[0].Tokens != 2+glob.Tokens || l.Total.Tokens != l.Verbs[0].Tokens+maxOutput {
		t.Errorf("totals: %+v, %+v", l.Verbs, l.Total)
	}
	if slow := live(t, `[{"command": "sleep 600"}]`, 20*time.Millisecond).Cases[0]; slow.Skipped != "timed out after 20ms" {
		t.Errorf("sleep: %+v", slow)
	}
}

func TestAUsersCommandIsRunOnce(t *testing.T) {
	t.Parallel()
	l := live(t, `[{"command": "sh -c 'echo one >> b.txt'"}, {"command": "cmp a.txt b.txt"}]`, time.Minute)
	if compared := l.Cases[1]; compared.Exit != 0 || compared.Skipped != "" {
		t.Errorf("the file should have one line: %+v", compared)
	}
}

func TestCasesThatCannotBeRunAreRefused(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`[{"command": "ls | wc"}]`: "takes a shell", `[{"command": "ls 'a"}]`: "not closed", `[{"cmd": "ls"}]`: "unknown key",
		`[{"name": "x"}]`: `no "command"`, `[]`: "no cases", "[\n{": "line 2", `{}`: "wrong type",
	} {
		if _, err := ReadCases(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if cases, err := ReadCases(strings.NewReader(`[{"command": "grep '|' $HOME"}]`)); err != nil || strings.Join(cases[0].Command, ",") != "grep,|,$HOME" {
		t.Errorf("%v, %v", cases, err)
	}
}

func TestCasesNameTheRepositorysOwnFiles(t *testing.T) {
	t.Parallel()
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	all := ""
	for _, c := range Cases(fstest.MapFS{
		"-a.go": file("a"), "pkg/b.go": file("checkout(checkout, shipping)"), "x.png": file("\x00"), "y.png": file("\x00"), "z.png": file("\x00"),
		"node_modules/c.go": file(strings.Repeat("c", 100)),
	}) {
		all += strings.Join(c.Command, " ") + "\n"
	}
	for _, want := range []string{"cat ./-a.go\n", "cat ./pkg/b.go\n", "-e checkout .", "-name *.go"} {
		if !strings.Contains(all, want) {
			t.Errorf("no %q in\n%s", want, all)
		}
	}
}

func FuzzReadCases(f *testing.F) {
	f.Add(`[{"name": "a", "command": "grep -e 'a b' \"c\" .", "alternative": "rg a\\ b"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		cases, _ := ReadCases(strings.NewReader(text))
		for _, c := range cases {
			if len(c.Command) == 0 {
				t.Errorf("a case with nothing to run: %+v", c)
			}
		}
	})
}
