package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnArchiveRunsOnItsOwn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs tar")
	}
	out := t.TempDir()
	scratch{&job{root: "../.."}, t}.call(0, "", "release", "--out", out, "--targets", runtime.GOOS+"/"+runtime.GOARCH)
	name := "session-replay_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	archive, _ := os.ReadFile(filepath.Join(out, name))
	if sums, err := os.ReadFile(filepath.Join(out, "SHA256SUMS")); string(sums) != fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name) {
		t.Errorf("checksums %q, %v", sums, err)
	}
	for _, step := range []struct{ command, want string }{
		{"tar -xzvf " + name, "docs/install.md"},
		{"./session-replay --version", "prices of 20"},
		{"./session-replay --demo --tokenizer o200k_base --by week --timezone Asia/Tokyo", "2026-W49"},
	} {
		args := strings.Fields(step.command)
		run := exec.Command(args[0], args[1:]...)
		run.Dir, run.Env = out, []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
		if got, err := run.CombinedOutput(); err != nil || !strings.Contains(string(got), step.want) {
			t.Fatalf("%s: %v\n%s", step.command, err, got)
		}
	}
}
