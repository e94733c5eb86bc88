package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
)

// Costs says what the Dollars of a summary or a view hold.
type Costs uint8

// The forms of cost.
const (
	// InDollars is the usual one.
	InDollars Costs = iota
	// InShares is percent of the bill. In JSON each _usd key is then a _pct key, and
	// the token counts that would give the bill away are left out.
	InShares
	// LeftOut is no cost at all. Shares of different bills cannot be added, so it
	// is what is left of them after a merge.
	LeftOut
)

var costsNames = []string{"dollars", "shares", "left_out"}

// MarshalText returns the name in summaries.
func (c Costs) MarshalText() ([]byte, error) { return []byte(costsNames[int(c)%len(costsNames)]), nil }

// UnmarshalText accepts the names that MarshalText writes.
func (c *Costs) UnmarshalText(text []byte) error {
	i := slices.Index(costsNames, string(text))
	if i < 0 {
		return errors.New(`unknown value of "costs"`)
	}
	*c = Costs(i)
	return nil
}

// givesBillAway reports whether a key counts billed tokens.
func givesBillAway(section, key string) bool {
	switch key {
	case "usage", "prompt_tokens", "read_tokens", "effective_tokens", "unpriced_tokens":
		return true
	}
	return key == "tokens" && section == "cache_misses"
}

// WithoutCost returns the summary with every amount in percent of the bill.
func (s Summary) WithoutCost() Summary {
	if s.Costs == InDollars {
		s = inShares(s, s.Bill.Total)
		s.Costs = InShares
	}
	return s
}

// inShares returns a deep copy of a value. With a bill of zero all its amounts are zero.
func inShares[T Summary | View](value T, bill Dollars) T {
	factor := 0.0
	if bill > 0 {
		factor = 100 / float64(bill)
	}
	out, _ := reflect.TypeAssert[T](scaled(reflect.ValueOf(value), "", factor))
	return out
}

// scaled copies a value under a section of the summary.
func scaled(v reflect.Value, section string, factor float64) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	switch out.Set(v); {
	case v.Type() == reflect.TypeFor[Dollars]():
		out.SetFloat(v.Float() * factor)
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		out.Set(scaled(v.Elem(), section, factor).Addr())
	case v.Kind() == reflect.Map:
		out.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			out.SetMapIndex(key, scaled(value, section, factor))
		}
	case v.Kind() == reflect.Slice:
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(scaled(v.Index(i), section, factor))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range out.Fields() {
			if key := keyOf(field); givesBillAway(section, key) {
				value.SetZero()
			} else {
				value.Set(scaled(value, cmp.Or(section, key), factor))
			}
		}
	}
	return out
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// MarshalJSON names and leaves out keys as Costs says.
func (s Summary) MarshalJSON() ([]byte, error) {
	text, err := json.Marshal(plainSummary(s))
	return s.Costs.rekey(text), err
}

// UnmarshalJSON reads what MarshalJSON writes, unchecked. ReadSummary is for a
// file from elsewhere.
func (s *Summary) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(withDollarKeys(text), (*plainSummary)(s))
}

type plainSummary Summary

// withDollarKeys keeps a text's length, so that errors keep their places.
func withDollarKeys(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(`_pct"`), []byte(`_usd"`))
}

func (c Costs) rekey(text []byte) []byte {
	if c == InDollars {
		return text
	}
	return c.appendRekeyed(nil, text, "")
}

// appendRekeyed takes JSON that this package has just written.
func (c Costs) appendRekeyed(out, text []byte, section string) []byte {
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return append(out, text...)
	}
	decoder, separator := json.NewDecoder(bytes.NewReader(text)), ""
	_, _ = decoder.Token()
	for out = append(out, text[0]); decoder.More(); {
		var key string
		if text[0] == '{' {
			token, _ := decoder.Token()
			key, _ = token.(string)
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		stem, isAmount := strings.CutSuffix(key, "_usd")
		switch {
		case givesBillAway(section, key), isAmount && c == LeftOut:
			continue
		case isAmount:
			out = append(out, separator+`"`+stem+`_pct":`...)
		case text[0] == '{':
			out = append(out, separator+`"`+key+`":`...)
		default:
			out = append(out, separator...)
		}
		out, separator = c.appendRekeyed(out, value, cmp.Or(section, key)), ","
	}
	return append(out, text[len(text)-1])
}
