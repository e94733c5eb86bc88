package profile

import (
	"iter"

	"session-replay/categories"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// TallyOf returns the counts of one of a thread's counted results, without its cost.
func TallyOf(thread *ledger.Thread, r *ledger.Result) summary.Tally {
	t := summary.Tally{Results: 1, Tokens: int64(r.Tokens), TokensAfter: int64(r.TokensAfter)}
	if thread.IsUnpriced(r) {
		t.UnpricedResults = 1
	}
	if r.Repeat != history.NoRepeat {
		t.RepeatTokens = t.Tokens
	}
	if r.Repeat == history.LiveRepeat {
		t.LiveRepeatTokens = t.Tokens
	}
	return t
}

// CostOf returns what an item of a result cost, and what the router would have saved of that.
func CostOf(item ledger.Item) summary.Tally {
	removed := int64(item.Result.Tokens - item.Result.TokensAfter)
	return summary.Tally{Cost: item.Cost(), Saved: item.CostOf(removed)}
}

// ResultItems yields the items of a thread that are tool results.
func ResultItems(t *ledger.Thread) iter.Seq[ledger.Item] {
	return func(yield func(ledger.Item) bool) {
		for item := range t.Items {
			if item.Result != nil && !yield(item) {
				return
			}
		}
	}
}

func byAgentAndCategory(l *ledger.Ledger) map[agents.ID]map[categories.Category]summary.Tally {
	byAgent := map[agents.ID]map[categories.Category]summary.Tally{}
	for _, t := range l.Threads {
		if byAgent[t.Agent] == nil {
			byAgent[t.Agent] = map[categories.Category]summary.Tally{}
		}
		tallies := byAgent[t.Agent]
		for r := range t.CountedResults {
			tallies[r.Category] = tallies[r.Category].Plus(TallyOf(t, r))
		}
		for item := range ResultItems(t) {
			category := item.Result.Category
			tallies[category] = tallies[category].Plus(CostOf(item))
		}
	}
	return byAgent
}

// identifiers counts those that the agent went on to use, and those that the router kept.
func identifiers(l *ledger.Ledger) map[categories.Category]summary.NameCount {
	counts := map[categories.Category]summary.NameCount{}
	for _, t := range l.Threads {
		for r := range t.CountedResults {
			if c := r.Comparison; c.IdentifiersUsed > 0 {
				count := counts[r.Category]
				count.Used += c.IdentifiersUsed
				count.Kept += c.IdentifiersKept[0]
				counts[r.Category] = count
			}
		}
	}
	return counts
}

// compressorEffects returns what each outside compressor did, by category.
func compressorEffects(l *ledger.Ledger, compressors int) []map[categories.Category]summary.Effect {
	var all []map[categories.Category]summary.Effect
	for number := 1; number <= compressors; number++ {
		effects := map[categories.Category]summary.Effect{}
		for _, t := range l.Threads {
			for r := range t.CountedResults {
				effects[r.Category] = withResult(effects[r.Category], r, number)
			}
			for item := range ResultItems(t) {
				r := item.Result
				effect := effects[r.Category]
				effect.Saved += item.CostOf(int64(r.Tokens - r.Comparison.Runs[number].TokensAfter))
				effects[r.Category] = effect
			}
		}
		all = append(all, effects)
	}
	return all
}

// withResult adds to an effect what the compressor of that number did to a result.
func withResult(e summary.Effect, r *ledger.Result, number int) summary.Effect {
	run := r.Comparison.Runs[number]
	e.TokensAfter += int64(run.TokensAfter)
	if run.Failed {
		e.Failures++
	}
	if !run.Changed {
		e.NamesKept += r.Comparison.IdentifiersUsed
		return e
	}
	e.NamesKept += r.Comparison.IdentifiersKept[number]
	if r.IsFileView() {
		e.ViewsChanged++
		e.ViewTokensRemoved += int64(r.Tokens - run.TokensAfter)
	}
	return e
}
