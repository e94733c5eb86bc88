package jsonl

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	"session-replay/sessions"
)

func hasID(object, _ []byte) bool { return Value(object).Get("id") != nil }

// whole stands for the cause of a piece that is a record.
const whole sessions.SkipCause = 255

func pieces(line []byte, visit func([]byte, sessions.SkipCause)) {
	salvage(line, hasID, func(record []byte) { visit(record, whole) }, visit)
}

func TestSalvageNamesTheDamage(t *testing.T) {
	t.Parallel()
	for line, want := range map[string][]sessions.SkipCause{
		`{"id":1} {"id":2}`:                 {whole, whole},
		"{\"id\":1}\ufeff{\"id\":2}":        {whole, whole},
		"\x00\x00{\"id\":1}\x00":            {sessions.Padding, whole, sessions.Padding},
		`{"id":1}{"a":tr`:                   {whole, sessions.CutShort},
		`{"a":"te{"id":1}`:                  {sessions.CutShort, whole},
		`{"a":{"id":1}`:                     {sessions.CutShort, whole},
		`{"a":{"b":1}`:                      {sessions.CutShort},
		`{"a":[{"id":1},`:                   {sessions.CutShort},
		`{"a":"{\"id\":1}`:                  {sessions.CutShort},
		`end of a text"}]}{"id":1}`:         {sessions.NotJSON, whole},
		`{"a" 1}`:                           {sessions.NotJSON},
		`{"a":` + strings.Repeat("[", 2000): {sessions.TooDeep},
	} {
		var got []sessions.SkipCause
		pieces([]byte(line), func(_ []byte, damage sessions.SkipCause) { got = append(got, damage) })
		if !slices.Equal(got, want) {
			t.Errorf("%.40q: got %v, want %v", line, got, want)
		}
	}
}

// FuzzSalvage checks that the pieces are the line, apart from space, and that whole ones are whole.
func FuzzSalvage(f *testing.F) {
	f.Add([]byte(`{"a":"te{"id":1}{"a":{"id":2}` + "\x00"))
	f.Fuzz(func(t *testing.T, line []byte) {
		rest := line
		pieces(line, func(piece []byte, damage sessions.SkipCause) {
			before, after, found := bytes.Cut(rest, piece)
			if !found || len(bytes.Trim(before, space)) > 0 {
				t.Fatalf("%q does not come next in %q", piece, rest)
			}
			if damage == whole && !WellFormed(piece) {
				t.Errorf("%q is not whole", piece)
			}
			rest = after
		})
		if len(bytes.Trim(rest, space)) > 0 {
			t.Errorf("%q was dropped", rest)
		}
	})
}

// BenchmarkSalvage should give about the same rate for each number of repeats.
func BenchmarkSalvage(b *testing.B) {
	for name, piece := range map[string]string{"nested": `{"a":`, "strings": `{"a":"x`, "records": `{"a":{"id":1}{"id":2}`} {
		for _, repeats := range []int{10_000, 100_000} {
			line := []byte(strings.Repeat(piece, repeats))
			b.Run(name+"/"+strconv.Itoa(repeats), func(b *testing.B) {
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					pieces(line, func([]byte, sessions.SkipCause) {})
				}
			})
		}
	}
}
