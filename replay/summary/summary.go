// Package summary holds the figures of a replay that are safe to publish. It is the last stage
// before the reports: package profile adds up a ledger, and Build completes those sums. It also
// reads summaries, merges them and hides their cost, and it owns the closed lists that are their keys.
//
// Nothing that a Summary can reach is a string. Each number says what it is, and that decides
// whether --no-cost hides it, whether Read lets it be negative, and how Merge adds it. No rule looks
// at what a key is called, so other packages' views can be hidden and written in the same way.
//
// Dollars is money and cost.Usage is billed tokens. Any other number has a "figure" tag:
//
//	count    adds up, and is always shown
//	billed   billed tokens, from which the bill could be worked out; adds up
//	ratio    is derived from other figures, and derived again after a merge
//	setting  is given, and does not add up
//
// The word "signed" in the tag allows a negative value. A number that does not say what it is
// stays hidden like billed tokens, and fails a test.
package summary

import (
	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions/agents"
)

// Schema is the version of the summary's format.
const Schema = 1

// Summary is the outcome of a replay, and safe to publish. Its type admits only
// numbers, and keys from lists that are compiled into the program: there is no
// string in it for a transcript's text to reach.
//
// Counts of requests and their usage are recorded, and so is the bill, at list
// prices. What results cost and would save is estimated, as are the attribution
// and the misses. What-ifs, the backtest and the levers are modelled.
type Summary struct {
	Schema int `json:"schema" figure:"setting"`
	// Synthetic is set when the sessions were generated.
	Synthetic bool      `json:"synthetic,omitzero"`
	Tokenizer Tokenizer `json:"tokenizer"`
	// Lossless is set when the router kept to rewrites that drop no information.
	Lossless bool `json:"lossless,omitzero"`
	// Merged is how many summaries this one is the sum of, if several.
	Merged int64 `json:"merged,omitzero" figure:"count"`
	Costs  Costs `json:"costs,omitzero"`
	// Coverage says how many days it covers, and which kinds of filter were set.
	Coverage Coverage `json:"coverage,omitzero"`

	Sessions         int64 `json:"sessions" figure:"count"`
	Requests         int64 `json:"requests" figure:"count"`
	UnpricedRequests int64 `json:"unpriced_requests" figure:"count"`
	// DistinctResults, Total, ByCategory and ByAgent are nil if tool results were not read.
	DistinctResults *int64                        `json:"distinct_results,omitzero" figure:"count"`
	Skipped         Skipped                       `json:"skipped"`
	Omitted         Omitted                       `json:"left_out,omitzero"`
	StoreOnly       StoreOnly                     `json:"store_only,omitzero"`
	Usage           cost.Usage                    `json:"usage"`
	Bill            Bill                          `json:"bill_usd"`
	Total           *Tally                        `json:"total,omitzero"`
	ByCategory      map[categories.Category]Tally `json:"by_category,omitzero"`
	ByAgent         map[agents.ID]Tally           `json:"by_agent,omitzero"`
	ByModel         map[cost.Name]ModelUse        `json:"by_model"`
	WhatIf          map[cost.Name]WhatIf          `json:"what_if" merge:"common"`
	// SpendByAgent is nil in a summary of the first release. AgentSpends also reads those.
	SpendByAgent map[agents.ID]AgentSpend `json:"spend_by_agent,omitzero"`
	// Trend is nil for a short history, in an older summary, and in a sum.
	Trend *Trend `json:"trend,omitzero"`
	// These too are nil if tool results were not read. Attribution adds up to Bill.Total.
	Attribution   map[Source]Dollars                  `json:"attribution,omitzero"`
	CacheMisses   map[ThreadKind]map[MissCause]Misses `json:"cache_misses,omitzero"`
	Backtest      map[agents.ID]Backtest              `json:"backtest,omitzero"`
	Levers        map[Lever]LeverResult               `json:"levers,omitzero" merge:"common"`
	LeverSettings *LeverSettings                      `json:"lever_settings,omitzero"`
	Plan          *Plan                               `json:"plan,omitzero"`
	// Thinking is also nil in an older summary, and in a sum that includes one.
	Thinking *Thinking `json:"thinking,omitzero"`
	// Hook is zero unless our hook has shortened results.
	Hook HookSaving `json:"hook,omitzero"`
	// Names and Compressors are there if they were asked for.
	Names       *Names                          `json:"names,omitzero"`
	Compressors map[CompressorNumber]Comparison `json:"compressors,omitzero" merge:"common"`
	Caveats     Caveats                         `json:"caveats"`
	// Unknown is zero unless Read met names that only a later release knows.
	Unknown UnknownNames `json:"unknown_names,omitzero"`
	// Fingerprints is nil without a request, without dollars, and in an older summary.
	Fingerprints *Fingerprints `json:"fingerprints,omitzero"`
}

