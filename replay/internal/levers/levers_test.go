package levers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

func lever(t *testing.T, l summary.Lever, settings summary.LeverSettings, transcripts ...Transcript) summary.LeverResult {
	t.Helper()
	return ReplayWith(t, Unscaled, plan.Parameters{Levers: settings}, transcripts...).Levers[l]
}

func savesNothing(t *testing.T, what string, s summary.Saving) {
	t.Helper()
	Equal(t, what+" after rework", *s.Net, 0)
	s.Estimate = summary.Estimate{}
	Equal(t, what, s, summary.Saving{})
}

func TestChangesThatDoNothingSaveExactlyNothing(t *testing.T) {
	t.Parallel()
	// It has misses that no emulator would expect, and writes for five minutes.
	c := CarriedResult(Usage(7, 11_593, 0, 50))
	s := Replay(t, Defaults, c)
	for _, l := range []summary.Lever{
		summary.Compress, summary.Dedupe, summary.LineNumbers, summary.OutputCap,
		summary.ClearStale, summary.CompactEarlier, summary.TTL5m,
		summary.SubagentModel, summary.StandardTier, summary.CompactBeforeBreak, summary.Polling, summary.BatchEdits, summary.ModelSwitching,
	} {
		savesNothing(t, l.String(), s.Levers[l].Saving)
	}
	const never = 1_000_000_000
	s = Summarize(Ledger(t, Files(1), Defaults), plan.Parameters{Levers: summary.LeverSettings{OutputCap: never, ClearBatch: never}, Windows: []int{never}})
	for _, l := range []summary.Lever{summary.OutputCap, summary.ClearStale, summary.CompactEarlier, summary.TTL1h} {
		savesNothing(t, l.String()+" on the demo", s.Levers[l].Saving)
	}
}

func TestCompressCanLeaveTheLongContextTier(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Model = "claude-sonnet-4-5" // twice the price above 200,000 tokens
	c.Respond("m1", Usage(0, 199_000, 0, 0), Shell("a")).Result("a", strings.Repeat("waiting for the lock\n", 300)).
		Respond("m2", Usage(0, 1500, 199_000, 0))
	s := Replay(t, Unscaled, c)
	left := float64(1500 - (s.Total.Tokens - s.Total.TokensAfter))
	r := s.Levers[summary.Compress]
	Costs(t, "saving", r.Saved, 2*(199_000*ReadRate+1500*Write5mRate)-(199_000*ReadRate+left*Write5mRate))
	Equal(t, "raw input", r.Input.Raw,
		summary.Input{Prompt: 399_500, Read: 199_000, Effective: 200_500*1.25 + 19_900, HitRate: 0.4981, OfRaw: 1})
}

func TestDedupe(t *testing.T) {
	t.Parallel()
	lines := func(first, last int) (text string) {
		for i := first; i <= last; i++ {
			text += fmt.Sprintf("%d\t%s %d\n", i+1000*first, Words(7, "red"), 100+i)
		}
		return text
	}
	repeat := lever(t, summary.Dedupe, summary.LeverSettings{}, Growing(ReadCall, 2000, Words(1000, "red"), Words(1000, "red")))
	Costs(t, "a repeat", repeat.Saved, (1000-15)*(Write5mRate+ReadRate))

	c := Growing(ReadCall, 2000, lines(1, 20), lines(11, 30)) // half of it again, under other numbers
	second := Replay(t, Unscaled, Growing(ReadCall, 2000, lines(11, 30))).Total.Tokens
	Costs(t, "a run", lever(t, summary.Dedupe, summary.LeverSettings{}, c).Saved, (float64(second)/2-15)*(Write5mRate+ReadRate))

	Costs(t, "not across a compaction",
		lever(t, summary.Dedupe, summary.LeverSettings{}, Compacted("").Respond("m4", Usage(0, 200, 800, 0))).Saved, 0)
}

