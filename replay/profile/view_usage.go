package profile

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
)

// ModelList is some models' names, with a space between them. It is no slice, so that rows
// can be compared.
type ModelList string

// Names returns the names one by one.
func (l ModelList) Names() []string { return strings.Fields(string(l)) }

// MarshalJSON writes an array.
func (l ModelList) MarshalJSON() ([]byte, error) { return json.Marshal(l.Names()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (l *ModelList) UnmarshalJSON(text []byte) error {
	var names []string
	err := json.Unmarshal(text, &names)
	*l = ModelList(strings.Join(names, " "))
	return err
}

// ListsModels reports whether the view's rows have Models.
func ListsModels(v View) bool {
	keys := v.Keys()
	isUsage := slices.ContainsFunc(keys, Key.IsDate) || slices.Contains(keys, BySession)
	return isUsage && !slices.ContainsFunc(keys, Key.ResultsOnly) && !slices.Contains(keys, ByModel)
}

// modelCosts is what each model of a group has cost.
type modelCosts map[cost.Name]float64

func (m modelCosts) add(r *ledger.Billing) { m[r.Name] += r.Charge().Total() }

// names returns the models, the most expensive first.
func (m modelCosts) names() ModelList {
	ranked := slices.SortedFunc(maps.Keys(m), func(a, b cost.Name) int {
		return cmp.Or(cmp.Compare(m[b], m[a]), cmp.Compare(a.String(), b.String()))
	})
	var names []string
	for _, name := range ranked {
		names = append(names, name.String())
	}
	return ModelList(strings.Join(names, " "))
}
