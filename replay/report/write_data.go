package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/summary"
)

// record is a row for programs, in which each cell is given beside its key.
type record struct {
	keys  []string
	cells []cell
}

// add appends a field, unless it has no key.
func (r *record) add(key string, c cell) {
	if key != "" {
		r.keys = append(r.keys, key)
		r.cells = append(r.cells, c)
	}
}

// records returns a table for programs, with a row for each value. Describe has to give every
// value the same keys. It is also given the zero value, so that a table without rows has them too.
func records[T any](values []T, describe func(*record, T)) table {
	var header record
	describe(&header, *new(T))
	t := table{headings: header.keys}
	for _, value := range values {
		var r record
		describe(&r, value)
		t.addRow(r.cells...)
	}
	return t
}

func (t table) writeCSV(w io.Writer) error {
	lines := [][]string{t.headings}
	for _, r := range t.rows {
		var fields []string
		for _, c := range r.cells {
			fields = append(fields, csvField(c))
		}
		lines = append(lines, fields)
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func csvField(c cell) string {
	switch c.kind {
	case textValue:
		return escapeFormula(c.text)
	case integerValue:
		return strconv.FormatInt(c.integer, 10)
	case fixedValue, floatValue:
		text, _ := summary.Dollars(c.number).MarshalJSON() // it never fails
		return string(text)
	}
	return ""
}

// escapeFormula keeps a spreadsheet from taking a name for a formula.
func escapeFormula(text string) string {
	start := strings.TrimLeft(text, " ")
	if start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}

// objects returns the rows as JSON has them.
func (t table) objects() []summary.Object {
	objects := make([]summary.Object, len(t.rows))
	for i, r := range t.rows {
		for j, c := range r.cells {
			switch key := t.headings[j]; c.kind {
			case textValue:
				objects[i].Add(key, c.text)
			case integerValue:
				objects[i].Add(key, c.integer)
			case fixedValue:
				objects[i].Add(key, summary.Dollars(c.number))
			case floatValue:
				objects[i].Add(key, c.number)
			}
		}
	}
	return objects
}

// member returns an object of one member, to be joined with others.
func member[T any](key string, value T) summary.Object {
	return summary.Object{{Key: key, Value: value}}
}

// JSON returns a value as people read it: indented, and with a last line feed.
func JSON[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	short := integerList.ReplaceAllFunc(text.Bytes(), func(list []byte) []byte { return bytes.Join(bytes.Fields(list), nil) })
	return escapeUnprintable(short), err
}

func escapeUnprintable(text []byte) []byte {
	// Most JSON is ASCII, which is far quicker to see than a pattern is to match.
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= 0x7f }) {
		return text
	}
	return unprintable.ReplaceAllFunc(text, func(char []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(char)[0])
	})
}

// integerList is put on one line, or a summary's fingerprints would take hundreds. It cannot
// match inside a string, which holds no line feed.
var integerList = regexp.MustCompile(`\[(\n +\d+,?)+\n *\]`)

// unprintable is what the encoder leaves as it is, and a terminal may act on.
var unprintable = regexp.MustCompile(`[\x7f-\x9f\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// WriteJSON writes what JSON returns.
func WriteJSON[T any](w io.Writer, value T) error {
	text, err := JSON(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
