package report

import (
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{LayoutCount(16_329), "16,329"}, {Short(9999), "9,999"}, {Short(59_049), "59.0K"}, {Short(999_500), "1.0M"}, {Short(1_234_567), "1.2M"},
		{Dollars(1234.561), "$1,234.56"}, {Dollars(-0.004), "-$0.0040"}, {Dollars(1e-9), "<$0.0001"}, {Dollars(-1e-9), "$0.00"},
		{LayoutShare(1, 3), "33.3%"}, {LayoutShare(-1, 1e6), "0.0%"}, {LayoutShare(1, 0), "-"}, {Change(3, 2), "+50.0%"}, {Change(1, 2), "-50.0%"},
		{Plural(1, "miss"), "1 miss"}, {Plural(2, "miss"), "2 misses"}, {Plural(2, "summary"), "2 summaries"},
		{KeptShare(99_999, 100_000), "99.99%"}, {KeptShare(0, 0), "-"}, {Points(1.26), "+1.3 pt"}, {Points(-0.01), "+0.0 pt"},
		{Printable("a\x1b[2J\u202e\n\xff"), "a?[2J??\ufffd"},
		{Cut("abcdefghij", 8), "abcde..."}, {Cut(`C:\code\shop`, 8), `...\shop`}, {Cut("日本語のなまえ", 8), "日本..."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestALongNameGivesWayToTheFigures(t *testing.T) {
	t.Parallel()
	var d Sheet
	g := NewGrid("Project", "Bill")
	g.AddBar(1, strings.Repeat("/long", 40)+"/shop", "$1.00")
	d.Table(g)
	if line := strings.Split(d.text.String(), "\n")[1]; len(line) != Width || !strings.HasSuffix(line, "/shop  $1.00") {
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
	for _, width := range []int{0, 240} {
		var d Sheet
		g := NewGrid("Project", "Cost")
		g.Width = width
		for _, name := range names {
			g.Add(name, "$1.00")
		}
		d.Table(g)
		for _, name := range names {
			if width > 0 {
				name += "  $1.00" // A wide terminal has room for the row.
			}
			if !strings.Contains(d.text.String(), name+"\n") {
				t.Errorf("at width %d:\n%s", width, d.text.String())
			}
		}
	}
}
