package ledger_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func claudeBill(t *testing.T, model, usage string) summary.Summary {
	t.Helper()
	c := NewClaude("s")
	c.Model = model
	return Replay(t, Defaults, c.Respond("m", usage))
}

func TestOneHourWrites(t *testing.T) {
	t.Parallel()
	split := `,"cache_creation":{"ephemeral_5m_input_tokens":%d,"ephemeral_1h_input_tokens":%d}`
	Costs(t, "one hour", claudeBill(t, "claude-opus-4-7", Usage(0, 60_120, 0, 0)+fmt.Sprintf(split, 0, 60_120)).Bill.Total, 0.6012)
	Costs(t, "no split", claudeBill(t, "claude-opus-4-7", Usage(0, 60_120, 0, 0)).Bill.Total, 0.37575)
	Costs(t, "both", claudeBill(t, "claude-opus-4-7", Usage(0, 3000, 0, 0)+fmt.Sprintf(split, 2000, 1000)).Bill.Total, 0.0225)
}

func TestLongContextTierAppliesPerRequest(t *testing.T) {
	t.Parallel()
	Costs(t, "above", Replay(t, Defaults, NewCodex("t", "").Count(300_000, 200_000, 1000)).Bill.Total, 1.245)
	c := NewCodex("t", "").Count(150_000, 0, 0).Count(150_000, 0, 0).Count(272_000, 0, 0)
	Costs(t, "at or below", Replay(t, Defaults, c).Bill.Total, 572_000*5e-6)
}

