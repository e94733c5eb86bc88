package sessions

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func wellFormed(b []byte) bool {
	s := scanner{b: b}
	s.value()
	return s.done()
}

// walk goes through a value the way the readers do, rather than by skipping it.
func walk(s *scanner) {
	switch s.peek() {
	case '{':
		for range s.members {
			walk(s)
		}
	case '[':
		for range s.elements {
			walk(s)
		}
	}
}

var jsonString = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"`)

// FuzzScanner holds the scanner to encoding/json, but for the insides of strings.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e+3,true,null,{"b":"c\"\\"}],"d":{}, "e" : [ ] }`, `{"a":1,}`, `[1 2]`, `{"a":{"b":{"a":1}}`,
		`{"a":01}`, `{"a":"b}`, `{"a"}`, `[}`, `{"a":tru}`, `{} {}`, `-`, `1.`, "{}\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		if len(b) > maxDepth {
			return
		}
		want := json.Valid(jsonString.ReplaceAll(b, []byte(`""`)))
		if wellFormed(b) != want {
			t.Errorf("skipping: well-formed is %t", !want)
		}
		s := scanner{b: b}
		if c := s.peek(); c == '{' || c == '[' {
			if walk(&s); s.done() != want {
				t.Errorf("walking: well-formed is %t", !want)
			}
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add(`a\n\t\"\\\/\u00e9\ud83d\ude00 \ud83d x \ude00\ud83d\u0041 é` + "\xff\xe2\x82")
	f.Add(`\u12 \x \`)
	f.Fuzz(func(t *testing.T, inside string) {
		v := value(`"` + inside + `"`)
		got := v.appendText(nil)
		var want string
		if json.Unmarshal(v, &want) != nil {
			return
		}
		if string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if !bytes.Contains(got, []byte("\ufffd")) && v.size() != len(want) {
			t.Errorf("size %d, want %d", v.size(), len(want))
		}
	})
}

func TestNestingLimit(t *testing.T) {
	for depth, want := range map[int]bool{maxDepth: true, maxDepth + 1: false, 5_000_000: false} {
		line := `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
		if _, got := recognise([]byte(line)); got != want {
			t.Errorf("depth %d: accepted is %t", depth, got)
		}
	}
}