func TestLineNumbers(t *testing.T) {
	t.Parallel()
	view := ""
	for i := 1; i <= 100; i++ {
		view += fmt.Sprintf("%d\t= 1\n", i) // a number and its tab are two tokens
	}
	Costs(t, "in a view",
		lever(t, summary.LineNumbers, summary.LeverSettings{}, Growing(ReadCall, 2000, view)).Saved, 90*2*(Write5mRate+ReadRate))
	Costs(t, "in a build's output", lever(t, summary.LineNumbers, summary.LeverSettings{}, Growing(Shell, 2000, view)).Saved, 0)
}

func TestOutputCapAndItsBreakEven(t *testing.T) {
	t.Parallel()
	settings := summary.LeverSettings{OutputCap: 490}
	r := lever(t, summary.OutputCap, settings, Growing(Shell, 2000, Words(1500, "red")))
	const saved, turn = 1000 * (Write5mRate + ReadRate), 11_000*ReadRate + 200*OutputRate
	Costs(t, "saving", r.Saved, saved)
	Costs(t, "one more turn", r.Redo, turn)
	Equal(t, "break-even", r.BreakEvenShare, 0.3913) // saved / (saved + turn)
	Costs(t, "not on Read", lever(t, summary.OutputCap, settings, Growing(ReadCall, 2000, Words(1500, "red"))).Saved, 0)
}

func TestClearStalePaysForItsRewrite(t *testing.T) {
	t.Parallel()
	settings := summary.LeverSettings{StaleAfter: 2, ClearBatch: 1000}
	session := func(later int) *Claude {
		results := []string{Words(1515, "red")}
		for i := range later {
			results = append(results, fmt.Sprint(i))
		}
		return Growing(Shell, 2000, results...)
	}
	// The fourth request finds the result stale, and writes again the 2,500 tokens
	// that are left between the start-up prompt and its own new ones.
	const rewrite = 2500 * (Write5mRate - ReadRate)
	CostsAbout(t, "a short session loses", lever(t, summary.ClearStale, settings, session(2)).Saved, 2*1500*ReadRate-rewrite)
	CostsAbout(t, "a long one gains", lever(t, summary.ClearStale, settings, session(40)).Saved, 40*1500*ReadRate-rewrite)
	const turn = 14_500*ReadRate + 200*OutputRate
	CostsAbout(t, "fetching it again", lever(t, summary.ClearStale, settings, session(40)).Redo, turn+rewrite+1500*(Write5mRate-ReadRate))
}

func TestCompactEarlier(t *testing.T) {
	t.Parallel()
	session := func(later int) *Claude {
		c := Growing(Shell, 50_000, "a") // prompts of 10,000, 60,000 and 60,100
		for i := range later {
			c.Respond(fmt.Sprint("n", i), Usage(0, 100, 60_100+100*i, 0))
		}
		return c
	}
	opts := plan.Parameters{Windows: []int{50_000, 70_000}, Levers: summary.LeverSettings{SummaryTokens: 2000}}
	// The summary call takes the place of the request, which then has to be sent
	// as well. Each later one reads 48,000 tokens less.
	const compaction = 2000*OutputRate + 10_000*ReadRate + 2000*Write5mRate
	r := ReplayWith(t, Unscaled, opts, session(0)).Levers[summary.CompactEarlier]
	CostsAbout(t, "too late to pay", r.Sweep[50_000].Saved, 48_000*ReadRate-compaction)
	Equal(t, "the loss is not hidden by a window that is never reached", r.Window, 50_000)

	r = ReplayWith(t, Unscaled, opts, session(9)).Levers[summary.CompactEarlier]
	CostsAbout(t, "ten requests later", r.Saved, 10*48_000*ReadRate-compaction)
	s := ReplayWith(t, Unscaled, opts, session(9))
	Equal(t, "compactions", r.Affected, 1)
	CostsAbout(t, "a turn of rework is the average of the twelve", r.Redo, float64(s.Bill.Total-r.Saved)/12)
}

