package jsonl

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// walk goes through a value the way the readers do, rather than by skipping it.
func walk(s *Scanner) {
	switch s.Peek() {
	case '{':
		for range s.Members {
			walk(s)
		}
	case '[':
		for range s.Elements {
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
		if WellFormed(b) != want {
			t.Errorf("skipping: well-formed is %t", !want)
		}
		s := NewScanner(b)
		if c := s.Peek(); c == '{' || c == '[' {
			walk(s)
			if s.Done() != want {
				t.Errorf("walking: well-formed is %t", !want)
			}
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add(`a\n\t\"\\\/\u00e9\ud83d\ude00 \ud83d x \ude00\ud83d\u0041 é` + "\xff\xe2\x82")
	f.Add(`\u12 \x \`)
	f.Add(strings.Repeat(`a line\tof text that is \"long\" enough for words\\\n\u00e9é`, 3))
	f.Fuzz(func(t *testing.T, inside string) {
		v := Value(`"` + inside + `"`)
		got := v.AppendText(nil)
		var want string
		if json.Unmarshal(v, &want) != nil {
			return
		}
		if string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if !bytes.Contains(got, []byte("\ufffd")) && v.Size() != len(want) {
			t.Errorf("size %d, want %d", v.Size(), len(want))
		}
	})
}

func TestSizeIgnoresLayoutAndEscapes(t *testing.T) {
	t.Parallel()
	const plain = `{"a b":[1,true,"é/ "],"c":{}}`
	for _, v := range []string{plain, "{ \"a b\" :\t[ 1, true, \"\\u00e9\\/ \" ],\r\"c\": { } }"} {
		if got := Value(v).Size(); got != len(plain) {
			t.Errorf("%s: %d, want %d", v, got, len(plain))
		}
	}
}

func TestNestingLimit(t *testing.T) {
	t.Parallel()
	for depth, want := range map[int]bool{maxDepth: true, maxDepth + 1: false, 5_000_000: false} {
		line := `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
		if got := WellFormed([]byte(line)); got != want {
			t.Errorf("depth %d: accepted is %t", depth, got)
		}
	}
}

func TestPickEqualsGet(t *testing.T) {
	t.Parallel()
	for _, text := range []string{``, `null`, `[1]`, `{"c":{"a":1},"b":"x"}`, `{"a":1, "b":[2], "a":3}`, `{"a":1,"b":"cut`, `{"b":[1,}`} {
		var a, b Value
		v := Value(text)
		v.Pick([]string{"a", "b"}, &a, &b)
		if string(a) != string(v.Get("a")) || string(b) != string(v.Get("b")) {
			t.Errorf("%s: picked %q and %q", text, a, b)
		}
	}
}
