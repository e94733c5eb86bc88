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

// number returns the value of a key, or zero if it is absent or not a number.
func (e liteLLMEntry) number(key string) float64 { return decodeOrZero[float64](e[key]) }

// rates returns the rates whose keys end in suffix. A rate that the entry does not
// state has the same ratio to the input rate as it has in defaults.
func (e liteLLMEntry) rates(suffix string, defaults Rates) Rates {
	rate := func(key string) float64 { return math.Round(e.number(key+suffix)*1e15) / 1e9 }
	input := rate("input_cost_per_token")
	if defaults.Input != input {
		defaults = defaults.Times(input / defaults.Input)
	}
	r := Rates{
		Input:        input,
		Output:       cmp.Or(rate("output_cost_per_token"), defaults.Output),
		CacheRead:    cmp.Or(rate("cache_read_input_token_cost"), defaults.CacheRead),
		CacheWrite5m: cmp.Or(rate("cache_creation_input_token_cost"), defaults.CacheWrite5m),
	}
	r.CacheWrite1h = cmp.Or(rate("cache_creation_input_token_cost_above_1hr"), max(defaults.CacheWrite1h, r.CacheWrite5m))
	return r
}

func (e liteLLMEntry) isChatModel() bool {
	return slices.Contains([]string{"", "chat", "responses", "completion"}, decodeOrZero[string](e["mode"]))
}

// model returns nil for an entry that is not a chat model with a price per token.
// Whatever the entry does not state, such as earlier prices, comes from the known
// model, which may be nil.
func (e liteLLMEntry) model(id string, known *Model) *Model {
	if !e.isChatModel() {
		return nil
	}
	m := baseModel(id, known)
	m.AsOf = "LiteLLM"
	m.source = fromLiteLLM
	m.Caveat = ""
	if window := e.number("max_input_tokens"); window >= 1 && window <= maxTokens {
		m.Window = int64(window)
	}
	current := m.currentPeriod()
	baseRates := current.Rates
	if baseRates.Input == 0 { // A user's file made it free, which gives no proportions.
		baseRates = baseModel(id, nil).currentPeriod().Rates
	}
	e.setRates(current, baseRates)

	providerEntry := decodeOrZero[liteLLMEntry](e["provider_specific_entry"])
	m.tiers[Fast] = cmp.Or(providerEntry.number("fast"), m.tiers[Fast])
	m.usOnly = cmp.Or(providerEntry.number("us"), m.usOnly)
	for tier, suffix := range tierSuffixes {
		multiplier := math.Round(1e6*e.rates(suffix, baseRates).Input/current.Rates.Input) / 1e6
		m.tiers[tier] = cmp.Or(multiplier, m.tiers[tier])
	}

	// LiteLLM writes a price of zero where it knows none.
	if current.Rates.Input == 0 || current.Rates.Output == 0 {
		return nil
	}
	if slices.ContainsFunc(current.LongContexts, func(step LongContext) bool { return !step.Rates.inRange() }) {
		return nil
	}
	if !current.Rates.inRange() || !inRange(m.tiers[:]...) || !inRange(m.usOnly) {
		return nil
	}
	return m
}

// tierSuffixes end the keys of each tier's rates.
var tierSuffixes = map[Tier]string{Fast: "_priority", Flex: "_flex", Batch: "_batches"}

// baseModel returns what an entry's prices are applied to: a copy of the known model,
// or else a model with its vendor's usual ratios between rates.
func baseModel(id string, known *Model) *Model {
	if known != nil {
		m := *known
		m.Periods = slices.Clone(m.Periods)
		return &m
	}
	vendor := vendorOf(id)
	ratios := cmp.Or(vendor.Rules().ratios, Rates{Input: 1, CacheWrite5m: 1, CacheWrite1h: 1, CacheRead: 1})
	return &Model{Vendor: vendor, Periods: []Period{{Rates: ratios}}}
}

var longContextKey = regexp.MustCompile(`^input_cost_per_token(_above_([1-9]\d{0,4})k_tokens)$`)

const (
	// maxTokens bounds a size of prompt.
	maxTokens = 1e12
	// maxSteps bounds the steps of an entry's rates. Real ones have up to four.
	maxSteps = 16
)

