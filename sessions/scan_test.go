package sessions

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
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
	f.Add(strings.Repeat(`a line\tof text that is \"long\" enough for words\\\n\u00e9é`, 3))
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

func TestSizeIgnoresLayoutAndEscapes(t *testing.T) {
	const plain = `{"a b":[1,true,"é/ "],"c":{}}`
	for _, v := range []string{plain, "{ \"a b\" :\t[ 1, true, \"\\u00e9\\/ \" ],\r\"c\": { } }"} {
		if got := value(v).size(); got != len(plain) {
			t.Errorf("%s: %d, want %d", v, got, len(plain))
		}
	}
}

func TestNestingLimit(t *testing.T) {
	for depth, want := range map[int]bool{maxDepth: true, maxDepth + 1: false, 5_000_000: false} {
		line := `{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
		if _, got := recognise([]byte(line)); got != want {
			t.Errorf("depth %d: accepted is %t", depth, got)
		}
	}
}

// BenchmarkScan checks the structure of every line of the real transcripts, which
// is the least that a reader has to do to count the broken ones.
func BenchmarkScan(b *testing.B) {
	root := os.Getenv("SESSION_REPLAY_SHARED")
	if root == "" {
		b.Skip("set SESSION_REPLAY_SHARED to the folder that holds corpus/")
	}
	files, _ := Discover([]string{filepath.Join(root, "corpus")}, nil)
	var lines [][]byte
	var reader lineReader
	size := 0
	for _, f := range files {
		if err := reader.open(f); err != nil {
			b.Fatal(err)
		}
		for line, err := reader.next(); err == nil; line, err = reader.next() {
			lines, size = append(lines, bytes.Clone(line)), size+len(line)
		}
		reader.close()
	}
	for name, valid := range map[string]func([]byte) bool{"own": wellFormed, "gjson": gjson.ValidBytes, "encoding-json": json.Valid} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, line := range lines {
					valid(line)
				}
			}
		})
	}
}
