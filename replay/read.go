package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"

	"session-replay/replay/internal/jsonfile"
)

// No real figure comes near these, and no sum of two overflows.
const maxCount, maxDollars = 1e17, 1e12

// ReadSummary reads a summary that may have come from anywhere. It reports whether
// that has keys which this release does not know. An error quotes none of it.
func ReadSummary(r io.Reader) (s Summary, unknownKeys bool, err error) {
	text, err := jsonfile.Read(r)
	if err != nil {
		return s, false, err
	}
	text = withDollarKeys(text)
	keys, _, err := jsonfile.Decode[map[string]json.RawMessage](text)
	if err != nil {
		return s, false, fmt.Errorf("not a summary: %w", err)
	}
	var schema int
	switch {
	case keys["schema"] == nil && keys["summary"] != nil:
		return s, false, errors.New("this is the output of --json; --summary-json writes a summary")
	case json.Unmarshal(keys["schema"], &schema) != nil:
		return s, false, errors.New(`not a summary: it has no "schema" number`)
	case schema != Schema:
		return s, false, fmt.Errorf("it has schema %d, and this release reads schema %d", schema, Schema)
	}
	plain, unknownKeys, err := jsonfile.Decode[plainSummary](text)
	if s = Summary(plain); err != nil {
		return s, false, err
	}
	if keys["usage"] == nil && s.Costs == InDollars && s.Bill.Total == 100 {
		s.Costs = InShares
	}
	required := []string{"tokenizer", "sessions", "requests", "by_model", "bill_usd", "usage"}
	for _, key := range required[:len(required)-int(s.Costs)] { // each form of cost has one less
		if keys[key] == nil || string(keys[key]) == "null" {
			return s, false, fmt.Errorf("not a whole summary: it has no %q", key)
		}
	}
	if err := inRange(reflect.ValueOf(s), ""); err != nil {
		return s, false, err
	}
	return s, unknownKeys, s.consistent()
}

// inRange refuses a figure that is absurd, or negative where no loss can be.
func inRange(v reflect.Value, path string) error {
	figure, limit := 0.0, maxCount
	switch v.Kind() {
	case reflect.Pointer:
		return inRange(v.Elem(), path)
	case reflect.Map:
		for key, value := range v.Seq2() {
			if err := errors.Join(inRange(key, path), inRange(value, fmt.Sprint(path, ".", key))); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if err := inRange(value, strings.TrimSuffix(path+"."+keyOf(field), ".")); err != nil {
				return err
			}
		}
	case reflect.Int, reflect.Int64:
		figure = float64(v.Int())
	case reflect.Float64:
		figure, limit = v.Float(), maxDollars
	}
	for _, signed := range []string{"saved_usd", "main_usd", "subagents_usd", "redo_usd", "per_1000_tokens_usd", "view_tokens_removed", ".cache_misses."} {
		if strings.Contains(path, signed) && !strings.HasSuffix(path, ".count") {
			figure = math.Abs(figure)
		}
	}
	if figure < 0 || figure > limit {
		return fmt.Errorf("%s is negative or absurdly large", path[1:])
	}
	return nil
}

// consistent checks that the parts add up to their totals.
func (s Summary) consistent() error {
	// Each amount was rounded on its own, in every summary that went into this one.
	near := func(a, b Dollars) bool { return math.Abs(float64(a-b)) <= 1e-4*float64(1+s.Merged)+1e-9*float64(b) }
	var models Spend
	for _, m := range s.ByModel {
		models.add(m.Spend)
	}
	switch b := s.Bill; {
	case !near(b.Input+b.CacheWrite+b.CacheRead+b.Output, b.Total):
		return errors.New("the parts of the bill do not add up to its total")
	case models.Requests != s.Requests || models.Usage != s.Usage || !near(models.Bill.Total, b.Total) || s.UnpricedRequests > s.Requests:
		return errors.New("by_model does not add up to the totals")
	case (s.Total == nil) != (s.ByCategory == nil), s.Total == nil && (s.ByAgent != nil || s.Names != nil || s.Levers != nil), s.Names == nil && s.Compressors != nil:
		return errors.New("not a whole summary: a section is missing that others depend on")
	case s.Total == nil:
		return nil
	}
	var categories Tally
	for _, t := range s.ByCategory {
		categories = categories.plus(t)
	}
	if categories.Results != s.Total.Results || categories.Tokens != s.Total.Tokens || categories.TokensAfter != s.Total.TokensAfter || !near(categories.Cost, s.Total.Cost) {
		return errors.New("by_category does not add up to the total")
	}
	return s.possible()
}

// possible checks that no part is larger than its whole.
func (s Summary) possible() error {
	for _, t := range s.ByCategory {
		if t.TokensAfter > t.Tokens || t.RepeatTokens > t.Tokens || t.LiveRepeatTokens > t.RepeatTokens {
			return errors.New("by_category has a part that is larger than its tokens")
		}
	}
	for _, b := range s.Backtest {
		if b.ReadsMatched > b.Requests {
			return errors.New("backtest has more matches than requests")
		}
	}
	for _, r := range s.Levers {
		if r.Saved > s.Bill.Total*1.001+1e-3 {
			return errors.New("a lever saves more than the bill")
		}
	}
	if s.Names != nil && s.Names.Kept > s.Names.Used {
		return errors.New("more names are kept than used")
	}
	return nil
}
