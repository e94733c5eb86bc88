package jsonfile

import (
	"strings"
	"testing"
)

func TestAMarkIsDroppedAndDecidesTheEncoding(t *testing.T) {
	t.Parallel()
	for _, saved := range []string{"{}", "\ufeff{}", "\xff\xfe{\x00}\x00", "\xfe\xff\x00{\x00}"} {
		if text, err := Read(strings.NewReader(saved)); err != nil || string(text) != "{}" {
			t.Errorf("%q was read as %q: %v", saved, text, err)
		}
	}
}

func TestAFaultHasItsLineAndIsNotQuoted(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"{\n\"n\": \"secret\"}": "line 2: n has the wrong type",
		"{\n\nsecret":           "line 3: not valid JSON",
		"[]":                    "line 1: the file has the wrong type",
		"":                      "line 1: not valid JSON",
	} {
		_, err := Decode[struct {
			N int `json:"n"`
		}]([]byte(text))
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
