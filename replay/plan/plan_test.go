package plan_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const newestSonnet = "claude-sonnet-5-6"

// days returns a session for each of some days in a row.
func days(count int, session func(c *Claude, day int)) []Transcript {
	var all []Transcript
	for day := range count {
		c := NewClaude(fmt.Sprint("day", day))
		c.Model = newestSonnet
		c.Now = Epoch.Add(time.Duration(day) * 24 * time.Hour)
		session(c.Say("."), day)
		all = append(all, c)
	}
	return all
}

// grow adds requests whose prompts go from one size to another, 1,000 tokens at a time.
func grow(c *Claude, name string, from, to int) {
	c.Respond(name, Usage(0, from, 0, 100))
	for size := from; size < to; size += 1000 {
		c.Respond(fmt.Sprint(name, size), Usage(0, 1000, size, 100))
	}
}

func long(c *Claude, day int) { grow(c, fmt.Sprint(day, "-"), 10_000, 400_000) }

func planOf(t *testing.T, opts replay.Options, transcripts ...Transcript) *plan.Plan {
	t.Helper()
	return planWith(t, opts, plan.Parameters{}, transcripts...)
}

func planWith(t *testing.T, opts replay.Options, levers plan.Parameters, transcripts ...Transcript) *plan.Plan {
	t.Helper()
	var files []sessions.Source
	for _, transcript := range transcripts {
		files = append(files, transcript.File())
	}
	p, _ := plan.New(Ledger(t, files, opts), levers).Plan(nil)
	return p
}

func keysOf(advice []plan.Advice) string {
	var keys []string
	for _, a := range advice {
		keys = append(keys, a.Lever.String())
	}
	return strings.Join(keys, " ")
}

func linesOf(a plan.Advice) string {
	return strings.Join(a.Agent.Settings().Syntax.Lines(a.Settings()), " ")
}

func TestStepsAddUpAndTheSummaryHasThem(t *testing.T) {
	t.Parallel()
	p, s := plan.New(Ledger(t, Files(1), Defaults), plan.Parameters{}).Plan(nil)
	if len(p.Steps) < 2 {
		t.Fatalf("want several steps: %+v", p)
	}
	sum := 0.0
	for _, step := range p.Steps {
		sum += float64(*step.Net)
		Equal(t, "in the summary", *s.Plan.Steps[step.Agent][step.Lever].Net, *step.Net)
		Equal(t, "its range is above zero", !step.HasRange() || *step.Low > 0, true)
	}
	CostsAbout(t, "the sum", *p.Net, sum)
}

func TestTheBaselineHasTodaysRatesOfTheLastUsedModel(t *testing.T) {
	t.Parallel()
	transcripts := days(2, func(c *Claude, day int) {
		c.Model = []string{"claude-opus-4-1", "claude-opus-4-6"}[day]
		c.Respond(fmt.Sprint(day), Usage(0, 0, 0, 1_000_000)).Respond(fmt.Sprint("b", day), Usage(1_000_000, 0, 0, 0))
	})
	plan := planOf(t, Unscaled, transcripts...)
	Costs(t, "baseline", plan.Baseline, 2*(5+25))
	Equal(t, "steps", keysOf(plan.Steps), "newer_model")
	Costs(t, "the newer model", *plan.Steps[0].Net, 2*(5+25-4-20))
	Equal(t, "to paste", plan.Steps[0].Model.String(), "claude-opus-5-6")
}

func TestANewerModelThatIsDearerInItsOwnTokensIsNoStep(t *testing.T) {
	t.Parallel()
	transcripts := days(5, func(c *Claude, day int) {
		c.Model = "claude-opus-4-6" // Its successor is 20% cheaper a token, and takes 37% more of them.
		c.Respond(fmt.Sprint(day), Usage(1200, 0, 0, 6000))
	})
	Equal(t, "steps", keysOf(planOf(t, Defaults, transcripts...).Steps), "")
	lever := Replay(t, Defaults, transcripts...).Levers[summary.NewerModel]
	CostsAbout(t, "the lever's loss", *lever.Net, 5*(0.006+0.15)*(1-0.8*1.64/1.2))
}

