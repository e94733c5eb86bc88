// Package closed is the one codec of the closed lists: the small sets of names,
// compiled into the program, that may be keys in a summary or values of a flag.

package summary

import (
	"errors"
	"slices"
)

// ClosedList names the values of T, which count up from zero.
type ClosedList[T ~uint8] struct {
	// Names has the name of each value at that value's index.
	Names []string
	// Unknown is the error message for any other name. It never quotes that name,
	// which may come from a file.
	Unknown string
}

// Name returns the name of a value. It never returns text from outside the list.
func (l ClosedList[T]) Name(value T) string {
	return l.Names[int(value)%len(l.Names)]
}

// Marshal returns the name of a value, for its MarshalText method.
func (l ClosedList[T]) Marshal(value T) ([]byte, error) {
	return []byte(l.Name(value)), nil
}

// Unmarshal sets a value from its name, for its UnmarshalText method.
func (l ClosedList[T]) Unmarshal(value *T, name []byte) error {
	i := slices.Index(l.Names, string(name))
	if i < 0 {
		return errors.New(l.Unknown)
	}
	*value = T(i)
	return nil
}

// Values returns every value, in order.
func (l ClosedList[T]) Values() []T {
	values := make([]T, len(l.Names))
	for i := range values {
		values[i] = T(i)
	}
	return values
}

// Check returns an error if a value has no name, or the name of another.
func (l ClosedList[T]) Check() error {
	for i, name := range l.Names {
		if name == "" {
			return errors.New("a value has no name")
		}
		if slices.Index(l.Names, name) != i {
			return errors.New("two values are named " + name)
		}
	}
	return nil
}
