package summary

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// No real figure comes near these limits, and no sum of two figures overflows.
const (
	maxInteger  = 1e17
	maxFraction = 1e12
)

// InRange returns an error for a figure in a struct that is absurdly large, or
// negative without being signed.
func InRange[T any](value T) error {
	return inRange(reflect.ValueOf(value), false, "")
}

func inRange(v reflect.Value, signed bool, path string) error {
	switch {
	case v.CanInt():
		return numberInRange(float64(v.Int()), maxInteger, signed, path)
	case v.CanFloat():
		return numberInRange(v.Float(), maxFraction, signed, path)
	case v.Kind() == reflect.Pointer:
		return inRange(v.Elem(), signed, path)
	case v.Kind() == reflect.Map:
		for key, value := range v.Seq2() {
			err := errors.Join(inRange(key, false, path), inRange(value, signed, within(path, fmt.Sprint(key))))
			if err != nil {
				return err
			}
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			f := figureOf(v.Type(), field)
			if err := inRange(value, f.signed, within(path, f.key)); err != nil {
				return err
			}
		}
	}
	return nil
}

func numberInRange(number, limit float64, signed bool, path string) error {
	if math.Abs(number) > limit || number < 0 && !signed {
		return fmt.Errorf("%s is negative or absurdly large", path)
	}
	return nil
}

// CheckFigures returns an error for each field within T that this package would get wrong:
// a number that does not say what it is, or a key whose ending does not match
// whether it is money. Tests call it for every type that is published.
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
