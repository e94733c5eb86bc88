package report

import (
	"reflect"
	"strings"
	"testing"
)

func rendered(terminal Terminal, sections ...Section) string { return terminal.render(sections) }

func TestALongNameGivesWayToTheFigures(t *testing.T) {
	t.Parallel()
	c := NewTable("Project", "Bill")
	c.addBarRow(1, textCell(strings.Repeat("/long", 40)+"/shop"), textCell("$1.00"))
	if line := strings.Split(rendered(Terminal{}, c), "\n")[1]; len(line) != screenWidth || !strings.HasSuffix(line, "/shop  $1.00") {
		t.Errorf("got %q", line)
	}
}

func TestTwoColumnsOfLongNamesShareTheRoom(t *testing.T) {
	t.Parallel()
	widths := []int{60, 45}
	narrowNames(widths, 55)
	if widths[0] != 25 || widths[1] != 25 {
		t.Errorf("got %v", widths)
	}
}

func TestNoTwoNamesAreCutAlike(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("/long", 20)
	names := []string{long + "/a" + long, long + "/b" + long}
	c := NewTable("Project", "Cost")
	for _, name := range names {
		c.AddTexts(name, "$1.00")
	}
	// The narrow terminal comes first, so that this also fails if writing changes the table.
	for _, width := range []int{0, 240} {
		text := rendered(Terminal{Width: width}, c)
		for _, name := range names {
			if width > 0 {
				name += "  $1.00" // A wide terminal has room for the row.
			}
			if !strings.Contains(text, name+"\n") {
				t.Errorf("at width %d:\n%s", width, text)
			}
		}
	}
}

func TestColumnsAndSectionsThatAreLeftOut(t *testing.T) {
	t.Parallel()
	c := NewTable("", only(false, "Hidden"), "Roomy", "Cost")
	c.needsRoom = "Roomy"
	c.AddTexts("a", "1", "2", "3")
	c.AddTexts("b")
	expect(t, rendered(Terminal{}, Section{}, c, Section{}), "   Cost\na     3\nb\n")
	expect(t, rendered(Terminal{Width: 100}, c), "   Roomy  Cost\na      2     3\nb\n")
}

func TestPointsThatShareAColumnShowTheHighestAndTheLaterMark(t *testing.T) {
	t.Parallel()
	points := make([]point, 2*(screenWidth-8))
	copy(points, []point{{height: 1, mark: 'C'}, {mark: 'x'}, {mark: 'x'}, {height: 0.5, mark: 'C'}, {mark: 'x'}})
	c := Section{Title: "Size", chart: &chart{points: points, lines: 2, topLabel: "9K", marks: "xC"}}
	expect(t, rendered(Terminal{}, c), "Size\n    9K #\n       ##\n       CCx\n")
}

func TestLabelsFitAndStayDistinct(t *testing.T) {
	t.Parallel()
	got := breakLabels([]label{
		{name: "services/billing/api/tax.go", isPath: true},
		{name: "one/very/long/folder/main.go", isPath: true},
		{name: "two/very/long/folder/main.go", isPath: true},
		{name: "docs/progress.md", suffix: " (shop)", isPath: true},
		{name: "server/a_tool_with_a_long_name"},
		{name: "日本語日本語日本語日本語"},
	}, 20)
	want := [][]string{
		{".../api/tax.go"},
		{"one/very/long/", "  folder/main.go"},
		{"two/very/long/", "  folder/main.go"},
		{"docs/progress.md", "  (shop)"},
		{"server/", "  a_tool_with_a_long", "  _name"},
		{"日本語日本語日本語日", "  本語"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestShortPathsStayDistinct(t *testing.T) {
	t.Parallel()
	got := shortPaths([]string{"/a/shop", "/a/shop", "/b/shop", `C:\work\blog`, "/", "/a/trees/2"})
	want := map[string]string{"/a/shop": "a/shop", "/b/shop": "b/shop", `C:\work\blog`: "blog", "/": "/", "/a/trees/2": "trees/2"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