// Coverage says how much a summary covers, without a date or a name. A summary of the
// first release has none.
type Coverage struct {
	// ActiveDays counts the days with a request, in the time zone of the run. Summaries may
	// share days, so a sum has the largest count of its parts, which is a lower bound.
	ActiveDays int64 `json:"active_days,omitzero" figure:"count"`
	// Filters has, in a sum, those of any of its parts.
	Filters Filters `json:"filters,omitzero"`
}

// Filters says which kinds of filter chose the sessions and the requests.
type Filters struct {
	Date    bool `json:"date,omitzero"`
	Agent   bool `json:"agent,omitzero"`
	Project bool `json:"project,omitzero"`
	Session bool `json:"session,omitzero"`
	// Exclude is set if files were left out by their paths, and Limit if only the newest
	// sessions were kept.
	Exclude bool `json:"exclude,omitzero"`
	Limit   bool `json:"limit,omitzero"`
}

// Skipped counts what could not be read.
type Skipped struct {
	Lines int64 `json:"lines" figure:"count"`
	// Files could not be opened, or not be read to their end.
	Files int64 `json:"files" figure:"count"`
}

// StoreOnly is the part of the bill that no transcript has any more.
type StoreOnly struct {
	// Sessions counts those that have such a request.
	Sessions int64   `json:"sessions" figure:"count"`
	Requests int64   `json:"requests" figure:"count"`
	Cost     Dollars `json:"cost_usd"`
}

// Omitted counts what may belong in the bill and is not in it, apart from what was Skipped.
type Omitted struct {
	// UndatedRequests have no time, so a filter by date or by age could not place them. Undated
	// is what they cost. UndatedResults have no time either.
	UndatedRequests int64   `json:"undated_requests,omitzero" figure:"count"`
	Undated         Dollars `json:"undated_usd,omitzero"`
	UndatedResults  int64   `json:"undated_results,omitzero" figure:"count"`
	// RequestsWithoutProject name no folder, so a filter by project could not place them.
	RequestsWithoutProject int64   `json:"requests_without_project,omitzero" figure:"count"`
	WithoutProject         Dollars `json:"without_project_usd,omitzero"`
	// RequestsWithoutText are only in the store or in an export, and the run needed the text
	// of their results.
	RequestsWithoutText int64   `json:"requests_without_text,omitzero" figure:"count"`
	WithoutText         Dollars `json:"without_text_usd,omitzero"`
	// EmptyFiles were asked for by name, and hold no conversation.
	EmptyFiles int64 `json:"empty_files,omitzero" figure:"count"`
	// UnreadSummaries are files that a merge found and did not read, and that may hold summaries.
	UnreadSummaries int64 `json:"unread_summaries,omitzero" figure:"count"`
}

// Bill is dollars by what they paid for.
type Bill struct {
	Input      Dollars `json:"input"`
	CacheWrite Dollars `json:"cache_write"`
	CacheRead  Dollars `json:"cache_read"`
	Output     Dollars `json:"output"`
	Total      Dollars `json:"total"`
}

// Tally describes a set of tool results.
type Tally struct {
	Results int64 `json:"results" figure:"count"`
	Tokens  int64 `json:"tokens" figure:"count"`
	// TokensAfter is what is left of them after the router.
	TokensAfter int64 `json:"tokens_after" figure:"count"`
	// RepeatTokens are those of results that their session had already had, and
	// LiveRepeatTokens those of which the context still held an earlier copy.
	RepeatTokens     int64 `json:"repeat_tokens" figure:"count"`
	LiveRepeatTokens int64 `json:"live_repeat_tokens" figure:"count"`
	// Cost is what the requests paid to carry them, and Saved the part of it
	// that the router would have spared.
	Cost  Dollars `json:"cost_usd"`
	Saved Dollars `json:"saved_usd" figure:"signed"`
	// UnpricedResults came in conversations with no price or no usage. Their cost is
	// unknown, and not in Cost.
	UnpricedResults int64 `json:"unpriced_results,omitzero" figure:"count"`
}

