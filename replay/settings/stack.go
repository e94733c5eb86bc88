package settings

import (
	"bytes"
	"encoding/json"
	"path/filepath"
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
	// target gets the keys that no stronger file has. Folder is the project's, if the client
	// reads files there.
	target Place
	folder string
	// weaker has the files that give way to the target.
	weaker []Place
}

// ForProjectAlone returns the same settings, but its edits go to the project's own file.
func (s *Stack) ForProjectAlone() *Stack {
	alone := *s
	kind := s.client.ProjectFiles[0]
	alone.target = Place{filepath.Join(s.folder, kind.Path), ownerOf(kind)}
	if s.folder == "" {
		alone.target.Owner = Project // Nothing is written where it may not count.
	}
	for _, f := range s.files {
		if f.Path != alone.target.Path && f.Owner != Administrator {
			alone.weaker = append(slices.Clip(alone.weaker), f.Place)
		}
	}
	return &alone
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
}

// EditFor returns what has to be written for a setting to take effect. It reports false if the
// setting is in force already. It does not look for a Blocker.
func (s *Stack) EditFor(setting sessions.Setting) (Edit, bool) {
	if setting.HasEntries() {
		return s.editOfList(setting)
	}
	found := s.Winner(setting)
	wanted := Found{Value: setting.Value}
	isRival := slices.ContainsFunc(setting.Rivals, func(key sessions.Key) bool { return slices.Equal(key, found.Key) })
	isAsGood := setting.LowestAsGood > 0 && setting.LowestAsGood <= found.Number() && found.Number() < wanted.Number()
	edit := Edit{s.target, sessions.Setting{Key: setting.Key, Value: setting.Value}}
	switch {
	case found.Key == nil:
		return edit, true
	case !isRival && (found.Text() == wanted.Text() || isAsGood):
		return Edit{}, false
	case !isRival:
		edit.Key = found.Key
	}
	if edit.Key.IsVariable() {
		edit.Value = sessions.ValueOf(wanted.Text())
	}
	// A variable of the shell is left as the user has it, although a file could override it.
	if !slices.Contains(s.weaker, found.Place) {
		edit.Place = found.Place
	}
	return edit, true
}

func (s *Stack) editOfList(setting sessions.Setting) (Edit, bool) {
	present := s.Entries(setting.Key)
	at := func(entry json.RawMessage) int {
		return slices.IndexFunc(present, func(found Found) bool { return isSame(found.Value, entry) })
	}
	missing := slices.DeleteFunc(as[[]json.RawMessage](setting.Value), func(entry json.RawMessage) bool { return at(entry) >= 0 })
	edit := Edit{s.target, setting}
	edit.Value = encoded(missing)
	if old := at(setting.InPlaceOf); setting.InPlaceOf != nil && old >= 0 {
		edit.Place = present[old].Place
	}
	return edit, len(missing) > 0
}
