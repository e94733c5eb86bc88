package profile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Savings is the modelled figures of a summary. A section that is nil is left out.
type Savings struct {
	Settings summary.LeverSettings
	Levers   map[summary.Lever]summary.LeverResult
	// Backtest says how well the cache, on which some levers rest, is understood.
	Backtest map[agents.ID]summary.Backtest
	Plan     *summary.Plan
}

// Summarize returns the figures of a ledger that are safe to publish. Days are counted in
// zone, or in UTC if that is nil.
func Summarize(l *ledger.Ledger, savings Savings, zone *time.Location) summary.Summary {
	return summary.Build(Parts(l, savings, zone))
}

// Parts returns the sums that summary.Build completes.
func Parts(l *ledger.Ledger, savings Savings, zone *time.Location) (summary.Summary, summary.Results) {
	requests := factsOf(l.Threads, countedRequests, unrecordedRequests)
	s := summary.Summary{
		Tokenizer:    l.Tokenizer,
		Coverage:     summary.Coverage{ActiveDays: countDays(l, cmp.Or(zone, time.UTC)), Filters: l.Filters},
		Sessions:     int64(len(groupBy[noSum](factsOf(l.Threads, countedRequests, unrecordedRequests, countedResults), sessionOf))),
		Skipped:      l.Files.Skipped,
		Bill:         Spend(l).Bill,
		ByModel:      toMap(groupBy[modelSum](where(requests, hasModel), func(f *fact) cost.Name { return f.model.Name }), (*modelSum).use),
		SpendByAgent: toMap(groupBy[spendSum](requests, agentOf), agentSpend),
		Trend:        trend(l),
		WhatIf:       whatIfs(l),
		Caveats:      caveats(l),
		Omitted:      l.Omitted,
		StoreOnly:    StoreOnly(l, nil),
		Fingerprints: l.Fingerprints,
	}
	if l.BillOnly {
		return s, nil
	}
	s.Lossless = l.Lossless
	s.DistinctResults = new(l.DistinctResults)
	var results summary.Results
	s.Thinking = new(summary.Thinking)
	s.Attribution, results = sumItems(l, s.Thinking)
	s.CacheMisses = cacheMisses(l)
	s.Hook = total[hookSum](factsOf(l.Threads, hookedResults)).saving
	s.Backtest = savings.Backtest
	s.Levers = savings.Levers
	s.LeverSettings = &savings.Settings
	s.Plan = savings.Plan
	if l.Identifiers {
		s.Names = &summary.Names{ByCategory: identifiers(l)}
	}
	if l.Identifiers && l.Compressors > 0 {
		s.Compressors = compressorEffects(l)
	}
	return s, results
}

func hasModel(f *fact) bool { return f.model != nil }

// Spend returns the sum of a ledger's counted requests.
func Spend(l *ledger.Ledger) summary.Spend {
	return total[spendSum](factsOf(l.Threads, countedRequests)).spend()
}

// StoreOnly returns the sum of the counted requests that no transcript has any more. If some
// sessions are given, it is that of theirs.
func StoreOnly(l *ledger.Ledger, among map[record.SessionID]bool) summary.StoreOnly {
	requests := factsOf(l.Threads, countedRequestsWhere(func(r *ledger.Billing) bool {
		return r.IsStoreOnly && (among == nil || among[r.Session])
	}))
	spend := total[spendSum](requests).spend()
	return summary.StoreOnly{Sessions: int64(len(groupBy[noSum](requests, sessionOf))), Requests: spend.Requests, Cost: spend.Bill.Total}
}

func agentSpend(s *spendSum) summary.AgentSpend { return summary.AgentSpend{Spend: new(s.spend())} }

// countDays counts the days with a counted request.
func countDays(l *ledger.Ledger, zone *time.Location) int64 {
	dated := where(factsOf(l.Threads, countedRequests, unrecordedRequests), func(f *fact) bool { return f.at != 0 })
	days := groupBy[noSum](dated, func(f *fact) [2]int {
		at := f.at.Time().In(zone)
		return [2]int{at.Year(), at.YearDay()}
	})
	return int64(len(days))
}

// modelSum adds up one model's requests, and the scales that they had.
type modelSum struct {
	spendSum
	// scales adds up each request's scale in ten-thousandths, which is all that a scale has.
	scales  int64
	fits    map[*ledger.Fit]bool
	lastFit *ledger.Fit
}

func (s *modelSum) add(f *fact) {
	s.spendSum.add(f)
	s.scales += int64(math.Round(f.request.Scale*1e4)) * f.request.Count()
	if s.fits == nil {
		s.fits = map[*ledger.Fit]bool{}
	}
	if f.request.Fit != s.lastFit {
		s.lastFit = f.request.Fit
		s.fits[s.lastFit] = true
	}
}

func (s *modelSum) use() summary.ModelUse {
	use := summary.ModelUse{Spend: s.spend()}
	use.TokenScale = math.Round(float64(s.scales)/float64(max(use.Requests, 1))) / 1e4
	for fit := range s.fits {
		use.ScaleSamples += int64(fit.ScaleSamples)
	}
	return use
}

