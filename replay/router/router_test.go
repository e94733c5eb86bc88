package router

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"session-replay/replay/internal/tokens"
)

func compress(r *Router, tool, command, text string) string {
	return string(r.Compress(For(tool, command), []byte(text)).Text)
}

func TestFileViewsAreByteExact(t *testing.T) {
	var r Router
	for i, s := range samples() {
		views := [][2]string{
			{"Read", ""}, {"Bash", "cat log.txt"}, {"exec", "sed -n 1,99p a"}, {"write_stdin", ""}, {"mcp__fs__read_file", ""},
			{"Bash", "cat a && " + s.command}, {"Bash", s.command + "; git show HEAD:a"}, {"PowerShell", "Get-Content a"},
			{"Bash", "aws s3 cp s3://b/a -"}, {"Bash", "./show a"}, {"Bash", "curl https://example.com/a"}, {"mcp__s3__get_object", ""},
		}
		if call := views[i%len(views)]; compress(&r, call[0], call[1], s.text) != s.text {
			t.Fatalf("%q changed:\n%s", call, s.text)
		}
	}
}

func TestOutputAroundAViewIsRouted(t *testing.T) {
	var r Router
	shortened := 0
	for _, s := range samples() {
		view := "\n== the file ==\n" + s.text + "== the rest ==\n"
		command := fmt.Sprintf(`%s; echo "== the file =="; cat a; echo "== the rest =="; %[1]s`, s.command)
		out := compress(&r, "Bash", command, s.text+view+s.text)
		if !strings.Contains(out, view) {
			t.Fatalf("the view changed:\n%s", out)
		}
		if len(out) < 2*len(s.text)+len(view) {
			shortened++
		}
		// A file that holds the heading itself leaves no telling where it ends.
		if text := view + s.text + "== the rest ==\n"; compress(&r, "Bash", command, text) != text {
			t.Fatalf("a view with the heading in it changed:\n%s", text)
		}
	}
	if shortened < 500 {
		t.Errorf("only %d outputs were shortened", shortened)
	}
}

func TestFailuresSummariesAndSourceLinesSurvive(t *testing.T) {
	var r Router
	for _, s := range samples() {
		out := undo(compress(&r, s.tool, s.command, s.text))
		literal := compress(&r, s.tool, s.command, s.text)
		for _, fact := range s.facts {
			if !strings.Contains(literal, fact+"\n") {
				t.Fatalf("%s: %q is gone from\n%s", s.command, fact, literal)
			}
		}
		for _, source := range s.sources {
			_, rest, found := strings.Cut(out, source+"\n")
			if out = rest; !found {
				t.Fatalf("%s: the source line %q is gone from\n%s", s.command, source, literal)
			}
		}
	}
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

var cutMarker = regexp.MustCompile(`^\[(?:checksum lines cut: )?(\d+)(?: .*cut.*)?\]$`)

func TestCutsTakeWholeLinesAndCountThem(t *testing.T) {
	var r Router
	markers := 0
	for _, s := range samples() {
		in := strings.Split(colours.ReplaceAllString(s.text, ""), "\n")
		lines, at := 0, 0
		for line := range strings.SplitSeq(colours.ReplaceAllString(undo(compress(&r, s.tool, s.command, s.text)), ""), "\n") {
			if m := cutMarker.FindStringSubmatch(line); m != nil {
				lines, markers = lines+number(m[1]), markers+1
				continue
			}
			for at < len(in) && in[at] != line {
				at++
			}
			if lines, at = lines+1, at+1; at > len(in) {
				t.Fatalf("%s: %q is no line of the input, or out of order", s.command, line)
			}
		}
		if lines != len(in) {
			t.Fatalf("%s: %d lines are kept or counted, of %d", s.command, lines, len(in))
		}
	}
	if markers < 300 {
		t.Errorf("only %d cuts were made", markers)
	}
}

func TestRemindersPassThrough(t *testing.T) {
	var r Router
	for _, s := range samples() {
		reminder := "<system-reminder>\n" + s.text + "</system-reminder>"
		if !strings.Contains(compress(&r, s.tool, s.command, s.text+reminder+s.text), reminder) {
			t.Fatalf("%s: a reminder changed", s.command)
		}
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	for _, s := range samples() {
		if text := "Here is what I found.\n\n" + colours.ReplaceAllString(s.text, ""); compress(new(Router), "Agent", "", text) != text {
			t.Fatalf("a report changed:\n%s", text)
		}
	}
}

var fuzzRoutes = [][2]string{{}, {"Edit", ""}, {"Agent", ""}, {"", "rg x"}, {"", "git diff"}, {"", "docker logs x"}, {"", "rg x; make"}, {"", "gh api x"}}

// FuzzCompress checks what holds for any text: the same output from a fresh
// router as from a used one, an untouched input, and never more tokens.
func FuzzCompress(f *testing.F) {
	for i, s := range samples() {
		if i%60 == 0 {
			f.Add(s.text)
		}
	}
	for _, c := range examples {
		f.Add(c.in)
	}
	counter := tokens.NewCL100K()
	used := Router{Count: counter.Count}
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range fuzzRoutes {
			input := []byte(text)
			output := used.Compress(For(call[0], call[1]), input)
			out := string(output.Text)
			if before, after := output.Tokens(); before != counter.Count(input) || after != counter.Count(output.Text) {
				t.Fatalf("%q: counted in parts, %d and %d tokens", call, before, after)
			}
			if string(input) != text || out != compress(&Router{Count: counter.Count}, call[0], call[1], text) {
				t.Fatalf("%q: the input changed, or the output depends on earlier calls", call)
			}
			if out != text && (len(text) < minSize || counter.Count([]byte(out)) >= counter.Count(input)) {
				t.Fatalf("%q: a rewrite that gains nothing: %q", call, out)
			}
		}
	})
}

