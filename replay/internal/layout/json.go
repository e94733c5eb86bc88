package layout

import (
	"bytes"
	"encoding/json"
	"io"
)

// JSON returns a value as people read it: indented, and with a last line feed.
func JSON[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// WriteJSON writes what JSON returns.
func WriteJSON[T any](w io.Writer, value T) error {
	text, err := JSON(value)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
