// Package quantity decides, from the type of each figure in a summary or a view,
// whether --no-cost hides it, whether it may be negative, and how it merges. No
// rule here looks at what a key is called.
//
// Dollars is money and cost.Usage is billed tokens. Any other number says what it
// is in its field's "figure" tag, because released fields have to stay plain
// int64 and float64:
//
//	count    adds up, and is always shown
//	billed   billed tokens, from which the bill could be worked out; adds up
//	ratio    is derived from other figures, and derived again after a merge
//	setting  is given, and does not add up
//
// The word "signed" in the tag allows a negative value. A number that does not say
// what it is counts as billed tokens, so it stays hidden, and Check reports it.

package summary

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"session-replay/cost"
)

// Dollars is an amount in US dollars, unless Costs says otherwise.
type Dollars float64

// MarshalJSON writes six decimals.
func (d Dollars) MarshalJSON() ([]byte, error) {
	// Adding zero turns a negative zero into a plain one.
	return strconv.AppendFloat(nil, float64(d.rounded())+0, 'f', 6, 64), nil
}

func (d Dollars) rounded() Dollars {
	return Dollars(math.Round(float64(d)*1e6) / 1e6)
}

// Fingerprint is a hash of FingerprintBits bits. It is no figure: it is neither added nor scaled.
type Fingerprint int64

// FingerprintBits is as many as survive a JSON tool that keeps its numbers as floats.
const FingerprintBits = 53

// Ratio rounds a ratio to the four decimals that summaries and views keep.
func Ratio(f float64) float64 {
	return math.Round(f*1e4) / 1e4
}

type kind uint8

const (
	// notANumber is a name, a flag, or a container whose parts have kinds of their own.
	notANumber kind = iota
	money
	count
	billedTokens
	ratio
	setting
	undeclared
)

var kindsByTag = map[string]kind{"count": count, "billed": billedTokens, "ratio": ratio, "setting": setting}

// figure is what a field's type and tag say about it.
type figure struct {
	kind   kind
	signed bool
	// key is the field's name in JSON. It is empty for an embedded struct.
	key      string
	omitZero bool
	// commonKeys is set on a map whose sum keeps only the keys that both sides have.
	commonKeys bool
}

// revealsBill reports whether the bill could be worked out from the figure.
func (f figure) revealsBill() bool {
	return f.kind == billedTokens || f.kind == undeclared
}

func (f figure) addsUp() bool {
	return f.kind == money || f.kind == count || f.kind == billedTokens
}

var (
	dollarsType = reflect.TypeFor[Dollars]()
	usageType   = reflect.TypeFor[cost.Usage]()
	// nameType is a struct that stands for one word, and has no figures in it.
	nameType = reflect.TypeFor[cost.Name]()
)

// figureOf describes a field of the struct type owner.
func figureOf(owner reflect.Type, field reflect.StructField) figure {
	key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
	words := strings.Split(field.Tag.Get("figure"), ",")
	f := figure{
		key:        key,
		omitZero:   options == "omitzero",
		signed:     slices.Contains(words, "signed"),
		commonKeys: field.Tag.Get("merge") == "common",
	}
	switch t := withoutPointer(field.Type); {
	case isMoney(t):
		f.kind = money
	case t == usageType || owner == usageType:
		f.kind = billedTokens
	case isPlainNumber(t):
		f.kind = undeclared
		if declared, ok := kindsByTag[words[0]]; ok {
			f.kind = declared
		}
	}
	return f
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isMoney reports whether a type is Dollars, or a struct of nothing else, such as a bill.
func isMoney(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t == dollarsType
	}
	for field := range t.Fields() {
		if field.Type != dollarsType {
			return false
		}
	}
	return t.NumField() > 0
}

// isPlainNumber leaves out uint8, which is the type of the closed lists.
func isPlainNumber(t reflect.Type) bool {
	zero := reflect.Zero(t)
	return t.Kind() != reflect.Uint8 && (zero.CanInt() || zero.CanUint() || zero.CanFloat())
}

// within returns the path of a key under another path, for messages.
func within(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