// awkward holds units that, repeated, could make a rule go over a text again and again.
var awkward = []string{
	"\n", "a\n", "{", "[{\n", `{"a":`, "{\"\n", `"output":"`, `{"chunk_id":"","output":"\n\n\n"}`, "\r", "\x1b[", "\x1b]0;", "src/a.go-1-x\n", "src/dir/x\n",
	"        indented\n", "--- a/go.sum\n+++ b/go.sum\n@@ -1,9 +1,9 @@\n", "AB CD\n", "   Compiling a v1\nx\n",
	"<system-reminder></system-reminder>x", `{"a":1,` + truncated, "INFO a\n", "09:00:00 INFO id=1 2 ms\n", "a/", "1.",
	"  ✓ a 1\n", "src/a.go-1-", "x/" + strings.Repeat("y", 99) + ":",
}

func TestMemoryIsBoundedByTheText(t *testing.T) {
	text := []byte(strings.Repeat("a\n", 2<<20))
	r := Router{Count: func(b []byte) int { return len(b) }}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	out := r.Compress(For("", "make"), text).Text
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 64<<20 || undo(string(out)) != string(text) {
		t.Errorf("allocated %d bytes for %d, or lost lines", allocated, len(text))
	}
}

// BenchmarkAwkward shows linear time as the same speed at both sizes.
func BenchmarkAwkward(b *testing.B) {
	for _, size := range []int{1 << 16, 1 << 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var r Router
			b.SetBytes(int64(size * len(awkward) * len(fuzzRoutes)))
			for b.Loop() {
				for _, unit := range awkward {
					text := []byte(strings.Repeat(unit, size/len(unit)))
					for _, call := range fuzzRoutes {
						r.Compress(For(call[0], call[1]), text)
					}
				}
			}
		})
	}
}

func ExampleRouter() {
	var r Router
	out := r.Compress(For("Bash", "rg -n Total"), []byte(`internal/checkout/total.go:12:func Total(c Cart) int {
internal/checkout/total.go:40:	return Total(c) - discount
internal/checkout/total.go:77:// Total rounds once.
`))
	before, after := out.Tokens()
	fmt.Printf("%s%d tokens, then %d\n", out.Text, before, after)
	// Output:
	// internal/checkout/total.go (3 lines):
	// 12:func Total(c Cart) int {
	// 40:	return Total(c) - discount
	// 77:// Total rounds once.
	// 45 tokens, then 34
}

func TestTextThatReadsLikeAMarkerStays(t *testing.T) {
	var r Router
	repeats := strings.Repeat("the same line [once more] (and again): yes\n", 40)
	if compress(&r, "Bash", "make", repeats) == repeats {
		t.Fatal("the repeats are not folded")
	}
	for _, marker := range []string{
		"a.go (3 lines):", "src/ (4 paths):", "[previous line: 9 times in all]", `[next 5 lines: leading "web | " omitted]`,
		"[then the same 3 lines as after this line's first appearance]", "[…/ stands for /srv/shop/ below]",
	} {
		if text := repeats + marker; compress(&r, "Bash", "make", text) != text {
			t.Errorf("a text that ends in %s has changed", marker)
		}
	}
}
