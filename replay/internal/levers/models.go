package levers

import (
	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// Lines has the newest model of each line.
type Lines []*cost.Model

// Newest returns the latest model in the line of another, or that one itself if it has no line.
func (l Lines) Newest(m *cost.Model) *cost.Model {
	for _, candidate := range l {
		if m.Line != 0 && candidate.Line == m.Line {
			return candidate
		}
	}
	return m
}

// Below returns the newest model of the next less capable line, or the model itself if
// there is no such line.
func (l Lines) Below(m *cost.Model) *cost.Model {
	for _, candidate := range l {
		if m.Line != 0 && candidate.Vendor == m.Vendor && candidate.Line.Rank() == m.Line.Rank()+1 {
			return candidate
		}
	}
	return m
}

// Cheaper is Below for a model of a most capable line, and returns any other as it is.
func (l Lines) Cheaper(m *cost.Model) *cost.Model {
	if m.Line.Rank() != 1 {
		return m
	}
	return l.Below(m)
}

func useCheaperLine(p *replayer) hooks { return replaceModels(p.Lines.Cheaper) }

func useNewestModels(p *replayer) hooks { return replaceModels(p.Lines.Newest) }

// replaceModels gives each request another model, at today's rates, unless that is its own.
func replaceModels(replacement func(*cost.Model) *cost.Model) hooks {
	return hooks{reprice: func(_ *ledger.Thread, s ledger.Substitute) ledger.Substitute {
		if to := replacement(s.Price); to != s.Price {
			s.Price = to
			s.Current = true
		}
		return s
	}}
}

// useSmallerSubagents moves each subagent one line down.
func useSmallerSubagents(p *replayer) hooks {
	replace := replaceModels(p.Lines.Below).reprice
	return hooks{reprice: func(t *ledger.Thread, s ledger.Substitute) ledger.Substitute {
		if t.Kind != summary.Subagent {
			return s
		}
		return replace(t, s)
	}}
}

// IsPremium reports whether a tier costs more for its speed.
func IsPremium(tier cost.Tier) bool { return tier == cost.Fast || tier == cost.Ultrafast }

// AtStandardTier takes the premium out of some terms.
func AtStandardTier(_ *ledger.Thread, s ledger.Substitute) ledger.Substitute {
	if IsPremium(s.Tier) {
		s.Tier = cost.Standard
	}
	return s
}

func useStandardTier(*replayer) hooks { return hooks{reprice: AtStandardTier} }
