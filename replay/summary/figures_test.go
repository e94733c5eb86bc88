package summary

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"session-replay/cost"
)

type part struct {
	Saved Dollars `json:"saved_usd" figure:"signed"`
	Sent  int64   `json:"sent" figure:"billed"`
}

type sample struct {
	Cost   Dollars         `json:"cost_usd"`
	Count  int64           `json:"count" figure:"count"`
	Rate   float64         `json:"rate" figure:"ratio"`
	Window int             `json:"window,omitzero" figure:"setting"`
	Usage  cost.Usage      `json:"anything"`
	Either map[string]part `json:"either,omitzero"`
	Both   map[string]part `json:"both,omitzero" merge:"common"`
}

func encoded[T any](t *testing.T, value T, costs Costs) string {
	t.Helper()
	text, err := json.Marshal(JSONObject(value, costs))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestHidingGoesByTypeAndNotByKey(t *testing.T) {
	t.Parallel()
	s := sample{Cost: 2, Count: 7, Rate: 0.5, Usage: cost.Usage{Input: 9}, Either: map[string]part{"a": {-1, 9}}}
	plain, _ := json.Marshal(s)
	for costs, want := range map[Costs]string{
		InShares: `{"cost_pct":25.000000,"count":7,"rate":0.5,"either":{"a":{"saved_pct":-12.500000}}}`,
		LeftOut:  `{"count":7,"rate":0.5,"either":{"a":{}}}`,
	} {
		if got := encoded(t, AsShares(s, 8), costs); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := encoded(t, s, InDollars); got != string(plain) {
		t.Errorf("in dollars, after the copies: got %s, want %s", got, plain)
	}
}

func TestANumberThatDoesNotSayWhatItIsStaysHidden(t *testing.T) {
	t.Parallel()
	type careless struct {
		Fee float64 `json:"fee_usd"`
	}
	shares := AsShares(careless{12.34}, 100)
	if got := encoded(t, shares, InShares); got != "{}" || shares.Fee != 0 {
		t.Errorf("got %s and %v", got, shares)
	}
	if CheckFigures[careless]() == nil {
		t.Error("Check accepts it")
	}
}

func TestCheckFigures(t *testing.T) {
	t.Parallel()
	if err := CheckFigures[sample](); err != nil {
		t.Error(err)
	}
	type wrong struct {
		Fee    float64          `json:"fee_usd" figure:"ratio"`
		Price  Dollars          `json:"price"`
		Counts map[string]int64 `json:"counts"`
	}
	err := CheckFigures[[]wrong]()
	if err == nil || strings.Count(err.Error(), "\n") != 2 {
		t.Errorf("want three faults, got %v", err)
	}
}

func TestSum(t *testing.T) {
	t.Parallel()
	parts := func(keys ...string) map[string]part {
		m := map[string]part{}
		for _, key := range keys {
			m[key] = part{1, 10}
		}
		return m
	}
	a := sample{1, 2, 0.25, 100, cost.Usage{Output: 3}, parts("x", "y"), parts("x", "y")}
	b := sample{1, 2, 0.75, 200, cost.Usage{Output: 4}, parts("y"), parts("y")}
	sum, missing := SumFigures(a, b)
	want := sample{2, 4, 0.25, 100, cost.Usage{Output: 7}, map[string]part{"x": {1, 10}, "y": {2, 20}}, map[string]part{"y": {2, 20}}}
	if encoded(t, sum, InDollars) != encoded(t, want, InDollars) || !slices.Equal(missing, []string{"both.x"}) {
		t.Errorf("got %+v, missing %q", sum, missing)
	}
}

func TestOnlySignedFiguresMayBeNegative(t *testing.T) {
	t.Parallel()
	if err := nodeOf(&sample{Either: map[string]part{"a": {Saved: -1}}}).checkRange(); err != nil {
		t.Error(err)
	}
	for path, s := range map[string]sample{
		"cost_usd":           {Cost: -1},
		"anything.input":     {Usage: cost.Usage{Input: -1}},
		"either.a.sent":      {Either: map[string]part{"a": {Sent: -1}}},
		"either.a.saved_usd": {Either: map[string]part{"a": {Saved: -1e13}}},
	} {
		if err := nodeOf(&s).checkRange(); err == nil || !strings.HasPrefix(err.Error(), path+" ") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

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

func TestTheRangesOfEstimatesAddAsSquares(t *testing.T) {
	t.Parallel()
	estimate := func(low, net, high Dollars) Estimate { return Estimate{Low: &low, Net: &net, High: &high} }
	sum, missing := SumFigures(estimate(7, 10, 15), estimate(16, 20, 32))
	if got, want := encoded(t, sum, InDollars), encoded(t, estimate(25, 30, 43), InDollars); got != want || missing != nil {
		t.Errorf("got %s without %q, want %s", got, missing, want)
	}
}
