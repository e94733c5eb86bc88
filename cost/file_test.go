package cost

import (
	"reflect"
	"testing"
)

func TestAnExportedTableGivesTheSamePrices(t *testing.T) {
	file, err := Builtin().File()
	if err != nil {
		t.Fatal(err)
	}
	read, err := new(Table).With(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range Builtin().Models() {
		got, ok := read.Lookup(want.ID)
		if !ok {
			t.Fatalf("%s is missing", want.ID)
		}
		sameFacts := got.Vendor == want.Vendor && got.Tokenizer == want.Tokenizer && got.Line == want.Line && got.Window == want.Window
		sameFactors := got.tiers == want.tiers && got.usOnly == want.usOnly && got.regional == want.regional
		if !sameFacts || !sameFactors || !reflect.DeepEqual(got.Periods, want.Periods) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
