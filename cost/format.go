package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// maxRate bounds rates and multipliers, so that no total can overflow.
const maxRate = 1e6

// priceFile is the format of the built-in table and of users' files. Keys that
// it does not know are notes, except among rates, where they must be mistakes.
type priceFile struct {
	Schema   int        `json:"schema"`
	Compiled string     `json:"compiled"`
	Models   []priceRow `json:"models"`
}

// priceRow is one model. A file may use the keys of the raw fields for notes of its own, so a
// value of another type is no error there.
type priceRow struct {
	ID           string          `json:"id"`
	Aliases      []string        `json:"aliases,omitempty"`
	OtherNames   json.RawMessage `json:"also_known_as,omitzero"`
	Provider     string          `json:"provider,omitzero"`
	Tokenizer    string          `json:"tokenizer,omitzero"`
	MinCacheable int64           `json:"min_cacheable_tokens,omitzero"`
	CacheStep    json.RawMessage `json:"cache_step_tokens,omitzero"`
	CacheMinutes json.RawMessage `json:"cache_minutes,omitzero"`
	Newest       bool            `json:"newest,omitzero"`
	Line         json.RawMessage `json:"line,omitzero"`
	Window       json.RawMessage `json:"context_window,omitzero"`
	AsOf         string          `json:"as_of,omitzero"`
	Caveat       json.RawMessage `json:"caveat,omitzero"`
	Rates        numbers         `json:"rates"`
	Long         *longContextRow `json:"long_context,omitzero"`
	Multipliers  numbers         `json:"multipliers,omitempty"`
	Earlier      []periodRow     `json:"earlier,omitempty"`
}

func (row priceRow) line() Line {
	return LineNamed(foldID(decodeOrZero[string](row.Line)))
}

// periodRow is the prices that applied before a day, or the current ones.
type periodRow struct {
	Before string          `json:"before"`
	Rates  numbers         `json:"rates"`
	Long   *longContextRow `json:"long_context,omitzero"`
}

type longContextRow struct {
	Over  int64   `json:"over_prompt_tokens"`
	Rates numbers `json:"rates"`
	// Longer is written for a further step from LiteLLM's file, and is never read.
	Longer json.RawMessage `json:"long_context,omitzero"`
}

var (
	rateKeys       = []string{"input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "cache_write_30m", "cache_write_12h"}
	multiplierKeys = []string{"fast", "ultrafast", "flex", "batch", "us_only", "regional"}
)

// numbers is a JSON object of rates or multipliers. A null stands for "not offered".
type numbers map[string]*float64

// check refuses a key that is not known and a value that is out of range.
func (n numbers) check(known ...string) error {
	for _, key := range slices.Sorted(maps.Keys(n)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("unknown key %.40q: use %s", key, strings.Join(known, ", "))
		}
		if v := n[key]; v != nil && (*v < 0 || *v > maxRate) {
			return fmt.Errorf("%s must be between 0 and %.0f", key, maxRate)
		}
	}
	return nil
}

