package export_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/internal/export"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// fieldsOf adds all that can be set in a value to a list.
func fieldsOf(list []reflect.Value, v reflect.Value) []reflect.Value {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*record.ResultExtras]() { // Most results share theirs.
			list = fieldsOf(list, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			list = fieldsOf(list, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			list = fieldsOf(list, v.Index(i))
		}
	}
	if v.CanSet() && v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface {
		list = append(list, v)
	}
	return list
}

// forge gives a field an extreme value, or that of another field.
func forge(random *rand.Rand, fields []reflect.Value) {
	extremes := []int64{0, 1, 2, 255, sessions.MaxTokens, 1 << 28, math.MaxInt32}
	field, n := fields[random.IntN(len(fields))], extremes[random.IntN(len(extremes))]
	switch {
	case field.CanInt():
		field.SetInt(n)
	case field.CanUint():
		field.SetUint(uint64(n))
	case field.Kind() == reflect.Bool:
		field.SetBool(!field.Bool())
	case field.Kind() == reflect.String && n == 0:
		field.SetString("")
	case field.Kind() == reflect.String && n == 1:
		field.SetString("=\x1b[2J\r/")
	default:
		for range 100 {
			if other := fields[random.IntN(len(fields))]; other.Type() == field.Type() {
				field.Set(other)
			}
		}
	}
}

// Flipped bytes seldom give a record that is well formed and yet absurd, so these are made so.
func TestForgedRecordsAreHarmless(t *testing.T) {
	t.Parallel()
	last, _ := demo.LastOfTour()
	records := export.RecordsOf(Export(t, append(variedSessions(), last), Defaults, replay.ExportOptions{WithNames: true}))
	readable := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 3))
		r, err := record.Decode(records[random.IntN(len(records))])
		if err != nil {
			t.Fatal(err)
		}
		fields := fieldsOf(nil, reflect.ValueOf(&r.Transcripts[0]))
		for range 1 + random.IntN(6) {
			forge(random, fields)
		}
		if forged := encodeIfWhole(r); forged != nil && checkReports(t, export.Of(forged, records[random.IntN(len(records))])) {
			readable++
		}
	}
	Equal(t, "many reach the reports", readable > 100, true)
}

// encodeIfWhole returns nothing for a record that no bytes could stand for, such as one with
// a number that no name has, or a marker without the part that its kind needs.
func encodeIfWhole(r *record.Record) []byte {
	defer func() { _ = recover() }()
	data, _ := record.Encode(r)
	return data
}
