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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

type priceRow struct {
	ID           string          `json:"id"`
	Aliases      []string        `json:"aliases"`
	Provider     string          `json:"provider"`
	Tokenizer    string          `json:"tokenizer"`
	MinCacheable int64           `json:"min_cacheable_tokens"`
	Newest       bool            `json:"newest"`
	AsOf         string          `json:"as_of"`
	Rates        numbers         `json:"rates"`
	Long         *longContextRow `json:"long_context"`
	Multipliers  numbers         `json:"multipliers"`
	Earlier      []struct {
		Before string          `json:"before"`
		Rates  numbers         `json:"rates"`
		Long   *longContextRow `json:"long_context"`
	} `json:"earlier"`
}

type longContextRow struct {
	Over  int64   `json:"over_prompt_tokens"`
	Rates numbers `json:"rates"`
}

// numbers maps keys to values, of which nil means not offered.
type numbers map[string]*float64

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

// first returns the value of the first key that has one, or else zero.
func (n numbers) first(keys ...string) float64 {
	for _, key := range keys {
		if v := n[key]; v != nil {
			return *v
		}
	}
	return 0
}

// With returns a table that also has the models of a price file: ours, or
// LiteLLM's as it is published. In ours, one whose id is already known replaces all
// of that model's prices, and keeps its other facts unless the file gives them.
func (t *Table) With(file []byte) (*Table, error) {
	file, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil {
		return nil, errors.New("not a text file")
	}
	var parsed priceFile
	if err := json.Unmarshal(file, &parsed); err != nil {
		return nil, placed(err, file)
	}
	if parsed.Schema > 1 {
		return nil, fmt.Errorf("schema %d is newer than this program reads", parsed.Schema)
	}
	next := &Table{Date: t.Date, models: slices.Clone(t.models), byID: map[string]*Model{}}
	if next.Date.IsZero() {
		next.Date, _ = time.Parse(time.DateOnly, parsed.Compiled)
	}
	added, err := t.modelsOf(parsed.Models)
	if parsed.Models == nil {
		added, next.LeftOut = t.liteLLMModels(file)
	}
	if err != nil {
		return nil, err
	}
	if len(added) == 0 {
		return nil, errors.New(`no "models": expected {"models": [{"id": "…", "rates": {"input": 3, "output": 15}}]}, or LiteLLM's file`)
	}
	for _, m := range added {
		if old := t.byID[m.ID]; old != nil && old.ID == m.ID {
			next.models[slices.Index(t.models, old)] = m
		} else {
			next.models = append(next.models, m)
		}
	}
	for _, m := range slices.Concat(next.models, added) { // the file's aliases win
		for _, alias := range m.aliases {
			next.byID[strings.ToLower(alias)] = m
		}
		next.byID[m.ID] = m
	}
	return next, nil
}

func (t *Table) modelsOf(rows []priceRow) (models []*Model, err error) {
	given := map[string]bool{}
	for i, row := range rows {
		like, _ := t.Lookup(row.ID)
		m, err := row.model(like)
		if err == nil && t.byID[strings.ToLower(row.ID)] == nil { // a price for one of a model's wrapped ids leaves the others alone
			m.ID, m.aliases, m.newest = strings.ToLower(row.ID), row.Aliases, row.Newest
		}
		if err == nil && given[m.ID] {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return nil, fmt.Errorf("model %d (%.60q): %w", i+1, row.ID, err)
		}
		given[m.ID], models = true, append(models, m)
	}
	return models, nil
}

// vendorOf guesses from a model's id.
func vendorOf(id string) Vendor {
	switch {
	case strings.Contains(id, "claude"):
		return Anthropic
	case strings.Contains(id, "gpt") || strings.Contains(id, "codex"):
		return OpenAI
	}
	return 0
}

// placed words a decoder's error by its line, without quoting the input.
func placed(err error, file []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(file[:min(offset, int64(len(file)))], []byte("\n")) }
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s has the wrong type", line(e.Offset), cmp.Or(e.Field, "the file"))
	}
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: not valid JSON", line(e.Offset))
	}
	return errors.New("not valid JSON")
}

func (row priceRow) model(old *Model) (*Model, error) {
	m := &Model{ID: strings.ToLower(row.ID)}
	switch {
	case row.ID == "":
		return nil, errors.New(`it has no "id"`)
	case old != nil:
		*m = *old
	default:
		m.Vendor = vendorOf(m.ID)
	}
	m.AsOf, m.newest, m.Periods = row.AsOf, m.newest || row.Newest, nil
	m.minCacheable = cmp.Or(max(row.MinCacheable, 0), m.minCacheable)
	m.aliases = slices.Concat(m.aliases, row.Aliases)

	if row.Provider != "" {
		m.Vendor = map[string]Vendor{"anthropic": Anthropic, "openai": OpenAI}[strings.ToLower(row.Provider)]
	}
	named, ok := map[string]Tokenizer{"": m.Tokenizer, "old": ClaudeOld, "new": ClaudeNew}[row.Tokenizer]
	if !ok {
		return nil, errors.New(`"tokenizer" must be "old" or "new"`)
	}
	m.Tokenizer = cmp.Or(named, map[Vendor]Tokenizer{Anthropic: ClaudeNew, OpenAI: GPT}[m.Vendor])

	if err := row.Multipliers.check("fast", "ultrafast", "flex", "batch", "us_only"); err != nil {
		return nil, fmt.Errorf("multipliers: %w", err)
	}
	if x := row.Multipliers; x != nil {
		m.tiers = [OtherTier + 1]float64{Fast: x.first("fast"), Ultrafast: x.first("ultrafast"), Flex: x.first("flex"), Batch: x.first("batch")}
		m.usOnly = cmp.Or(x.first("us_only"), m.usOnly)
	}

	for _, earlier := range row.Earlier {
		p, err := period(earlier.Rates, earlier.Long)
		if err != nil {
			return nil, fmt.Errorf("earlier: %w", err)
		}
		if p.Before, err = time.Parse(time.DateOnly, earlier.Before); err != nil {
			return nil, errors.New(`earlier: "before" must be a date such as 2026-08-21`)
		}
		m.Periods = append(m.Periods, p)
	}
	slices.SortStableFunc(m.Periods, func(a, b Period) int { return a.Before.Compare(b.Before) })
	current, err := period(row.Rates, row.Long)
	m.Periods = append(m.Periods, current)
	return m, err
}

func period(base numbers, long *longContextRow) (p Period, err error) {
	if p.Rates, err = rates(base); err != nil || long == nil {
		return p, err
	}
	if p.LongAbove = long.Over; p.LongAbove <= 0 {
		return p, errors.New(`long_context: "over_prompt_tokens" must be above 0`)
	}
	if p.Long, err = rates(long.Rates); err != nil {
		return p, fmt.Errorf("long_context: %w", err)
	}
	return p, nil
}

// rates bills as plain input whatever has no rate of its own. Transcripts do not
// record OpenAI's lifetimes, so its 12-hour rate is accepted and not used.
func rates(n numbers) (Rates, error) {
	err := n.check("input", "output", "cache_read", "cache_write_5m", "cache_write_1h", "cache_write_30m", "cache_write_12h")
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
