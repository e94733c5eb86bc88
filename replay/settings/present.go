package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"session-replay/cost"
	"session-replay/sessions"
)

// Pin is what the settings say of the model that a session starts on. The zero value says nothing.
type Pin struct {
	// Line is the name of its line. Model is nil if the client takes the newest that it knows of that.
	Line  string
	Model *cost.Model
	// IsUnknown is set for anything else, such as a cloud's id or a mode with two models.
	IsUnknown bool
}

// pinned returns the key that names the model, with an alias followed to where it is defined.
func (s *Stack) pinned() (found Found, line string) {
	if own := s.ownModel(s.mainAgent()); own.Key != nil {
		return own, ""
	}
	found = s.Winner(s.client.Model(cost.Name{}))
	if found.Key == nil || found.Text() == "default" {
		found = s.Find(sessions.KeyOf(s.client.DefaultModel))
	}
	name, _ := splitVariant(found.Text())
	redirect, isAlias := s.client.LineAliases[cmp.Or(name, s.client.DefaultLine)]
	if !isAlias {
		return found, ""
	}
	return s.Find(sessions.KeyOf(redirect)), name
}

// splitVariant parts a model's name from an ending such as "[1m]".
func splitVariant(value string) (name, variant string) {
	name, _, _ = strings.Cut(value, "[")
	return strings.ToLower(name), value[len(name):]
}

// Pin looks the model up in some prices.
func (s *Stack) Pin(prices *cost.Table) Pin {
	found, line := s.pinned()
	provider := s.Find(sessions.KeyOf(s.client.Keys.Provider)).Text()
	if provider != "" && !slices.Contains(slices.Collect(maps.Values(s.client.Providers)), provider) {
		return Pin{IsUnknown: true}
	}
	if found.Key == nil {
		return Pin{Line: line}
	}
	name, _ := splitVariant(found.Text())
	model, isKnown := prices.Lookup(name)
	if isKnown {
		name = strings.TrimPrefix(name, s.client.ModelPrefix(model.Vendor))
	}
	// Around the vendor's own id there may be a date, and nothing else.
	if !isKnown || model.Line == 0 || !strings.HasPrefix(name, model.ID) || strings.ContainsAny(name, "@:/") {
		return Pin{IsUnknown: true}
	}
	return Pin{Line: model.Line.String(), Model: model}
}

// Model returns the setting that makes a model the default. Where another of its line is pinned,
// it is for the key that does that.
func (s *Stack) Model(m *cost.Model, prices *cost.Table) sessions.Setting {
	setting := s.client.Model(cost.PublicName(m))
	prefix := s.client.ModelPrefix(m.Vendor)
	setting.Value = sessions.ValueOf(prefix + cost.PublicName(m).String())
	if pin := s.Pin(prices); pin.Model != nil && pin.Model.Line == m.Line {
		found, _ := s.pinned()
		_, variant := splitVariant(found.Text())
		setting.Key, setting.BeatenBy = found.Key, nil
		setting.Value = sessions.ValueOf(prefix + m.ID + variant)
	}
	setting.IsDefaultModel = true
	setting.BlockedBy = append(setting.BlockedBy, s.listsAgainst(m)...)
	return setting
}

// listsAgainst returns the lists of models that do not allow one.
func (s *Stack) listsAgainst(m *cost.Model) (lists []sessions.Blocker) {
	provider := s.client.Providers[m.Vendor]
	for _, list := range s.client.ModelLists {
		key := sessions.KeyOf(strings.ReplaceAll(list.Key, sessions.AnyName, provider))
		isListed := slices.ContainsFunc(as[[]string](s.Find(key).Value), func(entry string) bool {
			matches, _ := path.Match(strings.TrimPrefix(entry, provider+"/"), m.ID) // A malformed pattern matches nothing.
			return entry == m.ID || list.HasGlobs && matches
		})
		if isListed == list.Forbids {
			lists = append(lists, sessions.Blocker{Key: key})
		}
	}
	return lists
}

// value returns what decides a setting, or nothing if the client ignores that.
func (s *Stack) value(setting sessions.Setting) Found {
	if s.Blocker(setting).Key != nil {
		return Found{}
	}
	return s.Winner(setting)
}

// windowPercent returns zero if none is set.
func (s *Stack) windowPercent() int {
	return s.Find(sessions.KeyOf(s.client.WindowPercent)).Number() % 100
}

// FiresAt returns the size at which the settings make a model compact, or zero if they leave it to the client.
func (s *Stack) FiresAt(m *cost.Model) int {
	if s.client.SetsWindowByModel() {
		return s.modelFiresAt(m)
	}
	found := s.value(s.client.Window(0).For(m))
	value := found.Number()
	smallest := s.client.MinWindow + s.client.WindowMargin()
	switch {
	case value > 0 && found.Key.IsVariable():
		value = max(value, smallest)
	case value < smallest:
		return 0
	}
	size := min(value-s.client.WindowMargin(), s.client.MaxWindow)
	if percent := s.windowPercent(); percent > 0 {
		size = min(size, (value-s.client.WindowReserve)*percent/100)
	}
	return size
}

// Window returns the setting that makes a model compact at some size. It is lacking if none does.
func (s *Stack) Window(tokens int, m *cost.Model) sessions.Setting {
	if s.client.SetsWindowByModel() {
		return s.windowOfModel(tokens, m)
	}
	if percent := s.windowPercent(); percent > 0 {
		value := (tokens*100+percent-1)/percent + s.client.WindowReserve
		tokens = max(tokens, value-s.client.WindowMargin())
	}
	return s.client.Window(tokens).For(m)
}

// Lifetime returns what one of the settings of the cache's lifetime is now, or zero.
func (s *Stack) Lifetime(setting sessions.Setting) time.Duration {
	lifetime, _ := time.ParseDuration(s.value(setting).Text()) // Any other value counts as not set.
	if lifetime != time.Hour && lifetime != 5*time.Minute {
		return 0
	}
	return lifetime
}

// HasCap reports whether shell output is capped at some tokens or fewer.
func (s *Stack) HasCap(tokens int) bool {
	second := s.Find(sessions.KeyOf(s.client.LowerOutputCap)).Number()
	_, needsEdit := s.EditFor(s.client.OutputCap(tokens))
	return !needsEdit || second > 0 && second <= tokens*s.client.Keys.OutputCapUnit
}

// Hook is our hook in the settings.
type Hook struct {
	// Cuts is set if it runs with --cut.
	Cuts bool
	// Entry is its entry in the list of hooks, unless that also has others.
	Entry json.RawMessage
}

// Hook returns nil if ours does not run. Program is this program's path.
func (s *Stack) Hook(program string) *Hook {
	setting := s.client.Hook(program)
	if s.Blocker(setting).Key != nil {
		return nil
	}
	for _, entry := range s.Entries(setting.Key) {
		if runs, cuts, isAlone := sessions.HookIn(entry.Value, program); runs && isAlone {
			return &Hook{Cuts: cuts, Entry: entry.Value}
		} else if runs {
			return &Hook{Cuts: cuts}
		}
	}
	return nil
}
