package history

import (
	"strings"
	"testing"

	"session-replay/sessions"
)

func TestProjects(t *testing.T) {
	t.Parallel()
	var unknown sessions.ID
	shop, till, other := sessions.IDOf("shop"), sessions.IDOf("till"), sessions.IDOf("other")
	want := map[workplace]string{
		{"/srv/shop", unknown}:                              "/srv/shop",
		{"/srv/shop/", unknown}:                             "/srv/shop",
		{"/srv/Shop", unknown}:                              "/srv/Shop",
		{"/srv/shop/web", shop}:                             "/srv/shop/web",
		{"/srv/shop/.claude/worktrees/tax", unknown}:        "/srv/shop",
		{"/srv/shop/.claude/worktrees/tax/web", unknown}:    "/srv/shop",
		{"/srv/shop/.claude/skills", unknown}:               "/srv/shop/.claude/skills",
		{"/srv/shop-worktrees/tax", unknown}:                "/srv/shop-worktrees/tax",
		{"/home/a/.codex/worktrees/1a2b/shop", shop}:        "/srv/shop",
		{"/home/a/.codex/worktrees/3c4d/shop", other}:       "/home/a/.codex/worktrees/*/shop",
		{"/home/a/.codex/worktrees/5e6f/shop", unknown}:     "/home/a/.codex/worktrees/5e6f/shop",
		{"/home/a/.codex/worktrees/1a2b/till", till}:        "/home/a/.codex/worktrees/*/till",
		{"/home/a/.codex/worktrees/3c4d/till/server", till}: "/home/a/.codex/worktrees/*/till",
		{`C:\Work\Till`, unknown}:                           `C:/work/till`,
		{`C:/work/till`, unknown}:                           `C:/work/till`,
		{`\\?\c:\work\till`, unknown}:                       `C:/work/till`,
		{`c:\work\till\.claude\worktrees\a`, unknown}:       `C:/work/till`,
		{"/mnt/d/Work", unknown}:                            "/mnt/d/Work",
		{"/mnt/d/work", unknown}:                            "/mnt/d/Work",
		{"/mnt/data/Work", unknown}:                         "/mnt/data/Work",
		{"/mnt/data/work", unknown}:                         "/mnt/data/work",
		{"/", unknown}:                                      "/",
		{"", unknown}:                                       "",
	}
	var places []workplace
	for place := range want {
		places = append(places, place)
	}
	got := projectsOf(places)
	for place, project := range want {
		if got[place] != project {
			t.Errorf("%s: got %s, want %s", place.folder, got[place], project)
		}
	}
}

func TestOneFileHasOneName(t *testing.T) {
	for _, c := range []struct{ project, want, spellings string }{
		{`C:\Work\Till`, "src/a.cs", `C:/Work/Till/src/a.cs c:/work/till/src/a.cs /c/Work/Till/src/a.cs /cygdrive/c/work/till/src/a.cs
			/mnt/c/Work/Till/src/a.cs //?/C:/Work/Till/src/a.cs`},
		{`C:\Work\Till`, "D:/b.cs", "d:/b.cs /d/b.cs /mnt/d/b.cs"},
		{"/mnt/c/Work", "a.cs", "C:/work/a.cs /mnt/c/Work/a.cs"},
		{"/c/Users/ann", "a.cs", "C:/Users/ann/a.cs /c/users/ann/a.cs"},
		{`\\nas\work`, "a.cs", "//nas/Work/a.cs //?/UNC/nas/work/a.cs"},
		{`\\wsl$\Ubuntu\srv\shop`, "a.go", "/srv/shop/a.go //wsl.localhost/Ubuntu/srv/shop/a.go"},
		{"/private/tmp/shop", "a.go", "/tmp/shop/a.go /private/tmp/shop/a.go"},
		{"/srv/shop", "/c/a.go", "/c/a.go"},
		{"/srv/shop", "/mnt/d/a.go", "/mnt/d/a.go"},
		{"/srv/shop", "/srv/Shop/a.go", "/srv/Shop/a.go"},
	} {
		for path := range strings.FieldsSeq(c.spellings) {
			if got := NameInProject(path, c.project, c.project); got != c.want {
				t.Errorf("%s in %s is %s, want %s", path, c.project, got, c.want)
			}
		}
	}
}

func TestWithHome(t *testing.T) {
	for _, c := range []struct{ path, folder, want string }{
		{"~/shop/a.go", "/home/ann/shop", "/home/ann/shop/a.go"},
		{"~/.zshrc", "/Users/ann", "/Users/ann/.zshrc"},
		{"~/a.go", "/root/shop", "/root/a.go"},
		{"~/a.go", `C:\Users\ann\shop`, "C:/Users/ann/a.go"},
		{"~/a.go", "/rooted/shop", "~/a.go"},
		{"~/a.go", "/srv/shop", "~/a.go"},
		{"/tmp/a.go", "/home/ann/shop", "/tmp/a.go"},
	} {
		if got := WithHome(c.path, c.folder); got != c.want {
			t.Errorf("%s from %s is %s, want %s", c.path, c.folder, got, c.want)
		}
	}
}
