package replay

import (
	"io"

	"session-replay/replay/internal/views"
	"session-replay/replay/summary"
)

// Schema is the version of the summary's format.
const Schema = summary.Schema

// Summary is the outcome of a replay, and safe to publish. It is a summary.Summary,
// which describes the fields, that can also be grouped into a View.
type Summary summary.Summary

// The parts of a Summary. Package summary describes them.
//
//nolint:revive // Each is described where it is defined.
type (
	Dollars          = summary.Dollars
	Costs            = summary.Costs
	Tokenizer        = summary.Tokenizer
	Skipped          = summary.Skipped
	Bill             = summary.Bill
	Tally            = summary.Tally
	Spend            = summary.Spend
	ModelUse         = summary.ModelUse
	WhatIf           = summary.WhatIf
	Caveats          = summary.Caveats
	Source           = summary.Source
	MissCause        = summary.MissCause
	ThreadKind       = summary.ThreadKind
	Misses           = summary.Misses
	Backtest         = summary.Backtest
	Lever            = summary.Lever
	LeverSettings    = summary.LeverSettings
	LeverResult      = summary.LeverResult
	Saving           = summary.Saving
	Threads          = summary.Threads
	InputComparison  = summary.InputComparison
	Input            = summary.Input
	NameCount        = summary.NameCount
	Names            = summary.Names
	CompressorNumber = summary.CompressorNumber
	Effect           = summary.Effect
	Comparison       = summary.Comparison
)

// The forms of cost. Package summary describes them.
const (
	InDollars = summary.InDollars
	InShares  = summary.InShares
	LeftOut   = summary.LeftOut
)

// View returns what the summary itself can group by: the results by category or
// agent, and the requests by model. It reports whether it can.
func (s Summary) View(by Key) (View, bool) { return views.OfSummary(summary.Summary(s), by) }

// WithoutCost returns the summary with every amount in percent of the bill.
func (s Summary) WithoutCost() Summary { return Summary(summary.Summary(s).WithoutCost()) }

// MarshalJSON names and leaves out keys as Costs says.
func (s Summary) MarshalJSON() ([]byte, error) { return summary.Summary(s).MarshalJSON() }

// UnmarshalJSON reads what MarshalJSON writes, unchecked. ReadSummary is for a file
// from elsewhere.
func (s *Summary) UnmarshalJSON(text []byte) error { return (*summary.Summary)(s).UnmarshalJSON(text) }

// ReadSummary reads a summary that may have come from anywhere. It reports whether
// that has keys which this release does not know. An error quotes none of it.
func ReadSummary(r io.Reader) (s Summary, unknownKeys bool, err error) {
	read, unknownKeys, err := summary.Read(r)
	return Summary(read), unknownKeys, err
}

// Merge adds up summaries, as summary.Merge does.
func Merge(summaries ...Summary) (sum Summary, notes []string, err error) {
	parts := make([]summary.Summary, len(summaries))
	for i, s := range summaries {
		parts[i] = summary.Summary(s)
	}
	merged, notes, err := summary.Merge(parts...)
	return Summary(merged), notes, err
}
