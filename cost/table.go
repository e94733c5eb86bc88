package cost

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agnivade/levenshtein"

	"session-replay/categories/mask"
)

//go:embed prices.json
var builtinPrices []byte

// Table is a set of priced models. It does not change once it is made.
type Table struct {
	// Date is the day on which the built-in prices were compiled.
	Date time.Time
	// LeftOut counts the entries of a LiteLLM file that are not a chat model with a price per token.
	LeftOut int

	models []*Model
	// byID has the ids and aliases as they are written. bySpelling has those that are no
	// wrapper around another, by their spellingKey.
	byID, bySpelling map[string]*Model
	// slips describes what is unlikely to be meant in the files that made the table.
	slips []string
}

var builtin = sync.OnceValue(func() *Table {
	t, err := new(Table).with(builtinPrices, false) // A test looks for its slips.
	if err != nil {
		panic("cost: the built-in prices: " + err.Error())
	}
	for _, m := range t.models {
		m.source = fromBuiltin
	}
	return t
})

// builtinRows gives the place of each id in the built-in table, counted from 1.
var builtinRows = sync.OnceValue(func() map[string]uint16 {
	rows := map[string]uint16{}
	for i, m := range Builtin().models {
		rows[m.ID] = uint16(i + 1)
	}
	return rows
})

// Builtin returns the prices that are compiled into the program.
func Builtin() *Table { return builtin() }

// Models returns every row, the built-in ones first.
func (t *Table) Models() []*Model { return slices.Clone(t.models) }

// Only returns a table with nothing but some of this one's models.
func (t *Table) Only(models ...*Model) *Table {
	only := &Table{Date: t.Date}
	only.add(new(Table), models)
	return only
}

// Newest returns the latest model of each line.
func (t *Table) Newest() []*Model {
	return slices.DeleteFunc(t.Models(), func(m *Model) bool { return !m.newest })
}

// Lookup finds a model by its id or alias. It sees through the wrappers of Bedrock,
// Vertex and gateways, a snapshot's date and the spelling of a version, and then
// matches exactly: a model is never priced as one with a similar name.
func (t *Table) Lookup(id string) (*Model, bool) {
	if len(t.models) == 0 { // as for each row of the built-in prices, at every start
		return nil, false
	}
	if m := t.byID[foldID(id)]; m != nil {
		return m, true
	}
	// A price file can give an id as a warning showed it.
	if m := cmp.Or(t.byID[foldID(mask.Model(id))], t.byID[foldID(mask.Account(id))]); m != nil {
		return m, true
	}
	id = foldID(id)
	for _, bare := range unwrappings(id) {
		// A price for one snapshot of a known model is for exactly that id.
		if m := t.byID[bare]; m != nil && (m.wraps == "" || !variantSuffix.MatchString(bare)) {
			return m, true
		}
		if m := t.bySpelling[spellingKey(bare)]; m != nil {
			return m, true
		}
	}
	return nil, false
}

// add puts the models of one file on top of those of an earlier table.
func (t *Table) add(earlier *Table, added []*Model) {
	addedByID := map[string]*Model{}
	for _, m := range added {
		addedByID[m.ID] = m
	}
	// successors has what stands for each earlier model.
	successors := map[*Model]*Model{}
	listed := map[*Model]bool{}
	for _, old := range earlier.models {
		m := cmp.Or(addedByID[old.ID], old)
		// LiteLLM lists a model under many wrapped ids, which must not hide a later price for it.
		if m == old && old.source == fromLiteLLM && addedByID[old.wraps] != nil {
			continue
		}
		successors[old] = m
		listed[m] = true
		t.models = append(t.models, m)
	}
	t.byID = withSuccessors(earlier.byID, successors)
	t.bySpelling = withSuccessors(earlier.bySpelling, successors)
	for _, m := range added {
		if !listed[m] {
			t.models = append(t.models, m)
		}
		for _, id := range append(slices.Clone(m.aliases), m.ID) {
			t.addID(id, m)
			if len(earlier.models) > 0 { // A price file may have an id that records do not keep as it is.
				t.byID[foldID(maskedID(id))] = m
			}
		}
		for _, name := range m.otherNames {
			t.bySpelling[spellingKey(name)] = m
		}
	}
}

func (t *Table) addID(id string, m *Model) {
	t.byID[id] = m
	if m.wraps == "" {
		t.bySpelling[spellingKey(id)] = m
	}
}

func withSuccessors(index map[string]*Model, successors map[*Model]*Model) map[string]*Model {
	next := map[string]*Model{}
	for key, old := range index {
		if m := successors[old]; m != nil {
			next[key] = m
		}
	}
	return next
}

// Nearest returns the n known ids that are most like id.
func (t *Table) Nearest(id string, n int) []string {
	forms := unwrappings(foldID(id[:min(len(id), 100)]))
	id = forms[len(forms)-1]
	if strings.HasPrefix(id, "claude-") {
		id = spellingKey(id)
	}
	distance := map[string]int{}
	var ids []string
	for _, m := range t.models {
		ids = append(ids, m.ID)
		if !strings.Contains(m.ID, id) { // "sonnet" is near every Sonnet
			distance[m.ID] = levenshtein.ComputeDistance(id, m.ID)
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return ids[:min(n, len(ids))]
}
