package ledger_test

import (
	"testing"

	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestWhatIfCountsRequestsOverTheWindow(t *testing.T) {
	t.Parallel()
	thread := func(id string) summary.Summary {
		c := NewCodex(id, "").Count(100_000, 0, 0).Count(180_000, 0, 0).Count(272_000, 0, 0).Count(272_001, 0, 0)
		return Replay(t, replay.Options{WhatIf: Models(t, "claude-haiku-4-5", "gpt-5.4", "claude-opus-5", "glm-5")}, c)
	}
	s := thread("t")
	// In Haiku's tokens, 180,000 of GPT's are over 200,000.
	for id, want := range map[string]int64{"claude-haiku-4-5": 3, "gpt-5.4": 1, "claude-opus-5": 0} {
		Equal(t, id, *s.WhatIf[ModelName(t, id)].OverWindow, want)
	}
	Equal(t, "an unknown window", s.WhatIf[ModelName(t, "glm-5")].OverWindow, nil)

	name := ModelName(t, "gpt-5.4")
	sum, _, err := summary.Merge(s, thread("u"))
	Equal(t, "error", err, nil)
	Equal(t, "merged", *sum.WhatIf[name].OverWindow, 2)
	older := thread("u")
	older.WhatIf = map[cost.Name]summary.WhatIf{name: {}}
	sum, _, err = summary.Merge(s, older)
	Equal(t, "error", err, nil)
	Equal(t, "merged with a summary that lacks the figure", sum.WhatIf[name].OverWindow, nil)
}

func TestRegionalSurchargeIsPaidOnce(t *testing.T) {
	t.Parallel()
	const id = "eu.anthropic.claude-opus-4-6-v1"
	prices, err := cost.Builtin().With([]byte(`{"models":[{"id":"` + id + `","rates":{"input":7,"output":8}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	c := NewClaude("s")
	c.Model = id
	whatIfs := Models(t, "claude-haiku-4-5", "claude-sonnet-4")
	s := Replay(t, replay.Options{Prices: prices, WhatIf: whatIfs}, c.Respond("m", Usage(1000, 0, 0, 0)))
	Costs(t, "bill", s.Bill.Total, 0.007)
	Equal(t, "disclosed", s.Caveats.RegionalRequests, 0)
	Costs(t, "a target with a surcharge", s.WhatIf[ModelName(t, "claude-haiku-4-5")].Bill.Total, 0.0011)
	Costs(t, "a target with none", s.WhatIf[ModelName(t, "claude-sonnet-4")].Bill.Total, 0.003)
}

func TestOtherVendorsFreshTokensAreWritesOnClaude(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Model = "GLM-5"
	s := Replay(t, replay.Options{WhatIf: Models(t, "claude-opus-5")}, c.Respond("m", Usage(1000, 0, 10_000, 0)))
	Costs(t, "bill", s.Bill.Total, 0.003)
	Costs(t, "what-if, with no scale to convert by", s.WhatIf[ModelName(t, "claude-opus-5")].Rescaled, 0.01125)
}
