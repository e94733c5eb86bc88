package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"session-replay/sessions/agents"
)

// installedProgram is where the tests that run in this process say that the program is.
const installedProgram = "/usr/local/bin/session-replay"

func TestOnlyALastingPathIsNamed(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it makes symbolic links")
	}
	const (
		cellar = "brew/Cellar/session-replay/1.0.0/bin"
		native = "node_modules/session-replay-linux-x64"
		pnpm   = "home/.local/share/pnpm/global/5/"
	)
	// Each is a folder below the machine's root. Bin is on the PATH. Want is empty if nothing lasts.
	for name, c := range map[string]struct{ folder, link, linkTo, bin, home, want string }{
		"go install":            {folder: "home/go/bin", want: "home/go/bin"},
		"spaces and quotes":     {folder: `home/my "own" tool's`, want: `home/my "own" tool's`},
		"npm":                   {folder: "usr/lib/" + native, want: "usr/lib/" + native},
		"Homebrew":              {folder: cellar, link: "brew/bin", linkTo: cellar, bin: "brew/bin", want: "brew/bin"},
		"Homebrew, not linked":  {folder: cellar},
		"a temporary link":      {folder: "opt", link: "tmp/bin", linkTo: "opt", bin: "tmp/bin", want: "opt"},
		"a link for one shell":  {folder: "opt", link: "home/fnm_multishells/1", linkTo: "opt", bin: "home/fnm_multishells/1", want: "opt"},
		"a link to a temporary": {folder: "tmp/x", link: "home/bin", linkTo: "tmp/x", bin: "home/bin"},
		"the launcher on PATH":  {folder: "opt", bin: "launcher", want: "opt"},
		"pnpm": {
			folder: pnpm + ".pnpm/session-replay-linux-x64@1.0.0/" + native,
			link:   pnpm + ".pnpm/" + native, linkTo: pnpm + ".pnpm/session-replay-linux-x64@1.0.0/" + native,
			want: pnpm + ".pnpm/" + native,
		},
		"pnpm, not linked":        {folder: pnpm + ".pnpm/session-replay-linux-x64@1.0.0/" + native},
		"npx":                     {folder: "home/.npm/_npx/0a1b/" + native},
		"pnpm dlx":                {folder: "home/AppData/Local/pnpm-cache/dlx/0a1b/2c/" + native},
		"yarn dlx":                {folder: "x/xfs-0a1b/dlx-123/" + native},
		"bunx":                    {folder: "x/bunx-501-session-replay@latest/" + native},
		"a user called dlx":       {folder: "home/dlx/bin", want: "home/dlx/bin"},
		"the user's cache":        {folder: "home/.cache/x"},
		"go run":                  {folder: "x/go-build123/b001/exe"},
		"go run, cached":          {folder: "x/6a/" + strings.Repeat("6a", 32) + "-d"},
		"/tmp":                    {folder: "tmp"},
		"beside /tmp":             {folder: "tmp2", want: "tmp2"},
		"TMPDIR":                  {folder: "home/scratch/x"},
		"in a temporary home":     {folder: "tmp/me/bin", home: "tmp/me", want: "tmp/me/bin"},
		"beside a temporary home": {folder: "tmp/bin", home: "tmp/me", want: "tmp/bin"},
		"npx, in such a home":     {folder: "tmp/me/.npm/_npx/0a1b/" + native, home: "tmp/me"},
		"in another such folder":  {folder: "var/tmp/bin", home: "tmp/me"},
	} {
		t.Run(name, func(t *testing.T) {
			root := user{t, agents.Resolved(t.TempDir())}
			at := func(folder string) string { return filepath.Join(root.home, folder) }
			root.write(c.folder+"/session-replay", "native")
			root.write("launcher/session-replay", "script")
			if c.link != "" {
				root.check(os.MkdirAll(filepath.Dir(at(c.link)), 0o700))
				root.check(os.Symlink(at(c.linkTo), at(c.link)))
			}
			variables := map[string]string{rootVariable: root.home, "PATH": at(c.bin), "TMPDIR": at("home/scratch")}
			got, err := lastingProgram(environment{
				program: at(c.folder + "/session-replay"),
				getenv:  func(name string) string { return variables[name] },
				homeDir: func() (string, error) { return at(cmp.Or(c.home, "home")), nil },
			})
			want := ""
			if c.want != "" {
				want = at(c.want + "/session-replay")
			}
			if got != want || (err == nil) != (want != "") {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		})
	}
}

// The store would otherwise trust what an older build has read.
func TestBuildsOfOneSizeAndTimeHaveDifferentNames(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	nameOf := func(buildID string) string {
		path := filepath.Join(u.home, "program")
		u.write("program", strings.Repeat("\x00", 4096)+buildID)
		u.check(os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		return buildName(path)
	}
	if first, again, other := nameOf("a"), nameOf("a"), nameOf("b"); first != again || first == other {
		t.Errorf("got %q and %q for one build, and %q for another", first, again, other)
	}
}
