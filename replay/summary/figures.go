package summary

import (
	"cmp"
	"fmt"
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

// Ratio rounds a ratio to the four decimals that summaries and views keep.
func Ratio(f float64) float64 {
	return math.Round(f*1e4) / 1e4
}

// kind is what a figure is. The package's comment explains the tags that declare it.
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

// figure is what a field's type and tags say about it.
type figure struct {
	kind   kind
	signed bool
	// key is the field's name in JSON. It is empty for an embedded struct.
	key      string
	embedded bool
	omitZero bool
	// alternatives is set on a map whose entries are no parts of one whole, such as what-ifs.
	// Its sum keeps only the keys that both sides have.
	alternatives bool
}

// revealsBill reports whether the bill could be worked out from the figure.
func (f figure) revealsBill() bool {
	return f.kind == billedTokens || f.kind == undeclared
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
		key:          key,
		embedded:     field.Anonymous,
		omitZero:     options == "omitzero",
		signed:       slices.Contains(words, "signed"),
		alternatives: field.Tag.Get("merge") == "common",
	}
	switch t := withoutPointer(field.Type); {
	case isMoney(t):
		f.kind = money
	case t == usageType || owner == usageType:
		f.kind = billedTokens
	case isPlainNumber(t):
		f.kind = cmp.Or(kindsByTag[words[0]], undeclared)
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

// A node is a value, or any part of one, with what is known of it. Its children method is the
// one walk over figures: hiding, checking, adding and writing each say only what they do at a node.
type node struct {
	figure
	// value can be set.
	value reflect.Value
	// path is the keys that lead to it, for messages.
	path string
	// index is its place in a struct, and mapKey its key in a map.
	index  int
	mapKey reflect.Value
}

// nodeOf returns the root of a walk, which sets figures in *value and nowhere else.
func nodeOf[T any](value *T) node { return node{value: reflect.ValueOf(value).Elem()} }

// children yields the parts directly within n. It first points a pointer, slice or map at a copy of
// its content, so that setting a child never changes memory that is shared with a caller's value.
func (n node) children(yield func(node) bool) {
	v := n.value
	switch kind := v.Kind(); {
	case v.Type() == nameType:
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			f := figureOf(v.Type(), field)
			if f.key == "-" {
				continue // It is in no JSON, and has no figures.
			}
			if !yield(node{figure: f, value: value, path: within(n.path, f.key), index: field.Index[0]}) {
				return
			}
		}
	case v.IsZero():
	case kind == reflect.Pointer:
		n.value = copyOf(v.Elem())
		v.Set(n.value.Addr())
		yield(n)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for _, element := range v.Seq2() {
			if !yield(node{value: element, path: n.path}) {
				return
			}
		}
	case kind == reflect.Map:
		entries := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			entry := node{value: copyOf(value), path: within(n.path, fmt.Sprint(key)), mapKey: key}
			entry.signed = n.signed
			if !yield(entry) {
				return
			}
			entries.SetMapIndex(key, entry.value)
		}
		v.Set(entries)
	}
}

// copyOf returns a shallow copy that can be set.
func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// within returns the path of a key under another path.
func within(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}

// No real figure comes near these limits, and no sum of two figures overflows.
const (
	maxInteger  = 1e17
	maxFraction = 1e12
)

// checkRange returns an error for a figure that is absurdly large, or negative without being signed.
func (n node) checkRange() error {
	v := n.value
	switch {
	case v.CanInt():
		return n.checkNumber(float64(v.Int()), maxInteger)
	case v.CanFloat():
		return n.checkNumber(v.Float(), maxFraction)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Struct:
		return nil // These are fingerprints, which are no figures.
	}
	for child := range n.children {
		// A key can be a number too, such as a window.
		key := node{value: child.mapKey, path: n.path}
		if v.Kind() == reflect.Map && key.value.CanInt() && key.checkRange() != nil {
			return key.checkRange()
		}
		if err := child.checkRange(); err != nil {
			return err
		}
	}
	return nil
}

func (n node) checkNumber(number, limit float64) error {
	if math.Abs(number) > limit || number < 0 && !n.signed {
		return fmt.Errorf("%s is negative or absurdly large", n.path)
	}
	return nil
}

// SumFigures adds two structs, field by field. A figure that does not add up is the first
// one's, and a flag is set if either has it set. A map has the keys of either side,
// unless its field is tagged merge:"common".
//
// What only one side has is left out, and its path is returned in missing. The sum
// may share memory with a and b, which are not changed.
func SumFigures[T any](a, b T) (sum T, missing []string) {
	missing = nodeOf(&a).add(reflect.ValueOf(b))
	return a, missing
}

// add adds to n another value of its type, and returns the paths of what it had to leave out.
func (n node) add(other reflect.Value) (missing []string) {
	v := n.value
	switch sum := v.Addr().Interface().(type) {
	case *Dollars:
		*sum = (*sum + Dollars(other.Float())).rounded()
		return nil
	case *Estimate:
		estimate, _ := reflect.TypeAssert[Estimate](other)
		return sum.add(estimate)
	}
	switch kind := v.Kind(); {
	case v.CanInt() && (n.kind == count || n.kind == billedTokens):
		v.SetInt(v.Int() + other.Int())
	case kind == reflect.Bool:
		v.SetBool(v.Bool() || other.Bool())
	case kind == reflect.Struct:
		for field := range n.children {
			missing = append(missing, field.add(other.Field(field.index))...)
		}
	case kind != reflect.Pointer && kind != reflect.Map:
	case v.IsNil() != other.IsNil():
		v.SetZero()
		return []string{n.path}
	case kind == reflect.Pointer:
		for target := range n.children {
			missing = target.add(other.Elem())
		}
	default:
		return n.addMap(other)
	}
	return missing
}

func (n node) addMap(other reflect.Value) (missing []string) {
	for entry := range n.children {
		if theirs := other.MapIndex(entry.mapKey); theirs.IsValid() {
			missing = append(missing, entry.add(theirs)...)
		}
	}
	for _, key := range slices.Concat(n.value.MapKeys(), other.MapKeys()) {
		ours, theirs := n.value.MapIndex(key), other.MapIndex(key)
		switch {
		case ours.IsValid() && theirs.IsValid():
		case n.alternatives:
			missing = append(missing, within(n.path, fmt.Sprint(key)))
			n.value.SetMapIndex(key, reflect.Value{})
		case theirs.IsValid():
			n.value.SetMapIndex(key, theirs)
		}
	}
	return missing
}