// IsUnpriced reports whether a Cost of zero stands for one that is unknown.
func (t Tally) IsUnpriced() bool { return t.Cost == 0 && t.UnpricedResults > 0 }

// Plus returns the tally of both sets of results.
func (t Tally) Plus(other Tally) Tally {
	t.Results += other.Results
	t.Tokens += other.Tokens
	t.TokensAfter += other.TokensAfter
	t.RepeatTokens += other.RepeatTokens
	t.LiveRepeatTokens += other.LiveRepeatTokens
	t.Cost += other.Cost
	t.Saved += other.Saved
	t.UnpricedResults += other.UnpricedResults
	return t
}

// Spend describes a set of requests.
type Spend struct {
	Requests int64 `json:"requests" figure:"count"`
	// UnpricedRequests are in Usage and not in Bill.
	UnpricedRequests int64 `json:"unpriced_requests,omitzero" figure:"count"`
	// ResponsesWithoutUsage are as in Caveats. They are in no other figure.
	ResponsesWithoutUsage int64      `json:"responses_without_usage,omitzero" figure:"count"`
	Usage                 cost.Usage `json:"usage"`
	Bill                  Bill       `json:"bill_usd"`
}

// TotalSpend returns the spend of all the summary's requests.
func (s Summary) TotalSpend() Spend {
	return Spend{
		Requests: s.Requests, UnpricedRequests: s.UnpricedRequests, ResponsesWithoutUsage: s.Caveats.ResponsesWithoutUsage,
		Usage: s.Usage, Bill: s.Bill,
	}
}

// Plus returns the spend of both sets of requests.
func (s Spend) Plus(other Spend) Spend {
	s.Requests += other.Requests
	s.UnpricedRequests += other.UnpricedRequests
	s.ResponsesWithoutUsage += other.ResponsesWithoutUsage
	s.Usage = s.Usage.Plus(other.Usage)
	s.Bill.Input += other.Bill.Input
	s.Bill.CacheWrite += other.Bill.CacheWrite
	s.Bill.CacheRead += other.Bill.CacheRead
	s.Bill.Output += other.Bill.Output
	s.Bill.Total += other.Bill.Total
	return s
}

// AgentSpend is one agent's part of the bill.
type AgentSpend struct {
	Total Dollars `json:"total_usd"`
	// Spend is nil where a summary of the first release went in, which has only the total.
	*Spend
}

// ModelUse is one model's part of the bill.
type ModelUse struct {
	Spend
	// TokenScale is billed tokens per counted token: the mean over the requests, each with its
	// session's scale. ScaleSamples counts the samples of those scales, and is zero if all are defaults.
	TokenScale   float64 `json:"token_scale" figure:"ratio"`
	ScaleSamples int64   `json:"scale_samples" figure:"count"`
}

// WhatIf is the priced requests at another model's current rates.
type WhatIf struct {
	// Bill keeps the recorded token counts.
	Bill Bill `json:"bill_usd"`
	// Rescaled is the total with the counts converted to that model's tokenizer.
	Rescaled Dollars `json:"rescaled_usd"`
	// Saved is what the router would have taken off Rescaled. It is nil if tool
	// results were not read.
	Saved *Dollars `json:"saved_usd,omitzero" figure:"signed"`
	// OverWindow counts the requests whose prompt, in that model's tokens, would not fit
	// its context window. It is nil if that is not known.
	OverWindow *int64 `json:"requests_over_window,omitzero" figure:"count"`
}

// Misses is some cache misses: the tokens that were sent afresh, and what they
// cost beyond reading them.
type Misses struct {
	Count  int64   `json:"count" figure:"count"`
	Tokens int64   `json:"tokens" figure:"billed,signed"`
	Cost   Dollars `json:"cost_usd" figure:"signed"`
}

