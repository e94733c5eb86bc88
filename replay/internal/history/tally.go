package history

import (
	"maps"
	"regexp"
	"strings"

	"session-replay/cost"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// tally is usage by model. Its keys come from ModelKey.
type tally map[string]sessions.ModelTotals

// modelSuffix matches a date, a cloud's version or a note on the context window.
var modelSuffix = regexp.MustCompile(`(-\d{8}|-v\d+(:\d+)?$|[@\[]).*`)

// ModelKey is the same for the name under which a model was asked for, which totals give,
// and the name under which it answered, which requests give.
func ModelKey(model string) string {
	key := strings.ToLower(model)
	if start := strings.LastIndex(key, "claude-"); start > 0 {
		key = key[start:]
	}
	return strings.ReplaceAll(modelSuffix.ReplaceAllString(key, ""), ".", "-")
}

func (t tally) add(model sessions.ModelTotals) { t.addAt(ModelKey(model.Model), model) }

func (t tally) addAt(key string, model sessions.ModelTotals) {
	sum, known := t[key]
	if !known || model.Model < sum.Model {
		sum.Model = model.Model
	}
	sum.Usage = plus(sum.Usage, model.Usage)
	sum.WebSearches += model.WebSearches
	t[key] = sum
}

func (t tally) addRequest(r *record.Request) {
	searches := r.WebSearches
	for pass := range r.Passes {
		t.add(sessions.ModelTotals{Model: pass.Model, Usage: pass.Usage, WebSearches: searches})
		searches = 0
	}
}

func (t tally) clone() tally { return maps.Clone(t) }

func (t tally) sum() cost.Usage {
	var sum cost.Usage
	for _, model := range t {
		sum = plus(sum, model.Usage)
	}
	return sum
}

// largest returns the key of the model with the most tokens.
func (t tally) largest() string {
	best := ""
	most := int64(-1)
	for key, model := range t {
		if tokens := size(model.Usage); tokens > most || tokens == most && key < best {
			best = key
			most = tokens
		}
	}
	return best
}

// renamer returns a function that gives a recorded model's key in some totals. A gateway may
// answer under a name of its own, which stands for the largest model that no request names.
func renamer(totals, recorded tally) func(string) string {
	unmatched := totals.clone()
	for key := range recorded {
		delete(unmatched, key)
	}
	standIn := unmatched.largest()
	return func(key string) string {
		if _, named := totals[key]; named || len(unmatched) == 0 {
			return key
		}
		return standIn
	}
}

func (t tally) renamed(rename func(string) string) tally {
	renamed := tally{}
	for key, model := range t {
		renamed.addAt(rename(key), model)
	}
	return renamed
}

// coversPrompts reports whether t has at least the other's prompt tokens, of each kind and model.
func (t tally) coversPrompts(other tally) bool {
	for key, model := range other {
		if !promptCountsOf(t[key].Usage).covers(promptCountsOf(model.Usage)) {
			return false
		}
	}
	return true
}

// take removes from both tallies what they have in common.
func (t tally) take(other tally) {
	for key, own := range t {
		theirs, known := other[key]
		if !known {
			continue
		}
		a, b := &own.Usage, &theirs.Usage
		cancel(&a.Input, &b.Input)
		cancel(&a.CacheRead, &b.CacheRead)
		cancel(&a.Output, &b.Output)
		cancel(&a.CacheWrite5m, &b.CacheWrite5m)
		cancel(&a.CacheWrite1h, &b.CacheWrite1h)
		// One side may not know the lifetime of its writes.
		cancel(&a.CacheWrite5m, &b.CacheWrite1h)
		cancel(&a.CacheWrite1h, &b.CacheWrite5m)
		cancel(&own.WebSearches, &theirs.WebSearches)
		t[key] = own
		other[key] = theirs
	}
}

// cancel takes the smaller of two counts off both.
func cancel(a, b *int64) {
	common := min(*a, *b)
	*a -= common
	*b -= common
}

// assumeHourWrites gives the main thread's one-hour writes to the largest model that has
// written as much, for totals that do not tell the lifetimes apart.
func (t tally) assumeHourWrites(tokens int64) {
	writers := t.clone()
	maps.DeleteFunc(writers, func(_ string, model sessions.ModelTotals) bool { return model.Usage.CacheWrite5m < tokens })
	if len(writers) == 0 {
		writers = t
	}
	key := writers.largest()
	model := t[key]
	moved := min(tokens, model.Usage.CacheWrite5m)
	model.Usage.CacheWrite5m -= moved
	model.Usage.CacheWrite1h += moved
	t[key] = model
}

func plus(a, b cost.Usage) cost.Usage {
	return cost.Usage{
		Input:        a.Input + b.Input,
		CacheWrite5m: a.CacheWrite5m + b.CacheWrite5m,
		CacheWrite1h: a.CacheWrite1h + b.CacheWrite1h,
		CacheRead:    a.CacheRead + b.CacheRead,
		Output:       a.Output + b.Output,
	}
}

func size(u cost.Usage) int64 { return u.Prompt() + u.Output }

// promptCounts is the part of some usage that every account of it agrees on.
type promptCounts struct{ input, written, read int64 }

func promptCountsOf(u cost.Usage) promptCounts {
	return promptCounts{input: u.Input, written: u.CacheWrite5m + u.CacheWrite1h, read: u.CacheRead}
}

func (p promptCounts) minus(other promptCounts) promptCounts {
	return promptCounts{input: p.input - other.input, written: p.written - other.written, read: p.read - other.read}
}

func (p promptCounts) covers(other promptCounts) bool {
	return p.input >= other.input && p.written >= other.written && p.read >= other.read
}
