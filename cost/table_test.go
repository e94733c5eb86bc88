package cost

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLookup(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]string{
		"claude-haiku-4-5-20251001":                  "claude-haiku-4-5",
		"eu.anthropic.claude-opus-4-5-20251101-v1:0": "claude-opus-4-5",
		"anthropic.claude-opus-4-6-v1":               "claude-opus-4-6",
		"claude-3-5-sonnet@20241022":                 "claude-3-5-sonnet",
		"claude-3-5-sonnet-v2@20241022":              "claude-3-5-sonnet",
		"claude-opus-5[1m]":                          "claude-opus-5",
		"claude-opus-4-6-thinking":                   "claude-opus-4-6",
		"anthropic/claude-sonnet-4.5":                "claude-sonnet-4-5",
		"claude-4-opus-20250514":                     "claude-opus-4",
		"GPT-5.4-mini":                               "gpt-5.4-mini",
		"gpt-5-2025-08-07":                           "gpt-5",
		"gpt-5.6":                                    "gpt-5.6-sol",
		"codex-mini-latest":                          "codex-mini-latest",
		"arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-20250514-v1:0": "claude-sonnet-4",
		"arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/claude-opus-5":                  "",
		"claude-fable-5-9": "", "gpt-5.4-minis": "", "gpt-5.9": "", "claude-mythos-preview": "", "my-claude-opus-5": "", "": "",
	} {
		got := ""
		if m, ok := Builtin().Lookup(id); ok {
			got = m.ID
		}
		if got != want {
			t.Errorf("%q is %q, want %q", id, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]string{"claude-sonet-5-5": "claude-sonnet-5-5", "haiku": "claude-haiku-5-5", "gpt5.5": "gpt-5.5"} {
		if got := Builtin().Nearest(id, 3); len(got) != 3 || got[0] != want {
			t.Errorf("%q is nearest to %q, want %q first", id, got, want)
		}
	}
}

func TestLongContextEndedOnADay(t *testing.T) {
	t.Parallel()
	m, _ := Builtin().Lookup("claude-opus-4-6")
	midnight := time.Date(2026, 3, 13, 0, 0, 0, 0, time.UTC)
	for terms, want := range map[Terms]float64{
		{At: midnight.Add(-1), Prompt: 200_001}: 37.5, {At: midnight.Add(-1), Prompt: 200_000}: 25,
		{At: midnight, Prompt: 200_001}: 25, {Prompt: 200_001}: 25, {Tier: Batch}: 12.5,
	} {
		if got := m.Rates(terms).Output; got != want {
			t.Errorf("%+v: output at %v, want %v", terms, got, want)
		}
	}
}

func TestGeminiRates(t *testing.T) {
	t.Parallel()
	newYear := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	rates := func(input, read, output float64) Rates {
		return Rates{Input: input, CacheWrite5m: input, CacheWrite1h: input, CacheRead: read, Output: output}
	}
	for _, test := range []struct {
		id    string
		terms Terms
		want  Rates
	}{
		{"gemini-3.8-flash", Terms{At: newYear.Add(-1)}, rates(0.75, 0.075, 3.75)},
		{"gemini-3.8-flash", Terms{At: newYear}, rates(1.5, 0.15, 7.5)},
		{"google/gemini-3.8-flash", Terms{At: newYear, Tier: Flex}, rates(0.75, 0.075, 3.75)},
		{"gemini-3.1-pro-preview-customtools", Terms{Prompt: 200_000}, rates(2, 0.2, 12)},
		{"models/gemini-3.1-pro-preview", Terms{Prompt: 200_001}, rates(4, 0.4, 18)},
	} {
		m, ok := Builtin().Lookup(test.id)
		if !ok || m.Vendor != Google || !m.CacheRules().Automatic {
			t.Fatalf("%s is %+v", test.id, m)
		}
		if got := m.Rates(test.terms); got != test.want {
			t.Errorf("%s, %+v: %+v, want %+v", test.id, test.terms, got, test.want)
		}
	}
}

const ownPrices = "\ufeff" + `{"schema": 1, "models": [
	{"id": "House-Model", "aliases": ["house"], "note": "ours", "rates": {"input": 1, "output": 2, "cache_read": null}},
	{"id": "us.anthropic.claude-opus-5", "rates": {"input": 7, "output": 8}},
	{"id": "gpt-5.6", "rates": {"input": 3, "output": 4, "cache_read": 0}}]}`

func TestPriceFileAddsAndOverrides(t *testing.T) {
	t.Parallel()
	table, err := Builtin().With([]byte(ownPrices))
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]struct {
		name  string
		rates Rates
	}{
		"house": {"other", Rates{1, 1, 1, 1, 2}}, "gpt-5.6-sol": {"gpt-5.6-sol", Rates{3, 3, 3, 0, 4}},
		"us.anthropic.claude-opus-5": {"claude-opus-5", Rates{7, 7, 7, 7, 8}}, "claude-opus-5": {"claude-opus-5", Rates{5, 6.25, 10, 0.5, 25}},
	} {
		m, ok := table.Lookup(id)
		if !ok || m.Rates(Terms{Prompt: 1e6, At: time.Unix(1, 0)}) != want.rates || PublicName(m).String() != want.name {
			t.Errorf("%s is %+v", id, m)
		}
	}
	if m, _ := Builtin().Lookup("gpt-5.6"); m.Rates(Terms{}).Input != 4 {
		t.Error("the built-in table changed")
	}
}

