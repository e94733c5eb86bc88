package report

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func rendered(terminal Terminal, sections ...Section) string { return terminal.render(sections) }

func TestALongNameGivesWayToTheFigures(t *testing.T) {
	t.Parallel()
	c := NewTable("Project", "Bill")
	c.addBarRow(1, textCell(strings.Repeat("/long", 40)+"/shop"), textCell("$1.00"))
	if line := strings.Split(rendered(Terminal{}, c), "\n")[1]; len(line) > screenWidth || !strings.HasSuffix(line, "/shop  $1.00") {
		t.Errorf("got %q", line)
	}
}

func TestTextKeepsToANarrowTerminal(t *testing.T) {
	t.Parallel()
	c := NewTable("Project", "Bill")
	c.addBarRow(1, textCell(strings.Repeat("/long", 12)+"/shop"), textCell("$1.00"))
	c.AddNote(strings.Repeat("word ", 30))
	c.chart = &chart{lines: 1, points: slices.Repeat([]point{{height: 1, label: "$1.2K"}}, 13)}
	out := rendered(Terminal{Width: 60}, c)
	for line := range strings.Lines(out) {
		if len(strings.TrimSpace(line)) > 60 || strings.Count(out, "$1.2K") != 13 {
			t.Fatalf("got:\n%s", out)
		}
	}
}

func TestTwoColumnsOfLongNamesShareTheRoom(t *testing.T) {
	t.Parallel()
	widths := []int{60, 45}
	narrowNames(widths, []int{0, 0}, 55)
	if widths[0] != 25 || widths[1] != 25 {
		t.Errorf("got %v", widths)
	}
}

func TestColumnsAndSectionsThatAreLeftOut(t *testing.T) {
	t.Parallel()
	c := NewTable("", only(false, "Hidden"), "Roomy", "Cost")
	c.needsRoom = "Roomy"
	c.AddTexts("a", "1", "2", "3")
	c.AddTexts("b")
	expect(t, rendered(Terminal{}, Section{}, c, Section{}), "   Roomy  Cost\na      2     3\nb\n")
	c.AddTexts(strings.Repeat("c", 70))
	expect(t, strings.Contains(rendered(Terminal{}, c), "Roomy"), false)
	expect(t, strings.Contains(rendered(Terminal{Width: 100}, c), "Roomy"), true)
}

func TestPointsThatShareAColumnShowTheHighestAndTheLaterMark(t *testing.T) {
	t.Parallel()
	points := make([]point, 2*(screenWidth-8))
	copy(points, []point{{height: 1, mark: 'C'}, {mark: 'x'}, {mark: 'x'}, {height: 0.5, mark: 'C'}, {mark: 'x'}})
	c := Section{Title: "Size", chart: &chart{points: points, lines: 2, topLabel: "9K", marks: "xC"}}
	expect(t, rendered(Terminal{}, c), "Size\n    9K #\n       ##\n       CCx\n")
}

func TestShortPathsStayDistinct(t *testing.T) {
	t.Parallel()
	got := shortPaths([]string{"/a/shop", "/a/shop", "/b/shop", `C:\work\blog`, "/", "/a/trees/2"})
	want := map[string]string{"/a/shop": "a/shop", "/b/shop": "b/shop", `C:\work\blog`: "blog", "/": "/", "/a/trees/2": "trees/2"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
