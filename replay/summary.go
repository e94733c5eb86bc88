package replay

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions"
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
	Schema int `json:"schema"`
	// Synthetic is set when the sessions were generated.
	Synthetic bool      `json:"synthetic,omitzero"`
	Tokenizer Tokenizer `json:"tokenizer"`
	// Lossless is set when the router kept to rewrites that drop no information.
	Lossless bool `json:"lossless,omitzero"`
	// Merged is how many summaries this one is the sum of, if several.
	Merged int64 `json:"merged,omitzero"`
	Costs  Costs `json:"costs,omitzero"`

	Sessions         int64 `json:"sessions"`
	Requests         int64 `json:"requests"`
	UnpricedRequests int64 `json:"unpriced_requests"`
	// DistinctResults, Total, ByCategory and ByAgent are nil under BillOnly.
	DistinctResults *int64                        `json:"distinct_results,omitzero"`
	Skipped         Skipped                       `json:"skipped"`
	Usage           cost.Usage                    `json:"usage"`
	Bill            Bill                          `json:"bill_usd"`
	Total           *Tally                        `json:"total,omitzero"`
	ByCategory      map[categories.Category]Tally `json:"by_category,omitzero"`
	ByAgent         map[sessions.Agent]Tally      `json:"by_agent,omitzero"`
	ByModel         map[cost.Name]ModelUse        `json:"by_model"`
	WhatIf          map[cost.Name]WhatIf          `json:"what_if" merge:"common"`
	// These are nil under BillOnly. Attribution adds up to Bill.Total.
	Attribution   map[Source]Dollars                  `json:"attribution,omitzero"`
	CacheMisses   map[ThreadKind]map[MissCause]Misses `json:"cache_misses,omitzero"`
	Backtest      map[sessions.Agent]Backtest         `json:"backtest,omitzero"`
	Levers        map[Lever]LeverResult               `json:"levers,omitzero" merge:"common"`
	LeverSettings *LeverSettings                      `json:"lever_settings,omitzero"`
	// Names and Compressors are there if they were asked for.
	Names       *Names                          `json:"names,omitzero"`
	Compressors map[CompressorNumber]Comparison `json:"compressors,omitzero" merge:"common"`
	Caveats     Caveats                         `json:"caveats"`
}

// Dollars is an amount in US dollars, unless Costs says otherwise.
type Dollars float64

// MarshalJSON writes six decimals.
func (d Dollars) MarshalJSON() ([]byte, error) {
	// Adding zero turns a negative zero into a plain one.
	return strconv.AppendFloat(nil, math.Round(float64(d)*1e6)/1e6+0, 'f', 6, 64), nil
}

// Skipped counts what could not be read.
type Skipped struct {
	Lines int64 `json:"lines"`
	// Files could not be opened, or not be read to their end.
	Files int64 `json:"files"`
}

// Bill is dollars by what they paid for.
type Bill struct {
	Input      Dollars `json:"input"`
	CacheWrite Dollars `json:"cache_write"`
	CacheRead  Dollars `json:"cache_read"`
	Output     Dollars `json:"output"`
	Total      Dollars `json:"total"`
}

func billOf(b *cost.Bill) Bill {
	c := b.Charge()
	return Bill{Dollars(c.Input), Dollars(c.CacheWrite), Dollars(c.CacheRead), Dollars(c.Output), Dollars(c.Total())}
}

// Tally describes a set of tool results.
type Tally struct {
	Results int64 `json:"results"`
	Tokens  int64 `json:"tokens"`
	// TokensAfter is what is left of them after the router.
	TokensAfter int64 `json:"tokens_after"`
	// RepeatTokens are those of results that their session had already had, and
	// LiveRepeatTokens those of which the context still held an earlier copy.
	RepeatTokens     int64 `json:"repeat_tokens"`
	LiveRepeatTokens int64 `json:"live_repeat_tokens"`
	// Cost is what the requests paid to carry them, and Saved the part of it
	// that the router would have spared.
	Cost  Dollars `json:"cost_usd"`
	Saved Dollars `json:"saved_usd"`
}