func TestFewSessionsGetNoRangeAndNoStepWithRework(t *testing.T) {
	t.Parallel()
	few := planOf(t, Defaults, days(4, long)...)
	Equal(t, "steps of four", keysOf(few.Steps), "")
	Equal(t, "range of four", few.HasRange(), false)
	enough := planOf(t, Defaults, days(5, long)...)
	Equal(t, "steps of five", keysOf(enough.Steps), "compact_earlier")
	Equal(t, "range of five", enough.HasRange(), true)
}

func TestAStepWhoseRangeReachesZeroIsLeftOut(t *testing.T) {
	t.Parallel()
	transcripts := days(8, func(c *Claude, day int) {
		if day == 7 {
			long(c, day)
		} else {
			grow(c, fmt.Sprint(day, "-"), 10_000, 20_000)
		}
	})
	lever := Replay(t, Defaults, transcripts...).Levers[summary.CompactEarlier]
	Equal(t, "it pays in one session", *lever.Net > 0 && *lever.Low == 0, true)
	Equal(t, "steps", keysOf(planOf(t, Defaults, transcripts...).Steps), "")
}

func TestAWindowThatTheClientWouldIgnoreIsNoStep(t *testing.T) {
	t.Parallel()
	Equal(t, "below its least", keysOf(planWith(t, Defaults, plan.Parameters{Windows: []int{66_000}}, days(5, long)...).Steps), "")
	Equal(t, "at its least", planWith(t, Defaults, plan.Parameters{Windows: []int{66_000, 67_000}}, days(5, long)...).Steps[0].Window, 67_000)
}

