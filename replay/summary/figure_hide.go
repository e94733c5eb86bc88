package summary

import "reflect"

// Costs says what the Dollars of a summary or a view hold.
type Costs uint8

// The forms of cost, which package summary explains.
const (
	InDollars Costs = iota
	InShares
	LeftOut
)

var costsList = ClosedList[Costs]{
	Names:   []string{InDollars: "dollars", InShares: "shares", LeftOut: "left_out"},
	Unknown: `unknown value of "costs"`,
}

// MarshalText returns the name in summaries.
func (c Costs) MarshalText() ([]byte, error) { return costsList.Marshal(c) }

// UnmarshalText accepts the names that MarshalText writes.
func (c *Costs) UnmarshalText(text []byte) error { return costsList.Unmarshal(c, text) }

// AsShares returns a deep copy of a struct with its money in percent of a bill, and
// with zero in place of whatever would reveal the bill. With a bill of zero, all of
// its money is zero.
func AsShares[T any](value T, bill Dollars) T {
	factor := 0.0
	if bill > 0 {
		factor = 100 / float64(bill)
	}
	shares, _ := reflect.TypeAssert[T](scaledCopy(reflect.ValueOf(value), factor))
	return shares
}

func scaledCopy(v reflect.Value, factor float64) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	switch {
	case v.Type() == dollarsType:
		out.SetFloat(v.Float() * factor)
	case v.IsZero(), v.Type() == nameType:
	case v.Kind() == reflect.Pointer:
		out.Set(scaledCopy(v.Elem(), factor).Addr())
	case v.Kind() == reflect.Map:
		out.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			out.SetMapIndex(key, scaledCopy(value, factor))
		}
	case v.Kind() == reflect.Slice:
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(scaledCopy(v.Index(i), factor))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range out.Fields() {
			if figureOf(v.Type(), field).revealsBill() {
				value.SetZero()
			} else {
				value.Set(scaledCopy(value, factor))
			}
		}
	}
	return out
}
