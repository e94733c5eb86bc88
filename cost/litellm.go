package cost

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// liteLLMEntry is one model in LiteLLM's model_prices_and_context_window.json. Its
// keys are open-ended, and its prices are per token.
type liteLLMEntry map[string]json.RawMessage

// number returns zero for what is absent, or is no number.
func (e liteLLMEntry) number(key string) (n float64) {
	_ = json.Unmarshal(e[key], &n)
	return n
}

// rates returns those whose keys have an ending. One that the entry does not state
// is to its input rate as it is in like.
func (e liteLLMEntry) rates(ending string, like Rates) Rates {
	rate := func(key string) float64 { return math.Round(e.number(key+ending)*1e15) / 1e9 }
	input := rate("input_cost_per_token")
	if like.Input != input {
		like = like.Times(input / like.Input)
	}
	r := Rates{
		Input: input, Output: cmp.Or(rate("output_cost_per_token"), like.Output), CacheRead: cmp.Or(rate("cache_read_input_token_cost"), like.CacheRead),
		CacheWrite5m: cmp.Or(rate("cache_creation_input_token_cost"), like.CacheWrite5m),
	}
	r.CacheWrite1h = cmp.Or(rate("cache_creation_input_token_cost_above_1hr"), max(like.CacheWrite1h, r.CacheWrite5m))
	return r
}

var longContextKey = regexp.MustCompile(`^input_cost_per_token(_above_([1-9]\d{0,4})k_tokens)$`)

// model returns nil for an entry that is no chat model with a price per token. What
// it does not state, earlier prices among that, is as in the known model, if any.
func (e liteLLMEntry) model(id string, known *Model) *Model {
	var mode string
	_ = json.Unmarshal(e["mode"], &mode)
	if !slices.Contains([]string{"", "chat", "responses", "completion"}, mode) {
		return nil
	}
	m := &Model{Vendor: vendorOf(id), Periods: []Period{{Rates: Rates{Input: 1, CacheWrite5m: 1, CacheWrite1h: 1, CacheRead: 1}}}}
	if known != nil {
		*m = *known
		m.Periods = slices.Clone(m.Periods)
	} else if m.Vendor == Anthropic {
		m.Periods[0].Rates = Rates{Input: 1, CacheWrite5m: 1.25, CacheWrite1h: 2, CacheRead: 0.1}
	}
	now := &m.Periods[len(m.Periods)-1]
	was := now.Rates
	if now.Rates = e.rates("", was); now.Rates.Input != was.Input {
		now.Long = now.Long.Times(now.Rates.Input / was.Input)
	}
	lowest := int64(math.MaxInt64) // a request has one long-context tier
	for key := range e {
		if match := longContextKey.FindStringSubmatch(key); match != nil && e.number(key) > 0 {
			if thousands, _ := strconv.ParseInt(match[2], 10, 64); thousands < lowest {
				lowest, now.LongAbove, now.Long = thousands, 1000*thousands, e.rates(match[1], now.Rates)
			}
		}
	}
	var own liteLLMEntry
	_ = json.Unmarshal(e["provider_specific_entry"], &own)
	m.tiers[Fast], m.usOnly = cmp.Or(own.number("fast"), m.tiers[Fast]), cmp.Or(own.number("us"), m.usOnly)
	for tier, ending := range map[Tier]string{Fast: "_priority", Flex: "_flex", Batch: "_batches"} {
		m.tiers[tier] = cmp.Or(math.Round(1e6*e.rates(ending, was).Input/now.Rates.Input)/1e6, m.tiers[tier])
	}
	r, long := now.Rates, now.Long
	for _, n := range append(m.tiers[:], m.usOnly, r.Input, r.Output, r.CacheRead, r.CacheWrite5m, r.CacheWrite1h, long.Input, long.Output, long.CacheRead, long.CacheWrite5m, long.CacheWrite1h) {
		if !(n >= 0 && n <= maxRate) {
			return nil
		}
	}
	if m.AsOf = "LiteLLM"; r.Input == 0 || r.Output == 0 { // a price of nothing there means that none is known
		return nil
	}
	return m
}

// liteLLMModels returns the models of LiteLLM's file, and how many entries it left out.
func (t *Table) liteLLMModels(file []byte) (models []*Model, leftOut int) {
	var entries map[string]json.RawMessage
	_ = json.Unmarshal(file, &entries) // it is known to be an object
	given := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		var entry liteLLMEntry
		_ = json.Unmarshal(entries[key], &entry) // anything else has no price
		id := strings.ToLower(key)
		known, _ := t.Lookup(id)
		m := entry.model(id, known)
		if old := t.byID[id]; m != nil && (old == nil || old.ID != id) { // an alias is priced on its own
			m.ID, m.aliases, m.newest = id, nil, false
		}
		if m == nil || id == "" || given[id] {
			leftOut++
			continue
		}
		given[id], models = true, append(models, m)
	}
	return models, leftOut
}
