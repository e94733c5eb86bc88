package summary

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"session-replay/cost/jsonfile"
)

// ErrNotSummary is Read's error for valid JSON of another kind.
var ErrNotSummary = errors.New("not a summary")

// Read reads a summary that may have come from anywhere. It reports whether that
// has keys which this release does not know; the summary's Unknown counts those that
// are names on a list. An error gives the key of a fault, and quotes none of the text.
func Read(r io.Reader) (s Summary, unknownKeys bool, err error) {
	text, err := jsonfile.Read(r)
	if err != nil {
		return s, false, err
	}
	text = withDollarKeys(text)
	keys, _, err := jsonfile.DecodeKnown[map[string]json.RawMessage](text)
	if err != nil && json.Valid(text) {
		return s, false, fmt.Errorf("%w: %w", ErrNotSummary, err)
	}
	if err != nil {
		return s, false, fmt.Errorf("not a summary: %w", err)
	}
	if err := checkSchema(keys); err != nil {
		return s, false, err
	}
	text, unknown := withKnownNames(text)
	plain, unknownKeys, err := jsonfile.DecodeKnown[plainSummary](text)
	s = Summary(plain)
	if e, ok := errors.AsType[*jsonfile.Error](err); ok && unknown != (UnknownNames{}) {
		err = errors.New(e.Fault) // The lines are no longer the file's.
	}
	if err != nil {
		return s, false, err
	}
	// The contract does not require the "costs" key of a summary in shares.
	if keys["usage"] == nil && s.Costs == InDollars && s.Bill.Total == 100 {
		s.Costs = InShares
	}
	for _, key := range requiredKeys(s.Costs) {
		if keys[key] == nil || string(keys[key]) == "null" {
			return s, false, fmt.Errorf("not a whole summary: it has no %q", key)
		}
	}
	if err := nodeOf(&s).checkRange(); err != nil {
		return s, false, err
	}
	s.Unknown, _ = SumFigures(s.Unknown, unknown)
	return s, unknownKeys || unknown != (UnknownNames{}), s.checkPossible()
}

func checkSchema(keys map[string]json.RawMessage) error {
	if keys["schema"] == nil && keys["summary"] != nil {
		return fmt.Errorf("%w: this is the output of --json; --summary-json writes a summary", ErrNotSummary)
	}
	var schema int
	if err := json.Unmarshal(keys["schema"], &schema); err != nil {
		return fmt.Errorf(`%w: it has no "schema" number`, notSummaryUnlessDamaged(keys))
	}
	if schema != Schema {
		return fmt.Errorf("it has schema %d, and this release reads schema %d", schema, Schema)
	}
	return nil
}

// notSummaryUnlessDamaged tells other JSON from a summary that has lost its schema number.
func notSummaryUnlessDamaged(keys map[string]json.RawMessage) error {
	if keys["by_model"] != nil && keys["tokenizer"] != nil {
		return errors.New("not a whole summary")
	}
	return ErrNotSummary
}

func requiredKeys(costs Costs) []string {
	keys := []string{"tokenizer", "sessions", "requests", "by_model"}
	if costs != LeftOut {
		keys = append(keys, "bill_usd")
	}
	if costs == InDollars {
		keys = append(keys, "usage")
	}
	return keys
}
