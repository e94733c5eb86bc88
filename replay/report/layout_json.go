package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
)

// JSON returns a value as people read it: indented, and with a last line feed.
func JSON[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	short := integerList.ReplaceAllFunc(text.Bytes(), func(list []byte) []byte { return bytes.Join(bytes.Fields(list), nil) })
	return unprintable.ReplaceAllFunc(short, func(char []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(char)[0])
	}), err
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