// paused has two requests, of 10,000 and 11,000 tokens, with a gap between them.
func paused(gap time.Duration, read int, hour bool) *Claude {
	split := func(write int) string {
		if !hour {
			write = 0
		}
		return fmt.Sprintf(`,"cache_creation":{"ephemeral_1h_input_tokens":%d}`, write)
	}
	return NewClaude("s").Say(".").Respond("m1", Usage(0, 10_000, 0, 0)+split(10_000)).
		Wait(gap).Respond("m2", Usage(0, 11_000-read, read, 0)+split(11_000-read))
}

func TestLifetimes(t *testing.T) {
	t.Parallel()
	var none summary.LeverSettings
	Costs(t, "an hour spans the gap", lever(t, summary.TTL1h, none, paused(20*time.Minute, 0, false)).Saved,
		21_000*Write5mRate-(11_000*Write1hRate+10_000*ReadRate))
	Costs(t, "nor would an hour have", lever(t, summary.TTL1h, none, paused(2*time.Hour, 0, false)).Saved, 21_000*(Write5mRate-Write1hRate))
	Costs(t, "a miss with another cause stays", lever(t, summary.TTL1h, none, paused(time.Minute, 0, false)).Saved, 21_000*(Write5mRate-Write1hRate))
	Costs(t, "five minutes would do", lever(t, summary.TTL5m, none, paused(time.Minute, 10_000, true)).Saved, 11_000*(Write1hRate-Write5mRate))
	Costs(t, "five minutes would miss", lever(t, summary.TTL5m, none, paused(20*time.Minute, 10_000, true)).Saved,
		11_000*Write1hRate+10_000*ReadRate-21_000*Write5mRate)

	agent := NewClaude("s")
	agent.Extra = `"isSidechain":true,"agentId":"a",`
	r := lever(t, summary.TTL1h, none, paused(time.Minute, 10_000, true), agent.Respond("a", Usage(0, 4000, 0, 0)))
	Costs(t, "main", r.Main, 0)
	Costs(t, "subagents", r.Subagents, 4000*(Write5mRate-Write1hRate))
	Costs(t, "not for OpenAI", lever(t, summary.TTL1h, none, NewCodex("t", "").Count(5000, 0, 0)).Saved, 0)
}

func TestKeepAlivePaysForWastedPings(t *testing.T) {
	t.Parallel()
	settings := summary.LeverSettings{Pings: 3}
	const ping, wasted = 10_000*ReadRate + OutputRate, 3 * (11_000*ReadRate + OutputRate)
	Costs(t, "two pings span twelve minutes", lever(t, summary.KeepAlive, settings, paused(12*time.Minute, 0, false)).Saved,
		10_000*(Write5mRate-ReadRate)-2*ping-wasted)
	Costs(t, "three do not span twenty", lever(t, summary.KeepAlive, settings, paused(20*time.Minute, 0, false)).Saved, -3*ping-wasted)
}

func TestTrimPrefix(t *testing.T) {
	t.Parallel()
	const carry = Write5mRate + 2*ReadRate
	c := Growing(ReadCall, 500, "a")
	r := lever(t, summary.TrimPrefix, summary.LeverSettings{}, c)
	Costs(t, "a thousand tokens", r.Saved, 1000*carry)

	schema := func(name string) string { return `{"name":"` + name + `","schema":"` + Sized(2500) + `"}` }
	c.Row("attachment", `"attachment":{"type":"prompt_snapshot","tools":[`+schema("Read")+`,`+schema("Unused")+`]}`)
	r = lever(t, summary.TrimPrefix, summary.LeverSettings{}, c)
	Costs(t, "the tool that was never called", r.Saved, 2500*carry)
	Costs(t, "and still a thousand's worth", *r.PerThousand, 1000*carry)
}

