package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"session-replay/cost/jsonfile"
)

var errNoModels = errors.New(`no "models": expected {"models": [{"id": "…", "rates": {"input": 3, "output": 15}}]}, ` +
	"or LiteLLM's file")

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
	m.takeID(id, known)
	m.newest = m.newest || row.Newest
	m.aliases = slices.Concat(m.aliases, foldIDs(row.Aliases))
	m.otherNames = slices.Concat(m.otherNames, foldIDs(decodeOrZero[[]string](row.OtherNames)))
	m.hasRegionalID = isRegional(m.ID) || slices.ContainsFunc(m.aliases, isRegional)
	return m, nil
}

func foldIDs(ids []string) (folded []string) {
	for _, id := range ids {
		folded = append(folded, foldID(id))
	}
	return folded
}

// File returns the table as a price file, in the format that With reads.
func (t *Table) File() ([]byte, error) {
	file := priceFile{Schema: 1, Compiled: t.Date.Format(time.DateOnly)}
	for _, m := range t.models {
		file.Models = append(file.Models, m.row())
	}
	return json.MarshalIndent(file, "", "  ")
}

// row is the reverse of priceRow.model, for the model's prices and the facts that users see.
func (m *Model) row() priceRow {
	row := priceRow{
		ID:          m.ID,
		Aliases:     m.aliases,
		Provider:    m.Vendor.Rules().name,
		Tokenizer:   keyOf(tokenizerNames, m.Tokenizer),
		Line:        encodeUnlessZero(m.Line.String()),
		Window:      encodeUnlessZero(m.Window),
		AsOf:        m.AsOf,
		Caveat:      encodeUnlessZero(m.Caveat),
		Rates:       m.currentPeriod().Rates.numbers(),
		Long:        longContextRowOf(m.currentPeriod().LongContexts),
		Multipliers: numbers{},
	}
	for i, factor := range []float64{m.tiers[Fast], m.tiers[Ultrafast], m.tiers[Flex], m.tiers[Batch], m.usOnly, m.regional} {
		if factor != 0 {
			row.Multipliers[multiplierKeys[i]] = &factor
		}
	}
	for _, p := range m.Periods[:len(m.Periods)-1] {
		row.Earlier = append(row.Earlier, periodRow{p.Before.Format(time.DateOnly), p.Rates.numbers(), longContextRowOf(p.LongContexts)})
	}
	return row
}

func (r Rates) numbers() numbers {
	n := numbers{}
	for _, rate := range r.named() {
		n[rate.key] = &rate.value
	}
	return n
}

func longContextRowOf(steps []LongContext) *longContextRow {
	if len(steps) == 0 {
		return nil
	}
	return &longContextRow{Over: steps[0].Above, Rates: steps[0].Rates.numbers(), Longer: encodeUnlessZero(longContextRowOf(steps[1:]))}
}

// keyOf returns the name of a value, or nothing.
func keyOf[T comparable](names map[string]T, value T) string {
	for name, named := range names {
		if named == value {
			return name
		}
	}
	return ""
}

func encodeUnlessZero[T comparable](value T) (text json.RawMessage) {
	if value != *new(T) {
		text, _ = json.Marshal(value) // A table holds only texts and finite numbers.
	}
	return text
}
