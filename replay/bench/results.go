package bench

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"session-replay/replay/summary"
)

// Results is how some compressors did on one corpus.
type Results struct {
	Seed   uint64 `json:"seed"`
	Digest string `json:"digest"`
	// Session is the shape of the session that each run is billed as.
	Session Shape `json:"session"`
	Runs    []Run `json:"runs"`
}

// Run is how one compressor did.
type Run struct {
	Compressor string `json:"compressor"`
	// Digest is that of the corpus which it was given.
	Digest string `json:"digest"`
	// Totals has each kind within each group, then that group, and last all samples.
	Totals  []Score  `json:"totals"`
	Samples []Score  `json:"samples"`
	Bills   Bills    `json:"bills"`
	Answers *Answers `json:"answers,omitzero"`
}

// All returns the total over all samples.
func (r Run) All() Score { return r.Totals[len(r.Totals)-1] }

// Score is the outcome for one sample, or for those of a kind or a group.
type Score struct {
	Name  string `json:"name,omitzero"`
	Group Group  `json:"group,omitzero"`
	Kind  Kind   `json:"kind,omitzero"`
	Why   string `json:"why,omitzero"`

	Samples     int `json:"samples"`
	Tokens      int `json:"tokens"`
	TokensAfter int `json:"tokens_after"`
	Facts       int `json:"facts"`
	FactsKept   int `json:"facts_kept"`
	// Lost lists the facts that one sample did not keep.
	Lost []string `json:"lost,omitzero"`
	// Exact counts the file reads, and Violations those that were changed.
	Exact      int `json:"byte_exact"`
	Violations int `json:"violations"`
	// Failures counts the samples that got no answer, and count as unchanged.
	Failures int      `json:"failures"`
	Latency  *Latency `json:"latency_ms,omitzero"`

	times []time.Duration
}

// Saved returns the tokens removed, in percent.
func (s Score) Saved() float64 {
	return 100 * float64(s.Tokens-s.TokensAfter) / float64(max(s.Tokens, 1))
}

// Title names a sample, or says what a total is of.
func (s Score) Title() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.Kind != "":
		return string(s.Group) + ": " + string(s.Kind)
	case s.Group != "":
		return string(s.Group) + ": all"
	}
	return "all samples"
}

func (s *Score) add(t Score) {
	s.Samples += t.Samples
	s.Tokens += t.Tokens
	s.TokensAfter += t.TokensAfter
	s.Facts += t.Facts
	s.FactsKept += t.FactsKept
	s.Exact += t.Exact
	s.Violations += t.Violations
	s.Failures += t.Failures
	s.times = append(s.times, t.times...)
}

// Latency is the time of a compress call.
type Latency struct {
	P50 Millis `json:"p50"`
	P95 Millis `json:"p95"`
}

// Millis is a time in milliseconds.
type Millis float64

func millis(d time.Duration) Millis { return Millis(d.Seconds() * 1000) }

func (m Millis) duration() time.Duration { return time.Duration(m * 1e6) }

// MarshalJSON keeps whole microseconds.
func (m Millis) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(m), 'f', 3, 64), nil
}

// latencyOf takes percentiles by nearest rank.
func latencyOf(times []time.Duration) *Latency {
	if len(times) == 0 {
		return nil
	}
	sorted := slices.Sorted(slices.Values(times))
	return &Latency{millis(sorted[(len(sorted)-1)/2]), millis(sorted[(len(sorted)*95+99)/100-1])}
}

// Shape describes the synthetic session. Sizes are in cl100k tokens.
type Shape struct {
	Model        string `json:"model"`
	SystemPrompt int    `json:"system_prompt_tokens"`
	Answer       int    `json:"answer_tokens"`
	Requests     int    `json:"requests"`
}

// Bills is what that session costs, with the prompt cache and without.
type Bills struct {
	CachedOriginal     summary.Dollars `json:"cached_original_usd"`
	CachedCompressed   summary.Dollars `json:"cached_compressed_usd"`
	UncachedOriginal   summary.Dollars `json:"uncached_original_usd"`
	UncachedCompressed summary.Dollars `json:"uncached_compressed_usd"`
}

// allowedDrop is how many points a saving may fall before a gate fails.
const allowedDrop = 1

// Regressions says how a run is worse than an earlier one: a saving that has
// fallen by more than a point, in all or for any kind or group; a fact that used
// to survive and is lost; or any file read that is changed.
func Regressions(earlier, now Run) (found []string) {
	fail := func(s Score, what string) { found = append(found, now.Compressor+", "+s.Title()+": "+what) }
	if earlier.Digest != now.Digest {
		return []string{fmt.Sprintf("%s: the corpus has changed from %s to %s", now.Compressor, earlier.Digest, now.Digest)}
	}
	was := map[string]Score{}
	for _, s := range slices.Concat(earlier.Totals, earlier.Samples) {
		was[s.Title()] = s
	}
	for _, s := range now.Totals {
		if before := was[s.Title()].Saved(); before-s.Saved() > allowedDrop {
			fail(s, fmt.Sprintf("the saving has dropped from %.2f%% to %.2f%%", before, s.Saved()))
		}
	}
	for _, s := range now.Samples {
		for _, fact := range s.Lost {
			if !slices.Contains(was[s.Title()].Lost, fact) {
				fail(s, fmt.Sprintf("the fact %q is lost", fact))
			}
		}
		if s.Violations > 0 {
			fail(s, "a file read is changed")
		}
	}
	return found
}