func TestWhatTheNewestSessionsHaveIsNoStep(t *testing.T) {
	t.Parallel()
	endingWith := func(trigger string) []Transcript {
		return days(7, func(c *Claude, day int) {
			if day < 6 {
				long(c, day)
				return
			}
			grow(c, "before", 10_000, 98_000)
			c.Row("system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"`+trigger+`"}`).Say(".")
			grow(c, "after", 20_000, 30_000)
		})
	}
	Equal(t, "compacted by the client", keysOf(planOf(t, Defaults, endingWith("auto")...).Steps), "")
	Equal(t, "compacted by the user", keysOf(planOf(t, Defaults, endingWith("manual")...).Steps), "compact_earlier")

	pausing := func(hourFrom int) []Transcript {
		return days(6, func(c *Claude, day int) {
			c.Respond(fmt.Sprint(day), Usage(0, 50_000, 0, 0))
			for i := range 5 {
				usage := Usage(0, 50_100+100*i, 0, 0)
				if day >= hourFrom {
					usage = Usage(0, 60_000, 0, 0) + `,"cache_creation":{"ephemeral_1h_input_tokens":60000}`
				}
				if day >= hourFrom && i > 0 {
					usage = Usage(0, 0, 60_000, 0)
				}
				c.Wait(20*time.Minute).Respond(fmt.Sprint(day, "-", i), usage)
			}
		})
	}
	short := planOf(t, Defaults, pausing(6)...)
	Equal(t, "five minutes to the end", keysOf(short.Steps), "ttl_1h")
	Equal(t, "in main threads", short.Steps[0].Threads, summary.Threads{Main: true})
	Equal(t, "an hour on the last day", keysOf(planOf(t, Defaults, pausing(5)...).Steps), "")
}

func TestTheCombinationHasTheWindowThatIsBestAfterRework(t *testing.T) {
	t.Parallel()
	opts := plan.Parameters{Windows: []int{35_000, 120_000}, Levers: summary.LeverSettings{SummaryTokens: 500}}
	all := ReplayWith(t, Unscaled, opts, days(1, long)...).Levers
	sweep := all[summary.CompactEarlier].Sweep
	Equal(t, "the small window is best before rework", sweep[35_000].Saved > sweep[120_000].Saved, true)
	Equal(t, "the large one is best after it", *sweep[120_000].Net > *sweep[35_000].Net, true)
	Equal(t, "the combination saves no less", *all[summary.Combined].Net >= *sweep[120_000].Net, true)
}

func TestMergedRangesAddAsSquares(t *testing.T) {
	t.Parallel()
	var people []summary.Summary
	for person := range 4 {
		people = append(people, Replay(t, Defaults, days(5, func(c *Claude, day int) {
			grow(c, fmt.Sprint(person, "-", day, "-"), 10_000, 300_000+20_000*day)
		})...))
	}
	sum, _, err := summary.Merge(people...)
	if err != nil {
		t.Fatal(err)
	}
	one := people[0]
	own, merged := one.Levers[summary.CompactEarlier], sum.Levers[summary.CompactEarlier]
	Equal(t, "it has a width", *own.High > *own.Low+0.01, true)
	CostsAbout(t, "four times the saving", *merged.Net, 4*float64(*own.Net))
	CostsAbout(t, "twice the width", *merged.High-*merged.Low, 2*float64(*own.High-*own.Low))
	CostsAbout(t, "the plans", *sum.Plan.Net, 4*float64(*one.Plan.Net))
}

func TestASlashCommandsModelIsNeverPasted(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say(".")
	c.Model = "claude-opus-4-8"
	c.Respond("a", Usage(1000, 0, 0, 5000)).Respond("b", Usage(1000, 0, 0, 5000))
	c.Model = "claude-haiku-4-5"
	c.Say(".").Respond("commit", Usage(1000, 0, 0, 5000))
	Equal(t, "to paste", planOf(t, Defaults, c).Steps[0].Model.String(), "claude-opus-5-6")
}

func TestANewerModelKeepsTheWindowOfASmallOne(t *testing.T) {
	t.Parallel()
	compactingAt := func(size int) *Claude {
		c := NewClaude("s").Say(".")
		c.Model = "claude-opus-4-5"
		grow(c, "before", 10_000, size)
		c.Row("system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"auto"}`)
		grow(c, "after", 20_000, 30_000)
		return c
	}
	Equal(t, "the model's own", planOf(t, Defaults, compactingAt(165_000)).Steps[0].Window, 167_000)
	Equal(t, "the user's own, which stays", planOf(t, Defaults, compactingAt(100_000)).Steps[0].Window, 0)
}

// Left to itself, gpt-6.2-sol compacts at 450,000 tokens, and costs twice as much from 272,000.
func TestANewerCodexModelKeepsTheWindowToo(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Model("gpt-5.5").Turn("a").Count(10_000, 0, 100).Count(240_000, 10_000, 100)
	c.Row("compacted", `"message":""`).Count(15_000, 0, 100)
	Equal(t, "the window", planOf(t, Defaults, c).Steps[0].Window, 244_800)
}

func TestTheSumOfOneStepHasItsRange(t *testing.T) {
	t.Parallel()
	transcripts := days(5, long)
	for i := range 5 {
		transcripts = append(transcripts, NewCodex(fmt.Sprint("t", i), "").Model("gpt-6.2-sol").Count(1000+i, 0, 100))
	}
	plan := planOf(t, Defaults, transcripts...)
	Equal(t, "agents", len(plan.Agents), 2)
	Equal(t, "steps", keysOf(plan.Steps), "compact_earlier")
	CostsAbout(t, "low", *plan.Low, float64(*plan.Steps[0].Low))
	CostsAbout(t, "high", *plan.High, float64(*plan.Steps[0].High))
}

// coloured is shell output that a lossless rewrite makes much shorter.
var coloured = strings.Repeat("\x1b[1;32mok\x1b[0m \x1b[2mstep\x1b[0m\n", 400)

func TestTheHookCountsOnlyWhatItReaches(t *testing.T) {
	t.Parallel()
	steps := func(call func(string) string) string {
		c := NewClaude("s").Say(".")
		c.Model = newestSonnet
		c.Respond("a", Usage(0, 10_000, 0, 0), call("0")).Result("0", coloured).Respond("b", Usage(0, 20_000, 10_000, 0))
		return keysOf(planOf(t, Defaults, c).Steps)
	}
	Equal(t, "shell output", steps(Shell), "compress")
	Equal(t, "a file view", steps(Running("cat a.log")), "")
	Equal(t, "output that was asked for raw", steps(Running("SESSION_REPLAY_RAW=1 ./app")), "")
	codex := NewCodex("t", "").Model("gpt-6.2-sol").Call("a", "./app").Count(10_000, 0, 0).Output("a", coloured).Count(30_000, 10_000, 0)
	Equal(t, "Codex", keysOf(planOf(t, Defaults, codex).Steps), "")
}

// The client swaps output over its cap for a preview, before the hook can shorten it.
func TestTheHookSavesNothingOnOutputThatIsCapped(t *testing.T) {
	t.Parallel()
	plan := planOf(t, Defaults, days(5, func(c *Claude, day int) {
		id := fmt.Sprint(day)
		c.Respond(id, Usage(0, 10_000, 0, 0), Shell(id)).Result(id, strings.Repeat("waiting for the lock\n", 1200))
		c.Respond(id+"b", Usage(0, 10_000, 10_000, 0))
	})...)
	Equal(t, "steps", keysOf(plan.Steps), "output_cap")
}

func TestModelSwitchesNameTheirWorstSession(t *testing.T) {
	t.Parallel()
	switching := func(session string, prompt int) *Claude {
		c := NewClaude(session).Say(".")
		c.Model = "claude-opus-4-6"
		c.Respond(session+"1", Usage(0, prompt, 0, 0))
		c.Model = "claude-sonnet-4-6"
		return c.Wait(time.Minute).Respond(session+"2", Usage(0, prompt, 0, 0))
	}
	plan := planOf(t, Unscaled, switching("small", 10_000), switching("large", 50_000))
	Equal(t, "habits", keysOf(plan.Habits), "model_switches newer_model")
	Costs(t, "both misses", *plan.Habits[0].Net, 60_000*(Write5mRate-ReadRate))
	Equal(t, "the worst", plan.Habits[0].Worst.Session, "large")
	Equal(t, "its time", plan.Habits[0].Worst.At[:16], Epoch.Add(time.Minute).Format("2006-01-02T15:04"))
}

func TestSubagentModelAndStandardTier(t *testing.T) {
	t.Parallel()
	main := NewClaude("s")
	main.Model = "claude-opus-5-6"
	main.Respond("m", Usage(1_000_000, 0, 0, 0)+`,"speed":"fast"`)
	agent := NewClaude("s")
	agent.Model = "claude-opus-5-6"
	agent.Extra = `"isSidechain":true,"agentId":"a",`
	agent.Respond("a", Usage(500_000, 0, 0, 0))
	plan := planOf(t, Defaults, main, agent)
	Equal(t, "steps", keysOf(plan.Steps), "")
	Equal(t, "options", keysOf(plan.Options), "standard_tier subagent_model")
	Costs(t, "the premium", *plan.Options[0].Net, 4)
	Costs(t, "one line down", *plan.Options[1].Net, 0.5*(4-2))
	// The option is priced for all subagents. Explore and Plan follow it only if it is forced.
	Equal(t, "its lines", linesOf(plan.Options[1]),
		`"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "claude-sonnet-5-6", "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}`)
}

func TestTheStepsAreTheSameWithoutTheRestOfThePlan(t *testing.T) {
	t.Parallel()
	l := Ledger(t, Files(1), Defaults)
	whole, want := plan.New(l, plan.Parameters{}).Plan(nil)
	got := plan.New(l, plan.Parameters{}).Steps()
	Equal(t, "there are steps", len(whole.Steps) > 0, true)
	Equal(t, "the same", reflect.DeepEqual(got, want), true)
	Equal(t, "levers", len(got.Levers), 0)
}
