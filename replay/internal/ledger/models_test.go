package ledger_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

// reading is a session on Sonnet 4.6 that is billed some tokens for each result of 1,000.
// All its requests but the first are samples.
func reading(session string, requests, billed int) *Claude {
	c := NewClaude(session)
	for i := range requests {
		id := fmt.Sprint(session, i)
		c.Respond(id, Usage(0, billed+50, 5000+(billed+50)*i, 50), ReadCall(id)).Result(id, Words(1000, "red"))
	}
	return c
}

func sonnetScale(t *testing.T, s summary.Summary) string {
	t.Helper()
	use := s.ByModel[ModelName(t, "claude-sonnet-4-6")]
	return fmt.Sprint(use.TokenScale, " from ", use.ScaleSamples)
}

func TestScaleIsFittedBeforeTheDateFilter(t *testing.T) {
	t.Parallel()
	scale := func(opts replay.Options, requests int) string {
		return sonnetScale(t, Replay(t, opts, reading("s", requests, 1400)))
	}
	Equal(t, "fitted", scale(Defaults, 11), "1.4 from 10")
	Equal(t, "filtered", scale(replay.Options{Until: Epoch.Add(2 * time.Second)}, 11), "1.4 from 10")
	Equal(t, "too few samples", scale(Defaults, 10), "1.2 from 0")
	Equal(t, "unscaled", scale(Unscaled, 11), "1 from 0")
}

func TestEachSessionHasItsOwnScale(t *testing.T) {
	t.Parallel()
	dense, sparse, short := reading("dense", 20, 1500), reading("sparse", 15, 1100), reading("short", 5, 1900)
	opts := replay.Options{WhatIf: Models(t, "claude-opus-5")}
	together := Replay(t, opts, dense, sparse, short)
	// The mean is (20 × 1.5 + 15 × 1.1 + 5 × 1.2) / 40, with the default for the short one.
	Equal(t, "together", sonnetScale(t, together), "1.3125 from 33")

	merged, _, err := summary.Merge(Replay(t, opts, dense), Replay(t, opts, sparse), Replay(t, opts, short))
	Equal(t, "error", err, nil)
	Equal(t, "merged", sonnetScale(t, merged), "1.3125 from 33")
	name := ModelName(t, "claude-opus-5")
	CostsAbout(t, "results", together.Total.Cost, float64(merged.Total.Cost))
	CostsAbout(t, "what-if", together.WhatIf[name].Rescaled, float64(merged.WhatIf[name].Rescaled))
}

func TestAWhatIfGoesFromTheSessionsScaleToTheTargetsDefault(t *testing.T) {
	t.Parallel()
	other := reading("other", 20, 2000)
	for i, line := range other.Lines {
		other.Lines[i] = strings.ReplaceAll(line, "claude-sonnet-4-6", "claude-opus-5")
	}
	opts := replay.Options{WhatIf: Models(t, "claude-opus-5"), Sessions: []string{"s"}}
	whatIf := Replay(t, opts, reading("s", 20, 1400), other).WhatIf[ModelName(t, "claude-opus-5")]
	CostsAbout(t, "rescaled", whatIf.Rescaled, float64(whatIf.Bill.Total)*1.64/1.4)
}

// A change of scale inside a context would make its prompt seem to grow.
func TestAContextKeepsItsScale(t *testing.T) {
	t.Parallel()
	resumed := reading("s", 20, 1500)
	next := NewClaude("next")
	next.Now = resumed.Now
	next.Extra = `"parentUuid":"s-39",`
	next.Respond("n", Usage(0, 1550, 5000+1550*20, 50))
	resumed.Lines = append(resumed.Lines, next.Lines...)
	s := Replay(t, Defaults, resumed)
	Equal(t, "sessions", s.Sessions, 2)
	Equal(t, "scale", sonnetScale(t, s), "1.5 from 19")
	CostsAbout(t, "unexplained", s.Attribution[summary.Unexplained], 0)
}