// setRates gives a period the entry's rates. Those that it does not state keep the
// proportions of defaults.
func (e liteLLMEntry) setRates(p *Period, defaults Rates) {
	steps := slices.Clone(p.LongContexts)
	p.Rates = e.rates("", defaults)
	if tiers := e.tieredRates(defaults); len(tiers) > 0 {
		*p = Period{Rates: tiers[0].Rates}
		steps = tiers[1:]
	} else if stated := e.longContexts(p.Rates); len(stated) > 0 {
		steps = stated
	} else {
		for i := range steps {
			steps[i].Rates = steps[i].Rates.Times(p.Rates.Input / defaults.Input)
		}
	}
	p.LongContexts = steps
}

// tieredRates returns the steps of "tiered_pricing", each of which is for a range of prompts.
func (e liteLLMEntry) tieredRates(defaults Rates) (steps []LongContext) {
	for _, tier := range decodeOrZero[[]liteLLMEntry](e["tiered_pricing"]) {
		from := decodeOrZero[[2]float64](tier["range"])[0]
		if tier.number("input_cost_per_token") > 0 && from >= 0 && from <= maxTokens {
			steps = append(steps, LongContext{Above: int64(from), Rates: tier.rates("", defaults)})
		}
	}
	return inOrder(steps)
}

// longContexts returns the steps that the entry states with keys such as
// input_cost_per_token_above_200k_tokens.
func (e liteLLMEntry) longContexts(defaults Rates) (steps []LongContext) {
	for key := range e {
		match := longContextKey.FindStringSubmatch(key)
		if match == nil || e.number(key) <= 0 {
			continue
		}
		thousands, _ := strconv.ParseInt(match[2], 10, 64) // the pattern admits only a number
		steps = append(steps, LongContext{Above: 1000 * thousands, Rates: e.rates(match[1], defaults)})
	}
	return inOrder(steps)
}

// inOrder returns one step for each size of prompt, from the smallest on.
func inOrder(steps []LongContext) []LongContext {
	slices.SortStableFunc(steps, func(a, b LongContext) int { return cmp.Compare(a.Above, b.Above) })
	steps = slices.CompactFunc(steps, func(a, b LongContext) bool { return a.Above == b.Above })
	return steps[:min(len(steps), maxSteps)]
}

// inRange reports whether all the values can be rates or multipliers.
func inRange(values ...float64) bool {
	for _, value := range values {
		if math.IsNaN(value) || value < 0 || value > maxRate {
			return false
		}
	}
	return true
}

func (r Rates) inRange() bool {
	return inRange(r.Input, r.CacheWrite5m, r.CacheWrite1h, r.CacheRead, r.Output)
}

// makersKey matches the key of a model under its own maker. A maker may also resell
// others' models, at prices that are not theirs.
var makersKey = regexp.MustCompile(`^(?:zai/glm|moonshot/(?:kimi|moonshot)|minimax/minimax|dashscope/(?:qwen|qwq)|` +
	`deepseek/deepseek|xai/grok|gemini/gemini|mistral/[a-z]+stral)[^/]*$`)

// liteLLMModels returns the models of LiteLLM's file, and how many entries it left out.
func (t *Table) liteLLMModels(file []byte) (models []*Model, leftOut int) {
	entries := decodeOrZero[object](file)
	// The keys under a maker come last, since they take the bare id only if no other key has.
	var keys, makersKeys []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if makersKey.MatchString(strings.ToLower(key)) {
			makersKeys = append(makersKeys, key)
		} else {
			keys = append(keys, key)
		}
	}
	seen := map[string]bool{}
	for _, key := range slices.Concat(keys, makersKeys) {
		id := strings.ToLower(key)
		if _, bare, _ := strings.Cut(id, "/"); makersKey.MatchString(id) && !seen[bare] {
			id = bare
		}
		m := t.liteLLMModel(id, decodeOrZero[liteLLMEntry](entries[key]))
		if m == nil || id == "" || seen[id] {
			leftOut++
			continue
		}
		seen[id] = true
		models = append(models, m)
	}
	return models, leftOut
}

// liteLLMModel returns the model of one entry, or nil if it is left out.
func (t *Table) liteLLMModel(id string, entry liteLLMEntry) *Model {
	known, _ := t.Lookup(id)
	m := entry.model(id, known)
	if m == nil {
		return nil
	}
	m.takeID(id, known) // An alias too becomes a model of its own.
	m.hasRegionalID = m.hasRegionalID || isRegional(id)
	if known != nil {
		m.override = cmp.Or(describeOverride(m, known), known.override)
	}
	return m
}