func whatIfs(l *ledger.Ledger) map[cost.Name]summary.WhatIf {
	byName := map[cost.Name]summary.WhatIf{}
	for _, w := range l.WhatIfs {
		whatIf := summary.WhatIf{Bill: billOf(&w.Recorded), Rescaled: billOf(&w.Rescaled).Total}
		if !l.BillOnly {
			whatIf.Saved = new(summary.Dollars(w.Saved))
		}
		if w.OverWindow != nil {
			whatIf.OverWindow = new(*w.OverWindow)
		}
		byName[w.Name] = whatIf
	}
	return byName
}

func caveats(l *ledger.Ledger) summary.Caveats {
	sum := total[caveatSum](factsOf(l.Threads, countedRequests, countedResults))
	c := sum.Caveats
	c.DeclinedRequests = sum.declined.spend().Requests
	c.Declined = sum.declined.spend().Bill.Total
	c.AgentPricedRequests = sum.agentPriced.spend().Requests
	c.AgentPriced = sum.agentPriced.spend().Bill.Total
	c.UnloggedCalls = l.UnloggedCalls
	c.ResponsesWithoutUsage = l.ResponsesWithoutUsage
	for _, t := range l.Threads {
		c.MissingOutput += t.MissingOutput
	}
	return c
}

// caveatSum counts the requests and results that make a figure less certain.
type caveatSum struct {
	summary.Caveats
	declined, agentPriced spendSum
}

func (c *caveatSum) add(f *fact) {
	if f.kind == resultFact {
		c.Media += int64(f.result.Media)
		if !f.thread.HasUsage {
			c.ResultsWithoutUsage++
		}
		return
	}
	r := f.request
	c.WebSearches += r.WebSearches
	if r.Role == sessions.Declined {
		c.declined.add(f)
	}
	if r.Role == sessions.Summed {
		c.RunTotals++
	}
	if r.Role == sessions.Shared {
		c.SharedRequests++
	}
	if r.Unfinished {
		c.UnfinishedRequests++
	}
	if !r.Billed {
		c.UnpricedTokens += r.Prompt() + r.Usage.Output
		return
	}
	if r.RecordedRate > 0 {
		c.agentPriced.add(f)
	}
	if r.Price.IsUnlisted() {
		return
	}
	if _, known := r.Price.Multiplier(r.Tier); !known {
		c.UnknownTierRequests += r.Count()
	}
	surcharge, known := r.Price.Surcharge(r.Region)
	if surcharge != 1 || !known {
		c.RegionalRequests += r.Count()
	}
	if surcharge != 1 {
		c.SurchargedRequests += r.Count()
	}
}

func cacheMisses(l *ledger.Ledger) map[summary.ThreadKind]map[summary.MissCause]summary.Misses {
	causeOf := func(f *fact) summary.MissCause { return f.thread.Requests[f.position].Miss }
	byKind := map[summary.ThreadKind]map[summary.MissCause]summary.Misses{}
	for _, kind := range []summary.ThreadKind{summary.MainThread, summary.Subagent} {
		missed := where(factsOf(l.Threads, countedRequests), func(f *fact) bool {
			return f.thread.Kind == kind && f.request.Billed && f.position >= 0 && causeOf(f) != summary.Hit
		})
		byKind[kind] = toMap(groupBy[missSum](missed, causeOf), func(s *missSum) summary.Misses { return s.misses })
	}
	return byKind
}

// missSum adds up requests that missed the cache.
type missSum struct{ misses summary.Misses }

func (s *missSum) add(f *fact) {
	s.misses.Count++
	s.misses.Tokens += f.thread.MissedTokens(f.position)
	s.misses.Cost += f.thread.MissCost(f.position)
}

// hookedResults emits a thread's results, and also their items if our hook has shortened any.
// Items take time to work out, and most threads have no such result.
func hookedResults(t *ledger.Thread, s *stream) {
	countedResults(t, s)
	if slices.ContainsFunc(t.Results, func(r ledger.Result) bool { return r.Shortened.ByHook() }) {
		resultItems(t, s)
	}
}

// hookSum adds up what our hook has recorded, and prices it as the results were carried.
type hookSum struct{ saving summary.HookSaving }

func (s *hookSum) add(f *fact) {
	r := f.result
	if !r.Shortened.ByHook() {
		return
	}
	if f.kind == itemFact {
		s.saving.Saved += f.item.CostOf(int64(r.Original.Tokens - r.Tokens))
		return
	}
	s.saving.Results++
	s.saving.BytesBefore += int64(r.Original.HookBytesBefore)
	s.saving.BytesAfter += int64(r.Original.HookBytesAfter)
}

