package router

import (
	"fmt"
	"strings"
	"testing"
)

// series repeats a format with the numbers from first to last.
func series(first, last int, format string) string {
	var b strings.Builder
	for i := first; i <= last; i++ {
		b.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return b.String()
}

const (
	blobLine = "TWFueSBoYW5kcyBtYWtlIGxpZ2h0IHdvcmsuIFRoZSBxdWljayBicm93biBmb3ggSlVNUFMgT1ZF"
	padding  = "and a line that only makes the output long enough for the router to look at it at all\n"
)

// examples has an input for each rule, and its whole output. An empty want means unchanged.
var examples = []struct{ name, tool, command, in, want string }{
	{
		"redraws", "", "git clone x", series(1, 30, "Receiving objects: #% (#/99)\r") + "error at 31\rdone\r\n",
		"[29 earlier states of the next line cut]\nReceiving objects: 30% (30/99)\rerror at 31\rdone\r\n",
	},
	{"rows that look like redraws", "", "make", series(10, 28, "12/#/2026 #%\r") + "\n", ""},
	{"columns set by the cursor", "", "make", series(1, 20, "#\x1b[10C3\x1b[10C7\n"), ""},
	{"a diff of words", "", "jj diff", series(1, 9, "timeout# = \x1b[31m1#\x1b[0m\x1b[32m5#\x1b[0m\n"), ""},
	{"colours inside a version", "", "make", series(1, 9, "Compiling c# v\x1b[31m1\x1b[32m2\x1b[0m.0\n"), ""},
	{"a diff of a log in colour", "", "git diff", "\x1b[36m@@ -1 +1 @@\x1b[m\n" + series(1, 20, "\x1b[32m+t.py::test_# PASSED\x1b[m\n"), ""},
	{"JSON in a string of a command's answer", "", "gh api x", `{"type":"text","text":"{\n` + series(1, 9, `  \"k#\": 1,\n`) + `  \"z\": 2\n}"}`, ""},
	{"line ends", "", "make", series(1, 20, "row #,value #\r\n"), ""},
	{
		"coloured progress", "", "cargo build", series(1, 9, "\x1b[32m   Compiling\x1b[0m c# v1.0\r\n") + "\x1b[31mc9\x1b[0m\r\n",
		"[8 lines of progress cut]\n   Compiling c9 v1.0\r\n\x1b[31mc9\x1b[0m\r\n",
	},
	{"lines that end in CR alone", "", "make", "alpha beta\rgamma delta\r" + padding, ""},
	{"gh's carets", "", "gh run view --log", series(1, 9, "^[[1;32mCompiling^[[0m c# v1.0\n"), "[8 lines of progress cut]\nCompiling c9 v1.0\n"},
	{"coloured hits", "", "grep -n x a", "12:a \x1b[31m\x1b[Kx\x1b[m\x1b[K \n" + padding, ""},
	{"a repeated line", "", "make", strings.Repeat(padding, 9), padding + "[previous line: 9 times in all]\n"},
	{"paths", "Glob", "", series(1, 5, "/home/dev/shop/internal/f#.go\n"), "/home/dev/shop/internal/ (5 paths):\n" + series(1, 5, "f#.go\n")},
	{"hits with no hint", "", "", series(1, 5, "internal/shop/cart.go:#:x  \n"), "internal/shop/cart.go (5 lines):\n" + series(1, 5, "#:x  \n")},
	{"a numbered view with no hint", "", "", series(1, 9, "  #\tx  \r\n") + series(10, 19, " #\tx  \r\n"), ""},
	{"diagnostics beside hits", "", "rg x; go vet", series(1, 5, "internal/shop/cart.go:#:2: undefined: x\n"), ""},
	{"a long listing", "", "ls -go", series(1, 9, "-rw-r--r-- 1       1 Dec  1 10:00 Scan  #.pdf\n"), ""},
	{"a table", "", "kubectl get pods", "NAME      READY     STATUS\n" + series(1, 4, "web-#     1/1       Running\n"), ""},
	{"a log with no hint", "", "", series(1, 9, "   Compiling c# v1.0\n"), ""},
	{
		"JSON rows, one failed", "", "gh api x", "[" + series(1, 5, `{"identifier": #, "conclusion": "ok"}, `) + `{"identifier": 6, "conclusion": "failure"}]`,
		`[{"columns":["identifier","conclusion"],"rows":[` + series(1, 4, `[#,"ok"],`) + `[5,"ok"]]},{"identifier":6,"conclusion":"failure"}]`,
	},
	{
		"JSON lines", "", "gh api x", series(1, 6, `{"identifier":#,"conclusion":"ok"}`+"\n"),
		`{"columns":["identifier","conclusion"],"lines":[` + series(1, 5, `[#,"ok"],`) + `[6,"ok"]]}` + "\n",
	},
	{"JSON that breaks off", "", "gh api x", "{\n" + series(1, 19, `  "k#": 1,`+"\n"), ""},
	{"JSON in a failed test", "", "go test", "got:\n{\n" + series(1, 19, `  "k#": 1,`+"\n") + `  "z": 2` + "\n}\n", ""},
	{
		"API links", "", "gh api x",
		`{"url":"https://api.github.com/x",` + series(1, 4, `"x#_url":"https://api.github.com/x/posts{/id}",`) +
			`"next_url":"https://api.github.com/x/page/2"}`,
		`{"url":"https://api.github.com/x","next_url":"https://api.github.com/x/page/2","links below url cut":4}`,
	},
	{"another API's links", "", "gh api x", `{"url":"https://example.com/x",` + series(1, 4, `"x#_url":"https://example.com/x/refund",`) + `"a":1}`, ""},
	{"a certificate", "", "docker logs x", "-----BEGIN CERTIFICATE-----\n" + series(10, 19, blobLine+"#\n"), ""},
	{"a list of keys", "", "docker logs x", series(10, 19, blobLine+"#==\n"), ""},
	{"two files of one name", "Grep", "", "/home/dev/shop/src/cart.go:1:a\nsrc/cart.go:2:b\n" + padding, ""},
	{
		"hits in one folder", "Grep", "", series(1, 6, "/home/dev/shop/internal/cart/f#.go:7:x\n"),
		"[…/ stands for /home/dev/shop/internal/cart/ below]\n" + series(1, 6, "…/f#.go:7:x\n"),
	},
	{
		"a new version in a lock file", "", "git diff",
		"--- a/yarn.lock\n+++ b/yarn.lock\n@@ -1,0 +1,2 @@\n+  version 2\n+  integrity sha512-" + blobLine + "==\n",
		"--- a/yarn.lock\n+++ b/yarn.lock\n@@ -1,0 +1,2 @@\n+  version 2\n[checksum lines cut: 1]\n",
	},
	{"a script's verdicts", "", "docker logs x", series(10, 49, "PASS account # owes #0\n"), ""},
	{"base64 in JSON", "mcp__x__list", "", `{"data":"` + strings.Repeat(blobLine, 10) + `"}`, `{"data":"[760 characters of base64 cut]"}`},
	{"base64 lines", "", "docker logs x", "begin\n" + series(10, 19, blobLine+"#\n") + "end\n", "begin\n[lines of base64 cut: 10, with 780 characters]\nend\n"},
	{"a list of hashes", "", "docker logs x", series(10, 29, strings.Repeat("ab12", 15)+"cd#\n"), ""},
	{"a minified hit", "", "rg -n x", "dist/app.js:1:" + strings.Repeat("a(b);", 300) + "\n", ""},
	{
		"Codex's header", "exec_command", "ls", "Command: ls\nChunk ID: a1b2c3\nWall time: 0.0012 seconds\nProcess exited with code 1\nOriginal token count: 2\nOutput:\nx\n",
		"Process exited with code 1\n[4 header lines cut]\nOutput:\nx\n",
	},
	{
		"the oldest wrapper", "shell", "make", `{"output":"` + series(1, 9, `\tstep \"#\"\n`) + `","metadata":{"exit_code":0}}`,
		`{"output":"""` + "\n" + series(1, 9, "\tstep \"#\"\n") + "\n" + `""","metadata":{"exit_code":0}}`,
	},
	{
		"an edit's echo", "Edit", "", "The file a.go has been updated:\n" + series(1, 30, "  #→code # \n"),
		"The file a.go has been updated:\n" + series(1, 5, "  #→code # \n") + "[20 lines of the edited file cut]\n" + series(26, 30, "  #→code # \n"),
	},
	{
		"git status", "", "git status", "Changes:\n  (use \"git add <file>...\" to update what will be committed)\n  (use \"git restore <file>...\" to discard)\n\tmodified: a\n",
		"Changes:\n[2 lines of git's usage hints cut]\n\tmodified: a\n",
	},
	{
		"git log", "", "git log", series(1, 4, "commit #\nAuthor: A Developer <developer@example.com>\nDate: day #\n"),
		"commit 1\nAuthor: A Developer <developer@example.com>\nDate: day 1\ncommit 2\n[3 Author lines cut, each the same as the last one shown]\nDate: day 2\n" +
			series(3, 4, "commit #\nDate: day #\n"),
	},
	{
		"a lock file, then a status", "", "git diff; git status -s", "--- a/Cargo.lock\n+++ b/Cargo.lock\n@@ -1,0 +1,90 @@\n" +
			series(1, 89, "+checksum = \""+blobLine+"#\"\n") + "+version = 2\n M a.go\n",
		"--- a/Cargo.lock\n+++ b/Cargo.lock\n@@ -1,0 +1,90 @@\n[checksum lines cut: 89]\n+version = 2\n M a.go\n",
	},
	{"pytest", "", "pytest -v", series(10, 29, "t.py::test_# PASSED   [ #%]\n") + "t.py::test_x FAILED\n", "[19 lines of passing tests cut]\nt.py::test_29 PASSED   [ 29%]\nt.py::test_x FAILED\n"},
	{"cargo test", "", "cargo test", series(1, 20, "test a::b# ... ok\n"), "[19 lines of passing tests cut]\ntest a::b20 ... ok\n"},
	{"vitest and jest", "", "npx jest", series(1, 20, "  ✓ adds # (2 ms)\n") + "  ✕ subtracts\n", "[19 lines of passing tests cut]\n  ✓ adds 20 (2 ms)\n  ✕ subtracts\n"},
	{"a few tests", "", "cargo test", series(1, 8, "test a::b# ... ok\n"), ""},
	{"pip", "", "pip install x", series(1, 9, "Collecting lib#\n") + "Successfully installed x\n", "[8 lines of progress cut]\nCollecting lib9\nSuccessfully installed x\n"},
	{"docker pull", "", "docker pull x", series(1, 9, "0123456789a#: Pull complete\n"), "[8 lines of progress cut]\n0123456789a9: Pull complete\n"},
	{"a labelled build", "", "make", series(1, 9, "[api] Compiling c# v1.0\n"), "[8 lines of progress cut]\n[api] Compiling c9 v1.0\n"},
	{
		"Python frames", "", "pytest", series(1, 5, "  File \"/v/site-packages/l.py\", line #, in f\n    f#()\n") + "KeyError: 1\n",
		"  File \"/v/site-packages/l.py\", line 1, in f\n    f1()\n[6 lines of library frames cut]\n  File \"/v/site-packages/l.py\", line 5, in f\n    f5()\nKeyError: 1\n",
	},
	{
		"Java frames", "", "mvn test", series(1, 6, "\tat org.springframework.F.f(F.java:#)\n") + "\tat com.shop.A.a(A.java:7)\n",
		"\tat org.springframework.F.f(F.java:1)\n[4 lines of library frames cut]\n\tat org.springframework.F.f(F.java:6)\n\tat com.shop.A.a(A.java:7)\n",
	},
	{
		"routine logs", "", "kubectl logs x", series(10, 49, "09:00:# INFO GET /orders/# 200\n") + "09:01:00 INFO GET /orders/1 503\n",
		series(10, 12, "09:00:# INFO GET /orders/# 200\n") + "[34 routine log lines cut: like those above but for times and ids]\n" +
			series(47, 49, "09:00:# INFO GET /orders/# 200\n") + "09:01:00 INFO GET /orders/1 503\n",
	},
	{"logs of measurements", "", "docker logs x", series(10, 49, "09:00:# INFO loss 0.#\n"), ""},
	{"logs of server errors", "", "kubectl logs x", series(10, 49, "09:00:# INFO GET 500\n"), ""},
	{"space in an assertion", "", "pytest", "\x1b[31mE\x1b[0m   - hello\nE   + hello \n" + padding, ""},
	{"records that end in CR", "", "docker logs x", series(1001, 1009, "customer # paid\r") + "\n", series(1001, 1009, "customer # paid\r") + "\n"},
	{"JSON that is a table", "", "gh api x", "[{\n" + `  "columns": ["identifier", "conclusion"],` + "\n" + `  "rows": [` + series(1, 9, `[#, "ok"], `) + "[]]}]", ""},
	{"tests that hung", "", "go test -v", series(1, 9, "=== RUN   TestA#\n=== PAUSE TestA#\n") + "signal: killed\n", ""},
	{"skipped tests", "", "npm test", strings.ReplaceAll(series(1, 20, "ok # - x SKIP\n"), "SKIP", "# SKIP"), ""},
	{"ticks of a script", "", "docker logs x", series(1, 20, "  ✓ tool# found\n"), ""},
	{"sentences", "", "gh issue view 1", series(1, 9, "Downloading the report for the last quarter takes # minutes.\n"), ""},
	{"a long line of source", "", "rg -n x", "src/app.js:1:" + strings.Repeat("a word ", 300) + "\n", ""},
	{"two snippets of an edit", "Edit", "", "The file a.go has been updated:\n" + series(1, 9, "  #→code #\n") + series(200, 208, "  #→code #\n"), ""},
	{
		"many small suites", "", "npx jest", series(1, 6, "suite #\n"+series(1, 6, "  ✓ adds the number # to the total\n")),
		series(1, 6, "suite #\n[5 lines of passing tests cut]\n  ✓ adds the number 6 to the total\n"),
	},
	{
		"JSON in a string", "mcp__x__list", "", `{"type":"text","text":"{\n` + series(1, 9, `  \"k#\": 1,\n`) + `  \"z\": 2\n}"}`,
		`{"type":"text","text":"""` + "\n{" + series(1, 9, `"k#":1,`) + `"z":2}` + "\n" + `"""}`,
	},
}

func TestExamples(t *testing.T) {
	var r Router
	for _, c := range examples {
		if c.want == "" {
			c.want = c.in
		}
		if len(c.in) < minSize {
			t.Errorf("%s: too short to be looked at", c.name)
		}
		if got := compress(&r, c.tool, c.command, c.in); got != c.want {
			t.Errorf("%s: got\n%q, want\n%q", c.name, got, c.want)
		}
	}
}
