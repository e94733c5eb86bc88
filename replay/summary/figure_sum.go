package summary

import (
	"fmt"
	"reflect"
	"slices"
)

// SumFigures adds two structs, field by field. A figure that does not add up is the first
// one's, and a flag is set if either has it set. A map has the keys of either side,
// unless its field is tagged merge:"common".
//
// What only one side has is left out, and its path is returned in missing. The sum
// may share memory with a and b, which are not changed.
func SumFigures[T any](a, b T) (sum T, missing []string) {
	var adder adder
	sum, _ = reflect.TypeAssert[T](adder.add(reflect.ValueOf(a), reflect.ValueOf(b), figure{}, ""))
	return sum, adder.missing
}

type adder struct{ missing []string }

func (d *adder) add(a, b reflect.Value, f figure, path string) reflect.Value {
	sum := reflect.New(a.Type()).Elem()
	switch kind := a.Kind(); {
	case a.Type() == dollarsType:
		sum.SetFloat(float64(Dollars(a.Float() + b.Float()).rounded()))
	case a.Type() == estimateType:
		x, _ := reflect.TypeAssert[Estimate](a)
		y, _ := reflect.TypeAssert[Estimate](b)
		sum.Set(reflect.ValueOf(d.addEstimates(x, y)))
	case a.Type() == nameType:
		sum.Set(a)
	case a.CanInt() && f.addsUp():
		sum.SetInt(a.Int() + b.Int())
	case kind == reflect.Bool:
		sum.SetBool(a.Bool() || b.Bool())
	case kind == reflect.Struct:
		for i := range a.NumField() {
			field := figureOf(a.Type(), a.Type().Field(i))
			sum.Field(i).Set(d.add(a.Field(i), b.Field(i), field, within(path, field.key)))
		}
	case kind != reflect.Pointer && kind != reflect.Map:
		sum.Set(a)
	case a.IsNil() != b.IsNil():
		d.missing = append(d.missing, path)
	case a.IsNil():
	case kind == reflect.Pointer:
		sum.Set(d.add(a.Elem(), b.Elem(), f, path).Addr())
	default:
		sum.Set(d.addMaps(a, b, f.commonKeys, path))
	}
	return sum
}

func (d *adder) addMaps(a, b reflect.Value, commonKeys bool, path string) reflect.Value {
	sum := reflect.MakeMap(a.Type())
	for _, key := range slices.Concat(a.MapKeys(), b.MapKeys()) {
		x, y := a.MapIndex(key), b.MapIndex(key)
		keyPath := within(path, fmt.Sprint(key))
		switch {
		case x.IsValid() && y.IsValid():
			sum.SetMapIndex(key, d.add(x, y, figure{}, keyPath))
		case commonKeys:
			d.missing = append(d.missing, keyPath)
		case x.IsValid():
			sum.SetMapIndex(key, x)
		default:
			sum.SetMapIndex(key, y)
		}
	}
	return sum
}
