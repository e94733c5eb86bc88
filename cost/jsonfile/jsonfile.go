// Package jsonfile reads the small JSON files that users hand in: prices, summaries and lists
// of commands. Its errors give the place of a fault, and never quote the file as those of
// encoding/json can. It imports nothing of ours, so any stage may use it.
package jsonfile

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

// maxSize is far more than a summary or a list of commands needs.
const maxSize = 4 << 20

// UTF8 returns a text without its byte-order mark, and converts it if the mark says UTF-16.
func UTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns a whole file as UTF8 gives it, and refuses one of over 4 MiB.
func Read(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(UTF8(r), maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("over the limit of %d MiB", maxSize>>20)
	}
	return text, err
}

// Error is a fault in a file's JSON, with its place.
type Error struct {
	Line  int
	Fault string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Fault) }

// Decode reads one JSON value, and passes over the keys that T lacks.
func Decode[T any](text []byte) (T, error) { return decode[T](text, "has the wrong type") }

// DecodeKnown is Decode for a file whose every key should be known. It also reports whether
// there are keys that T lacks.
func DecodeKnown[T any](text []byte) (value T, unknownKeys bool, err error) {
	value, err = decode[T](text, "has the wrong type or is out of range")
	if err != nil {
		return value, false, err
	}
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	return value, strict.Decode(new(T)) != nil, nil
}

// decode says misfit of a key whose value T cannot hold.
func decode[T any](text []byte, misfit string) (value T, err error) {
	err = json.Unmarshal(text, &value)
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return value, &Error{Line: line(e.Offset), Fault: cmp.Or(e.Field, "the file") + " " + misfit}
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return value, &Error{Line: line(e.Offset), Fault: "not valid JSON"}
	}
	return value, err
}
