package replay

import (
	"maps"
	"slices"

	"session-replay/categories"
)

// NameCount is how many names the agent went on to use from some results, and how
// many of those were still there after compression. File views are left out.
type NameCount struct {
	Used int64 `json:"used"`
	Kept int64 `json:"kept"`
}

// Names is the router's NameCount, in all and by category.
type Names struct {
	NameCount
	ByCategory map[categories.Category]NameCount `json:"by_category"`
}

// CompressorNumber is a compressor's place in Options.Compressors, from 1.
type CompressorNumber int

// Effect is what an outside compressor did to some results. The tokens and the
// names that it had to start with are the router's.
type Effect struct {
	TokensAfter int64 `json:"tokens_after"`
	// Saved is negative if it made them dearer.
	Saved     Dollars `json:"saved_usd"`
	NamesKept int64   `json:"names_kept"`
	// ViewsChanged counts the file views that did not come back byte for byte, and
	// ViewTokensRemoved is their part of the saving.
	ViewsChanged      int64 `json:"views_changed"`
	ViewTokensRemoved int64 `json:"view_tokens_removed"`
	// Failures counts the results that got no answer, and count as unchanged.
	Failures int64 `json:"failures"`
}

func (e Effect) plus(f Effect) Effect {
	return Effect{
		e.TokensAfter + f.TokensAfter, e.Saved + f.Saved, e.NamesKept + f.NamesKept,
		e.ViewsChanged + f.ViewsChanged, e.ViewTokensRemoved + f.ViewTokensRemoved, e.Failures + f.Failures,
	}
}

// Comparison is an outside compressor's Effect, in all and by category.
type Comparison struct {
	Effect
	ByCategory map[categories.Category]Effect `json:"by_category"`
}

// trials adds up the results' trials. A nil one does nothing.
type trials struct {
	names   map[categories.Category]NameCount
	effects []map[categories.Category]Effect
}

func newTrials(opts Options) *trials {
	if !opts.Names {
		return nil
	}
	t := &trials{names: map[categories.Category]NameCount{}}
	for range opts.Compressors {
		t.effects = append(t.effects, map[categories.Category]Effect{})
	}
	return t
}

func (t *trials) count(r *result) {
	if t == nil {
		return
	}
	if sum := t.names[r.category]; r.trial.used > 0 {
		t.names[r.category] = NameCount{sum.Used + r.trial.used, sum.Kept + r.trial.kept[0]}
	}
	for i, o := range r.trial.outcomes[1:] {
		e := Effect{TokensAfter: int64(o.after), NamesKept: r.trial.kept[1+i], Failures: int64(toInt(o.failed))}
		if !o.changed {
			e.NamesKept = r.trial.used
		} else if r.isFileView() {
			e.ViewsChanged, e.ViewTokensRemoved = 1, int64(o.tokens-o.after)
		}
		t.effects[i][r.category] = t.effects[i][r.category].plus(e)
	}
}

func (t *trials) price(r *result, perToken float64) {
	if t == nil {
		return
	}
	for i, o := range r.trial.outcomes[1:] {
		t.effects[i][r.category] = t.effects[i][r.category].plus(Effect{Saved: Dollars(float64(o.tokens-o.after) * perToken)})
	}
}

func (t *trials) summarise(s *Summary) {
	if t == nil {
		return
	}
	s.Names = &Names{ByCategory: t.names}
	for _, n := range t.names {
		s.Names.Used, s.Names.Kept = s.Names.Used+n.Used, s.Names.Kept+n.Kept
	}
	if len(t.effects) > 0 {
		s.Compressors = map[CompressorNumber]Comparison{}
	}
	for i, effects := range t.effects {
		c := Comparison{ByCategory: effects}
		for _, category := range slices.Sorted(maps.Keys(effects)) {
			c.Effect = c.plus(effects[category])
		}
		s.Compressors[CompressorNumber(1+i)] = c
	}
}