func TestPriceFileMistakes(t *testing.T) {
	t.Parallel()
	row := func(fields string) string { return `{"models":[{"id":"m",` + fields + `}]}` }
	for file, want := range map[string]string{
		"{\n\n,secret}":                    "line 3: not valid JSON",
		`{"m": {"input": 1}}`:              `no "models"`,
		`{"schema": 2}`:                    "schema 2 is newer",
		row(`"rates":{"input":"1"}`):       "has the wrong type",
		row(`"rates":{"input":1}`):         `"output" are required`,
		row(`"rates":{"input":-1}`):        "input must be between",
		row(`"rates":{"inptu":1}`):         `unknown key "inptu"`,
		row(`"multipliers":{"fast":1e99}`): "fast must be between",
		row(`"earlier":[{"before":"May","rates":{"input":1,"output":1}}]`):              `"before" must be a date`,
		row(`"rates":{"input":1,"output":1}},{"id":"M","rates":{"input":1,"output":1}`): "listed twice",
	} {
		if _, err := Builtin().With([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestBuiltinEqualsTheSourcedPrices(t *testing.T) {
	t.Parallel()
	root := os.Getenv("SESSION_REPLAY_SHARED")
	if root == "" {
		t.Skip("set SESSION_REPLAY_SHARED to the folder that holds prices/")
	}
	file, err := os.ReadFile(filepath.Join(root, "prices", "prices.json"))
	if err != nil {
		t.Fatal(err)
	}
	sourced, err := new(Table).With(file)
	if err != nil {
		t.Fatal(err)
	}
	// The built-in table has further models after these, and later news of two caches.
	later := map[string]CacheRules{
		"claude-opus-5-6":   {MinPrefix: 512, Lifetime: 5 * time.Minute},
		"claude-sonnet-5-6": {MinPrefix: 512, Lifetime: 5 * time.Minute},
	}
	if !slices.EqualFunc(sourced.models, Builtin().models[:len(sourced.models)], func(a, b *Model) bool {
		return a.ID == b.ID && a.tiers == b.tiers && a.Tokenizer == b.Tokenizer &&
			cmp.Or(later[a.ID], a.CacheRules()) == b.CacheRules() && reflect.DeepEqual(a.Periods, b.Periods)
	}) {
		t.Error("the tables differ")
	}
}

func TestNamesReadBack(t *testing.T) {
	t.Parallel()
	for text, valid := range map[string]bool{`"gpt-5"`: true, `"other"`: true, `"other_2"`: true, `"other_1"`: false, `"7"`: false, `"mine"`: false} {
		var n Name
		if err := json.Unmarshal([]byte(text), &n); (err == nil) != valid || valid && `"`+n.String()+`"` != text {
			t.Errorf("%s reads as %v, %v", text, n, err)
		}
	}
}

func FuzzPriceFile(f *testing.F) {
	f.Add([]byte(ownPrices))
	f.Add([]byte(makersSample))
	f.Add([]byte(`{"m": {"mode": "chat", "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6, "input_cost_per_token_above_200k_tokens": 3e-6}}`))
	f.Add(builtinPrices[:strings.Index(string(builtinPrices), "},\n")+1])
	f.Fuzz(func(t *testing.T, file []byte) {
		table, err := Builtin().With(file)
		if err != nil {
			return
		}
		table.Warnings(Builtin().Models())
		for _, m := range table.Models() {
			if total := m.Rates(Terms{Prompt: 1e9, Tier: Fast}).Charge(Usage{1, 1, 1, 1, 1}).Total(); !(total >= 0 && total < 1e8) {
				t.Errorf("five tokens cost %v", total)
			}
		}
	})
}

func ExampleBill() {
	model, _ := Builtin().Lookup("us.anthropic.claude-sonnet-4-6")
	usage := Usage{CacheWrite1h: 10_000, CacheRead: 100_000, Output: 1000}
	var bill Bill
	bill.Add(model.Rates(Terms{Prompt: usage.Prompt()}), usage)
	fmt.Printf("$%.3f\n", bill.Charge().Total())
	// Output: $0.105
}
