// Package jsonfile reads the small JSON files that users hand in. Its errors give
// the place of a fault, and never quote the file.

package summary

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is far more than any such file needs.
const maxSize = 4 << 20

// ReadJSONFile returns a file as UTF-8, without a byte-order mark.
func ReadJSONFile(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("over the limit of %d MiB", maxSize>>20)
	}
	return text, err
}

// Decode reads one JSON value. It also reports whether the value has keys that T lacks.
func Decode[T any](text []byte) (value T, unknownKeys bool, err error) {
	err = json.Unmarshal(text, &value)
	if err == nil {
		strict := json.NewDecoder(bytes.NewReader(text))
		strict.DisallowUnknownFields()
		return value, strict.Decode(new(T)) != nil, nil
	}
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("line %d: %s has the wrong type or is out of range", line(e.Offset), cmp.Or(e.Field, "the file"))
	} else if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: not valid JSON", line(e.Offset))
	}
	return value, false, err
}
