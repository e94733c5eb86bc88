package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"session-replay/sessions"
)

// A Stack is the settings that count in one project. A variable beats every other key. Apart
// from that a stronger file wins, and within one file the stronger key.
type Stack struct {
	client *sessions.Settings
	// files has the strongest first.
	files  []*file
	getenv func(string) string
	// definitions has the models that the client's own agents name, the strongest first.
	definitions []map[string]Found
	// target gets the keys that no stronger file has.
	target Place
	// weaker has the files that give way to the target.
	weaker []Place
}

// Found is the value that wins, and where it is set.
type Found struct {
	Place
	Key   sessions.Key
	Value json.RawMessage
}

// Text returns a string without its quotes, and any other value as JSON has it.
func (f Found) Text() string { return textOf(f.Value) }

func textOf(value json.RawMessage) string {
	if bytes.HasPrefix(value, []byte(`"`)) {
		return strings.TrimSpace(as[string](value))
	}
	return string(value)
}

// Number returns the value as one, or zero.
func (f Found) Number() int {
	number, _ := strconv.ParseFloat(f.Text(), 64) // Any other text counts as not set.
	return int(min(max(number, 0), 1e9))
}

// Find returns the winner among some keys, which come with the strongest first. Its Key is nil
// if none is set.
func (s *Stack) Find(keys ...sessions.Key) Found {
	for _, key := range keys {
		if !key.IsVariable() {
			continue
		}
		if found := s.inFiles(key); found.Key != nil {
			return found
		}
		if value := s.getenv(key[1]); value != "" {
			return Found{Place{Owner: Shell}, key, sessions.ValueOf(value)}
		}
	}
	return s.inFiles(keys...)
}

func (s *Stack) inFiles(keys ...sessions.Key) Found {
	for _, f := range s.files {
		for _, key := range keys {
			if value := f.get(key); textOf(value) != "" {
				return Found{f.Place, key, value}
			}
		}
	}
	return Found{}
}

// Winner returns what decides a setting now.
func (s *Stack) Winner(setting sessions.Setting) Found {
	return s.Find(slices.Concat(setting.BeatenBy, []sessions.Key{setting.Key}, setting.Rivals)...)
}

// Entries returns those of a list in all the files, which the client joins.
func (s *Stack) Entries(key sessions.Key) (entries []Found) {
	for _, f := range s.files {
		for _, entry := range as[[]json.RawMessage](f.get(key)) {
			entries = append(entries, Found{f.Place, key, entry})
		}
	}
	return entries
}

// Blocker returns the switch that makes the client ignore a setting. Its Key is nil if there is none.
func (s *Stack) Blocker(setting sessions.Setting) Found {
	if setting.IsDefaultModel {
		if defined := s.definedModel(s.mainAgent()); defined.Key != nil {
			return defined
		}
	}
	for _, blocker := range setting.BlockedBy {
		found := s.Find(blocker.Key)
		isOff := slices.Contains([]string{"0", "false", "no", "off", "[]"}, strings.ToLower(found.Text()))
		if found.Key != nil && isOff == blocker.WhenOff {
			return found
		}
	}
	return Found{}
}

// Edit is a setting with the file that it goes into. Its Key is the one that wins there.
type Edit struct {
	Place
	sessions.Setting
	// IsUsual is set if that is the file which gets any key that is not set yet.
	IsUsual bool
}

// Blocks reports whether the edit has no value, and stands for a switch that has to go.
func (e Edit) Blocks() bool { return e.Value == nil }

// edit returns the edit of a file, with no more of a setting than is written.
func (s *Stack) edit(place Place, key sessions.Key, value json.RawMessage) Edit {
	return Edit{Place: place, Setting: sessions.Setting{Key: key, Value: value}, IsUsual: place == s.target}
}

// EditFor returns what has to be written for a setting to take effect. It reports false if the
// setting is in force already. It does not look for a Blocker.
func (s *Stack) EditFor(setting sessions.Setting) (Edit, bool) {
	if setting.HasEntries() {
		return s.editOfList(setting)
	}
	found := s.Winner(setting)
	wanted := Found{Value: setting.Value}
	isAsGood := setting.LowestAsGood > 0 && setting.LowestAsGood <= found.Number() && found.Number() < wanted.Number()
	place, key, value := found.Place, found.Key, setting.Value
	switch {
	case found.Key == nil:
		return s.edit(s.target, setting.Key, value), true
	case setting.IsRival(found.Key):
		key = setting.Key
	case found.Text() == wanted.Text() || isAsGood:
		return Edit{}, false
	case key.IsVariable():
		value = sessions.ValueOf(wanted.Text())
	}
	// A variable of the shell is left as the user has it, although a file could override it.
	if slices.Contains(s.weaker, place) {
		place = s.target
	}
	return s.edit(place, key, value), true
}

func (s *Stack) editOfList(setting sessions.Setting) (Edit, bool) {
	present := s.Entries(setting.Key)
	at := func(entry json.RawMessage) int {
		return slices.IndexFunc(present, func(found Found) bool { return isSame(found.Value, entry) })
	}
	missing := slices.DeleteFunc(as[[]json.RawMessage](setting.Value), func(entry json.RawMessage) bool { return at(entry) >= 0 })
	edit := s.edit(s.target, setting.Key, encoded(missing))
	if old := at(setting.InPlaceOf); setting.InPlaceOf != nil && old >= 0 {
		edit = s.edit(present[old].Place, setting.Key, encoded(missing))
		edit.InPlaceOf = setting.InPlaceOf
	}
	edit.GoesLast = setting.GoesLast
	return edit, len(missing) > 0
}
