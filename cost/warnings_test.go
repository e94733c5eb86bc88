package cost

import (
	"strings"
	"testing"
)

func tableWith(t *testing.T, files ...string) *Table {
	t.Helper()
	table := Builtin()
	for _, file := range files {
		next, err := table.With([]byte(file))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		table = next
	}
	return table
}

func fileOf(rows ...string) string { return `{"models":[{` + strings.Join(rows, "},{") + `}]}` }

func checkInputRates(t *testing.T, table *Table, want map[string]float64) {
	t.Helper()
	for id, rate := range want {
		if m, ok := table.Lookup(id); !ok || m.Rates(Terms{Region: RegionOf(id)}).Input != rate {
			t.Errorf("%q is %+v, want input at %v", id, m, rate)
		}
	}
}

const (
	plainRates = `"rates":{"input":1,"output":20}`
	fullRates  = `"rates":{"input":4,"output":20,"cache_read":0.4,"cache_write_5m":5,"cache_write_1h":8}`
)

func TestSlipsAreNeverSilent(t *testing.T) {
	t.Parallel()
	for row, want := range map[string]string{
		`"id":"m","cache_read":0.1,` + plainRates:                                                 `"cache_read" is ignored: it belongs inside a model's "rates"`,
		`"id":"m","fast":2,` + plainRates:                                                         `inside a model's "multipliers"`,
		`"id":"m","multiplier":{"fast":2},` + plainRates:                                          `did you mean "multipliers"?`,
		`"id":"m","discount":0.1,` + plainRates:                                                   "no such key",
		`"id":"m","provider":"antropic",` + plainRates:                                            `did you mean "anthropic"?`,
		`"id":"m","line":7,` + plainRates:                                                         `"line" is ignored`,
		`"id":"m","context_window":"1M",` + plainRates:                                            `"context_window" is ignored`,
		`"id":"m","multipliers":{"batch":50},` + plainRates:                                       "not a percentage",
		`"id":"m","rates":{"input":3e-6,"output":15e-6}`:                                          "not per token",
		`"id":"m","rates":{"input":0.003,"output":0.015}`:                                         "per thousand",
		`"id":"gpt-5.5-pro","rates":{"input":0.03,"output":0.18}`:                                 "per thousand",
		`"id":"m","rates":{"input":3,"output":15,"cache_read":30}`:                                `"cache_read" above "input"`,
		`"id":"claude-opus-4-6","rates":{"input":4.5,"output":22.5}`:                              `"cache_read": 0.45, "cache_write_5m": 5.625, "cache_write_1h": 9`,
		`"id":"gpt-5.5","rates":{"input":4.5,"output":27}`:                                        "reads $4.5 (was $0.5)",
		`"id":"claude-opus-4-6-20260205",` + fullRates:                                            "to price all of claude-opus-4-6",
		`"id":"claude-opsu-4-6",` + fullRates:                                                     "to price all of claude-opus-4-6",
		`"id":"m",` + plainRates + `},{"id":"m ",` + fullRates:                                    "another row prices",
		`"id":"m","earlier":[{"before":"2026-01-01","input":2,` + plainRates + `}],` + plainRates: `"input" is ignored`,
	} {
		table := tableWith(t, fileOf(row))
		used, _ := table.Lookup("claude-opus-4-6")
		if got := table.Warnings([]*Model{used}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q, want %q", row, got, want)
		}
	}
}

func TestSoundFilesGiveNoWarning(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		string(builtinPrices),
		fileOf(`"id":"claude-opus-4.6","note":{"by":1},"owner":"finance",` + fullRates),
		fileOf(`"id":"on-our-own-machine","rates":{"input":0,"output":0}`),
	} {
		if got := tableWith(t, file).Warnings(nil); len(got) > 0 {
			t.Errorf("%.80s: got %q", file, got)
		}
	}
}

func TestFileIDsAreMatchedInAnySpelling(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"claude-opus-4.6", "claude-opus-4-6 ", "CLAUDE-4.6-opus"} {
		checkInputRates(t, tableWith(t, fileOf(`"id":"`+id+`",`+fullRates)), map[string]float64{"claude-opus-4-6-20260205": 4})
	}
	table := tableWith(t, fileOf(`"id":" House-1.5 ","aliases":["Hut "],`+plainRates))
	checkInputRates(t, table, map[string]float64{"house-1.5": 1, "azure/house-1-5": 1, "hut": 1})
}

func TestTwoNamesOfAModelKeepTheirOwnPrices(t *testing.T) {
	t.Parallel()
	for first, second := range map[string]string{
		"claude-opus-4.6":          "claude-opus-4-6",
		"claude-opus-4.7":          "claude-4.7-opus",
		"gpt-daybreak-blue-latest": "gpt-5.6-sol",
		"gpt-5.4-high":             "gpt-5.4",
	} {
		table := tableWith(t, fileOf(`"id":"`+first+`",`+plainRates, `"id":"`+second+`",`+fullRates))
		checkInputRates(t, table, map[string]float64{first: 1, second: 4, "openai/" + second: 4})
	}
}

