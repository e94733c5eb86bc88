package record

import (
	"strings"
	"testing"
)

func TestIsToolName(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"Read":                   true,
		"mcp__docs__get-page.v2": true,
		"plugin:@team/検索":        true,
		strings.Repeat("a", 200): true,
		strings.Repeat("a", 201): false,
		"":                       false,
		"two words":              false,
		"Read\n":                 false,
		"Read\xff":               false,
		"https://example.com":    false,
	} {
		if got := isToolName(text); got != want {
			t.Errorf("isToolName(%q) = %v, want %v", text, got, want)
		}
	}
}