func TestTiersComeFromTheRecord(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Count(1000, 0, 0).
		Row("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"priority"}`).Count(2000, 0, 0)
	Costs(t, "priority", Replay(t, Defaults, c).Bill.Total, (1000+2000*2.5)*5e-6)
	fast := Usage(1000, 0, 0, 0) + `,"speed":"fast"`
	Costs(t, "fast", claudeBill(t, "claude-opus-4-8", fast).Bill.Total, 2*0.005)
	Costs(t, "fast, on an old record", claudeBill(t, "claude-opus-4-6", fast).Bill.Total, 6*0.005)
	Costs(t, "fast, in the US", claudeBill(t, "claude-opus-4-8", fast+`,"inference_geo":"us"`).Bill.Total, 2*1.1*0.005)
	priority := Usage(1000, 0, 0, 0) + `,"service_tier":"priority"`
	Equal(t, "Anthropic's priority", claudeBill(t, "claude-opus-4-8", priority).Caveats.UnknownTierRequests, 1)
	Equal(t, "fast, with no price", claudeBill(t, "claude-haiku-4-5", fast).Caveats.UnknownTierRequests, 1)
}

func TestEachModelHasItsOwnReadPrice(t *testing.T) {
	t.Parallel()
	Costs(t, "bill", claudeBill(t, "claude-fable-5-1", Usage(0, 0, 100_000, 0)).Bill.Total, 0.025)
}

func TestUnknownModelIsUnpricedNotFree(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Count(1000, 0, 0).Model("codex-house-review").Count(3000, 0, 0)
	s := Replay(t, replay.Options{WhatIf: Models(t, "gpt-5.4")}, c)
	Equal(t, "counts", [3]int64{s.Usage.Input, s.UnpricedRequests, s.Caveats.UnpricedTokens}, [3]int64{4000, 1, 3000})
	Costs(t, "bill", s.Bill.Total, 0.005)
	Costs(t, "what-if", s.WhatIf[ModelName(t, "gpt-5.4")].Bill.Total, 0.0025)

	prices, err := cost.Builtin().With([]byte(`{"models":[{"id":"codex-house-review","rates":{"input":1,"output":1}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	own, _ := prices.Lookup("codex-house-review")
	s = Replay(t, replay.Options{Prices: prices, WhatIf: []*cost.Model{own}}, c)
	Costs(t, "priced by the user", s.ByModel[cost.Name{}].Bill.Total, 0.003)
	Equal(t, "named in the summary", strings.Contains(Encode(t, s), "house-review"), false)
}

func TestCloudIDs(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]struct {
		bill     float64
		regional int64
	}{"": {0.005, 0}, "global.": {0.005, 0}, "us.": {0.0055, 1}, "eu.": {0.0055, 1}, "us-gov.": {0.006, 1}} {
		s := claudeBill(t, id+"anthropic.claude-opus-4-5-20251101-v1:0", Usage(1000, 0, 0, 0))
		Costs(t, id, s.ByModel[ModelName(t, "claude-opus-4-5")].Bill.Total, want.bill)
		Equal(t, id+" is disclosed", s.Caveats.RegionalRequests, want.regional)
		Equal(t, id+" is surcharged", s.Caveats.SurchargedRequests, want.regional)
	}
	older := claudeBill(t, "us.anthropic.claude-sonnet-4-20250514-v1:0", Usage(1000, 0, 0, 0))
	Costs(t, "an older model", older.Bill.Total, 0.003)
	Equal(t, "an older model is disclosed", older.Caveats.RegionalRequests, 0)
	s := claudeBill(t, "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc", Usage(1000, 0, 0, 0))
	Equal(t, "unpriced", s.UnpricedRequests, 1)
	Equal(t, "account in the summary", strings.Contains(Encode(t, s), "123456789012"), false)
}

func TestEarlierDaysKeepEarlierPrices(t *testing.T) {
	t.Parallel()
	for day, want := range map[int]float64{20: 0.50, 21: 0.40, 22: 0.40} {
		c := NewCodex("t", "").Model("gpt-5.6-sol")
		c.Now = time.Date(2026, 8, day, 0, 0, 0, 0, time.UTC)
		s := Replay(t, replay.Options{WhatIf: Models(t, "gpt-5.6-sol")}, c.Count(100_000, 0, 0))
		Costs(t, "bill", s.Bill.Total, want)
		Costs(t, "a what-if is at today's", s.WhatIf[ModelName(t, "gpt-5.6-sol")].Bill.Total, 0.40)
	}
}

func TestCostOfAResultByHand(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		third    string
		perToken float64
	}{
		"no miss":              {Usage(0, 100, 11_500, 50), 3.75 + 0.3 + 0.3},
		"a full miss":          {Usage(0, 11_600, 0, 50), 3.75 + 3.75 + 0.3},
		"half of it read":      {Usage(0, 1100, 10_500, 50), 3.75 + (0.3+3.75)/2 + 0.3},
		"a mix of fresh rates": {Usage(5800, 5800, 0, 50) + `,"cache_creation":{"ephemeral_1h_input_tokens":5800}`, 3.75 + (3.0+6)/2 + 0.3},
	} {
		Costs(t, name, Replay(t, Unscaled, CarriedResult(c.third)).Total.Cost, 1000*c.perToken/1e6)
	}
	Costs(t, "at the default scale", Replay(t, Defaults, CarriedResult(Usage(0, 100, 11_500, 50))).Total.Cost, 1000*1.2*4.35/1e6)
}

func TestResultsAreScaledDownToTheGrowth(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("m1", Usage(0, 10_000, 0, 50), ReadCall("a"), BashCall("b", "ls")).
		Result("a", Words(3000, "red")).Result("b", Words(1000, "blue")).
		Respond("m2", Usage(0, 1000, 10_000, 50)).Respond("m3", Usage(0, 100, 11_000, 50))
	s := Replay(t, Defaults, c)
	Costs(t, "three quarters of the growth", s.ByCategory[categories.Read].Cost, 750*4.05e-6)
	Costs(t, "all of it", s.Total.Cost, 1000*4.05e-6)
	Costs(t, "unscaled", Replay(t, Unscaled, c).Total.Cost, 4000*4.05e-6)
}

func TestSavingIsTheSameSumOverTheTokensRemoved(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Respond("m1", Usage(0, 10_000, 0, 50), BashCall("a", "make")).
		Result("a", strings.Repeat("waiting for the lock\n", 200)).
		Respond("m2", Usage(0, 2000, 10_000, 50)).Respond("m3", Usage(0, 100, 12_000, 50))
	s := Replay(t, replay.Options{WhatIf: Models(t, "claude-sonnet-5-5")}, c)
	removed := float64(s.Total.Tokens - s.Total.TokensAfter)
	Equal(t, "most of it goes", removed > 900, true)
	Costs(t, "saving", s.Total.Saved, removed*1.2*(3.75+0.3)/1e6)
	Costs(t, "on another model", *s.WhatIf[ModelName(t, "claude-sonnet-5-5")].Saved, removed*1.64*(2.5+0.1)/1e6)
}

func TestWhatIfs(t *testing.T) {
	t.Parallel()
	opts := replay.Options{WhatIf: Models(t, "claude-haiku-5-5", "gpt-5.4", "gpt-6.2-sol", "claude-haiku-4-5")}
	c := NewClaude("s").Respond("m", Usage(1000, 9000, 80_000, 0)+`,"cache_creation":{"ephemeral_1h_input_tokens":9000}`)
	w := Replay(t, opts, c).WhatIf
	Costs(t, "same tokens", w[ModelName(t, "claude-haiku-5-5")].Bill.Total, (1000*0.1+9000*0.2+80_000*0.01)/1e6)
	Costs(t, "rescaled into the long tier", w[ModelName(t, "claude-haiku-5-5")].Rescaled, 1.64/1.2*(1000*0.5+9000*1+80_000*0.05)/1e6)
	Costs(t, "same tokenizer", w[ModelName(t, "claude-haiku-4-5")].Rescaled, (1000*1+9000*2+80_000*0.1)/1e6)
	Costs(t, "no fee for writes", w[ModelName(t, "gpt-5.4")].Bill.Input, 10_000*2.5e-6)
	Costs(t, "a fee for writes", w[ModelName(t, "gpt-6.2-sol")].Bill.CacheWrite, 10_000*2.5e-6)

	w = Replay(t, opts, NewCodex("t", "").Count(10_000, 4000, 0)).WhatIf
	Costs(t, "Claude writes what is fresh", w[ModelName(t, "claude-haiku-4-5")].Bill.Total, (6000*1.25+4000*0.1)/1e6)
}

func TestPartsAddUp(t *testing.T) {
	t.Parallel()
	for seed := range uint64(5) {
		s := Run(t, Files(seed), Defaults)
		var agents, models summary.Dollars
		for _, tally := range s.ByAgent {
			agents += tally.Cost
		}
		for _, use := range s.ByModel {
			models += use.Bill.Total
		}
		AttributionAddsUp(t, s)
		Costs(t, "compress is the router's saving", s.Levers[summary.Compress].Saved, float64(s.Total.Saved))
		Costs(t, "agents", agents, float64(s.Total.Cost))
		Costs(t, "models", models, float64(s.Bill.Total))
		Equal(t, "within the bill", 0 < s.Total.Saved && s.Total.Saved < s.Total.Cost && s.Total.Cost < s.Bill.Total-s.Bill.Output, true)

		billOnly := Run(t, Files(seed), replay.Options{BillOnly: true})
		Equal(t, "the bill alone", billOnly.Bill, s.Bill)
		Equal(t, "has no results", billOnly.Total, nil)
	}
}
