package summary

import (
	"bytes"
	"reflect"
	"strings"
)

const dollarSuffix, shareSuffix = "_usd", "_pct"

// JSONObject returns the fields of a struct as its JSON has them. Unless costs are
// in dollars, what would reveal the bill is left out, and money is either left out
// too or written under a key that says it is a share.
func JSONObject[T any](value T, costs Costs) Object {
	var object Object
	addFields(&object, reflect.ValueOf(value), costs)
	return object
}

func addFields(object *Object, v reflect.Value, costs Costs) {
	for field, value := range v.Fields() {
		f := figureOf(v.Type(), field)
		switch {
		case field.Anonymous:
			if embedded := reflect.Indirect(value); embedded.IsValid() {
				addFields(object, embedded, costs)
			}
		case f.omitZero && value.IsZero():
		case costs == InDollars:
			object.Add(f.key, value.Interface())
		case f.revealsBill(), f.kind == money && costs == LeftOut:
		case f.kind == money:
			object.Add(strings.Replace(f.key, dollarSuffix, shareSuffix, 1), value.Interface())
		default:
			object.Add(f.key, withoutCost(value, costs))
		}
	}
}

// withoutCost returns something that encodes as v does, with addFields applied to
// every struct in it.
func withoutCost(v reflect.Value, costs Costs) any {
	switch {
	case v.Type() == nameType:
	case v.Kind() == reflect.Struct:
		var object Object
		addFields(&object, v, costs)
		return object
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		return withoutCost(v.Elem(), costs)
	case v.Kind() == reflect.Slice:
		elements := make([]any, v.Len())
		for i := range elements {
			elements[i] = withoutCost(v.Index(i), costs)
		}
		return elements
	case v.Kind() == reflect.Map:
		members := reflect.MakeMap(reflect.MapOf(v.Type().Key(), reflect.TypeFor[any]()))
		for key, value := range v.Seq2() {
			members.SetMapIndex(key, reflect.ValueOf(withoutCost(value, costs)))
		}
		return members.Interface()
	}
	return v.Interface()
}

// WithDollarKeys renames the keys of shares to those of dollars, so that one Go
// type reads both. The text keeps its length, so an error keeps its place.
func WithDollarKeys(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(shareSuffix+`"`), []byte(dollarSuffix+`"`))
}
