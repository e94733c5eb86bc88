// Package sums adds up the ledger's records, for the summary and for the views. It
// prices nothing, and it adds in the ledger's order, so the same ledger always gives
// the same figures.

package profile

import (
	"cmp"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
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
	requests := sumRequests(l)
	s := summary.Summary{
		Tokenizer:    l.Tokenizer,
		Coverage:     summary.Coverage{ActiveDays: countDays(l, cmp.Or(zone, time.UTC)), Filters: l.Filters},
		Sessions:     countSessions(l),
		Skipped:      l.Files.Skipped,
		Bill:         requests.all.Spend().Bill,
		ByModel:      requests.byModel(),
		SpendByAgent: map[agents.ID]summary.AgentSpend{},
		WhatIf:       whatIfs(l),
		Caveats:      caveats(l),
		Omitted:      l.Omitted,
		Fingerprints: l.Fingerprints,
	}
	for agent, spend := range spendByAgent(l) {
		s.SpendByAgent[agent] = summary.AgentSpend{Spend: &spend}
	}
	if l.BillOnly {
		return s, nil
	}
	s.Lossless = l.Lossless
	s.DistinctResults = new(l.DistinctResults)
	s.Attribution = bySource(l)
	s.CacheMisses = cacheMisses(l)
	s.Hook = hookSaving(l)
	s.Backtest = savings.Backtest
	s.Levers = savings.Levers
	s.LeverSettings = &savings.Settings
	s.Plan = savings.Plan
	if l.Identifiers {
		s.Names = &summary.Names{ByCategory: identifiers(l)}
	}
	if l.Identifiers && l.Compressors > 0 {
		s.Compressors = map[summary.CompressorNumber]summary.Comparison{}
		for i, byCategory := range compressorEffects(l, l.Compressors) {
			s.Compressors[summary.CompressorNumber(i+1)] = summary.Comparison{ByCategory: byCategory}
		}
	}
	return s, byAgentAndCategory(l)
}

// Spend returns the sum of a ledger's counted requests.
func Spend(l *ledger.Ledger) summary.Spend { return sumRequests(l).all.Spend() }

// countSessions counts those with a counted request or result.
func countSessions(l *ledger.Ledger) int64 {
	sessions := map[record.SessionID]bool{}
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			sessions[r.Session] = true
		}
		for r := range t.CountedResults {
			sessions[r.Session] = true
		}
	}
	return int64(len(sessions))
}

// countDays counts the days with a counted request.
func countDays(l *ledger.Ledger, zone *time.Location) int64 {
	days := map[[2]int]bool{}
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			if r.At != 0 {
				at := r.At.Time().In(zone)
				days[[2]int{at.Year(), at.YearDay()}] = true
			}
		}
	}
	return int64(len(days))
}

// bySource returns what the items of each source cost.
func bySource(l *ledger.Ledger) map[summary.Source]summary.Dollars {
	totals := make([]summary.Dollars, len(summary.Sources()))
	for _, t := range l.Threads {
		for item := range t.Items {
			totals[item.Source] += item.Cost()
		}
	}
	bySource := map[summary.Source]summary.Dollars{}
	for source, total := range totals {
		bySource[summary.Source(source)] = total
	}
	return bySource
}
