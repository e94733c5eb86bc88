package summary

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// CheckFigures returns an error for each field within T that this package would get wrong:
// a number that does not say what it is, or a key whose ending does not match
// whether it is money. It is exported for the tests of package summary_test.
func CheckFigures[T any]() error {
	return checkType(reflect.TypeFor[T](), "")
}

func checkType(t reflect.Type, path string) error {
	switch t.Kind() {
	case reflect.Pointer:
		return checkType(t.Elem(), path)
	case reflect.Map, reflect.Slice:
		if t.Elem() != dollarsType && t.Elem() != reflect.TypeFor[Fingerprint]() && isPlainNumber(t.Elem()) {
			return fmt.Errorf("%s holds numbers that cannot say what they are", path)
		}
		return checkType(t.Elem(), path)
	case reflect.Struct:
		if t == nameType {
			return nil
		}
		var errs []error
		for field := range t.Fields() {
			errs = append(errs, checkField(t, field, path))
		}
		return errors.Join(errs...)
	}
	return nil
}

func checkField(owner reflect.Type, field reflect.StructField, path string) error {
	f := figureOf(owner, field)
	path = within(path, f.key)
	switch {
	case f.kind == undeclared:
		return fmt.Errorf("%s is a number that does not say what it is", path)
	case (f.kind == money) != strings.HasSuffix(f.key, dollarSuffix):
		return fmt.Errorf("%s has to end in %s if it is money, and only then", path, dollarSuffix)
	case f.kind == money:
		return nil
	}
	return checkType(field.Type, path)
}
