package sessions

import (
	"encoding/json"
	"strings"
)

// A ModelWindow is for a client that is told where to compact model by model. It does so when a
// prompt comes within Reserve of Limit. The plan sets one of the two, and goes by the other.
type ModelWindow struct {
	Limit, Reserve Number
	// SetsReserve says which is set. The value goes to the first of its Keys.
	SetsReserve bool
	// Beside has the numbers that the client demands in the same object. They keep their values.
	Beside []Number
	// Kept is the recent tokens that outlive a compaction. Settings.Compaction holds up to its Default.
	Kept Number
	// UnknownWith lists the keys with which the client may compact anywhere else.
	UnknownWith []Key
}

// A Number has the value of the first of its Keys that any file sets, or else Default.
type Number struct {
	Keys    []Key
	Default int
}

// SetsWindowByModel reports whether each model has to be told where to compact.
func (c *Settings) SetsWindowByModel() bool { return c.WindowOf != nil }

// ModelWindow makes one model compact at some size. ValueOf gives the present value of a number.
func (c *Settings) ModelWindow(w *ModelWindow, tokens int, valueOf func(Number) int) Setting {
	key, value := w.Limit.Keys[0], tokens+valueOf(w.Reserve)
	if w.SetsReserve {
		key, value = w.Reserve.Keys[0], valueOf(w.Limit)-tokens
	}
	s := c.setting(c.Keys.Window, ValueOf(value))
	s.Key = key
	if len(w.Beside) > 0 { // The object is written whole, so that no file has only a part of it.
		last := len(key) - 1
		object := []Setting{{Key: key[last:], Value: s.Value}}
		for _, n := range w.Beside {
			object = append(object, Setting{Key: n.Keys[0][last:], Value: ValueOf(valueOf(n))})
		}
		s.Key, s.Value = key[:last], json.RawMessage("{"+strings.Join(members(object), ", ")+"}")
	}
	return s
}
