package summary

import (
	"slices"
	"testing"
)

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
	if err := colours.Check(); err != nil {
		t.Error(err)
	}
	for _, names := range [][]string{{"red", ""}, {"red", "red"}} {
		if (ClosedList[colour]{Names: names}).Check() == nil {
			t.Errorf("%q passes", names)
		}
	}
}
