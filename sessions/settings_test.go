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
		if got := client.Lines([]Setting{client.Window(1000), client.OutputCap(50)}); !slices.Equal(got, want) {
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
