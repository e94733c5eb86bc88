package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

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

var (
	fileKeys    = keysOf[priceFile]()
	rowKeys     = keysOf[priceRow]()
	earlierKeys = keysOf[periodRow]()
	longKeys    = []string{"over_prompt_tokens", "rates"}
	// noteKeys may hold anything.
	noteKeys = []string{
		"note", "notes", "comment", "source", "sources", "conventions", "unpriced", "derived", "conflict", "web_search_usd_per_1k",
	}
)

// keysOf returns the keys of a struct's JSON.
func keysOf[T any]() (keys []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}

// object is a JSON object of a price file, with the keys that the format does not know.
type object map[string]json.RawMessage

// keySlips describes the keys of an object, and of those within it, that are ignored
// and do not look like notes.
func (o object) keySlips(known []string) (slips []string) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		name := strings.ToLower(key)
		switch {
		case !slices.Contains(known, name):
			if advice := adviceOnKey(name, o[key], known); advice != "" {
				slips = append(slips, fmt.Sprintf("the key %.40q is ignored: %s", key, advice))
			}
		case name == "long_context":
			slips = append(slips, decodeOrZero[object](o[key]).keySlips(longKeys)...)
		case name == "earlier":
			for _, earlier := range decodeOrZero[[]object](o[key]) {
				slips = append(slips, earlier.keySlips(earlierKeys)...)
			}
		}
	}
	return slips
}

func isNote(key string) bool { return slices.Contains(noteKeys, key) || strings.HasPrefix(key, "_") }

// adviceOnKey returns nothing for a key that can be taken for a note.
func adviceOnKey(key string, value json.RawMessage, known []string) string {
	switch {
	case isNote(key):
		return ""
	case slices.Contains(rateKeys, key):
		return `it belongs inside a model's "rates"`
	case slices.Contains(multiplierKeys, key):
		return `it belongs inside a model's "multipliers"`
	case slices.Contains(rowKeys, key):
		return `it belongs beside a model's "id"`
	}
	if i := slices.IndexFunc(known, func(k string) bool { return isMisspelling(key, k) }); i >= 0 {
		return fmt.Sprintf("did you mean %q?", known[i])
	}
	if decodeOrZero[string](value) != "" {
		return ""
	}
	return "the format has no such key"
}

// repeatedKeySlips describes each key that an object of a well-formed price file has
// twice, as a decoder keeps only the later value. Notes may repeat.
func repeatedKeySlips(file []byte) (slips []string) {
	decoder := json.NewDecoder(bytes.NewReader(file))
	decoder.UseNumber()
	// line is the number of the line that file[counted] is on.
	line, counted := 1, 0
	var readValue func()
	readValue = func() {
		token, _ := decoder.Token() // The file has been decoded once already.
		opener, isContainer := token.(json.Delim)
		if !isContainer {
			return
		}
		seen := map[string]bool{}
		for ; decoder.More(); readValue() {
			if opener != '{' {
				continue
			}
			token, _ := decoder.Token()
			key, _ := token.(string)
			name := strings.ToLower(key)
			if seen[name] && !isNote(name) {
				offset := int(decoder.InputOffset())
				line += bytes.Count(file[counted:offset], []byte("\n"))
				counted = offset
				slips = append(slips, fmt.Sprintf("line %d: the key %.40q is given twice, and the later one counts", line, key))
			}
			seen[name] = true
		}
		_, _ = decoder.Token() // the closing bracket
	}
	readValue()
	return slips
}

