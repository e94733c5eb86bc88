package summary

import (
	"encoding/json"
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
		"levers":          leverList.Check(),
		"sources":         sourceList.Check(),
		"causes":          causeList.Check(),
		"kinds of thread": threadKindList.Check(),
		"tokenizers":      tokenizerList.Check(),
	} {
		if err != nil {
			t.Errorf("the %s in lists.go: %v", list, err)
		}
	}
}

func TestEveryFigureSaysWhatItIs(t *testing.T) {
	t.Parallel()
	if err := CheckFigures[Summary](); err != nil {
		t.Error(err)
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
