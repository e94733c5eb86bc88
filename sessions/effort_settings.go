package sessions

import (
	"slices"

	"session-replay/cost"
)

// Efforts is how a client's effort is set, and what is known of each level.
type Efforts struct {
	// Key sets it. An AnyName in it stands for the id of the one model that it is for.
	Key Key
	// BeatenBy and Rivals are as in Setting. In Rivals, an AnyName stands for the model's line.
	BeatenBy, Rivals []Key
	// Defaults has each model's effort where nobody has chosen one.
	Defaults map[string]Effort
	// Thinking is how much a model is taken to think at each level, in proportion.
	Thinking map[Effort]float64
}

// Study is a published measure of what effort and the line of models do to quality.
type Study struct {
	// Source names it, and Model is the one that it tried at each effort.
	Source, Model string
	// Solved is the percentage of its tasks that were solved at each effort.
	Solved map[Effort]float64
	// Lines has a model of the most capable line, and then one of the next.
	Lines [2]Score
}

// Score is the percentage of a study's tasks that a model solved.
type Score struct {
	Model  string
	Solved float64
}

// IsPerModel reports whether the setting is for one model, so that another starts at its own default.
func (e *Efforts) IsPerModel() bool { return slices.Contains(e.Key, AnyName) }

// Level returns a recorded effort if that is a level, and otherwise the model's default, which
// may be unknown.
func (e *Efforts) Level(recorded Effort, m *cost.Model) Effort {
	if recorded.IsLevel() || recorded == OtherEffort {
		return recorded
	}
	return e.Defaults[m.ID]
}

// Below returns the highest level that is known to think less than another, or UnknownEffort.
func (e *Efforts) Below(level Effort) Effort {
	for lower := MaxEffort; lower.IsLevel(); lower-- {
		if e.Thinking[lower] > 0 && e.Thinking[lower] < e.Thinking[level] {
			return lower
		}
	}
	return UnknownEffort
}

// Spared returns the share of the thinking at a recorded level that goes if the present level
// becomes a lower one. What going down to the present level has spared already is no part of it.
func (e *Efforts) Spared(recorded, present, lower Effort) float64 {
	had := e.Thinking[recorded]
	if had <= e.Thinking[lower] {
		return 0
	}
	return (min(had, e.Thinking[present]) - e.Thinking[lower]) / had
}

// Effort sets that of a model.
func (c *Settings) Effort(m *cost.Model, level Effort) Setting {
	s := Setting{Key: naming(c.Efforts.Key, m.ID), Value: ValueOf(level.String()), BeatenBy: c.Efforts.BeatenBy}
	for _, rival := range c.Efforts.Rivals {
		s.Rivals = append(s.Rivals, naming(rival, m.Line.String()))
	}
	return s
}

// naming returns a key with a name in the place of its AnyName, if it has one.
func naming(key Key, name string) Key {
	key = slices.Clone(key)
	if i := slices.Index(key, AnyName); i >= 0 {
		key[i] = name
	}
	return key
}
