package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"session-replay/cost/jsonfile"
)

// maxRate bounds rates and multipliers, so that no total can overflow.
const maxRate = 1e6

var errNoModels = errors.New(`no "models": expected {"models": [{"id": "…", "rates": {"input": 3, "output": 15}}]}, ` +
	"or LiteLLM's file")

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
	Earlier      []earlierRow    `json:"earlier"`

	// A file may use these keys for notes of its own, so a value of another type is no error.
	Line         json.RawMessage `json:"line"`
	Window       json.RawMessage `json:"context_window"`
	Caveat       json.RawMessage `json:"caveat"`
	OtherNames   json.RawMessage `json:"also_known_as"`
	CacheMinutes json.RawMessage `json:"cache_minutes"`
}

func (row priceRow) line() Line {
	return lineNamed(foldID(decodeOrZero[string](row.Line)))
}

// earlierRow is the prices that applied before a day.
type earlierRow struct {
	Before string          `json:"before"`
	Rates  numbers         `json:"rates"`
	Long   *longContextRow `json:"long_context"`
}

type longContextRow struct {
	Over  int64   `json:"over_prompt_tokens"`
	Rates numbers `json:"rates"`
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

// first returns the value of the first key that has one, or else zero.
func (n numbers) first(keys ...string) float64 {
	for _, key := range keys {
		if v := n[key]; v != nil {
			return *v
		}
	}
	return 0
}

// With returns a table that also has the models of a price file, which is either in
// this package's format or LiteLLM's as it is published. In the former, a model whose
// id is already known has all its prices replaced, and keeps its other facts unless
// the file gives them. Warnings tells of what looks like a slip.
func (t *Table) With(file []byte) (*Table, error) { return t.with(file, true) }

// with is With. Looking for slips takes most of its time.
func (t *Table) with(file []byte, findSlips bool) (*Table, error) {
	file, err := io.ReadAll(jsonfile.UTF8(bytes.NewReader(file)))
	if err != nil {
		return nil, errors.New("not a text file")
	}
	parsed, err := jsonfile.Decode[priceFile](file)
	if err != nil {
		return nil, err
	}
	if parsed.Schema > 1 {
		return nil, fmt.Errorf("schema %d is newer than this program reads", parsed.Schema)
	}
	next := &Table{Date: t.Date, LeftOut: t.LeftOut, slips: slices.Clone(t.slips)}
	if next.Date.IsZero() {
		next.Date, _ = time.Parse(time.DateOnly, parsed.Compiled)
	}
	var added []*Model
	if parsed.Models == nil {
		var leftOut int
		added, leftOut = t.liteLLMModels(file)
		next.LeftOut += leftOut
	} else {
		added, err = t.modelsOf(parsed.Models)
		if err != nil {
			return nil, err
		}
		if findSlips {
			next.slips = append(next.slips, t.slipsOf(file, parsed.Models, added)...)
		}
	}
	if len(added) == 0 {
		return nil, errNoModels
	}
	next.add(t, added)
	return next, nil
}

// modelsOf turns each row of a price file into a model.
func (t *Table) modelsOf(rows []priceRow) ([]*Model, error) {
	// A row that spells an id exactly has the first claim to it.
	claimed := map[string]bool{}
	for _, row := range rows {
		claimed[t.exactID(row)] = true
	}
	var models []*Model
	seen := map[string]bool{}
	for i, row := range rows {
		m, err := t.modelOf(row, claimed)
		if err == nil && seen[t.exactID(row)] {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return nil, fmt.Errorf("model %d (%.60q): %w", i+1, row.ID, err)
		}
		seen[t.exactID(row)] = true
		claimed[m.ID] = true
		models = append(models, m)
	}
	return models, nil
}

// exactID returns the id of the model that a row names, with no allowance but for case.
func (t *Table) exactID(row priceRow) string {
	id := strings.ToLower(row.ID)
	if m := t.byID[id]; m != nil {
		return m.ID
	}
	return id
}

// meantID returns the id of the model that a row names, in whatever spelling.
func (t *Table) meantID(row priceRow) string {
	id := foldID(row.ID)
	if m := t.byID[id]; m != nil {
		return m.ID
	}
	if m := t.bySpelling[spellingKey(id)]; m != nil && !slices.Contains(m.otherNames, id) {
		return m.ID
	}
	return cmp.Or(id, row.ID)
}

// modelOf returns the model of a row. Claimed has the ids that the file's rows have taken.
func (t *Table) modelOf(row priceRow, claimed map[string]bool) (*Model, error) {
	known, _ := t.Lookup(row.ID)
	m, err := row.model(known)
	if err != nil {
		return nil, err
	}
	id := t.meantID(row)
	if claimed[id] {
		id = t.exactID(row)
	}
	if known == nil {
		m.ID = id
	} else if known.ID != id {
		// A price for a wrapped id, such as a regional one, leaves the known model alone.
		m.separate(id)
	}
	m.newest = m.newest || row.Newest
	m.aliases = slices.Concat(m.aliases, foldIDs(row.Aliases))
	m.otherNames = slices.Concat(m.otherNames, foldIDs(decodeOrZero[[]string](row.OtherNames)))
	m.hasRegionalID = IsRegional(m.ID) || slices.ContainsFunc(m.aliases, IsRegional)
	return m, nil
}

func foldIDs(ids []string) (folded []string) {
	for _, id := range ids {
		folded = append(folded, foldID(id))
	}
	return folded
}

// slipsOf describes what is unlikely to be meant in a file whose rows have made models.
func (t *Table) slipsOf(file []byte, rows []priceRow, models []*Model) []string {
	slips := decodeOrZero[object](file).keySlips(fileKeys)
	slips = append(slips, repeatedKeySlips(file)...)
	objects := decodeOrZero[struct{ Models []object }](file).Models
	for i, row := range rows {
		known, _ := t.Lookup(row.ID)
		found := slices.Concat(objects[i].keySlips(rowKeys), row.slips(models[i], known))
		if meant := t.meantID(row); meant != models[i].ID {
			found = append(found, fmt.Sprintf("another row prices %.60q too, so this one is only for its exact spelling", meant))
		}
		for _, slip := range found {
			slips = append(slips, fmt.Sprintf("%.60q: %s", row.ID, slip))
		}
	}
	return slips
}

// vendorOf guesses the vendor from a model's id. It returns zero if it cannot.
func vendorOf(id string) Vendor {
	switch {
	case strings.Contains(id, "claude"):
		return Anthropic
	case strings.Contains(id, "gpt") || strings.Contains(id, "codex"):
		return OpenAI
	}
	return 0
}

// vendorNames are the values of "provider". Any other value means no known vendor.
var vendorNames = map[string]Vendor{"anthropic": Anthropic, "openai": OpenAI, "other": OtherVendor}

// defaultTokenizers are for models whose row names no tokenizer.
var defaultTokenizers = map[Vendor]Tokenizer{Anthropic: ClaudeNew, OpenAI: GPT}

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
	if row.MinCacheable > 0 {
		m.minCacheable = row.MinCacheable
	}
	if row.Provider != "" {
		m.Vendor = vendorNames[strings.ToLower(row.Provider)]
	}
	switch row.Tokenizer {
	case "":
		m.Tokenizer = cmp.Or(m.Tokenizer, defaultTokenizers[m.Vendor])
	case "old":
		m.Tokenizer = ClaudeOld
	case "new":
		m.Tokenizer = ClaudeNew
	default:
		return nil, errors.New(`"tokenizer" must be "old" or "new"`)
	}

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
	return Period{Rates: rates, LongAbove: long.Over, Long: longRates}, nil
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
