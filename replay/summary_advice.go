package replay

import (
	"maps"
	"slices"

	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/requests"
)

// The closed lists that key the sections below. Each reads and writes as its name.
type (
	// Source is something that a bill pays for.
	Source = requests.Source
	// MissCause is why a request missed the cache.
	MissCause = requests.Cause
	// ThreadKind tells main threads from subagents.
	ThreadKind = requests.Kind
	// Lever is a change of habit or setting.
	Lever = levers.Lever
)

// LeverSettings are the levers' parameters. A field that is zero has its default.
type LeverSettings struct {
	// OutputCap is the most counted tokens that a shell result keeps.
	OutputCap int `json:"output_cap"`
	// A result is stale StaleAfter requests after it entered. Stale results are
	// cleared once they come to ClearBatch tokens.
	StaleAfter int `json:"stale_after"`
	ClearBatch int `json:"clear_batch"`
	// SummaryTokens is the size of a compaction's summary.
	SummaryTokens int `json:"summary_tokens"`
	// Pings is the most that one idle gap gets.
	Pings int `json:"pings"`
}

// DefaultLevers returns the default settings, and the prompt sizes at which
// compacting is tried by default.
func DefaultLevers() (settings LeverSettings, windows []int) {
	return LeverSettings{OutputCap: 4000, StaleAfter: 20, ClearBatch: 40_000, SummaryTokens: 10_000, Pings: 4},
		[]int{100_000, 150_000, 200_000, 300_000, 500_000}
}

// Misses is some cache misses: the tokens that were sent afresh, and what they
// cost beyond reading them.
type Misses struct {
	Count  int64   `json:"count"`
	Tokens int64   `json:"tokens"`
	Cost   Dollars `json:"cost_usd"`
}

// Backtest compares the cache emulator with what was recorded.
type Backtest struct {
	Requests     int64   `json:"requests"`
	ReadsMatched int64   `json:"reads_matched"`
	Recorded     Dollars `json:"recorded_usd"`
	Emulated     Dollars `json:"emulated_usd"`
}

// Saving is what a change would have saved, or if negative, have cost.
type Saving struct {
	Saved     Dollars `json:"saved_usd"`
	Main      Dollars `json:"main_usd"`
	Subagents Dollars `json:"subagents_usd"`
	// Affected counts the results that it cut, or the contexts that it compacted or
	// trimmed. Redo is what making up for each of them once would have cost.
	Affected int64   `json:"affected,omitzero"`
	Redo     Dollars `json:"redo_usd,omitzero"`
	// The saving is gone if the agent fetches BreakEvenShare of those results again,
	// or needs BreakEvenTurns more requests in each of those contexts.
	BreakEvenShare float64 `json:"break_even_share,omitzero"`
	BreakEvenTurns float64 `json:"break_even_turns,omitzero"`
}

// LeverResult is a lever's Saving, with what only some levers have.
type LeverResult struct {
	Saving
	// For compress: each outside compressor, and the input before and after.
	Compressors map[CompressorNumber]Saving `json:"compressors,omitzero" merge:"common"`
	Input       *InputComparison            `json:"input,omitzero"`
	// For compact_earlier: each window that was tried, and the best.
	Sweep  map[int]Saving `json:"sweep,omitzero" merge:"common"`
	Window int            `json:"window,omitzero"`
	// For trim_prefix: the worth of 1,000 tokens of start-up prompt.
	PerThousand *Dollars `json:"per_1000_tokens_usd,omitzero"`
	// For combined: the levers that paid, and where.
	Includes map[Lever]Threads `json:"includes,omitzero"`
}

// Threads is a choice of the kinds of thread.
type Threads struct {
	Main      bool `json:"main"`
	Subagents bool `json:"subagents"`
}

// InputComparison is the priced prompts as recorded, compressed, and also deduplicated.
type InputComparison struct {
	Raw            Input `json:"raw"`
	Compress       Input `json:"compress"`
	CompressDedupe Input `json:"compress_dedupe"`
	// Compressors has the prompts after each outside compressor alone.
	Compressors map[CompressorNumber]Input `json:"compressors,omitzero" merge:"common"`
}

// Input is the tokens of some prompts. Effective weighs each by its rate relative
// to uncached input.
type Input struct {
	Prompt    int64   `json:"prompt_tokens"`
	Read      int64   `json:"read_tokens"`
	Effective int64   `json:"effective_tokens"`
	HitRate   float64 `json:"hit_rate"`
	// OfRaw is Effective as a share of the recorded prompts'.
	OfRaw float64 `json:"effective_of_raw"`
}

// settle derives a lever's break-evens, its best window and its ratios from its sums.
func (r *LeverResult) settle(lever Lever) {
	for _, window := range slices.Sorted(maps.Keys(r.Sweep)) {
		r.Sweep[window] = r.Sweep[window].withBreakEven(lever)
	}
	if len(r.Sweep) > 0 {
		r.Window = levers.BestWindow(slices.Sorted(maps.Keys(r.Sweep)), func(window int) (float64, int64) {
			return float64(r.Sweep[window].Saved), r.Sweep[window].Affected
		})
		r.Saving = r.Sweep[r.Window]
	}
	r.Saving = r.withBreakEven(lever)
	for n, c := range r.Compressors {
		r.Compressors[n] = c.withBreakEven(lever)
	}
	if in := r.Input; in != nil {
		in.Raw, in.Compress, in.CompressDedupe = in.Raw.withRatios(in.Raw), in.Compress.withRatios(in.Raw), in.CompressDedupe.withRatios(in.Raw)
		for n, c := range in.Compressors {
			in.Compressors[n] = c.withRatios(in.Raw)
		}
	}
}

func (s Saving) withBreakEven(lever Lever) Saving {
	switch s.BreakEvenShare, s.BreakEvenTurns = 0, 0; {
	case s.Saved <= 0 || s.Redo <= 0:
	case lever == levers.CompactEarlier || lever == levers.TrimPrefix:
		s.BreakEvenTurns = rounded(float64(s.Saved / s.Redo))
	default: // fetching a result again also gives back all that cutting it had saved
		s.BreakEvenShare = rounded(float64(s.Saved / (s.Saved + s.Redo)))
	}
	return s
}

func (in Input) withRatios(raw Input) Input {
	in.HitRate, in.OfRaw = rounded(float64(in.Read)/float64(max(in.Prompt, 1))), rounded(float64(in.Effective)/float64(max(raw.Effective, 1)))
	return in
}
