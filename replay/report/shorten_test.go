package report

import (
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"pgregory.net/rapid"

	"session-replay/categories"
	"session-replay/replay/findings"
	"session-replay/replay/profile"
)

func TestAPathLosesItsMiddle(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"services/billing/api/v2/tax.go":    "services/.../v2/tax.go",
		"/home/ann/code/shop/api/main.go":   "/home/.../api/main.go",
		`C:\Users\ann\code\shop\main.go`:    `C:\...\shop\main.go`,
		"a-very-long-first-folder/a/b.go":   ".../a/b.go",
		"src/a_name_of_19_chars.":           "...a_name_of_19_chars.",
		"src/a_very_long_name_of_a_test.go": "a_very_lo..._a_test.go",
		"文書/日本語/日本語/名前.go":                  "文書/.../名前.go",
		"some words that go on and on":      "some words that go ...",
	} {
		expect(t, Cut(name, 22), want)
	}
}

func TestPathsThatWouldBeAlikeShowWhereTheyDiffer(t *testing.T) {
	t.Parallel()
	one, two := label{name: "src/apps/one/very/long/main.go"}, label{name: "src/apps/two/very/long/main.go"}
	named := label{name: "internal/syncer/syncer.go", project: "a/b/shop"}
	expect(t, cutApart([]label{one, two, one}, 20), map[label]string{one: ".../one/.../main.go", two: ".../two/.../main.go"})
	expect(t, cutApart([]label{named}, 24), map[label]string{named: ".../syncer.go (a/b/shop)"})
}

func TestAnyPathsHaveALineEachAndStayApartInStraightColumns(t *testing.T) {
	t.Parallel()
	part := rapid.SampledFrom([]string{"a", "b", "my docs", "日本語のなまえ", "é", "", strings.Repeat("long", 9) + "1", strings.Repeat("long", 9) + "2"})
	path := rapid.Custom(func(r *rapid.T) label {
		return label{
			name:    strings.Join(rapid.SliceOfN(part, 0, 8).Draw(r, "folders"), "/") + "/" + part.Draw(r, "file") + ".go",
			project: part.Draw(r, "project"),
		}
	})
	rapid.Check(t, func(r *rapid.T) {
		labels := rapid.SliceOfNDistinct(path, 1, 12, rapid.ID).Draw(r, "paths")
		c := NewTable("File", strings.Repeat("x", rapid.IntRange(5, 55).Draw(r, "figures")))
		for _, l := range labels {
			c.addRow(labelCell(l), textCell("$1.00"))
		}
		out := rendered(Terminal{}, c)
		lines := map[string]bool{}
		for line := range strings.SplitSeq(strings.TrimSuffix(out, "\n"), "\n") {
			lines[line] = true
			if width := text.StringWidth(line); width != text.LongestLineLen(out) || width > screenWidth {
				r.Fatalf("a line has %d columns:\n%s", width, out)
			}
		}
		if len(lines) != len(labels)+1 {
			r.Fatalf("%d different lines for %d paths:\n%s", len(lines)-1, len(labels), out)
		}
	})
}

func TestAPathInASentenceIsShortenedUnlessItIsToBePasted(t *testing.T) {
	t.Parallel()
	path := "src/" + strings.Repeat("my folder/", 12) + "main.go"
	found := findings.Finding{Rule: findings.FileReadWhole, Items: []profile.Item{{Kind: categories.FileItem, Name: path, Count: 1}}}
	out := rendered(Terminal{}, itemList{}.findings(findings.List{found}, 1))
	expect(t, strings.Contains(out, "- src/.../my folder/my folder/my folder/main.go was read"), true)
	expect(t, strings.HasPrefix(itemList{}.describeFinding(found), path), true) // which JSON has
	expect(t, wrapLines("In "+toPaste(path)+", add:", 80), []string{"In", path + ",", "add:"})
	expect(t, wrapLines("Then run `session-replay plan` again.", 25), []string{"Then run", "`session-replay plan`", "again."})
}
