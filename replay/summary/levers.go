package summary

import (
	"maps"
	"slices"

	"session-replay/sessions/agents"
)

// LeverSettings are the levers' parameters. A field that is zero has its default.
// The "lever" tag names the lever that a parameter belongs to: Merge leaves that
// lever out where the values differ.
type LeverSettings struct {
	// OutputCap is the most counted tokens that a shell result keeps.
	OutputCap int `json:"output_cap" figure:"setting" lever:"output_cap"`
	// A result is stale StaleAfter requests after it entered. Stale results are
	// cleared once they come to ClearBatch tokens.
	StaleAfter int `json:"stale_after" figure:"setting" lever:"clear_stale"`
	ClearBatch int `json:"clear_batch" figure:"setting" lever:"clear_stale"`
	// SummaryTokens is the size of a compaction's summary.
	SummaryTokens int `json:"summary_tokens" figure:"setting" lever:"compact_earlier"`
	// Pings is the most that one idle gap gets.
	Pings int `json:"pings" figure:"setting" lever:"keep_alive"`
}

// Saving is what a change would have saved, or if negative, have cost.
type Saving struct {
	// Saved is before rework, and Main and Subagents are its parts.
	Saved     Dollars `json:"saved_usd" figure:"signed"`
	Main      Dollars `json:"main_usd" figure:"signed"`
	Subagents Dollars `json:"subagents_usd" figure:"signed"`
	// Affected counts the results that it cut, or the contexts that it compacted or
	// trimmed. Redo is what making up for each of them once would have cost.
	Affected int64   `json:"affected,omitzero" figure:"count"`
	Redo     Dollars `json:"redo_usd,omitzero" figure:"signed"`
	// The saving is gone if the agent fetches BreakEvenShare of those results again,
	// or needs BreakEvenTurns more requests in each of those contexts.
	BreakEvenShare float64 `json:"break_even_share,omitzero" figure:"ratio"`
	BreakEvenTurns float64 `json:"break_even_turns,omitzero" figure:"ratio"`
	// Estimate is after rework, with each client behaving as it really does.
	Estimate
}

// Best returns the figure to go by: the saving after rework, or before it where a summary
// has no other.
func (s Saving) Best() Dollars {
	if s.Net == nil {
		return s.Saved
	}
	return *s.Net
}

// LeverResult is a lever's Saving, with what only some levers have.
type LeverResult struct {
	Saving
	// For compress: each outside compressor, and the input before and after.
	Compressors map[CompressorNumber]Saving `json:"compressors,omitzero" merge:"common"`
	Input       *InputComparison            `json:"input,omitzero"`
	// For compact_earlier: each window that was tried, and the best.
	Sweep  map[int]Saving `json:"sweep,omitzero" merge:"common"`
	Window int            `json:"window,omitzero" figure:"setting"`
	// For compact_earlier: by agent, how many of the user's own compactions the rework was
	// measured on. With none, it is the usual figures.
	MeasuredOn map[agents.ID]Sample `json:"rework_measured_on,omitzero"`
	// For trim_prefix: the worth of 1,000 tokens of start-up prompt.
	PerThousand *Dollars `json:"per_1000_tokens_usd,omitzero" figure:"signed"`
	// For combined: the levers that paid, and where.
	Includes map[Lever]Threads `json:"includes,omitzero"`
}

// Sample is what something was measured on.
type Sample struct {
	Compactions int64 `json:"compactions" figure:"count"`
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
	Prompt    int64   `json:"prompt_tokens" figure:"billed"`
	Read      int64   `json:"read_tokens" figure:"billed"`
	Effective int64   `json:"effective_tokens" figure:"billed"`
	HitRate   float64 `json:"hit_rate" figure:"ratio"`
	// OfRaw is Effective as a share of the recorded prompts'.
	OfRaw float64 `json:"effective_of_raw" figure:"ratio"`
}

// BestWindow returns the window of a sweep that saves most after rework, or zero if there is
// none. A window that no prompt reaches saves exactly nothing, which would hide what
// the others lose, so it is the best only if none is reached.
func BestWindow(sweep map[int]Saving) int {
	best := 0
	for i, window := range slices.Sorted(maps.Keys(sweep)) {
		candidate, leader := sweep[window], sweep[best]
		if i == 0 || candidate.Affected > 0 && (leader.Affected == 0 || candidate.Best() > leader.Best()) {
			best = window
		}
	}
	return best
}

// withRatios returns the levers with all that follows from their sums: break-evens,
// the best window and the ratios of the input.
func withRatios(levers map[Lever]LeverResult) map[Lever]LeverResult {
	derived := maps.Clone(levers)
	for lever, r := range levers {
		derived[lever] = r.withRatios(lever)
	}
	return derived
}

func (r LeverResult) withRatios(lever Lever) LeverResult {
	withBreakEven := func(s Saving) Saving { return s.withBreakEven(lever) }
	r.Sweep = mapValues(r.Sweep, withBreakEven)
	r.Compressors = mapValues(r.Compressors, withBreakEven)
	if len(r.Sweep) > 0 {
		r.Window = BestWindow(r.Sweep)
		r.Saving = r.Sweep[r.Window]
	}
	r.Saving = withBreakEven(r.Saving)
	if r.Input != nil {
		r.Input = r.Input.withRatios()
	}
	return r
}

func (s Saving) withBreakEven(lever Lever) Saving {
	s.BreakEvenShare = 0
	s.BreakEvenTurns = 0
	switch {
	case s.Saved <= 0 || s.Redo <= 0:
	case lever.AffectsContexts():
		s.BreakEvenTurns = Ratio(float64(s.Saved / s.Redo))
	default:
		// Fetching a result again also gives back all that cutting it had saved.
		s.BreakEvenShare = Ratio(float64(s.Saved / (s.Saved + s.Redo)))
	}
	return s
}

func (c *InputComparison) withRatios() *InputComparison {
	derive := func(in Input) Input {
		in.HitRate = Ratio(float64(in.Read) / float64(max(in.Prompt, 1)))
		in.OfRaw = Ratio(float64(in.Effective) / float64(max(c.Raw.Effective, 1)))
		return in
	}
	return &InputComparison{
		Raw:            derive(c.Raw),
		Compress:       derive(c.Compress),
		CompressDedupe: derive(c.CompressDedupe),
		Compressors:    mapValues(c.Compressors, derive),
	}
}

// mapValues returns a copy of a map with each value changed. Nil stays nil.
func mapValues[K comparable, V any](m map[K]V, change func(V) V) map[K]V {
	changed := maps.Clone(m)
	for key, value := range m {
		changed[key] = change(value)
	}
	return changed
}
