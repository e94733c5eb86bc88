package cost_test

import (
	"os"
	"reflect"
	"testing"
	"time"

	"session-replay/cost"
)

// storedPrices opens a price file that uses every key of schema 1. Users keep such
// files, so it is never edited.
func storedPrices(t *testing.T) *cost.Table {
	t.Helper()
	file, err := os.ReadFile("testdata/prices-1.json")
	if err != nil {
		t.Fatal(err)
	}
	table, err := new(cost.Table).With(file)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func midnight(month time.Month, day int) time.Time {
	return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)
}

func TestStoredPricesKeepTheirModels(t *testing.T) {
	t.Parallel()
	table := storedPrices(t)
	if !table.Date.Equal(midnight(time.November, 5)) || len(table.Models()) != 3 {
		t.Errorf("got %d models, compiled on %v", len(table.Models()), table.Date)
	}
	for _, want := range []struct {
		id, asOf  string
		vendor    cost.Vendor
		tokenizer cost.Tokenizer
		minPrefix int64
		periods   []cost.Period
	}{
		{
			id: "house-large", asOf: "2026-11-04", vendor: cost.Anthropic, tokenizer: cost.ClaudeOld, minPrefix: 2048,
			periods: []cost.Period{
				{
					Before:       midnight(time.March, 1),
					Rates:        cost.Rates{Input: 10, CacheWrite5m: 12, CacheWrite1h: 12, CacheRead: 1, Output: 40},
					LongContexts: []cost.LongContext{{Above: 90_000, Rates: cost.Rates{Input: 20, CacheWrite5m: 20, CacheWrite1h: 20, CacheRead: 20, Output: 60}}},
				},
				{
					Before: midnight(time.September, 1),
					Rates:  cost.Rates{Input: 5, CacheWrite5m: 5, CacheWrite1h: 5, CacheRead: 5, Output: 21},
				},
				{
					Rates:        cost.Rates{Input: 3, CacheWrite5m: 4, CacheWrite1h: 7, CacheRead: 0.25, Output: 17},
					LongContexts: []cost.LongContext{{Above: 150_000, Rates: cost.Rates{Input: 6, CacheWrite5m: 8, CacheWrite1h: 14, CacheRead: 0.5, Output: 26}}},
				},
			},
		},
		{
			id: "house-small", asOf: "2026-10", vendor: cost.OpenAI, tokenizer: cost.GPT, minPrefix: 1024,
			periods: []cost.Period{{Rates: cost.Rates{Input: 1, CacheWrite5m: 1.5, CacheWrite1h: 1.5, CacheRead: 1, Output: 8}}},
		},
		{
			id: "house-medium", tokenizer: cost.ClaudeNew, minPrefix: 1024,
			periods: []cost.Period{{Rates: cost.Rates{Input: 2, CacheWrite5m: 2, CacheWrite1h: 2, CacheRead: 2, Output: 11}}},
		},
	} {
		got, ok := table.Lookup(want.id)
		if !ok {
			t.Fatalf("%s is missing", want.id)
		}
		if got.ID != want.id || got.AsOf != want.asOf || got.Vendor != want.vendor || got.Tokenizer != want.tokenizer ||
			got.CacheRules().MinPrefix != want.minPrefix || !reflect.DeepEqual(got.Periods, want.periods) {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
}

func TestStoredPricesKeepAliasesAndMultipliers(t *testing.T) {
	t.Parallel()
	table := storedPrices(t)
	newest := table.Newest()
	if len(newest) != 1 || newest[0].ID != "house-large" {
		t.Fatalf("the newest models are %+v", newest)
	}
	large := newest[0]
	for _, alias := range []string{"house-xl", "house-latest"} {
		if got, _ := table.Lookup(alias); got != large {
			t.Errorf("%s names %+v", alias, got)
		}
	}
	for tier, want := range map[cost.Tier]float64{cost.Fast: 3, cost.Ultrafast: 9, cost.Flex: 0.75, cost.Batch: 0.5} {
		if got, _ := large.Multiplier(tier); got != want {
			t.Errorf("tier %d multiplies by %v, want %v", tier, got, want)
		}
	}
	if got := large.Rates(cost.Terms{USOnly: true}).Input; got != 3*1.25 {
		t.Errorf("input in the US costs %v", got)
	}
}