func TestLaterFileIsOnTop(t *testing.T) {
	t.Parallel()
	table := tableWith(t,
		`{"claude-haiku-4-5-20251001": {"input_cost_per_token": 2e-6, "output_cost_per_token": 5e-6}}`,
		fileOf(`"id":"a","aliases":["first"],`+plainRates, `"id":"b",`+plainRates),
		fileOf(`"id":"a",`+fullRates, `"id":"claude-haiku-4-5",`+fullRates),
	)
	checkInputRates(t, table, map[string]float64{"a": 4, "first": 4, "b": 1, "claude-haiku-4-5-20251001": 4})
}

const makersSample = `{
 "zai/glm-5": {"input_cost_per_token": 2e-6, "output_cost_per_token": 3.2e-6},
 "dashscope/kimi-k3": {"input_cost_per_token": 9e-6, "output_cost_per_token": 2e-5},
 "minimax/MiniMax-M9": {"input_cost_per_token": 5e-7, "output_cost_per_token": 1e-6},
 "deepseek-chat": {"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6},
 "deepseek/deepseek-chat": {"input_cost_per_token": 3e-6, "output_cost_per_token": 4e-6},
 "gpt-5.6-sol": {"input_cost_per_token": 5e-6, "output_cost_per_token": 3e-5},
 "gpt-5.4": {"input_cost_per_token": 2.5e-6, "output_cost_per_token": 1.5e-5},
 "us.anthropic.claude-opus-5": {"input_cost_per_token": 5.5e-6, "output_cost_per_token": 2.75e-5},
 "dashscope/qwen9-max": {"mode": "chat", "max_input_tokens": 250000.0, "tiered_pricing": [
  {"range": [0, 30000.0], "input_cost_per_token": 1e-6, "output_cost_per_token": 5e-6, "cache_read_input_token_cost": 1e-7},
  {"range": [30000.0, 100000.0], "input_cost_per_token": 2e-6, "output_cost_per_token": 9e-6},
  {"range": [100000.0, 250000.0], "input_cost_per_token": 3e-6, "output_cost_per_token": 15e-6}]}
}`

func TestLiteLLMMakersAndTiers(t *testing.T) {
	t.Parallel()
	table := tableWith(t, makersSample)
	checkInputRates(t, table, map[string]float64{
		"glm-5": 2, "zai/glm-5": 2, "kimi-k3": 3, "dashscope/kimi-k3": 9, "MiniMax-M9": 0.5,
		"deepseek-chat": 1, "deepseek/deepseek-chat": 3, "us.anthropic.claude-opus-5": 5.5,
	})
	qwen, _ := table.Lookup("qwen9-max")
	for prompt, want := range map[int64]float64{30_000: 5, 30_001: 9, 100_001: 15, 900_000: 15} {
		if got := qwen.Rates(Terms{Prompt: prompt}).Output; got != want {
			t.Errorf("output costs %v after %d tokens, want %v", got, prompt, want)
		}
	}
	if qwen.Window != 250_000 || qwen.Rates(Terms{}).CacheRead != 0.1 {
		t.Errorf("got %+v", qwen)
	}
}

func TestLiteLLMOverridesAreNamedUsedFirst(t *testing.T) {
	t.Parallel()
	table := tableWith(t, makersSample)
	glm, _ := table.Lookup("glm-5")
	regional, _ := table.Lookup("us.anthropic.claude-opus-5")
	got := table.Warnings([]*Model{regional, glm})
	const want = ":\n  glm-5: input $2 in place of $1\n  gpt-5.6-sol: input $5 in place of $4"
	if len(got) != 1 || !strings.HasSuffix(got[0], want) {
		t.Errorf("got %q", got)
	}
}

func TestRepeatedKeysAndRatesOfZeroAreNotSilent(t *testing.T) {
	t.Parallel()
	for row, want := range map[string]string{
		`"id": "own", "rates": {"input": 1,` + "\n" + `"input": 2, "output": 3}`:    `line 2: the key "input" is given twice`,
		`"id": "claude-opus-4-5", "rates": {"input": 0, "output": 0}`:               `"input" of 0`,
		`"id": "claude-opus-4-5", "rates": {"input": 5, "output": 0}`:               `"output" of 0`,
		`"id": "own", "note": "a", "note": "b", "rates": {"input": 0, "output": 0}`: "",
	} {
		table, err := Builtin().With([]byte(`{"models": [{` + row + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(table.Warnings(nil), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: warnings %q, want %q", row, got, want)
		}
	}
}

func TestTheBuiltInPricesHaveNoSlips(t *testing.T) {
	t.Parallel()
	table, err := new(Table).With(builtinPrices)
	if err != nil {
		t.Fatal(err)
	}
	if len(table.slips) > 0 {
		t.Errorf("slips: %q", table.slips)
	}
}