// Backtest compares the cache emulator with what was recorded.
type Backtest struct {
	Requests     int64   `json:"requests" figure:"count"`
	ReadsMatched int64   `json:"reads_matched" figure:"count"`
	Recorded     Dollars `json:"recorded_usd"`
	Emulated     Dollars `json:"emulated_usd"`
}

// Thinking is what it cost to write the models' thinking, and to send it again. It is part of
// the attribution's output and earlier answers.
type Thinking struct {
	// Requests counts those that show some.
	Requests int64 `json:"requests" figure:"count"`
	// Recorded is for the thinking whose tokens were counted, and Estimated for the rest.
	Recorded  Dollars `json:"recorded_usd"`
	Estimated Dollars `json:"estimated_usd"`
}

// HookSaving is what "session-replay hook" has removed from results before the model saw them.
// The bill is already lower by it, and it is no part of any other saving.
type HookSaving struct {
	// Results, BytesBefore and BytesAfter are what the hook recorded.
	Results     int64 `json:"results" figure:"count"`
	BytesBefore int64 `json:"bytes_before" figure:"count"`
	BytesAfter  int64 `json:"bytes_after" figure:"count"`
	// Saved is an estimate of what carrying the removed text would have cost.
	Saved Dollars `json:"saved_usd"`
}

// Caveats count what makes the bill a floor, or is in it unseen.
type Caveats struct {
	// UnpricedTokens are those of the unpriced requests.
	UnpricedTokens int64 `json:"unpriced_tokens" figure:"billed"`
	// AgentPricedRequests have no list price. They are in the bill for AgentPriced, which their agent recorded.
	AgentPricedRequests int64   `json:"agent_priced_requests,omitzero" figure:"count"`
	AgentPriced         Dollars `json:"agent_priced_usd,omitzero"`
	// UnfinishedRequests never had their final output count written.
	UnfinishedRequests int64 `json:"unfinished_requests" figure:"count"`
	// MissingOutput estimates from their text what that leaves out of the bill. An older
	// summary lacks it.
	MissingOutput Dollars `json:"missing_output_usd,omitzero"`
	// UnloggedCalls are compactions and recaps that left no usage.
	UnloggedCalls int64 `json:"unlogged_calls" figure:"count"`
	// DeclinedRequests were answered by a fallback model. They are in the bill
	// for Declined, though the vendor may have credited that.
	DeclinedRequests int64   `json:"declined_requests" figure:"count"`
	Declined         Dollars `json:"declined_usd"`
	// RegionalRequests went to an endpoint that charges more than the list price.
	// SurchargedRequests are those of them whose surcharge is in the bill.
	RegionalRequests   int64 `json:"regional_requests" figure:"count"`
	SurchargedRequests int64 `json:"surcharged_requests,omitzero" figure:"count"`
	// UnknownTierRequests were in a tier with no known price, and have the standard one.
	UnknownTierRequests int64 `json:"unknown_tier_requests" figure:"count"`
	// WebSearches carry a fee that is not in the bill.
	WebSearches int64 `json:"web_searches" figure:"count"`
	// Media are the images and documents in results, which have no token count.
	Media int64 `json:"media" figure:"count"`
	// ResultsWithoutUsage are in threads that record no request: their cost is unknown.
	ResultsWithoutUsage int64 `json:"results_without_usage" figure:"count"`
	// ResponsesWithoutUsage record no usage of their own. Their cost is unknown, and they
	// are not among the requests.
	ResponsesWithoutUsage int64 `json:"responses_without_usage,omitzero" figure:"count"`
	// RunTotals are sums, one for each run of "claude -p" and model, that are in the bill
	// in place of single requests.
	RunTotals int64 `json:"run_totals,omitzero" figure:"count"`
	// SharedRequests are in the bill with an equal share of their run's totals each.
	SharedRequests int64 `json:"shared_requests,omitzero" figure:"count"`
	// OverlapUnchecked counts the summaries in a sum that lacked fingerprints. Requests that they
	// share with others are in the bill twice.
	OverlapUnchecked int64 `json:"overlap_unchecked,omitzero" figure:"count"`
}
