package sessions

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"session-replay/cost"
)

// Syntax is that of a file of settings.
type Syntax uint8

// The syntaxes.
const (
	JSONSyntax Syntax = iota
	TOMLSyntax
)

// Key is the path to a setting, from the top of its file. A variable is under Variables.
type Key []string

const (
	// Variables is the first name of a Key that the environment can set too.
	Variables = "env"
	// AnyName stands in a Key for a model.
	AnyName = "*"
)

// KeyOf returns the key that has dots between its names.
func KeyOf(dotted string) Key { return strings.Split(dotted, ".") }

// IsVariable reports whether the environment can set the key.
func (k Key) IsVariable() bool { return len(k) == 2 && k[0] == Variables }

// String joins the names with dots, as TOML does. One that is not a plain word is quoted.
func (k Key) String() string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	names := slices.Clone(k)
	for i, name := range names {
		if name == "" || strings.Trim(name, plain) != "" {
			names[i] = string(ValueOf(name))
		}
	}
	return strings.Join(names, ".")
}

// Setting is one key with the value that it is to have.
type Setting struct {
	Key Key
	// Value is in JSON. The entries of a list join
	// those that are there. Any other value takes the place of the old one.
	Value json.RawMessage
	// BeatenBy lists the keys that take precedence over Key, the strongest first. Where one
	// of them is set, the value goes there.
	BeatenBy []Key
	// Rivals lists the keys that give way to Key within one file, and yet beat it from a stronger
	// file. Where one of them does, Key goes into that file.
	Rivals []Key
	// BlockedBy lists the switches that would make the client ignore it.
	BlockedBy []Blocker
	// IsDefaultModel is set for the setting that a model in the main agent's definition would override.
	IsDefaultModel bool
	// LowestAsGood is set for a limit. Any number from there up to Value does as well as Value.
	LowestAsGood int
	// InPlaceOf is an entry that leaves the list.
	InPlaceOf json.RawMessage
	// GoesLast is set if the entries that are in the list have to keep their numbers.
	GoesLast bool
}

// IsLacking reports whether the client has no such setting.
func (s Setting) IsLacking() bool { return strings.Join(s.Key, "") == "" }

// IsRival reports whether a key is one of Rivals.
func (s Setting) IsRival(key Key) bool {
	return slices.ContainsFunc(s.Rivals, func(rival Key) bool { return slices.Equal(rival, key) })
}

// For returns the setting with a model's id, and then its line, in place of AnyName in BeatenBy.
func (s Setting) For(m *cost.Model) Setting {
	general := s.BeatenBy
	s.BeatenBy = nil
	for _, key := range general {
		if i := slices.Index(key, AnyName); i < 0 {
			s.BeatenBy = append(s.BeatenBy, key)
		} else if m != nil {
			s.BeatenBy = append(s.BeatenBy, slices.Concat(key[:i], Key{m.ID}, key[i+1:]), slices.Concat(key[:i], Key{m.Line.String()}, key[i+1:]))
		}
	}
	return s
}

// HasEntries reports whether the value is a list.
func (s Setting) HasEntries() bool { return bytes.HasPrefix(s.Value, []byte("[")) }

// ValueOf returns a Setting's value.
func ValueOf[T bool | int | string | []string | []map[string]string | []hookGroup | statusLine](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // None of these types can fail.
	return bytes.TrimSpace(text.Bytes())
}

// Value returns a value in JSON as it is written in a file.
func (x Syntax) Value(value json.RawMessage) string {
	switch {
	case x == TOMLSyntax && value[0] == '{':
		return "{" + strings.Join(x.Lines(Members(value)), ", ") + "}"
	case x == TOMLSyntax && value[0] == '[':
		entries := entriesOf(value)
		for i, entry := range entries {
			entries[i] = x.Value(json.RawMessage(entry))
		}
		return "[" + strings.Join(entries, ",") + "]"
	}
	return string(value)
}

// Members returns those of a JSON object, by name.
func Members(object json.RawMessage) (members []Setting) {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(object, &values) // Anything else has none.
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, Setting{Key: Key{name}, Value: values[name]})
	}
	return members
}

// Lines returns settings as they are written in a file. In JSON, those under one top key share a line.
func (x Syntax) Lines(settings []Setting) []string {
	var lines []string
	if x == TOMLSyntax {
		for _, s := range joinLists(settings) {
			lines = append(lines, s.Key.String()+" = "+x.Value(s.Value))
		}
		return lines
	}
	lines = members(joinLists(settings))
	for i := range len(lines) - 1 {
		lines[i] += ","
	}
	return lines
}

// joinLists returns each key once. Of two values that are not lists, the later one counts.
func joinLists(settings []Setting) (joined []Setting) {
	for _, s := range settings {
		i := slices.IndexFunc(joined, func(earlier Setting) bool { return slices.Equal(earlier.Key, s.Key) })
		switch {
		case i < 0:
			joined = append(joined, s)
		case s.HasEntries():
			entries := entriesOf(joined[i].Value)
			for _, entry := range entriesOf(s.Value) {
				if !slices.Contains(entries, entry) {
					entries = append(entries, entry)
				}
			}
			joined[i].Value = json.RawMessage("[" + strings.Join(entries, ",") + "]")
		default:
			joined[i] = s
		}
	}
	return joined
}

// entriesOf returns those of a list, in JSON.
func entriesOf(list json.RawMessage) (entries []string) {
	var values []json.RawMessage
	_ = json.Unmarshal(list, &values) // Anything else has none.
	for _, value := range values {
		entries = append(entries, string(value))
	}
	return entries
}

// members returns those of the JSON object that holds some settings.
func members(settings []Setting) (all []string) {
	for len(settings) > 0 {
		name, value := settings[0].Key[0], string(settings[0].Value)
		var below, others []Setting
		for _, s := range settings {
			if s.Key[0] != name {
				others = append(others, s)
			} else if len(s.Key) > 1 {
				below = append(below, Setting{Key: s.Key[1:], Value: s.Value})
			}
		}
		if len(below) > 0 {
			value = "{" + strings.Join(members(below), ", ") + "}"
		}
		all = append(all, string(ValueOf(name))+": "+value)
		settings = others
	}
	return all
}

// JSON returns settings for a program: an object of keys if the file is JSON, and otherwise
// the text of the lines.
func (x Syntax) JSON(settings []Setting) json.RawMessage {
	if x == TOMLSyntax {
		return ValueOf(strings.Join(append(x.Lines(settings), ""), "\n"))
	}
	return json.RawMessage("{" + strings.Join(x.Lines(settings), "") + "}")
}

// HowToAdd says how the lines of some settings go into a file.
func (x Syntax) HowToAdd(settings []Setting, file string) string {
	var shared []string
	for _, s := range settings {
		if (len(s.Key) > 1 || s.HasEntries()) && !slices.Contains(shared, s.Key[0]) {
			shared = append(shared, s.Key[0])
		}
	}
	how := "In " + file + ", add or replace"
	switch {
	case x == TOMLSyntax && len(shared) > 0:
		how += " above the first table (or within [" + strings.Join(shared, "] and [") + "], if you have that)"
	case x == TOMLSyntax:
		how += " above the first table"
	case len(shared) > 0:
		how += " (for " + strings.Join(shared, " and ") + ", add to what you have)"
	}
	return how + ":"
}
