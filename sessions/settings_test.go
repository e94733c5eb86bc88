package sessions

import (
	"slices"
	"testing"
)

func TestSettingsAreInTheClientsUnitsAndSyntax(t *testing.T) {
	t.Parallel()
	keys := Keys{Window: "window", WindowMargin: 300, OutputCap: "shell.cap", OutputCapUnit: 4}
	for syntax, want := range map[Syntax][]string{
		JSONSyntax: {`"window": 1300,`, `"shell": {"cap": 200}`},
		TOMLSyntax: {`window = 1300`, `shell.cap = 200`},
	} {
		client := Settings{Syntax: syntax, Keys: keys}
		if got := syntax.Lines([]Setting{client.Window(1000), client.OutputCap(50)}); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSettingsUnderOneKeyShareALine(t *testing.T) {
	t.Parallel()
	settings := []Setting{
		{Key: Key{"tools", "deny"}, Value: ValueOf([]string{"a"})},
		{Key: Key{"model"}, Value: ValueOf("old")},
		{Key: Key{"tools", "x.y"}, Value: ValueOf(false)},
		{Key: Key{"tools", "deny"}, Value: ValueOf([]string{"b"})},
		{Key: Key{"model"}, Value: ValueOf("new")},
	}
	for syntax, want := range map[Syntax][]string{
		JSONSyntax: {`"tools": {"deny": ["a","b"], "x.y": false},`, `"model": "new"`},
		TOMLSyntax: {`tools.deny = ["a","b"]`, `model = "new"`, `tools."x.y" = false`},
	} {
		if got := syntax.Lines(settings); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatACapLetsThrough(t *testing.T) {
	t.Parallel()
	const capTokens = 1000
	for _, c := range []struct {
		preview     int
		inScript    bool
		bytes, want float64
	}{
		{preview: 500, bytes: 4000, want: 4000},
		{preview: 500, bytes: 4001, want: 500},
		{bytes: 4100, want: 4100},
		{bytes: 9000, want: 4200},
		{inScript: true, bytes: 9000, want: 4800},
	} {
		client := Settings{PreviewBytes: c.preview}
		if got := client.Capped(c.bytes, capTokens, c.inScript); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
