package plan

import (
	"cmp"
	"math"
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Sides is what the sessions of one project show, before some time and from then on.
type Sides struct {
	Agent   agents.ID `json:"agent"`
	Project string    `json:"project"`
	// Earlier and Later count the sessions.
	Earlier  int64  `json:"sessions_before" figure:"count"`
	Later    int64  `json:"sessions_after" figure:"count"`
	Settings []Seen `json:"settings"`
}

// Seen has the values of one setting on each side, the commonest first. Its Lever names the setting.
type Seen struct {
	Lever  summary.Lever `json:"lever"`
	Before []Setting     `json:"before"`
	After  []Setting     `json:"after"`
}

// sides has each setting that some session shows.
func (p *project) sides() Sides {
	all := Sides{Agent: p.Agent, Project: p.Name, Earlier: int64(len(p.before)), Later: int64(len(p.after)), Settings: []Seen{}}
	for _, lever := range []summary.Lever{
		summary.NewerModel, summary.SubagentModel, summary.LowerEffort, summary.TTL5m,
		summary.CompactEarlier, summary.OutputCap, summary.Compress, summary.TrimPrefix,
	} {
		if seen := (Seen{lever, p.valuesOn(p.before, lever), p.valuesOn(p.after, lever)}); len(seen.Before)+len(seen.After) > 0 {
			all.Settings = append(all.Settings, seen)
		}
	}
	return all
}

// valuesOn returns those that one side has of a lever's setting.
func (p *project) valuesOn(side []*sessionPart, lever summary.Lever) []Setting {
	switch client := p.client(); {
	case lever == summary.NewerModel, lever == summary.CheaperLine:
		return valuesIn(side, named(mainModel))
	case lever == summary.SubagentModel:
		return valuesIn(side, named(subagentModel))
	case lever == summary.LowerEffort:
		return valuesIn(side, p.effortIn)
	case lifetimeOf[lever] > 0 && client.SetsLifetime:
		return valuesIn(side, lifetimeIn(summary.MainThread))
	case lever == summary.Compress && client.TakesHook():
		return valuesIn(side, p.hookIn())
	case lever == summary.CompactEarlier:
		return limitsIn(boundsOf(side, windowBounds), func(size int) Setting { return Setting{Tokens: size} })
	case lever == summary.OutputCap:
		of := func(s *sessionPart) bounds { return capBounds(s, client) }
		return limitsIn(boundsOf(side, of), func(size int) Setting { return Setting{Characters: size, AtMost: client.Previews()} })
	case lever == summary.TrimPrefix:
		return startupIn(side)
	}
	return []Setting{}
}

// named turns a session's model into a setting. A mix of models shows none.
func named(modelIn func(*sessionPart) (*ledger.Model, bool)) func(*sessionPart) (Setting, bool) {
	return func(s *sessionPart) (Setting, bool) {
		if model, _ := modelIn(s); isNamed(model) {
			return Setting{Model: model.Name}, true
		}
		return Setting{}, false
	}
}

// valuesIn counts the sessions that have each value.
func valuesIn(side []*sessionPart, valueOf func(*sessionPart) (Setting, bool)) []Setting {
	values := []Setting{}
	counts := map[Setting]int64{}
	var showing int64
	for _, s := range side {
		value, shows := valueOf(s)
		if !shows {
			continue
		}
		if counts[value] == 0 {
			values = append(values, value)
		}
		counts[value]++
		showing++
	}
	for i, value := range values {
		values[i] = tally{having: counts[value], showing: showing}.of(value)
	}
	slices.SortStableFunc(values, func(a, b Setting) int { return cmp.Compare(b.Sessions, a.Sessions) })
	return values
}

// limitsIn gives the usual size at which a limit acted, and the largest that got through
// in the sessions where it never did.
func limitsIn(side []bounds, sized func(int) Setting) []Setting {
	var stopped, passed []float64
	for _, b := range side {
		if !math.IsInf(b.stopped, 1) {
			stopped = append(stopped, b.stopped)
		} else if b.passed > 0 {
			passed = append(passed, b.passed)
		}
	}
	values := []Setting{}
	showing := int64(len(stopped) + len(passed))
	if len(stopped) > 0 {
		values = append(values, tally{int64(len(stopped)), showing}.of(sized(int(median(stopped)))))
	}
	if len(passed) > 0 {
		unreached := sized(int(slices.Max(passed)))
		unreached.AtLeast = true
		unreached.AtMost = false
		values = append(values, tally{int64(len(passed)), showing}.of(unreached))
	}
	return values
}

// startupIn gives the usual size of the main threads' start-up prompts.
func startupIn(side []*sessionPart) []Setting {
	var sizes []float64
	for _, r := range firstRequests(side) {
		if r.thread.Kind == summary.MainThread {
			sizes = append(sizes, r.Startup)
		}
	}
	if len(sizes) == 0 {
		return []Setting{}
	}
	return []Setting{tally{int64(len(sizes)), int64(len(sizes))}.of(Setting{Tokens: int(median(sizes))})}
}