func (t Tally) plus(u Tally) Tally {
	return Tally{
		t.Results + u.Results, t.Tokens + u.Tokens, t.TokensAfter + u.TokensAfter,
		t.RepeatTokens + u.RepeatTokens, t.LiveRepeatTokens + u.LiveRepeatTokens, t.Cost + u.Cost, t.Saved + u.Saved,
	}
}

// Spend describes a set of requests.
type Spend struct {
	Requests int64 `json:"requests"`
	// UnpricedRequests are in Usage and not in Bill.
	UnpricedRequests int64      `json:"unpriced_requests,omitzero"`
	Usage            cost.Usage `json:"usage"`
	Bill             Bill       `json:"bill_usd"`
}

func (s *Spend) add(t Spend) {
	a, b := s.Bill, t.Bill
	*s = Spend{
		s.Requests + t.Requests, s.UnpricedRequests + t.UnpricedRequests, s.Usage.Plus(t.Usage),
		Bill{a.Input + b.Input, a.CacheWrite + b.CacheWrite, a.CacheRead + b.CacheRead, a.Output + b.Output, a.Total + b.Total},
	}
}

// ModelUse is one model's part of the bill.
type ModelUse struct {
	Spend
	// TokenScale is billed tokens per counted token. It was fitted from
	// ScaleSamples requests, or is a default where that is zero.
	TokenScale   float64 `json:"token_scale"`
	ScaleSamples int64   `json:"scale_samples"`
}

// WhatIf is the priced requests at another model's current rates.
type WhatIf struct {
	// Bill keeps the recorded token counts.
	Bill Bill `json:"bill_usd"`
	// Rescaled is the total with the counts converted to that model's tokenizer.
	Rescaled Dollars `json:"rescaled_usd"`
	// Saved is what the router would have taken off Rescaled. It is nil under BillOnly.
	Saved *Dollars `json:"saved_usd,omitzero"`
}

// Caveats count what makes the bill a floor, or is in it unseen.
type Caveats struct {
	// UnpricedTokens are those of the unpriced requests.
	UnpricedTokens int64 `json:"unpriced_tokens"`
	// UnfinishedRequests never had their final output count written.
	UnfinishedRequests int64 `json:"unfinished_requests"`
	// UnloggedCalls are compactions and recaps that left no usage.
	UnloggedCalls int64 `json:"unlogged_calls"`
	// DeclinedRequests were answered by a fallback model. They are in the bill
	// for Declined, though the vendor may have credited that.
	DeclinedRequests int64   `json:"declined_requests"`
	Declined         Dollars `json:"declined_usd"`
	// RegionalRequests went to an endpoint that charges a tenth over list price.
	RegionalRequests int64 `json:"regional_requests"`
	// UnknownTierRequests were in a tier with no known price, and have the standard one.
	UnknownTierRequests int64 `json:"unknown_tier_requests"`
	// WebSearches carry a fee that is not in the bill.
	WebSearches int64 `json:"web_searches"`
	// Media are the images and documents in results, which have no token count.
	Media int64 `json:"media"`
	// ResultsWithoutUsage are in threads that record no request: their cost is unknown.
	ResultsWithoutUsage int64 `json:"results_without_usage"`
}

// Tokenizer is a tiktoken encoding. The zero value is cl100k_base.
type Tokenizer uint8

var tokenizerNames = [...]string{"cl100k_base", "o200k_base", "p50k_base", "p50k_edit", "r50k_base"}

// String returns the encoding's name.
func (t Tokenizer) String() string { return tokenizerNames[int(t)%len(tokenizerNames)] }

// MarshalText returns the encoding's name.
func (t Tokenizer) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText accepts an encoding's name.
func (t *Tokenizer) UnmarshalText(text []byte) error {
	i := slices.Index(tokenizerNames[:], string(text))
	if i < 0 {
		return errors.New("unknown tokenizer: use " + strings.Join(tokenizerNames[:], ", "))
	}
	*t = Tokenizer(i)
	return nil
}