// slips describes the values of a row that are allowed, and are unlikely to be meant.
// M is the row's model. Known is the model that had its id before, or nil.
func (row priceRow) slips(m, known *Model) (slips []string) {
	check := func(place string, given numbers, terms Terms) {
		var usual Rates
		if known != nil {
			usual = known.Rates(terms)
		}
		rates, _ := parseRates(given) // The row has made a model, so they are valid.
		for _, slip := range []string{implausibleRate(rates, usual), missingCacheRates(given, rates, usual, m.Vendor)} {
			if slip != "" {
				slips = append(slips, place+slip)
			}
		}
	}
	check("", row.Rates, Terms{})
	if row.Long != nil {
		check("long_context: ", row.Long.Rates, Terms{Prompt: row.Long.Over + 1})
	}
	for _, earlier := range row.Earlier {
		end, _ := time.Parse(time.DateOnly, earlier.Before)
		lastDay := end.AddDate(0, 0, -1)
		check("earlier: ", earlier.Rates, Terms{At: lastDay})
		if earlier.Long != nil {
			check("earlier: long_context: ", earlier.Long.Rates, Terms{At: lastDay, Prompt: earlier.Long.Over + 1})
		}
	}
	for _, key := range multiplierKeys {
		if factor := row.Multipliers.first(key); factor > mostPlausibleFactor[key] {
			slips = append(slips, fmt.Sprintf("%q multiplies every rate by %g: it is a factor, not a percentage", key, factor))
		}
	}
	for _, vendor := range vendors {
		if name := vendor.name; m.Vendor == 0 && vendor.idWords != nil && isMisspelling(foldID(row.Provider), name) {
			slips = append(slips, fmt.Sprintf("the provider %.40q is not known: did you mean %q?", row.Provider, name))
		}
	}
	if row.Line != nil && row.line() == 0 {
		slips = append(slips, `"line" is ignored: it is none of Claude's or GPT's, such as "opus" or "sol"`)
	}
	if row.Window != nil && decodeOrZero[int64](row.Window) <= 0 {
		slips = append(slips, `"context_window" is ignored: it must be a whole number of tokens`)
	}
	return slips
}

var mostPlausibleFactor = map[string]float64{"fast": 20, "ultrafast": 20, "flex": 1, "batch": 1, "us_only": 2, "regional": 2}

// implausibleRate describes the first rate that seems to be in another unit or under
// another key. Usual is zero for a model that is not known.
func implausibleRate(rates, usual Rates) string {
	// The bounds lie well outside all list prices, and a thousandth of most lies below them.
	const leastRate, leastInput, leastOutput, mostRate, mostRatio = 0.001, 0.01, 0.03, 2000, 50
	least := map[string]float64{"input": leastInput, "output": leastOutput}
	for i, rate := range rates.named() {
		listed := usual.named()[i].value
		tooLow := rate.value > 0 && rate.value < max(leastRate, least[rate.key], listed/mostRatio)
		tooHigh := rate.value > mostRate || listed > 0 && rate.key != "cache_read" && rate.value > listed*mostRatio
		if tooLow || tooHigh {
			return fmt.Sprintf("%q of %g is implausible: rates are dollars per million tokens, not per token or per thousand",
				rate.key, rate.value)
		}
	}
	switch {
	case rates.Input == 0 && usual.Input > 0:
		return `"input" of 0 makes the prompts of a model with a list price free`
	case rates.Output == 0 && usual.Output > 0:
		return `"output" of 0 makes the output of a model with a list price free`
	case rates.CacheRead > rates.Input:
		return `"cache_read" above "input" is implausible`
	case rates.Output < rates.Input && usual.Output > usual.Input:
		return `"output" below "input" is implausible`
	}
	return ""
}

// missingCacheRates says what the cache costs where a row leaves out a cache rate that
// the known model has. It suggests rates in the known model's proportions.
func missingCacheRates(given numbers, rates, usual Rates, vendor Vendor) string {
	var effects, additions []string
	add := func(what, key string, rate, usualRate float64) {
		effects = append(effects, fmt.Sprintf("%s $%.6g (was $%.6g)", what, rate, usualRate))
		additions = append(additions, fmt.Sprintf("%q: %.6g", key, usualRate*rates.Input/usual.Input))
	}
	if usual.Input == 0 || rates.Input == 0 {
		return ""
	}
	if given["cache_read"] == nil && usual.CacheRead != usual.Input {
		add("reads", "cache_read", rates.CacheRead, usual.CacheRead)
	}
	if given["cache_write_5m"] == nil && given["cache_write_30m"] == nil && usual.CacheWrite5m != usual.Input {
		key := cmp.Or(vendor.Rules().writeKey, "cache_write_5m")
		add("writes", key, rates.CacheWrite5m, usual.CacheWrite5m)
	}
	if given["cache_write_1h"] == nil && usual.CacheWrite1h != usual.CacheWrite5m {
		add("1-hour writes", "cache_write_1h", rates.CacheWrite1h, usual.CacheWrite1h)
	}
	if len(effects) == 0 {
		return ""
	}
	return "cache rates are missing, so per million tokens the cache now costs:\n  " + strings.Join(effects, ", ") +
		"\n  To keep the usual proportions, add to \"rates\": " + strings.Join(additions, ", ")
}
