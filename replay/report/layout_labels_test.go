package report

import (
	"reflect"
	"testing"
)

func TestLabelsFitAndStayDistinct(t *testing.T) {
	t.Parallel()
	got := FitLabels([]Label{
		{Name: "services/billing/api/tax.go", IsPath: true},
		{Name: "one/very/long/folder/main.go", IsPath: true},
		{Name: "two/very/long/folder/main.go", IsPath: true},
		{Name: "docs/progress.md", Suffix: " (shop)", IsPath: true},
		{Name: "server/a_tool_with_a_long_name"},
		{Name: "日本語日本語日本語日本語"},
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
	got := ShortPaths([]string{"/a/shop", "/b/shop", `C:\work\blog`, "/", "/a/trees/2"})
	want := map[string]string{"/a/shop": "a/shop", "/b/shop": "b/shop", `C:\work\blog`: "blog", "/": "/", "/a/trees/2": "trees/2"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
