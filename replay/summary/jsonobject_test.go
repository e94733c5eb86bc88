package summary

import (
	"encoding/json"
	"testing"
)

func TestKeysKeepTheirOrder(t *testing.T) {
	t.Parallel()
	var o Object
	o.Add("z", 1)
	o.Add(`a "quoted" key`, Object{{"inner", []string{"x"}}})
	o.Add("empty", Object(nil))
	got, err := json.Marshal(o)
	const want = `{"z":1,"a \"quoted\" key":{"inner":["x"]},"empty":{}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
