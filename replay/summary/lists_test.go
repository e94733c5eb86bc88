package summary

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/sessions/agents"
)

func TestEveryValueHasANameOfItsOwn(t *testing.T) {
	t.Parallel()
	for list, err := range map[string]error{
		"levers":          leverList.check(),
		"sources":         sourceList.check(),
		"causes":          causeList.check(),
		"kinds of thread": threadKindList.check(),
		"tokenizers":      tokenizerList.check(),
	} {
		if err != nil {
			t.Errorf("the %s in lists.go: %v", list, err)
		}
	}
}

// check returns an error if a value has no name, or the name of another.
func (l ClosedList[T]) check() error {
	for i, name := range l.Names {
		if name == "" {
			return errors.New("a value has no name")
		}
		if slices.Index(l.Names, name) != i {
			return errors.New("two values are named " + name)
		}
	}
	return nil
}

type colour uint8

var colours = ClosedList[colour]{Names: []string{"red", "green"}, Unknown: "unknown colour"}

func TestNamesReadBack(t *testing.T) {
	t.Parallel()
	if values := colours.Values(); !slices.Equal(values, []colour{0, 1}) {
		t.Errorf("the values are %v", values)
	}
	for _, value := range colours.Values() {
		name, _ := colours.Marshal(value)
		var read colour
		if err := colours.Unmarshal(&read, name); err != nil || read != value {
			t.Errorf("%s was read as %d: %v", name, read, err)
		}
	}
}

func TestAnUnknownNameIsNotQuoted(t *testing.T) {
	t.Parallel()
	err := colours.Unmarshal(new(colour), []byte("secret"))
	if err == nil || err.Error() != "unknown colour" {
		t.Errorf("got %v", err)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	if err := colours.check(); err != nil {
		t.Error(err)
	}
	for _, names := range [][]string{{"red", ""}, {"red", "red"}} {
		if (ClosedList[colour]{Names: names}).check() == nil {
			t.Errorf("%q passes", names)
		}
	}
}

func namesOfValues[T fmt.Stringer](values []T) []string {
	var names []string
	for _, value := range values {
		names = append(names, value.String())
	}
	return names
}

// allCategories returns the values that read back from their own names.
func allCategories() []categories.Category {
	var all []categories.Category
	for i := range math.MaxUint8 + 1 {
		category := categories.Category(i)
		var read categories.Category
		if err := read.UnmarshalText([]byte(category.String())); err == nil && read == category {
			all = append(all, category)
		}
	}
	return all
}

// enumAt returns the enum of the part of a schema that some keys lead to.
func enumAt(t *testing.T, schema json.RawMessage, path string) []string {
	t.Helper()
	for key := range strings.SplitSeq(path+"/enum", "/") {
		var members map[string]json.RawMessage
		if err := json.Unmarshal(schema, &members); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		schema = members[key]
	}
	var names []string
	if err := json.Unmarshal(schema, &names); err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return names
}

func TestTheSchemaHasTheClosedLists(t *testing.T) {
	t.Parallel()
	const file = "docs/summary.schema.json"
	schema, err := os.ReadFile("../../" + file)
	if err != nil {
		t.Fatal(err)
	}
	for path, names := range map[string][]string{
		"$defs/lever_name":                      leverList.Names,
		"$defs/agent":                           namesOfValues(agents.All()),
		"$defs/category":                        namesOfValues(allCategories()),
		"properties/tokenizer":                  tokenizerList.Names,
		"properties/attribution/propertyNames":  sourceList.Names,
		"properties/cache_misses/propertyNames": threadKindList.Names,

		"properties/cache_misses/additionalProperties/propertyNames": namesOfValues(MissCauses()),
	} {
		enum := enumAt(t, schema, path)
		for _, name := range names {
			if !slices.Contains(enum, name) {
				t.Errorf("add %q to the enum at %s in %s", name, path, file)
			}
		}
		for _, name := range enum {
			if !slices.Contains(names, name) {
				t.Errorf("the enum at %s in %s has %q, which the code's list lacks", path, file, name)
			}
		}
	}
}
