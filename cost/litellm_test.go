package cost

import (
	"testing"
	"time"
)

const liteLLMSample = `{
 "sample_spec": {"input_cost_per_token": 0.0, "mode": "one of: chat, embedding", "max_tokens": "a note"},
 "painter": {"mode": "image_generation", "input_cost_per_token": 1e-6, "output_cost_per_token": 1e-6},
 "local/free": {"mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0},
 "broken": {"input_cost_per_token": -1, "output_cost_per_token": "x"},
 "note": "text",
 "House-Model": {"mode": "chat", "input_cost_per_token": 3e-7, "output_cost_per_token": 1.1e-6, "cache_read_input_token_cost": 3e-8,
  "input_cost_per_token_above_128k_tokens": 6e-7, "output_cost_per_token_above_128k_tokens": 2e-6, "input_cost_per_token_above_512k_tokens": 9e-7,
  "input_cost_per_token_priority": 7.5e-7},
 "claude-sonnet-5-5": {"mode": "chat", "input_cost_per_token": 4e-6, "output_cost_per_token": 1e-5, "provider_specific_entry": {"fast": 6}},
 "eu.anthropic.claude-sonnet-4-6": {"input_cost_per_token": 3.3e-6, "output_cost_per_token": 1.65e-5, "cache_read_input_token_cost": 3.3e-7,
  "cache_creation_input_token_cost": 4.125e-6, "cache_creation_input_token_cost_above_1hr": 6.6e-6}
}`

func TestLiteLLM(t *testing.T) {
	t.Parallel()
	table, err := Builtin().With([]byte(liteLLMSample))
	if err != nil || table.LeftOut != 5 {
		t.Fatalf("%+v, %v", table, err)
	}
	for _, c := range []struct {
		id    string
		terms Terms
		want  Rates
	}{
		{"house-model", Terms{}, Rates{0.3, 0.3, 0.3, 0.03, 1.1}},
		{"house-model", Terms{Prompt: 128_001}, Rates{0.6, 0.6, 0.6, 0.06, 2}},
		{"house-model", Terms{Tier: Fast}, Rates{0.75, 0.75, 0.75, 0.075, 2.75}},
		{"claude-sonnet-5-5", Terms{}, Rates{4, 5, 8, 0.2, 10}}, // its cache rates keep their proportions
		{"claude-sonnet-5-5", Terms{Tier: Fast}, Rates{4, 5, 8, 0.2, 10}.Times(6)},
		{"claude-sonnet-5-5", Terms{At: time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC)}, Rates{2, 2.5, 4, 0.2, 10}},
		{"eu.anthropic.claude-sonnet-4-6", Terms{}, Rates{3.3, 4.125, 6.6, 0.33, 16.5}},
		{"claude-sonnet-4-6", Terms{}, Rates{3, 3.75, 6, 0.3, 15}},
	} {
		if m, ok := table.Lookup(c.id); !ok || m.Rates(c.terms) != c.want {
			t.Errorf("%s, %+v: got %+v", c.id, c.terms, m)
		}
	}
	if _, ok := table.Lookup("local/free"); ok {
		t.Error("a model is free")
	}
}

func TestLiteLLMScalesLongContextRatesAndLeavesTheEarlierTableAlone(t *testing.T) {
	t.Parallel()
	earlier, err := Builtin().With([]byte(`{"models": [{"id": "own", "rates": {"input": 1, "output": 2},
		"long_context": {"over_prompt_tokens": 100, "rates": {"input": 3, "output": 4}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	later, err := earlier.With([]byte(`{"own": {"input_cost_per_token": 2e-6, "output_cost_per_token": 4e-6}}`))
	if err != nil {
		t.Fatal(err)
	}
	for table, want := range map[*Table]float64{earlier: 3, later: 6} {
		if m, _ := table.Lookup("own"); m.Rates(Terms{Prompt: 101}).Input != want {
			t.Errorf("a long prompt has the rates %+v, want an input rate of %v", m.Rates(Terms{Prompt: 101}), want)
		}
	}
}
