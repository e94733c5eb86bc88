package summary

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
)

// Costs says what the Dollars of a summary or a view hold.
type Costs uint8

const (
	// InDollars is the default.
	InDollars Costs = iota
	// InShares is percent of the bill, as --no-cost asks for. Billed tokens are zero.
	InShares
	// LeftOut is for a sum with a part in shares, since shares of different bills cannot be added.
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

// WithoutCost returns the summary with every amount in percent of the bill. It drops the
// fingerprints, which would link it to a summary that has the dollars.
func (s Summary) WithoutCost() Summary {
	s.Fingerprints = nil
	if s.Costs == InDollars {
		s = AsShares(s, s.Bill.Total)
		s.Costs = InShares
	}
	return s
}

// AsShares returns a deep copy of a struct with its money in percent of a bill, and
// with zero in place of whatever would reveal the bill. With a bill of zero, all of
// its money is zero.
func AsShares[T any](value T, bill Dollars) T {
	factor := 0.0
	if bill > 0 {
		factor = 100 / float64(bill)
	}
	nodeOf(&value).scale(factor)
	return value
}

func (n node) scale(factor float64) {
	switch {
	case n.revealsBill():
		n.value.SetZero()
	case n.value.Type() == dollarsType:
		n.value.SetFloat(n.value.Float() * factor)
	default:
		for child := range n.children {
			child.scale(factor)
		}
	}
}

// The key of an amount ends in one of these, so that no program takes a share for dollars.
const dollarSuffix, shareSuffix = "_usd", "_pct"

// MarshalJSON names and leaves out keys as Costs says.
func (s Summary) MarshalJSON() ([]byte, error) {
	return JSONObject(s, s.Costs).MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON writes, unchecked. Read is for a file from
// elsewhere.
func (s *Summary) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(withDollarKeys(text), (*plainSummary)(s))
}

// plainSummary is a Summary without its methods, for encoding/json to fill in.
type plainSummary Summary

// withDollarKeys renames the keys of shares to those of dollars, so that one Go
// type reads both. The text keeps its length, so an error keeps its place.
func withDollarKeys(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(shareSuffix+`"`), []byte(dollarSuffix+`"`))
}

// JSONObject returns the fields of a struct as its JSON has them. Unless costs are
// in dollars, what would reveal the bill is left out, and money is either left out
// too or written under a key that says it is a share.
func JSONObject[T any](value T, costs Costs) Object { return nodeOf(&value).object(costs) }

// object returns the members of a struct, or of the struct that an embedded pointer points to.
func (n node) object(costs Costs) (object Object) {
	for field := range n.children {
		switch {
		case field.embedded:
			object = append(object, field.object(costs)...)
		case field.omitZero && field.value.IsZero():
		case costs == InDollars:
			object.Add(field.key, field.value.Interface())
		case field.revealsBill(), field.kind == money && costs == LeftOut:
		case field.kind == money:
			object.Add(strings.Replace(field.key, dollarSuffix, shareSuffix, 1), field.value.Interface())
		default:
			object.Add(field.key, field.withoutCost(costs))
		}
	}
	return object
}

// withoutCost returns something that encodes as n does, with each struct in it as object gives it.
func (n node) withoutCost(costs Costs) any {
	switch v := n.value; {
	case v.Kind() == reflect.Struct && hasKeys(v.Type()):
		return n.object(costs)
	case v.IsZero():
	case v.Kind() == reflect.Map:
		members := reflect.MakeMap(reflect.MapOf(v.Type().Key(), reflect.TypeFor[any]()))
		for entry := range n.children {
			members.SetMapIndex(entry.mapKey, reflect.ValueOf(entry.withoutCost(costs)))
		}
		return members.Interface()
	case v.Kind() == reflect.Slice:
		elements := []any{}
		for element := range n.children {
			elements = append(elements, element.withoutCost(costs))
		}
		return elements
	case v.Kind() == reflect.Pointer:
		for target := range n.children {
			return target.withoutCost(costs)
		}
	}
	return n.value.Interface()
}

// hasKeys reports whether a struct's fields are members in JSON. One that stands for a name
// or for some words has no figures, and writes itself.
func hasKeys(t reflect.Type) bool {
	for field := range t.Fields() {
		if field.Anonymous || field.Tag.Get("json") != "" {
			return true
		}
	}
	return false
}

// Object is a JSON object whose keys are only known at run time. Unlike a map, it keeps
// them in the order in which they were added.
type Object []Member

// Member is a key and any value that encoding/json can write.
type Member struct {
	Key   string
	Value any
}

// Add appends a member.
func (o *Object) Add(key string, value any) {
	*o = append(*o, Member{key, value})
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, member := range o {
		key, err := json.Marshal(member.Key)
		if err != nil {
			return nil, err
		}
		value, err := json.Marshal(member.Value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, key...)
		text = append(text, ':')
		text = append(text, value...)
	}
	return append(text, '}'), nil
}