// MarshalJSON writes the rates in the order of Rates, and the multipliers in that of their keys.
func (n numbers) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, key := range slices.Concat([]string{"input", "cache_write_5m", "cache_write_1h", "cache_read", "output"}, multiplierKeys) {
		if n[key] != nil {
			value, err := json.Marshal(n[key])
			if err != nil {
				return nil, err
			}
			members = append(members, fmt.Appendf(nil, "%q:%s", key, value))
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// first returns the value of the first key that has one, or else zero.
func (n numbers) first(keys ...string) float64 {
	for _, key := range keys {
		if v := n[key]; v != nil {
			return *v
		}
	}
	return 0
}

// decodeOrZero returns the zero value for JSON of another type.
func decodeOrZero[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// tokenizerNames are the values of "tokenizer".
var tokenizerNames = map[string]Tokenizer{"old": ClaudeOld, "new": ClaudeNew}

// model returns the model that a row describes. Facts that the row leaves out come
// from the known model, which may be nil.
func (row priceRow) model(known *Model) (*Model, error) {
	m := &Model{ID: strings.ToLower(row.ID)}
	switch {
	case row.ID == "":
		return nil, errors.New(`it has no "id"`)
	case known != nil:
		*m = *known
	default:
		m.Vendor = vendorOf(m.ID)
	}
	m.AsOf = row.AsOf
	m.source = fromUser
	m.override = ""
	m.Caveat = decodeOrZero[string](row.Caveat)
	m.Line = cmp.Or(row.line(), m.Line)
	if window := decodeOrZero[int64](row.Window); window > 0 {
		m.Window = window
	}
	if minutes := decodeOrZero[uint16](row.CacheMinutes); minutes > 0 {
		m.cacheLifetime = time.Duration(minutes) * time.Minute
	}
	if step := decodeOrZero[int32](row.CacheStep); step > 0 {
		m.cacheStep = int64(step)
	}
	if row.MinCacheable > 0 {
		m.minCacheable = row.MinCacheable
	}
	if row.Provider != "" {
		m.Vendor = vendorNamed(row.Provider)
	}
	tokenizer, isKnown := tokenizerNames[row.Tokenizer]
	if row.Tokenizer != "" && !isKnown {
		return nil, errors.New(`"tokenizer" must be "old" or "new"`)
	}
	m.Tokenizer = cmp.Or(tokenizer, m.Tokenizer, m.Vendor.Rules().tokenizer)

	if err := row.Multipliers.check(multiplierKeys...); err != nil {
		return nil, fmt.Errorf("multipliers: %w", err)
	}
	if given := row.Multipliers; given != nil {
		m.tiers = [OtherTier + 1]float64{
			Fast:      given.first("fast"),
			Ultrafast: given.first("ultrafast"),
			Flex:      given.first("flex"),
			Batch:     given.first("batch"),
		}
		m.usOnly = cmp.Or(given.first("us_only"), m.usOnly)
		m.regional = cmp.Or(given.first("regional"), m.regional)
	}

	periods, err := row.periods()
	if err != nil {
		return nil, err
	}
	m.Periods = periods
	return m, nil
}

// periods returns the row's prices, from the earliest to the current.
func (row priceRow) periods() ([]Period, error) {
	var periods []Period
	for _, earlier := range row.Earlier {
		p, err := parsePeriod(earlier.Rates, earlier.Long)
		if err != nil {
			return nil, fmt.Errorf("earlier: %w", err)
		}
		p.Before, err = time.Parse(time.DateOnly, earlier.Before)
		if err != nil {
			return nil, errors.New(`earlier: "before" must be a date such as 2026-08-21`)
		}
		periods = append(periods, p)
	}
	slices.SortStableFunc(periods, func(a, b Period) int { return a.Before.Compare(b.Before) })
	current, err := parsePeriod(row.Rates, row.Long)
	if err != nil {
		return nil, err
	}
	return append(periods, current), nil
}

func parsePeriod(base numbers, long *longContextRow) (Period, error) {
	rates, err := parseRates(base)
	if err != nil {
		return Period{}, err
	}
	if long == nil {
		return Period{Rates: rates}, nil
	}
	if long.Over <= 0 {
		return Period{}, errors.New(`long_context: "over_prompt_tokens" must be above 0`)
	}
	longRates, err := parseRates(long.Rates)
	if err != nil {
		return Period{}, fmt.Errorf("long_context: %w", err)
	}
	return Period{Rates: rates, LongContexts: []LongContext{{Above: long.Over, Rates: longRates}}}, nil
}

// parseRates bills as plain input whatever has no rate of its own. Transcripts do not
// record OpenAI's lifetimes, so its 12-hour rate is accepted and not used.
func parseRates(n numbers) (Rates, error) {
	err := n.check(rateKeys...)
	if err != nil {
		return Rates{}, fmt.Errorf("rates: %w", err)
	}
	if n["input"] == nil || n["output"] == nil {
		return Rates{}, errors.New(`rates: "input" and "output" are required, in dollars per million tokens`)
	}
	return Rates{
		Input:        n.first("input"),
		CacheWrite5m: n.first("cache_write_5m", "cache_write_30m", "input"),
		CacheWrite1h: n.first("cache_write_1h", "cache_write_5m", "cache_write_30m", "input"),
		CacheRead:    n.first("cache_read", "input"),
		Output:       n.first("output"),
	}, nil
}

type namedRate struct {
	key   string
	value float64
}

// named returns the rates under their keys in a price file.
func (r Rates) named() []namedRate {
	return []namedRate{
		{"input", r.Input},
		{"output", r.Output},
		{"cache_read", r.CacheRead},
		{"cache_write_5m", r.CacheWrite5m},
		{"cache_write_1h", r.CacheWrite1h},
	}
}
