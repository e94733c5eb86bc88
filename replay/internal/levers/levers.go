// Package levers replays threads with one habit changed, request by request.
//
// The baseline is what was recorded, misses and all. A change moves a request's
// prompt and its cache read only by what the change itself does to them, so one
// that does nothing saves exactly nothing.
package levers

import (
	"slices"
	"time"

	"session-replay/replay/internal/requests"
)

// Lever is a change of habit or setting.
type Lever uint8

// The levers.
const (
	Compress Lever = iota
	Dedupe
	LineNumbers
	OutputCap
	ClearStale
	CompactEarlier
	TTL5m
	TTL1h
	KeepAlive
	TrimPrefix
	Combined
	count
)

var names = []string{
	"compress", "dedupe", "line_numbers", "output_cap", "clear_stale", "compact_earlier",
	"ttl_5m", "ttl_1h", "keep_alive", "trim_prefix", "combined",
}

func (l Lever) String() string { return names[l%count] }

// MarshalText returns the name in summaries.
func (l Lever) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText accepts only the names on the list.
func (l *Lever) UnmarshalText(text []byte) error { return requests.Parse(l, "lever", names, text) }

// Settings are the levers' parameters, as replay.LeverSettings describes them.
type Settings struct {
	OutputCap, StaleAfter, ClearBatch, SummaryTokens, Pings int
}

// plan is a set of changes. The zero value changes nothing.
type plan struct {
	Settings
	on [count]bool
	// compressor is 0 for the router.
	compressor int
	window     int
	// lifetimes replace the recorded ones, unless they are zero.
	lifetimes [requests.Kinds]time.Duration
	// ignoreSchemas trims a fixed amount even where the schemas are known.
	ignoreSchemas bool
}

func (p plan) with(levers ...Lever) plan {
	for _, l := range levers {
		p.on[l] = true
	}
	return p
}

// Saving is what a plan would have saved.
type Saving struct {
	ByKind [requests.Kinds]float64
	// Affected counts the results that it cut, or the contexts that it compacted or
	// trimmed. Redo is what making up for each of them once would have cost.
	Affected int64
	Redo     float64
	Input    Input
}

// Total returns the saving over both kinds of thread.
func (s Saving) Total() float64 { return s.ByKind[requests.Main] + s.ByKind[requests.Subagent] }

// Input is the prompts' tokens: all, those read, and all weighted by their rates
// relative to uncached input.
type Input struct{ Prompt, Read, Effective float64 }

// Outcome is every lever's saving, and what goes with some.
type Outcome struct {
	Levers [count]Saving
	// Sweep has an entry for each window.
	Sweep []Saving
	// Compressors has an entry for each outside compressor.
	Compressors []Saving
	// PerThousand is the worth of 1,000 tokens of start-up prompt.
	PerThousand float64
	// Raw is the recorded input, and Deduped the input with Compress and Dedupe.
	Raw, Deduped Input
	// Included is the levers of Combined, each with the kinds of thread that have it.
	Included map[Lever][]requests.Kind
}

// Replay tries every lever on some threads, up to jobs of them at once.
func Replay(threads []*requests.Thread, settings Settings, windows []int, compressors, jobs int) Outcome {
	none := plan{Settings: settings}
	r := newRunner(threads, jobs)
	o := Outcome{Sweep: make([]Saving, len(windows)), Compressors: make([]Saving, compressors)}
	for _, l := range []Lever{Compress, Dedupe, LineNumbers, OutputCap, ClearStale, KeepAlive, TrimPrefix} {
		r.try(&o.Levers[l], none.with(l))
	}
	for i := range compressors {
		r.try(&o.Compressors[i], plan{compressor: 1 + i}.with(Compress))
	}
	for i, window := range windows {
		r.try(&o.Sweep[i], plan{Settings: settings, window: window}.with(CompactEarlier))
	}
	for l, lifetime := range lifetimes {
		r.try(&o.Levers[l], plan{lifetimes: [...]time.Duration{lifetime, lifetime}})
	}
	var deduped, perThousand Saving
	r.try(&deduped, none.with(Compress, Dedupe))
	r.try(&perThousand, plan{ignoreSchemas: true}.with(TrimPrefix))
	r.wait()

	o.Raw, o.Deduped, o.PerThousand = r.baseline().Input, deduped.Input, perThousand.Total()
	sweep := func(window int) Saving { return o.Sweep[slices.Index(windows, window)] }
	best := BestWindow(windows, func(window int) (float64, int64) { return sweep(window).Total(), sweep(window).Affected })
	o.Levers[CompactEarlier] = sweep(best)
	o.combine(plan{Settings: settings, window: best}, r)
	return o
}
