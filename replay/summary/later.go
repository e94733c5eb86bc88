package summary

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions/agents"
)

// UnknownNames counts the names in a later release's summary that are not on this release's
// lists. The totals still include what they stood for. After a merge they are upper bounds.
type UnknownNames struct {
	// Levers and Agents are left out.
	Levers int64 `json:"levers,omitzero" figure:"count"`
	Agents int64 `json:"agents,omitzero" figure:"count"`
	// Models and Categories are counted as "other", and a what-if for such a model is left out.
	Models     int64 `json:"models,omitzero" figure:"count"`
	Categories int64 `json:"categories,omitzero" figure:"count"`
	// Sources are counted as Unexplained, Causes as ChangedOrUnknown, and Threads as Subagent.
	Sources int64 `json:"sources,omitzero" figure:"count"`
	Causes  int64 `json:"causes,omitzero" figure:"count"`
	Threads int64 `json:"threads,omitzero" figure:"count"`
}

// growingList is a closed list to which a later release may add.
type growingList struct {
	// catchAll is the name that takes an unknown name's figures, if the list has one.
	catchAll string
	count    *int64
}

// nameFilter takes the unknown names out of a summary's JSON. It follows the Go types, so
// it finds a list wherever that is used. It leaves any other fault for the decoder to report.
type nameFilter struct {
	counts UnknownNames
	lists  map[reflect.Type]growingList
	seen   map[unknownName]bool
}

type unknownName struct {
	list reflect.Type
	text string
}

// withKnownNames returns a summary's JSON without the names that this release does not know.
func withKnownNames(text []byte) ([]byte, UnknownNames) {
	f := &nameFilter{seen: map[unknownName]bool{}}
	f.lists = map[reflect.Type]growingList{
		reflect.TypeFor[Lever]():               {count: &f.counts.Levers},
		reflect.TypeFor[agents.ID]():           {count: &f.counts.Agents},
		reflect.TypeFor[cost.Name]():           {count: &f.counts.Models, catchAll: cost.Name{}.String()},
		reflect.TypeFor[categories.Category](): {count: &f.counts.Categories, catchAll: categories.Other.String()},
		reflect.TypeFor[Source]():              {count: &f.counts.Sources, catchAll: Unexplained.String()},
		reflect.TypeFor[MissCause]():           {count: &f.counts.Causes, catchAll: ChangedOrUnknown.String()},
		reflect.TypeFor[ThreadKind]():          {count: &f.counts.Threads, catchAll: Subagent.String()},
	}
	filtered := f.filter(text, reflect.TypeFor[Summary](), false)
	if len(f.seen) == 0 {
		return text, UnknownNames{} // The text keeps its lines, for the place of an error.
	}
	return filtered, f.counts
}

// filter returns the JSON of a value of some type. If that is a map, areAlternatives says
// that its entries are no parts of a whole, and so cannot be added together.
func (f *nameFilter) filter(text json.RawMessage, t reflect.Type, areAlternatives bool) json.RawMessage {
	t = withoutPointer(t)
	var members map[string]json.RawMessage
	if json.Unmarshal(text, &members) != nil || members == nil {
		return text
	}
	if t.Kind() == reflect.Struct {
		f.filterFields(members, t)
	} else if t.Kind() == reflect.Map {
		f.filterEntries(members, t, areAlternatives)
	}
	filtered, _ := json.Marshal(members) // Each member is valid JSON.
	return filtered
}

func (f *nameFilter) filterFields(members map[string]json.RawMessage, t reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		figure := figureOf(t, field)
		key := figure.key
		value, present := members[key]
		switch {
		case key == "" || !present:
		case f.isUnknownValue(field.Type, value):
			delete(members, key)
		default:
			members[key] = f.filter(value, field.Type, figure.alternatives)
		}
	}
}

func (f *nameFilter) filterEntries(members map[string]json.RawMessage, t reflect.Type, areAlternatives bool) {
	catchAll := f.lists[t.Key()].catchAll
	_, holdsNames := f.lists[t.Elem()]
	var strays []json.RawMessage
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value := f.filter(members[key], t.Elem(), false)
		members[key] = value
		unknownKey := f.isUnknown(t.Key(), key)
		if f.isUnknownValue(t.Elem(), value) || unknownKey {
			delete(members, key)
			strays = append(strays, value)
		}
	}
	if len(strays) == 0 || catchAll == "" || areAlternatives || holdsNames {
		return
	}
	if own, present := members[catchAll]; present {
		strays = append(strays, own)
	}
	members[catchAll] = sumOfJSON(strays, t.Elem())
}

// isUnknown reports whether a type is a list that lacks a name, and counts each such name once.
func (f *nameFilter) isUnknown(t reflect.Type, text string) bool {
	list, isList := f.lists[t]
	if !isList {
		return false
	}
	name, _ := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(t))
	if name.UnmarshalText([]byte(text)) == nil {
		return false
	}
	if !f.seen[unknownName{t, text}] {
		f.seen[unknownName{t, text}] = true
		*list.count++
	}
	return true
}

func (f *nameFilter) isUnknownValue(t reflect.Type, value json.RawMessage) bool {
	var text *string
	return json.Unmarshal(value, &text) == nil && text != nil && f.isUnknown(t, *text)
}

// sumOfJSON adds values of one type. If one of them is faulty it returns that one, so that
// the summary is refused.
func sumOfJSON(texts []json.RawMessage, t reflect.Type) json.RawMessage {
	var sum node
	for i, text := range texts {
		part := node{value: reflect.New(t).Elem()}
		if json.Unmarshal(text, part.value.Addr().Interface()) != nil || part.checkRange() != nil {
			return text
		}
		if i == 0 {
			sum = part
			continue
		}
		if use, isModel := reflect.TypeAssert[*ModelUse](sum.value.Addr()); isModel {
			other, _ := reflect.TypeAssert[ModelUse](part.value)
			use.TokenScale = meanScale([]ModelUse{*use, other})
		}
		sum.add(part.value)
		if sum.checkRange() != nil {
			break
		}
	}
	text, _ := json.Marshal(sum.value.Interface()) // It holds only finite numbers.
	return text
}
