package record

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"session-replay/replay/summary"
)

// codeLists has every list of codes by the type that it is for.
var codeLists = func() map[reflect.Type]reflect.Value {
	lists := map[reflect.Type]reflect.Value{}
	for _, codes := range []any{
		originCodes, roleCodes, tierCodes, limitCodes, skipCodes, clueCodes, categoryCodes, itemCodes,
		sourceCodes, markerCodes, compactedCodes, shorteningCodes, traitCodes, vendorCodes, effortCodes, thinkingCodes,
		mistakeCodes, noiseCodes, featureCodes,
	} {
		lists[reflect.TypeOf(codes).Elem()] = reflect.ValueOf(codes)
	}
	return lists
}()

// filler gives every field that it can reach a random value, so that one which the format
// lacks is noticed. It keeps only the rules that the comments on the types state.
type filler struct{ *rand.Rand }

// tableSize is the length of each list of a table of names.
const tableSize = 3

func (f filler) fill(v reflect.Value) {
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem() // It may be unexported.
	if f.fillSpecial(v.Addr().Interface()) {
		return
	}
	size := f.Uint64() >> f.IntN(64) * uint64(min(1, f.IntN(3)))
	switch codes, hasCodes := codeLists[v.Type()]; {
	case hasCodes:
		v.Set(codes.Index(f.IntN(codes.Len())))
	case v.CanInt():
		v.SetInt(int64(size) * int64(1-2*(f.IntN(9)/8)))
	case v.CanUint():
		v.SetUint(size)
	case v.CanFloat():
		v.SetFloat(float64(f.IntN(9)) / 8)
	case v.Kind() == reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	case v.Kind() == reflect.String:
		v.SetString(strings.Repeat("é", f.IntN(5)))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			f.fill(v.Field(i))
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), tableSize, tableSize))
		}
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	}
	f.keepRules(v.Addr().Interface())
}

func (f filler) fillSpecial(pointer any) bool {
	switch p := pointer.(type) {
	case *SessionID:
		*p = SessionNamed(fmt.Sprint("session ", f.IntN(2)))
	case *time.Time:
		*p = Instant(f.Int64N(1 << 56)).Time()
	case *NameID:
		*p = NameID(f.IntN(1 + tableSize))
	case *TurnID:
		*p = TurnID(f.IntN(1 + tableSize))
	case *SubjectID:
		*p = SubjectID(1 + f.IntN(tableSize))
	case *Body:
		*p = []Body{new(Request), new(Result), new(Marker)}[f.IntN(3)]
		f.fill(reflect.ValueOf(*p).Elem())
	default:
		return false
	}
	return true
}

func (f filler) keepRules(pointer any) {
	switch p := pointer.(type) {
	case *Measuring:
		p.Runs = tableSize
		p.UsageOnly = false
	case *Turn:
		p.File = Path{}
	case *Reread:
		p.Age %= MaxAge
	case *RequestAttrs:
		p.Totalled = false
		p.Supplements = false
		p.RepeatsFirstLine = false
		if f.IntN(2) == 0 {
			p.passes = nil
		}
	case *Content:
		p.Added[summary.ToolResults] = 0
	case *Parts:
		for i := range tableSize {
			p.Calls[i].Source = 0
			p.Schemas[i].Source = 0
		}
	case *Result:
		if p.Shortened == NotShortened {
			p.Original = nil
		}
	case *Marker:
		m := Marker{Kind: p.Kind}
		switch p.Kind {
		case Compaction, Eviction, Restoration:
			m.Results = p.Results
			m.RunStart = p.RunStart
		case Rollback:
			m.Turns = p.Turns
		case RunTotals:
			m.Totals = p.Totals
		case LimitReading, Refusal:
			m.Limit = p.Limit
		}
		*p = m
	}
}

func TestAnyRecordSurvivesEncoding(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		want := new(Record)
		filler{rand.New(rand.NewPCG(seed, 1))}.fill(reflect.ValueOf(want).Elem())
		data, err := Encode(want)
		if err != nil {
			t.Fatal(seed, err)
		}
		got, err := Decode(data)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the record has changed (%v)", seed, err)
		}
		if again, _ := Encode(got); !bytes.Equal(again, data) {
			t.Fatalf("seed %d: the bytes have changed", seed)
		}
	}
}

// constantsOf returns the names in the block of constants that starts with one of a type.
func constantsOf(t *testing.T, of reflect.Type) (names []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../..", strings.TrimPrefix(of.PkgPath(), "session-replay"), "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			block, ok := declaration.(*ast.GenDecl)
			if !ok || block.Tok != token.CONST || fmt.Sprint(block.Specs[0].(*ast.ValueSpec).Type) != of.Name() {
				continue
			}
			for _, spec := range block.Specs {
				if name := spec.(*ast.ValueSpec).Names[0].Name; !strings.HasSuffix(name, "Count") || token.IsExported(name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func TestEveryConstantHasACode(t *testing.T) {
	t.Parallel()
	for of, codes := range codeLists {
		want := len(constantsOf(t, of))
		if of == reflect.TypeOf(vendorCodes).Elem() {
			want++ // Zero has no name.
		}
		// Only some sources of the bill can be a Part's.
		if codes.Len() != want && of != reflect.TypeOf(sourceCodes).Elem() {
			t.Errorf("%v has %d values and %d codes: add the new ones at the end of its list", of, want, codes.Len())
		}
	}
}

// Fixture returns the bytes that format 1 gave pinned. The file is never made again.
func Fixture(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/format-1.record")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// An example of each format is kept in testdata, and never made again.
func TestEachFormatStaysAsItIs(t *testing.T) {
	t.Parallel()
	examples := []*Record{pinned(), pinned2()}
	if len(examples) != version {
		t.Fatal("add an example of the new format")
	}
	for i, want := range examples {
		stored, err := os.ReadFile(fmt.Sprintf("testdata/format-%d.record", i+1))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Decode(stored); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("a record of format %d no longer opens as it did (%v)", i+1, err)
		}
		if data, _ := Encode(want); i+1 == version && !bytes.Equal(data, stored) {
			t.Error("the format has changed, and its version has not")
		}
	}
}