func TestCombinedIsReplayedNotAdded(t *testing.T) {
	t.Parallel()
	text := Words(1500, "red")
	s := ReplayWith(t, Unscaled, plan.Parameters{Levers: summary.LeverSettings{OutputCap: 490}}, Growing(Shell, 2000, text, text))
	combined := s.Levers[summary.Combined]
	Equal(t, "includes", fmt.Sprint(combined.Includes), "map[dedupe:{true true} output_cap:{true true} trim_prefix:{true true}]")
	// The repeat is a reference, and is not capped as well.
	Costs(t, "saving", combined.Saved, 1000*(Write5mRate+3*ReadRate)+1000*(Write5mRate+2*ReadRate)+1485*(Write5mRate+ReadRate))
}

func TestCombinedCountsNoPriceAsASavingAfterRework(t *testing.T) {
	t.Parallel()
	combined := lever(t, summary.Combined, summary.LeverSettings{}, Growing(Shell, 100, "a"))
	Equal(t, "includes", fmt.Sprint(combined.Includes), "map[trim_prefix:{true true}]")
	Costs(t, "before rework", combined.Saved, 1000*(Write5mRate+2*ReadRate))
	Costs(t, "after rework", *combined.Net, 0)
}

func TestCombinedCuresAMissOnce(t *testing.T) {
	t.Parallel()
	s := Replay(t, Unscaled, paused(10*time.Minute, 0, false))
	if s.Levers[summary.KeepAlive].Saved <= 0 || s.Levers[summary.TTL1h].Saved <= 0 {
		t.Fatalf("both should pay on their own: %+v", s.Levers)
	}
	Equal(t, "includes", fmt.Sprint(s.Levers[summary.Combined].Includes), "map[keep_alive:{true true} trim_prefix:{true true}]")
}

func TestCombinedRefersOnlyToWhatIsStillThere(t *testing.T) {
	t.Parallel()
	var lines []string
	for i := range 400 {
		lines = append(lines, fmt.Sprintf("%s %d\n", Words(7, "red"), i))
	}
	tool := func(id string) string {
		if id == "0" {
			return BashCall(id, "cat a.go")
		}
		return ReadCall(id)
	}
	s := ReplayWith(t, Unscaled, plan.Parameters{Levers: summary.LeverSettings{OutputCap: 100}},
		Growing(tool, 5000, strings.Join(lines, ""), strings.Join(lines[200:], "")))
	Costs(t, "lines that the cap has cut", s.Levers[summary.Combined].Saved,
		float64(s.Levers[summary.OutputCap].Saved+s.Levers[summary.TrimPrefix].Saved))

	// The repeat enters just before its original is cleared, and then has to be whole.
	text := Words(1515, "red")
	results := []string{text, Words(1515, "blue"), text}
	for i := range 40 {
		results = append(results, fmt.Sprint(i))
	}
	s = ReplayWith(t, Unscaled, plan.Parameters{Levers: summary.LeverSettings{StaleAfter: 3, ClearBatch: 3000}},
		Growing(ReadCall, 2000, results...))
	// Two of the three are stubs for the last 40 requests, and the third is a
	// reference for the two before them. The 8,000 tokens after the start-up
	// prompt, less those stubs, are written again.
	const cleared, referred, rewrite = 3000 * 40 * ReadRate, 1500 * (Write5mRate + ReadRate), 5000 * (Write5mRate - ReadRate)
	CostsAbout(t, "a cleared original", s.Levers[summary.Combined].Saved-s.Levers[summary.TrimPrefix].Saved, cleared+referred-rewrite)
}

func TestAnIdleMissIsCuredAsFarAsThePromptIsShared(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say(".").Respond("m1", Usage(0, 10_000, 0, 0)).Respond("m2", Usage(0, 3000, 10_000, 0)).
		Wait(20*time.Minute).Say(".").Respond("m3", Usage(0, 12_000, 0, 0)) // the last turn's reasoning is gone
	Costs(t, "saving", lever(t, summary.TTL1h, summary.LeverSettings{}, c).Saved, 25_000*Write5mRate-(15_000*Write1hRate+10_000*ReadRate))
}
