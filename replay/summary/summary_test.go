package summary_test

import (
	"errors"
	"reflect"
	"testing"

	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// freeText returns where a type could hold text: anything but numbers, and
// structs, pointers and maps of them, and lists of fingerprints or periods.
func freeText(t reflect.Type, path string) (found []string) {
	switch t.Kind() {
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Float64:
	case reflect.Slice:
		if t.Elem() == reflect.TypeFor[summary.Period]() {
			return freeText(t.Elem(), path)
		}
		if t.Elem() != reflect.TypeFor[summary.Fingerprint]() {
			return []string{path}
		}
	case reflect.Pointer:
		return freeText(t.Elem(), path)
	case reflect.Map:
		return append(freeText(t.Key(), path+" key"), freeText(t.Elem(), path)...)
	case reflect.Struct:
		for field := range t.Fields() {
			found = append(found, freeText(field.Type, path+"."+field.Name)...)
		}
	default:
		return []string{path}
	}
	return found
}

func TestSummaryHasNoFreeText(t *testing.T) {
	t.Parallel()
	if found := freeText(reflect.TypeFor[summary.Summary](), "Summary"); len(found) > 0 {
		t.Errorf("these could hold text: %q", found)
	}
	type leaky struct {
		Note  *struct{ Text string }
		Bytes []byte
		Names map[string]int64
	}
	Equal(t, "leaks that the check finds", len(freeText(reflect.TypeFor[leaky](), "")), 3)
}

func TestEveryFigureSaysWhatItIs(t *testing.T) {
	t.Parallel()
	err := errors.Join(
		summary.CheckFigures[summary.Summary](),
		summary.CheckFigures[profile.View](),
		summary.CheckFigures[profile.Profile](),
	)
	if err != nil {
		t.Error(err)
	}
}