// sumItems returns what each source cost, also one that cost nothing, and the figures of the tool
// results. It also adds up the thinking. Items take time to work out, so one pass gives all three.
func sumItems(l *ledger.Ledger, thinking *summary.Thinking) (map[summary.Source]summary.Dollars, summary.Results) {
	type key struct {
		agent    agents.ID
		category categories.Category
	}
	bySource := make([]summary.Dollars, len(summary.Sources()))
	ofResults := where(factsOf(l.Threads, countedResults, allItems), func(f *fact) bool {
		bySource[f.item.Source] += f.cost // which is zero unless it is an item
		addThinking(thinking, f)
		return f.result != nil
	})
	results := summary.Results{}
	for _, g := range groupBy[tallySum](ofResults, func(f *fact) key { return key{agentOf(f), categoryOf(f)} }) {
		if results[g.key.agent] == nil {
			results[g.key.agent] = map[categories.Category]summary.Tally{}
		}
		results[g.key.agent][g.key.category] = g.sum.tally
	}
	costs := map[summary.Source]summary.Dollars{}
	for _, source := range summary.Sources() {
		costs[source] = bySource[source]
	}
	return costs, results
}

func categoryOf(f *fact) categories.Category { return f.result.Category }

// identifiers counts those that the agent went on to use, and those that the router kept.
func identifiers(l *ledger.Ledger) map[categories.Category]summary.NameCount {
	used := where(factsOf(l.Threads, countedResults), func(f *fact) bool { return f.result.Comparison.IdentifiersUsed > 0 })
	return toMap(groupBy[identifierSum](used, categoryOf), func(s *identifierSum) summary.NameCount { return s.count })
}

type identifierSum struct{ count summary.NameCount }

func (s *identifierSum) add(f *fact) {
	s.count.Used += f.result.Comparison.IdentifiersUsed
	s.count.Kept += f.result.Comparison.IdentifiersKept[0]
}

// compressorEffects returns what each outside compressor did, by category.
func compressorEffects(l *ledger.Ledger) map[summary.CompressorNumber]summary.Comparison {
	groups := groupBy[effectSum](factsOf(l.Threads, countedResults, resultItems), categoryOf)
	comparisons := map[summary.CompressorNumber]summary.Comparison{}
	for number := 1; number <= l.Compressors; number++ {
		byCategory := toMap(groups, func(s *effectSum) summary.Effect { return s.effects[number] })
		comparisons[summary.CompressorNumber(number)] = summary.Comparison{ByCategory: byCategory}
	}
	return comparisons
}

// effectSum adds up what each outside compressor did, by its number. Number zero is the router.
type effectSum struct{ effects []summary.Effect }

func (s *effectSum) add(f *fact) {
	r := f.result
	if s.effects == nil {
		s.effects = make([]summary.Effect, len(r.Comparison.Runs))
	}
	for number := 1; number < len(s.effects); number++ {
		effect, run := &s.effects[number], r.Comparison.Runs[number]
		removed := int64(r.Tokens - run.TokensAfter)
		if f.kind == itemFact {
			effect.Saved += f.item.CostOf(removed)
			continue
		}
		effect.TokensAfter += int64(run.TokensAfter)
		if run.Failed {
			effect.Failures++
		}
		if !run.Changed {
			effect.NamesKept += r.Comparison.IdentifiersUsed
			continue
		}
		effect.NamesKept += r.Comparison.IdentifiersKept[number]
		if r.IsFileView() {
			effect.ViewsChanged++
			effect.ViewTokensRemoved += removed
		}
	}
}

// Priced returns the list prices that the counted requests had, each once.
func Priced(l *ledger.Ledger) []*cost.Model {
	var prices []*cost.Model
	for _, g := range groupBy[noSum](factsOf(l.Threads, countedRequests), func(f *fact) *cost.Model { return f.model.Price }) {
		if g.key != nil && !g.key.IsUnlisted() {
			prices = append(prices, g.key)
		}
	}
	return prices
}

// Unpriced counts the requests of each model that has no price, by its id as logged.
func Unpriced(l *ledger.Ledger) map[string]int64 {
	unpriced := factsOf(l.Threads, countedRequestsWhere(func(r *ledger.Billing) bool { return !r.Billed }))
	byID := groupBy[spendSum](unpriced, func(f *fact) string { return f.model.UnpricedID })
	return toMap(byID, func(s *spendSum) int64 { return s.counts.Requests })
}

// Newest returns the time of the last counted request, or the zero time.
func Newest(l *ledger.Ledger) time.Time {
	var newest record.Instant
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			newest = max(newest, r.At)
		}
	}
	return newest.Time()
}

// Oldest returns the time of each agent's first request, whether the filter keeps it or not.
func Oldest(l *ledger.Ledger) map[agents.ID]time.Time {
	dated := factsOf(l.Threads, func(t *ledger.Thread, s *stream) {
		for r := range t.OwnedRequests {
			if r.At != 0 {
				s.begin(requestFact, t, -1)
				s.setRequest(r)
				s.emit()
			}
		}
	})
	return toMap(groupBy[extent](dated, agentOf), func(e *extent) time.Time { return e.first.at.Time() })
}
